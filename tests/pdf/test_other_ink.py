"""Some text on a page never excuses the rest, and rules and fills cost no OCR."""

import numpy as np
import pytest
import zxingcpp
from pikepdf import Dictionary, Name

from pipeline.findings import Kind
from pipeline.page import Box, Method
from pipeline.policy import Policy
from tests.pdf.handmade import PLAIN, PLAIN_WORDS, SECRET, Pdf, is_read_or_covered, picture_of, text, words_of

NAME_PICTURE, NAME_BOX = picture_of(text(SECRET, 5, 10), (120, 30)), (55, 90, 175, 120)
GRID = "".join(f"{40 + 100 * column} {40 + 25 * row} 100 25 re S " for column in range(3) for row in range(3))


def test_a_table_gives_rules_and_needs_no_ocr(read):
    page = read.before_ocr(Pdf(f"0.9 g 40 90 300 25 re f 0 g {GRID} {text(SECRET, 42)}"))
    assert (words_of(page), page.unread, page.pixels.ndim) == (SECRET, None, 2)
    walls = {round(rule.left / 150 * 72, -1) for rule in page.reading.rules if rule.height > rule.width}
    assert walls == {40, 140, 240, 340}


def test_a_page_keeps_its_colour(read):
    page = read.before_ocr(Pdf(PLAIN + "1 0 0 rg 0 0 20 20 re f"))
    assert page.pixels[-5, 5].tolist() == [255, 0, 0]


def test_a_blank_page_needs_no_ocr(read):
    page = read.before_ocr(Pdf())
    assert (page.pixels.min(), page.unread) == (255, None)


@pytest.mark.parametrize(
    "above",
    ["", text("DRAFT", 40, 85, 50, before="0.8 g"), text("filler filler filler filler", before="0.7 g")],
    ids=["nothing", "a watermark", "other text"],
)
def test_writing_in_a_picture_is_read_whatever_lies_above(read, above):
    page = read.whole(Pdf(PLAIN).with_picture(NAME_PICTURE, NAME_BOX).add(above))
    assert page.reading.method is Method.TEXT_LAYER_AND_OCR
    assert words_of(page).startswith(PLAIN_WORDS)
    assert SECRET in words_of(page)


def test_a_picture_in_a_form_xobject_is_reported_where_it_shows(read):
    pdf = Pdf(PLAIN + "q 1 0 0 1 72 0 cm /Inner Do Q").with_picture(np.full((4, 4), 99, np.uint8), (0, 0, 1, 1))
    pdf.page.Resources.XObject.Inner = inner = pdf.form("48 0 0 48 0 0 cm /P0 Do")
    inner.Matrix, inner.Resources.XObject = [2, 0, 0, 1, 0, 24], Dictionary(P0=pdf.page.Resources.XObject.P0)
    [region] = read.before_ocr(pdf).reading.regions
    assert region.kind is Kind.PICTURE
    assert np.abs(np.subtract(region.box, Box(150, 350, 350, 450))).max() <= 1


def test_a_scan_with_a_stamped_page_number_is_looked_at_whole(read):
    page = read.whole(Pdf().with_picture(picture_of(PLAIN + text(SECRET))).add(text("Page 1", 180, 10)))
    assert page.reading.method is Method.OCR
    assert SECRET in words_of(page)
    assert "Page 1" in words_of(page)


def test_text_that_only_clips_a_fill_is_read(read):
    assert SECRET in words_of(
        read.whole(Pdf(f"{PLAIN} q BT /F1 12 Tf 7 Tr 60 100 Td ({SECRET}) Tj ET 0 0 400 150 re f Q"))
    )


def test_mirrored_writing_is_read_or_covered(read):
    page = read.whole(Pdf(PLAIN + text(SECRET, 0, 0, before="-1 0 0 1 170 100 Tm")))
    assert is_read_or_covered(page, SECRET, NAME_BOX)


@pytest.mark.parametrize("code_format", ["QRCode", "Code128"])
def test_a_code_drawn_as_rectangles_is_found(read, code_format):
    code = zxingcpp.create_barcode("corin@example.org", getattr(zxingcpp.BarcodeFormat, code_format))
    modules = np.array(code.to_image(add_quiet_zones=False))[:40]
    size = 1.2 if code_format == "Code128" else 2.4
    squares = "".join(f"{x} {-y} 1 1 re " for y, x in np.argwhere(modules < 128))
    page = read.whole(Pdf(f"{PLAIN} {size} 0 0 {size} 60 110 cm {squares} f"))
    assert Kind.CODE in {region.kind for region in page.reading.regions}


def test_every_page_can_be_looked_at(read):
    pdf = Pdf(PLAIN + text("cropped off", y=20)).with_picture(NAME_PICTURE, NAME_BOX)
    pdf.page.CropBox = [36, 48, 396, 192]
    page = read.whole(pdf, Policy(ocr="always"))
    assert (page.reading.method, words_of(page)) == (Method.OCR, f"{PLAIN_WORDS} {SECRET}")
    assert page.pixels.shape == (400, 1000)
    assert Kind.PICTURE in {region.kind for region in page.reading.regions}


def with_field(pdf, **entries):
    pdf.with_annotation("Widget", FT=Name.Tx, T="name", V=SECRET, DA="/F1 12 Tf 0 g", **entries)
    pdf.file.Root.AcroForm = Dictionary(Fields=pdf.page.Annots, DR=pdf.page.Resources)
    return pdf


def appearance(pdf):
    return Dictionary(N=pdf.form(text(SECRET, 5, 8), (0, 0, 200, 25)))


@pytest.mark.parametrize("has_appearance", [True, False])
def test_a_filled_field_is_text(read, has_appearance):
    pdf = Pdf(PLAIN)
    page = read.before_ocr(with_field(pdf, AP=appearance(pdf)) if has_appearance else with_field(pdf))
    assert (words_of(page), page.unread) == (f"{PLAIN_WORDS} {SECRET}", None)


@pytest.mark.parametrize("flag", [2, 32], ids=["hidden", "printed only"])
def test_a_field_that_no_screen_shows_stays_out(read, flag):
    pdf = Pdf(PLAIN)
    page = read.before_ocr(with_field(pdf, AP=appearance(pdf), F=flag))
    assert (words_of(page), page.unread) == (PLAIN_WORDS, None)


@pytest.mark.parametrize("has_appearance", [True, False])
def test_a_typed_note_is_read(read, has_appearance):
    pdf = Pdf(PLAIN)
    entries = {"AP": appearance(pdf)} if has_appearance else {"Border": [0, 0, 0]}
    assert SECRET in words_of(
        read.whole(pdf.with_annotation("FreeText", Contents=SECRET, DA="/Helv 12 Tf 0 g", **entries))
    )


def test_a_filled_form_keeps_its_crop_box_and_what_covers_it(read):
    pdf = with_field(Pdf(PLAIN + text("covered", y=60) + text("cropped off", y=20)))
    pdf.with_annotation("Square", (55, 52, 150, 75), IC=[0, 0, 0])
    pdf.file.Root.Pages.CropBox = [36, 48, 396, 192]
    page = read.before_ocr(pdf)
    assert (words_of(page), page.pixels.shape) == (f"{PLAIN_WORDS} {SECRET}", (300, 750))
