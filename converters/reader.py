"""PDFs and pictures to pixels and words. The parsers and the OCR engine run in one warm child."""

from functools import cache
from pathlib import Path

import msgspec
import numpy as np

from converters.formats import Family, Format
from converters.reader_messages import Look, Rasterize, Survey, SurveyFile, pack, unpack, unpack_page
from converters.runner import WarmChild
from converters.tessdata import data_folder, model_names
from converters.tuning import TUNED_FOR_PAGES
from pipeline.limits import Limits
from pipeline.page import Method, Page, PageRange
from pipeline.policy import Policy

__all__ = ["Survey", "rasterize", "read_by_ocr", "survey", "warm_up"]


def warm_up() -> None:
    _child().start()


def survey(path: Path, file_format: Format, limits: Limits, pages: PageRange, *, ours: bool) -> Survey:
    """Count the pages, and refuse the file unless those in the range are within the limits."""
    return unpack(_ask_about(path, SurveyFile(file_format.family is Family.PDF, ours, pages, limits)), Survey)[0]


def rasterize(path: Path, survey: Survey, number: int, limits: Limits, policy: Policy) -> Page:
    """Draw one page, counted from 1. Unless its `unread` is None, `read_by_ocr` must finish it."""
    model_names(policy.ocr_languages)  # The child could not tell the user which model is missing.
    request = Rasterize(survey, number, limits, policy.ocr_languages, always_ocr=policy.ocr == "always")
    return unpack_page(_ask_about(path, request))


def read_by_ocr(page: Page, limits: Limits, policy: Policy) -> Page:
    if page.unread is None:
        return page
    whole_page = page.unread is page.pixels
    seen = unpack_page(_child().call(pack(Look(policy.ocr_languages, whole_page), page.unread), [], limits.ocr_s))
    known = page.reading
    if whole_page:
        pictures = known.regions if np.array_equal(seen.pixels, page.pixels) else []
        regions = pictures + seen.reading.regions
        return Page(seen.pixels, msgspec.structs.replace(seen.reading, regions=regions, left_out=known.left_out))
    words, regions = known.words + seen.reading.words, known.regions + seen.reading.regions
    return Page(
        page.pixels, msgspec.structs.replace(known, method=Method.TEXT_LAYER_AND_OCR, words=words, regions=regions)
    )


def _ask_about(path: Path, request: SurveyFile | Rasterize) -> bytearray:
    with path.open("rb") as file:
        return _child().call(pack(request), [file], request.limits.rasterize_s)


@cache
def _child() -> WarmChild:
    models = data_folder()
    env = TUNED_FOR_PAGES | ({"TESSDATA_PREFIX": str(models)} if models else {})
    return WarmChild.for_module("converters.reader_child", [models] if models else [], env)
