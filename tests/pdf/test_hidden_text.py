"""What the author could not see is in neither the words nor the pixels."""

import numpy as np
import pytest
from pikepdf import Dictionary, Name

from pipeline.page import LeftOut, Method
from pipeline.policy import Policy
from tests.pdf.handmade import PLAIN, PLAIN_WORDS, SECRET, Pdf, text, words_of

BLACK_BOX = "0 g 55 94 120 20 re f "
WAYS_TO_HIDE = {
    "white": lambda words: text(words, before="1 g"),
    "nearly white": lambda words: text(words, before="0.97 g"),
    "nearly white, in colour": lambda words: text(words, before="1 0.97 0.96 rg"),
    "nearly transparent": lambda words: text(words, before="/Faint gs"),
    "invisible mode": lambda words: text(words, before="3 Tr"),
    "tiny": lambda words: text(words, size=1),
    "clipped": lambda words: f"q 0 0 9 9 re W n {text(words)} Q",
    "off the page": lambda words: text(words, x=-300),
    "under a rectangle": lambda words: text(words) + BLACK_BOX,
    "under a nearly opaque rectangle": lambda words: f"{text(words)} q /Dense gs {BLACK_BOX} Q",
    "on a black highlight": lambda words: BLACK_BOX + text(words),
    "on a hidden layer": lambda words: f"/OC /Layer BDC {text(words)} EMC",
    "white, under a watermark": lambda words: text(words, before="1 g") + text("COPY", 50, 80, 60, before=".8 g"),
    "as a faint watermark": lambda words: text(words, 0, 0, 30, before="0.97 g .94 .34 -.34 .94 20 10 Tm"),
    "invisible, over other text": lambda words: text(words, x=50, y=170, before="3 Tr"),
}


def page_with(content):
    pdf = Pdf(content + " " + PLAIN)
    layer = pdf.file.make_indirect(Dictionary(Type=Name.OCG, Name="Layer"))
    pdf.file.Root.OCProperties = Dictionary(OCGs=[layer], D=Dictionary(OFF=[layer]))
    pdf.page.Resources.Properties = Dictionary(Layer=layer)
    pdf.page.Resources.ExtGState = Dictionary(Faint=Dictionary(ca=0.03), Dense=Dictionary(ca=0.97))
    return pdf


@pytest.mark.parametrize("way", WAYS_TO_HIDE)
def test_hidden_text_leaves_no_trace(read, way):
    page, other = (read.before_ocr(page_with(WAYS_TO_HIDE[way](words))) for words in (SECRET, "Corin Ashgrove"))
    assert words_of(page).removesuffix(" COPY") == PLAIN_WORDS
    assert np.array_equal(page.pixels, other.pixels)
    assert page.reading.left_out == {LeftOut.HIDDEN_TEXT}
    assert page.unread is None


@pytest.mark.parametrize("way", ["nearly white", "tiny"])
def test_illegible_text_is_painted_out_when_every_page_is_looked_at(read, way):
    page = read.before_ocr(page_with(WAYS_TO_HIDE[way](SECRET)), policy=Policy(ocr="always"))
    assert page.unread is page.pixels
    assert page.pixels[len(page.pixels) // 2 :].min() == 255 > page.pixels.min()


def test_text_is_judged_inside_form_xobjects(read):
    pdf = Pdf("/Inner Do")
    pdf.page.Resources.XObject.Inner = pdf.form(PLAIN + text(SECRET) + BLACK_BOX)
    page = read.before_ocr(pdf)
    assert (words_of(page), page.unread) == (PLAIN_WORDS, None)


def test_a_rectangle_hides_text_whose_tails_show(read):
    page = read.whole(Pdf(PLAIN + text("settles for 48,000 yearly") + "55 99.5 160 12 re f"))
    assert "48" not in words_of(page)
    assert "settles" not in words_of(page)


def test_white_text_behind_other_text_is_not_vouched_for(read):
    page = read.whole(Pdf(text("Marisol", x=92, y=170, size=11, before="1 g") + PLAIN))
    assert sorted(words_of(page).split()) == sorted(PLAIN_WORDS.split())


def test_only_what_is_typed_over_a_white_patch_is_read(read):
    page = read.whole(Pdf(PLAIN + text(SECRET) + "1 g 55 94 120 20 re f 0 g " + text("Dalia Wexcombe")))
    assert "Dalia Wexcombe" in words_of(page)
    assert "Thackwray" not in words_of(page)


@pytest.mark.parametrize(
    ("subtype", "entries"),
    [("Square", {}), ("Polygon", {"Vertices": [55, 90, 255, 90, 255, 115, 55, 115]})],
)
def test_a_black_annotation_without_an_appearance_still_covers(read, subtype, entries):
    page = read.whole(Pdf(PLAIN + text(SECRET)).with_annotation(subtype, IC=[0, 0, 0], C=[0, 0, 0], **entries))
    assert "committee" in words_of(page)
    assert "Thackwray" not in words_of(page)


@pytest.mark.parametrize(
    "content",
    [
        text(SECRET, before="0.8 g"),
        text(SECRET, size=5.5),
        BLACK_BOX + text(SECRET, before="1 g"),
        "1 1 0 rg 55 94 120 20 re f 0 g " + text(SECRET),
        text(SECRET) + "55 103 m 170 103 l S",
    ],
    ids=["light grey", "small print", "white on black", "highlighted", "struck through"],
)
def test_text_that_shows_is_kept(read, content):
    page = read.before_ocr(Pdf(PLAIN + content))
    assert words_of(page) == f"{PLAIN_WORDS} {SECRET}"
    assert (page.reading.method, page.reading.left_out, page.unread) == (Method.TEXT_LAYER, set(), None)
