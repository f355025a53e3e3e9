"""Builds `document.pdf` from an artifact alone: its pages as pictures, under the words that stayed."""

import io
from typing import Any

import img2pdf
import pikepdf
from pikepdf import Dictionary, Name

from pipeline.artifact import Artifact, KeptWord, PageEntry

LONG_SIDE_PT = 842
"""Pages that are not far larger than A4 at 150 dpi print as A4."""
GLYPH_WIDTH = 0.5
METRICS: dict[str, Any] = {"FontBBox": [0, 0, 500, 1000], "Ascent": 1000, "Descent": -1, "CapHeight": 1000, "StemV": 80}


def searchable_pdf(artifact: Artifact, entries: list[PageEntry]) -> bytes:
    pages = [artifact.folder / entry.file for entry in entries]
    pictures = img2pdf.convert(pages, layout_fun=_page_size, nodate=True)
    with pikepdf.open(io.BytesIO(pictures)) as pdf:
        font = _invisible_font(pdf)
        for page, entry, kept in zip(pdf.pages, entries, artifact.words, strict=True):
            scale = float(page.mediabox[2]) / entry.width
            words = "".join(_show(word, entry.height) for word in kept.words)
            page.add_resource(font, Name.Font, Name.Words)
            page.contents_add(f"q {scale:f} 0 0 {scale:f} 0 0 cm BT 3 Tr /Words 1 Tf\n{words}ET Q".encode())
        content = io.BytesIO()
        pdf.save(content)
    return content.getvalue()


def _page_size(width_px: int, height_px: int, _dpi: object) -> tuple[float, float, float, float]:
    long_side = max(width_px, height_px)
    scale = min(max(LONG_SIDE_PT / long_side, 72 / 300), 14_400 / long_side)
    width, height = max(width_px * scale, 3), max(height_px * scale, 3)
    return width, height, width, height


def _show(word: KeptWord, page_height: int) -> str:
    """As hexadecimal codes, so that no word can be taken for an operator."""
    text = "".join(character for character in word.text if character <= "\uffff")
    stretch = word.box.width / (GLYPH_WIDTH * max(len(text), 1))
    place = f"{stretch:.2f} 0 0 {word.box.height} {word.box.left} {page_height - word.box.bottom} Tm"
    return f"{place} <{f'{text} '.encode('utf-16-be').hex()}> Tj\n"


def _invisible_font(pdf: pikepdf.Pdf) -> pikepdf.Object:
    """A font with no glyphs, in which each code is the Unicode character of that number."""
    ranges = "".join(f"1 beginbfrange <{high:02x}00> <{high:02x}ff> <{high:02x}00> endbfrange\n" for high in range(256))
    to_unicode = (
        "/CIDInit /ProcSet findresource begin 12 dict begin begincmap /CMapName /Words def /CMapType 2 def\n"
        f"1 begincodespacerange <0000> <ffff> endcodespacerange\n{ranges}"
        "endcmap CMapName currentdict /CMap defineresource pop end end"
    )
    glyphs = Dictionary(
        Type=Name.Font,
        Subtype=Name.CIDFontType2,
        BaseFont=Name.Words,
        DW=int(GLYPH_WIDTH * 1000),
        CIDSystemInfo=Dictionary(Registry="Adobe", Ordering="Identity", Supplement=0),
        FontDescriptor=Dictionary(Type=Name.FontDescriptor, FontName=Name.Words, Flags=5, ItalicAngle=0, **METRICS),
    )
    font = Dictionary(
        Type=Name.Font,
        Subtype=Name.Type0,
        BaseFont=Name.Words,
        Encoding=Name("/Identity-H"),
        DescendantFonts=[glyphs],
        ToUnicode=pdf.make_stream(to_unicode.encode()),
    )
    return pdf.make_indirect(font)
