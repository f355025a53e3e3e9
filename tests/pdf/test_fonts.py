"""A font can call a shape any character. What counts is what shows."""

import io
import string

import pytest
from pikepdf import Dictionary, Name
from reportlab.pdfbase import pdfmetrics, ttfonts
from reportlab.pdfgen.canvas import Canvas

from tests.pdf.handmade import PLAIN, SECRET, Pdf, font, picture_of, text, words_of

LINE = f"Call {SECRET} on 0113 4960 827"
LETTERS, DIGITS = string.ascii_lowercase, string.digits
LIES = {
    "shifted letters": dict(zip(LETTERS, LETTERS[1:] + "a", strict=True)),
    "shifted digits": dict(zip(DIGITS, DIGITS[1:] + "0", strict=True)),
    "two digits swapped": {"3": "8", "8": "3"},
    "digits as letters": {"0": "o", "1": "l", "4": "A"},
    "one letter": {"a": "x"},
    "a letter as a space": {"i": " "},
    "private use": {letter: chr(0xE000 + ord(letter)) for letter in LETTERS},
    "dots": dict.fromkeys(string.ascii_letters, "."),
    "arrows": dict.fromkeys(string.ascii_letters, "→"),
    "ligatures": dict.fromkeys(string.ascii_letters, "fi"),
}


@pytest.mark.parametrize("lie", LIES)
def test_a_wrong_unicode_map_is_not_believed(read, lie):
    page = read.whole(Pdf(PLAIN + text(LINE, font="F2")).with_lying_font(LIES[lie]))
    assert set(LINE.split()) <= set(words_of(page).split())


@pytest.mark.parametrize("substitute", ["the tenant", "x", "................."])
def test_actual_text_is_not_believed(read, substitute):
    page = read.whole(Pdf(f"{PLAIN} /Span <</ActualText ({substitute})>> BDC {text(SECRET)} EMC"))
    assert SECRET in words_of(page)
    assert substitute not in words_of(page).split(" ", 11)[-1]


def type_3(pdf, drawings, widths, box=(0, -250, 1000, 900), **entries):
    """Its codes start at "a"."""
    names = [f"/{letter}" for letter in LETTERS[: len(drawings)]]
    return Dictionary(
        Type=Name.Font,
        Subtype=Name.Type3,
        FontBBox=box,
        FontMatrix=[0.001, 0, 0, 0.001, 0, 0],
        FirstChar=ord("a"),
        LastChar=ord("a") + len(names) - 1,
        Widths=widths,
        Encoding=Dictionary(Differences=[ord("a"), *map(Name, names)]),
        CharProcs=Dictionary(
            {name: pdf.file.make_stream(drawing.encode()) for name, drawing in zip(names, drawings, strict=True)}
        ),
        Resources=pdf.page.Resources.copy(),
        **entries,
    )


@pytest.mark.parametrize("claim", ["a", "•", "fi", " "])
@pytest.mark.parametrize("size", [12, 120])
def test_a_glyph_that_draws_a_whole_name_is_read_by_ocr(read, claim, size):
    pdf, own_size = Pdf(PLAIN + text("a", font="F3", size=size)), 12_000 // size
    drawing = f"{9 * own_size} 0 d0 {text(SECRET, 0, 0, own_size)}"
    pdf.with_font("F3", type_3(pdf, [drawing], [9 * own_size], ToUnicode=pdf.unicode_map({"a": claim})))
    assert SECRET in words_of(read.whole(pdf))


def test_an_honest_type_3_font_needs_no_ocr(read):
    pdf = Pdf(text("facade", font="F3") + text("bead", x=102, font="F3"))
    widths = [round(pdfmetrics.stringWidth(letter, "Helvetica", 1000)) for letter in "abcdef"]
    drawings = [f"{width} 0 d0 {text(letter, 0, 0, 1000)}" for letter, width in zip("abcdef", widths, strict=True)]
    page = read.before_ocr(pdf.with_font("F3", type_3(pdf, drawings, widths)))
    assert (words_of(page), page.unread) == ("facade bead", None)


@pytest.mark.parametrize("base", ["Helvetica", "Times-Roman", "Times-Italic", "Courier-Bold", "Vera", "VeraBI"])
def test_honest_fonts_are_believed(read, base):
    lines = ["Zwölf Boxkämpfer jagen Viktor quer über den großen Sylter Deich.", "Tel. +39 (02) 1456-78, a@b.it"]
    if base.startswith("Vera"):
        pdfmetrics.registerFont(ttfonts.TTFont(base, f"{base}.ttf"))
    canvas = Canvas(buffer := io.BytesIO(), (500, 200))
    canvas.setFont(base, 10)
    for row, line in enumerate(lines):
        canvas.drawString(20, 100 - 20 * row, line)
    canvas.save()
    page = read.before_ocr(buffer.getvalue())
    assert (words_of(page), page.unread) == (" ".join(lines), None)


def test_a_letter_with_no_known_shape_is_proven_by_ocr(read):
    polish = font(Encoding=Dictionary(Differences=[ord("$"), Name.lslash]))
    page = read.before_ocr(Pdf(PLAIN + text("Pawe$ Micha$", font="F2")).with_font("F2", polish))
    assert words_of(page).endswith("Paweł Michał")
    assert page.unread is None


def test_a_private_use_bullet_costs_no_ocr(read):
    page = read.before_ocr(Pdf(PLAIN + text("• first item", font="F2")).with_lying_font({"\x95": "\uf0b7"}))
    assert words_of(page).endswith("adjourn first item")
    assert page.unread is None


@pytest.mark.parametrize("layer", ["3 Tr", "0 Tr"], ids=["invisible", "below the scan"])
def test_a_wrong_ocr_layer_is_not_believed(read, layer):
    page = read.whole(Pdf(text("nothing of note here", before=layer)).with_picture(picture_of(text(SECRET))))
    assert words_of(page) == SECRET
