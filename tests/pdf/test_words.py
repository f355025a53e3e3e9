"""Words come out as a reader would part them, and their boxes hold their ink."""

import math
from random import Random

import numpy as np
import pytest
from pikepdf import Dictionary, Name

from converters.looking import has_ink_to_read
from tests.pdf.handmade import PLAIN, PLAIN_WORDS, SECRET, Pdf, font, ink_outside, text, words_of

TEX_FONT = font("Times-Roman", Encoding=Dictionary(Differences=[1, Name.fi, Name.dieresis]))


def shown(operands):
    return f"BT /F2 12 Tf 60 100 Td [{operands}] TJ ET "


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        pytest.param(shown(r"(So\001a Grif\001n)"), "Sofia Griffin", id="ligatures"),
        pytest.param(shown(r"(So\001 ) 250 (a)"), "Sofia", id="a space without room after a ligature"),
        pytest.param(shown(r"(M) -80 (\002) 413 (uller)"), "Müller", id="an accent drawn apart"),
        pytest.param(shown("(Ann) -280 (J) -280 (T) 70 (ott)"), "Ann J Tott", id="gaps for spaces"),
        pytest.param(text("ADA BRANDT", before="4 Tc"), "ADA BRANDT", id="character spacing"),
        pytest.param(shown("(A)-400(D)-400(A)-900(O)-400(T)-400(T)"), "ADA OTT", id="spaced letter by letter"),
        pytest.param(shown("(for)-270(6)-270(h)-270(now)"), "for 6 h now", id="words of one letter"),
        pytest.param(text("Ott", 60) + text("Lind", 200), "Ott Lind", id="table cells"),
        pytest.param(text("Thack-") + text("wray", y=86), "Thack- wray", id="hyphenation"),
        pytest.param(text("Dr Ott") + text("D", 60.4) + text("r Ott", 69.06), "Dr Ott", id="printed twice"),
        pytest.param(text("Ott", 61.5, 98.5, before="0.6 g") + text("Ott"), "Ott", id="shadow"),
        pytest.param(text("M") + text("ller", 76.67) + text("end", y=60) + text("ü", 70), "Müller end", id="in pieces"),
        pytest.param(text("Name:______________") + text("Ott", 110), "Name: ______________ Ott", id="filled in"),
        pytest.param(text("Ott") + text("1", 76, 105, size=7), "1 Ott", id="footnote mark"),
    ],
)
def test_words_are_whole(read, content, expected):
    page = read.before_ocr(Pdf(PLAIN + content).with_font("F2", TEX_FONT))
    assert (words_of(page), page.unread) == (f"{PLAIN_WORDS} {expected}", None)
    assert not ink_outside(page.pixels, [word.box for word in page.reading.words]).any()


def test_a_word_that_runs_leftwards_is_whole_and_in_its_own_order(read):
    pdf = Pdf(PLAIN + text("dcba", font="F2")).with_lying_font(dict(zip("abcd", "שלום", strict=True)))
    assert words_of(read.before_ocr(pdf)) == f"{PLAIN_WORDS} שלום"


@pytest.mark.parametrize("style", ["2 Tr 1.2 w", "1 0 .3 1 0 0 Tm", "1 .007 -.007 1 0 0 Tm", "60 Tz", "1 0 0 rg"])
def test_boxes_hold_all_ink(read, style):
    page = read.before_ocr(Pdf(text(SECRET, size=16, before=style)))
    assert words_of(page) == SECRET
    assert not ink_outside(page.pixels, [word.box for word in page.reading.words]).any()


def test_spans_part_a_label_from_its_value(read):
    page = read.before_ocr(Pdf(text("Tel:4960")))
    [word] = page.reading.words
    value = word.box._replace(left=word.spans[4][0], right=word.spans[-1][1])
    columns = ink_outside(page.pixels, [value]).any(axis=0).nonzero()[0]
    assert word.spans[3][0] < columns.max() < word.spans[3][1], "the last ink that stays is the colon"


@pytest.mark.parametrize("degrees", [2, 30, 45, 90, 180, 270])
def test_turned_text_has_a_flow_of_its_own_and_runs_level_in_it(read, degrees):
    cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    turned = text("Ada Brandt", 0, 0, before=f"{cos:.4f} {-sin:.4f} {sin:.4f} {cos:.4f} 200 80 Tm")
    page = read.before_ocr(Pdf(PLAIN + turned))
    first, second = (word for word in page.reading.words if word.flow)
    assert (first.text, second.text, page.unread) == ("Ada", "Brandt", None)
    assert 0 < second.level.left - first.level.right < first.level.height / 2
    assert abs(second.level.bottom - first.level.bottom) <= 1
    assert not ink_outside(page.pixels, [word.box for word in page.reading.words]).any()


@pytest.mark.parametrize("rotation", [0, 90, 180, 270])
def test_a_turned_and_cropped_page_comes_out_as_a_viewer_shows_it(read, rotation):
    pdf = Pdf(text(SECRET) + text("cropped off", y=20))
    pdf.page.Rotate, pdf.page.CropBox = rotation, [36, 48, 324, 192]
    page = read.before_ocr(pdf)
    assert page.pixels.shape == ((600, 300) if rotation % 180 else (300, 600))
    assert (words_of(page), page.unread) == (SECRET, None)
    assert {word.flow for word in page.reading.words} == {rotation}
    assert not ink_outside(page.pixels, [word.box for word in page.reading.words]).any()


def test_no_size_or_matrix_breaks_the_reader(read):
    random = Random(7)
    for _ in range(25):
        content = ""
        for _ in range(3):
            size, spacing, *matrix = random.choices([0, 0, 1, 1, 1, -1, 0.001, 0.5, 12, -12, 900, 10**9], k=6)
            style = f"{spacing} Tc {' '.join(map(str, matrix))} 100 100 Tm"
            content += text("Ada (B) 12", 0, 0, size, before=style)
        page = read.before_ocr(Pdf(content))
        unexplained = ink_outside(page.pixels, [word.box for word in page.reading.words])
        assert {word.text for word in page.reading.words if len(word.text) > 3} <= {"Ada(B)12"}
        assert page.unread is not None or not has_ink_to_read(np.where(unexplained, page.pixels, np.uint8(255)))
