"""From placed words to Markdown."""

import re

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from pipeline.layout import lay_out, text_of
from pipeline.markdown import MaskedBlock, Piece, to_markdown
from pipeline.page import Box, Word

WIDE, HIGH = 10, 22


def words_of(*lines, top=0, height=HIGH):
    """Place each word where it stands in the string, as a typewriter would."""
    words = []
    for row, line in enumerate(lines):
        column = 0
        for text in line.split(" "):
            box = Box(column * WIDE, top + row * 26, (column + len(text)) * WIDE, top + row * 26 + height)
            words += [Word(text, box, box)] if text else []
            column += len(text) + 1
    return words


def test_columns_of_prose_are_read_one_after_the_other():
    words = words_of(
        "one two three four five six      alpha beta gamma delta zeta eta",
        "ten and more words go here       iota kappa mu nu xi omicron pi",
        "the left column ends now so      the right column ends here too",
    )
    left, right = text_of(lay_out(words, [])).split("\n\n")
    assert left == "one two three four five six\nten and more words go here\nthe left column ends now so"
    assert right.startswith("alpha beta")


def test_aligned_words_are_a_table_and_empty_cells_keep_their_place():
    words = words_of(
        "Name          Unit      Phone",
        "Ada Brandt    Sales     0301",
        "Tom Hale                0302",
    )
    assert text_of(lay_out(words, [])) == "Name\tUnit\tPhone\nAda Brandt\tSales\t0301\nTom Hale\t\t0302"


def test_text_that_wraps_in_a_ruled_cell_stays_one_value():
    words = words_of(" Name     Town", top=4) + words_of(" Ada      Bad", " Brandt   Nauheim", top=36)
    rules = [Box(0, y, 200, y + 1) for y in (0, 32, 92)] + [Box(x, 0, x + 1, 92) for x in (0, 90, 199)]
    assert text_of(lay_out(words, rules)) == "Name\tTown\nAda Brandt\tBad Nauheim"


def test_large_type_is_a_heading():
    words = words_of("Terms", height=34) + words_of("The rent is due monthly.", "It is paid in advance.", top=60)
    assert [block.kind for block in lay_out(words, [])] == ["heading", "paragraph"]


@pytest.mark.parametrize("kind", ["paragraph", "heading", "table"])
@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.lists(st.text("ab1\\`*_|<>[]()!#&;:~=-+.", min_size=1, max_size=6), min_size=1, max_size=4))
def test_the_documents_text_stays_text(kind, texts):
    assume(not re.fullmatch(r"[-+]|\d+[.)]", texts[0]))
    cell = [Piece(text, Box(0, 0, 1, 1)) for text in texts]
    markdown, kept = to_markdown([MaskedBlock(kind, [[cell], [cell]])])
    tokens = MarkdownIt().enable(["table", "strikethrough"]).parse(markdown)
    inline = [child for token in tokens for child in token.children or []]
    assert {child.type for child in inline} <= {"text", "softbreak"}
    assert " ".join(child.content for child in inline).split() == texts * 2
    assert [markdown[slice(*word.at)].replace("\\", "") for word in kept] == [t.replace("\\", "") for t in texts * 2]
