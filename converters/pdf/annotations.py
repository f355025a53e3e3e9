"""Annotations and form fields: what they write on a page belongs in its text layer."""

from dataclasses import dataclass

from pypdfium2 import PdfPage, raw

from converters.pdf.canvas import Canvas

WITH_TEXT = (raw.FPDF_ANNOT_WIDGET, raw.FPDF_ANNOT_FREETEXT, raw.FPDF_ANNOT_STAMP, raw.FPDF_ANNOT_WATERMARK)
ONLY_POPPLER_MAKES_UP = (raw.FPDF_ANNOT_FREETEXT, raw.FPDF_ANNOT_LINE, raw.FPDF_ANNOT_POLYGON, raw.FPDF_ANNOT_POLYLINE)
NEVER_DRAWN = (raw.FPDF_ANNOT_LINK, raw.FPDF_ANNOT_POPUP)


@dataclass(frozen=True)
class Annotation:
    subtype: int
    flags: int
    has_appearance: bool
    is_on_a_layer: bool


def annotations_of(page: PdfPage) -> list[Annotation]:
    """Those that can draw something."""
    annotations = []
    for index in range(raw.FPDFPage_GetAnnotCount(page)):
        handle = raw.FPDFPage_GetAnnot(page, index)
        if handle and (subtype := raw.FPDFAnnot_GetSubtype(handle)) not in NEVER_DRAWN:
            has_appearance, is_on_a_layer = (bool(raw.FPDFAnnot_HasKey(handle, key)) for key in (b"AP", b"OC"))
            annotations.append(Annotation(subtype, raw.FPDFAnnot_GetFlags(handle), has_appearance, is_on_a_layer))
        raw.FPDFPage_CloseAnnot(handle)
    return annotations


def need_poppler(annotations: list[Annotation]) -> bool:
    """A viewer makes up a missing appearance. Without it a typed note is lost, or a black shape covers nothing."""
    return any(each.subtype in ONLY_POPPLER_MAKES_UP and not each.has_appearance for each in annotations)


def flatten(page: PdfPage, annotations: list[Annotation]) -> bool:
    """Move them into the page's content where that gives text and changes no look. If so, load the page again.

    Otherwise they are drawn on top, and OCR reads them.
    """
    if not any(each.subtype in WITH_TEXT for each in annotations) or need_poppler(annotations):
        return False
    # Flattening heeds neither layers nor these flags as drawing does.
    if any(
        each.is_on_a_layer or each.flags & (raw.FPDF_ANNOT_FLAG_NOVIEW | raw.FPDF_ANNOT_FLAG_INVISIBLE)
        for each in annotations
    ):
        return False
    # Drawing makes up the appearances that PDFium can, and flattening would lose boxes that the page inherits.
    Canvas(page, 1, 1, in_colour=False).draw()
    box = page.get_bbox()
    page.set_mediabox(*box)
    page.set_cropbox(*box)
    return bool(raw.FPDFPage_Flatten(page, raw.FLAT_NORMALDISPLAY) == raw.FLATTEN_SUCCESS)
