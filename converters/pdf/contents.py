"""The objects that a page is drawn from, however deep in form XObjects they lie."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np
from pypdfium2 import PdfMatrix, PdfPage, raw

from converters.pdf import bulk
from converters.pdf.canvas import Floats, View

SHARE_OF_A_SCAN = 0.6
PATTERN_GREY = 0xBF
"""What PDFium gives as the colour of a pattern."""


@dataclass
class Contents:
    texts: list[int] = field(default_factory=list)
    invisible_texts: list[int] = field(default_factory=list)
    pictures: Floats = field(default_factory=lambda: np.zeros((0, 4)))
    """Their boxes in the view."""
    picture_pixels: list[int] = field(default_factory=list)
    may_have_colour: bool = False
    may_be_a_scan: bool = False
    """Pictures fill most of the page."""


def contents_of(page: PdfPage, view: View) -> Contents:
    contents, corners = Contents(), []
    top = bulk.results("FPDFPage_GetObject", bulk.address_of(page.raw), range(raw.FPDFPage_CountObjects(page)))
    for by_type, matrix in _groups(top, PdfMatrix()):
        texts, pictures = by_type[raw.FPDF_PAGEOBJ_TEXT], by_type[raw.FPDF_PAGEOBJ_IMAGE]
        for text, mode in zip(texts, bulk.results("FPDFTextObj_GetTextRenderMode", texts), strict=True):
            (contents.invisible_texts if mode == raw.FPDF_TEXTRENDERMODE_INVISIBLE else contents.texts).append(text)
        bounds = bulk.outputs("FPDFPageObj_GetBounds", pictures, width=4, dtype=np.float32)
        corners += [matrix.on_rect(*each) for each in bounds.tolist()]
        sizes = bulk.outputs("FPDFImageObj_GetImagePixelSize", pictures, width=2, dtype=np.uint32)
        contents.picture_pixels += [width * height for width, height in sizes.tolist()]
        contents.may_have_colour = contents.may_have_colour or _may_have_colour(by_type)
    contents.pictures = view.boxes(np.reshape(corners, (-1, 4)))
    picture_area = np.prod(contents.pictures[:, 2:] - contents.pictures[:, :2], axis=1).sum()
    contents.may_be_a_scan = bool(picture_area > SHARE_OF_A_SCAN * np.prod(page.get_size()))
    return contents


def switch_off(objects: list[int]) -> None:
    bulk.results("FPDFPageObj_SetIsActive", objects, 0)


def _groups(objects: list[int], matrix: PdfMatrix) -> Iterator[tuple[dict[int, list[int]], PdfMatrix]]:
    """Objects by their type, and the matrix that takes them to the page."""
    by_type: defaultdict[int, list[int]] = defaultdict(list)
    for each, object_type in zip(objects, bulk.results("FPDFPageObj_GetType", objects), strict=True):
        by_type[object_type].append(each)
    yield by_type, matrix
    forms = by_type[raw.FPDF_PAGEOBJ_FORM]
    matrices = bulk.outputs("FPDFPageObj_GetMatrix", forms, width=6, dtype=np.float32).tolist()
    for form, count, own in zip(forms, bulk.results("FPDFFormObj_CountObjects", forms), matrices, strict=True):
        yield from _groups(bulk.results("FPDFFormObj_GetObject", form, range(count)), PdfMatrix(*own).multiply(matrix))


def _may_have_colour(by_type: dict[int, list[int]]) -> bool:
    """Drawing in grey takes a third of the time."""
    if by_type[raw.FPDF_PAGEOBJ_IMAGE] or by_type[raw.FPDF_PAGEOBJ_SHADING]:
        return True
    paths = by_type[raw.FPDF_PAGEOBJ_PATH]
    fills = bulk.outputs("FPDFPageObj_GetFillColor", paths + by_type[raw.FPDF_PAGEOBJ_TEXT], width=4, dtype=np.uint32)
    strokes = bulk.outputs("FPDFPageObj_GetStrokeColor", paths, width=4, dtype=np.uint32)
    red, green, blue, _ = np.vstack([fills, strokes]).T
    return bool(((red != green) | (red != blue) | (red == PATTERN_GREY)).any())
