"""Chooses how large to draw a page."""

import math

import numpy as np

from converters.pdf.contents import Contents
from converters.pdf.glyphs import Glyphs
from converters.reader_messages import Rasterize
from pipeline.errors import Reason, Refused

TEXT_DPI, OCR_DPI, SMALL_PRINT_DPI = 150, 200, 400
COMFORTABLE_EM_PX = 13
USUAL_PIXELS = 40_000_000
"""A page is held several times over while it is read. Only one that is larger at 72 dpi gets more."""
A3_PIXELS = 8_000_000
LONGEST_SIDE_PX = 32_000
"""Tesseract and OpenCV count to 32,767."""
LARGEST_PICTURE = 4
"""Times the limit for a page. A 1,200 dpi scan is scaled down as it is drawn."""


def scale_for(size: tuple[float, float], contents: Contents, glyphs: Glyphs, request: Rasterize) -> float:
    """Pixels a unit. The survey has made sure that the page is within the pixel limit at 72 dpi."""
    limit, area = request.limits.page_pixels, math.prod(size)
    unit = request.survey.user_units.get(request.number, 1)
    if max(size) * unit > LONGEST_SIDE_PX or max(contents.picture_pixels, default=0) > LARGEST_PICTURE * limit:
        cause = f"Page {request.number} is too long, or holds too large a picture, to be drawn legibly."
        raise Refused(Reason.TOO_MANY_PIXELS, f"{cause} Split it into smaller pages, or scale its pictures down.")
    for_text, for_ocr, for_small_print = (dpi * unit / 72 for dpi in (TEXT_DPI, OCR_DPI, SMALL_PRINT_DPI))
    ems = glyphs.em[np.isin(glyphs.owner, contents.texts)]
    if contents.may_be_a_scan:
        # A photo that was saved as a PDF has a point for each pixel, and gains nothing from more.
        wish = min(for_ocr, math.sqrt(max(sum(contents.picture_pixels), A3_PIXELS) / area))
    else:
        wish = for_text if len(ems) and not request.always_ocr else for_ocr
    if len(ems):
        wish = max(wish, min(COMFORTABLE_EM_PX / float(np.median(ems)), for_small_print))
    most = min(max(unit, math.sqrt(USUAL_PIXELS / area)), math.sqrt(limit / area), LONGEST_SIDE_PX / max(size))
    return min(wish, most)
