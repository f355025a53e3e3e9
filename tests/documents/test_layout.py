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
        "the left column ends now so.     the right column ends here too",
    )
    left, right = text_of(lay_out(words, [])).split("\n\n")
    assert left == "one two three four five six\nten and more words go here\nthe left column ends now so."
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


def placed(lines, left=0, top=0, pitch=26):
    return [word for row, line in enumerate(lines) for word in words_of(" " * left + line, top=top + row * pitch)]


def test_a_value_goes_on_at_the_top_of_the_next_column():
    left = ["the rent is paid each month to", "the account with the number IT60"]
    right = ["X054 2811 which the owner holds", "at a bank in his own town."]
    words = placed(left) + placed(right, left=36, top=-13)
    assert text_of(lay_out(words, [])) == "\n".join(left + right)


def test_an_address_stays_whole_beside_a_table_of_another_pitch():
    address = ["Herrn", "Yusuf Brandt", "Am Erlenzaun 14a", "60999 Frankfurt"]
    words = placed(address) + placed(["Invoice    431", "Customer   771", "Date       today"], left=40, top=8, pitch=41)
    assert text_of(lay_out(words, [])) == "\n".join(address) + "\n\nInvoice\t431\nCustomer\t771\nDate\ttoday"


def test_values_typed_a_little_above_their_labels_stay_with_them():
    words = placed(["Surname", "Born", "Phone"], pitch=60) + placed(["Hale", "1980", "0302"], left=20, top=-9, pitch=60)
    assert text_of(lay_out(words, [])) == "Surname\tHale\nBorn\t1980\nPhone\t0302"


@pytest.mark.parametrize("drop", [0, 13], ids=["top", "middle"])
def test_text_that_wraps_in_an_unruled_cell_stays_one_value(drop):
    words = placed(["Date    Payee           Sum", "1.2.    Tom Hale        10"], pitch=40)
    words += placed(["3.2.                    20"], top=80 + drop) + placed(["Ada von", "Brandt"], left=8, top=80)
    words += placed(["5.2.    Tom Hale        30"], top=146)
    assert text_of(lay_out(words, [])).split("\n")[2:] == ["3.2.\tAda von Brandt\t20", "5.2.\tTom Hale\t30"]


def test_a_label_goes_with_the_value_that_hangs_below_its_line():
    words = placed(["Invoice     431", "Customer", "Date        today", "Unit        Sales"], pitch=48)
    words += placed(["771"], left=12, top=62)
    assert text_of(lay_out(words, [])).split("\n")[:2] == ["Invoice\t431", "Customer\t771"]


def test_a_numbered_list_is_no_table():
    words = words_of("1.    The tenant is Ada", "      Brandt.", "2.    The rent is due.")
    assert text_of(lay_out(words, [])) == "1. The tenant is Ada\nBrandt.\n2. The rent is due."


def test_a_wide_space_after_a_full_stop_parts_no_cells():
    words = words_of("It is agreed and well known", "by all.   The tenant is Ada", "Brandt.")
    assert text_of(lay_out(words, [])) == "It is agreed and well known\nby all. The tenant is Ada\nBrandt."


@settings(max_examples=150, derandomize=True, deadline=None)
@given(
    st.lists(st.tuples(st.integers(0, 400), st.integers(0, 200), st.integers(0, 90), st.integers(0, 30)), max_size=40)
)
def test_every_word_is_laid_out_once_wherever_it_stands(places):
    boxes = [Box(left, top, left + width, top + height) for left, top, width, height in places]
    words = [Word(f"w{index}", box, box) for index, box in enumerate(boxes)]
    assert sorted(text_of(lay_out(words, [])).split()) == sorted(word.text for word in words)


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
