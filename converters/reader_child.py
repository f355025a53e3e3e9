"""The sandboxed side of `reader`. Libraries that only some files need load when such a file comes."""

import math
from typing import BinaryIO

from converters.child import Payload, serve
from converters.looking import look
from converters.pdf.document import kept_open
from converters.pdf.page import read_page
from converters.reader_messages import Look, Rasterize, Request, Survey, SurveyFile, pack, pack_page, unpack
from pipeline.errors import Reason, Refused
from pipeline.limits import Limits
from pipeline.page import LeftOut, Method, Page, Reading


def answer(message: bytearray, files: list[BinaryIO]) -> Payload:
    request: Request
    request, rasters = unpack(message, Request)  # type: ignore[arg-type]
    match request:
        case SurveyFile():
            return pack(_survey_pdf(files[0], request) if request.is_pdf else _survey_picture(files[0], request))
        case Rasterize():
            return pack_page(_rasterize(files[0], request))
        case Look():
            return pack_page(look(rasters[0], request.languages, whole_page=request.whole_page))


def _survey_pdf(file: BinaryIO, request: SurveyFile) -> Survey:
    with kept_open(file) as document:
        survey = Survey(len(document.pdf), is_pdf=True, ours=request.ours)
        numbers = _pages_to_read(survey.page_count, request)
        if not request.ours:
            from converters.pdf.structure import inspect

            survey.left_out, survey.user_units = inspect(document.file, survey.page_count, numbers)
        for number in numbers:
            unit = survey.user_units.get(number, 1)
            _check_pixels(number, math.prod(document.pdf.get_page_size(number - 1)) * unit * unit, request.limits)
    return survey


def _survey_picture(file: BinaryIO, request: SurveyFile) -> Survey:
    from converters.pictures import frame_sizes

    sizes = frame_sizes(file)
    for number in _pages_to_read(len(sizes), request):
        _check_pixels(number, math.prod(sizes[number - 1]), request.limits)
    return Survey(len(sizes), {LeftOut.METADATA})


def _rasterize(file: BinaryIO, request: Rasterize) -> Page:
    if request.survey.is_pdf:
        with kept_open(file) as document:
            return read_page(document, request)
    from converters.pictures import decode

    pixels = decode(file, request.number - 1)
    return Page(pixels, Reading(Method.OCR), unread=pixels)


def _pages_to_read(page_count: int, request: SurveyFile) -> range:
    numbers, limit = request.pages.of(page_count), request.limits.pages
    if not numbers:
        raise Refused(Reason.EMPTY, f"The file ends at page {page_count}. Choose pages up to that one.")
    if len(numbers) > limit:
        advice = f"Split the file, or choose a range such as --pages 1-{limit}."
        raise Refused(Reason.TOO_MANY_PAGES, f"There are {len(numbers)} pages, and the limit is {limit}. {advice}")
    return numbers


def _check_pixels(number: int, pixels: float, limits: Limits) -> None:
    if not pixels > 0:
        raise Refused(Reason.CORRUPT, f"Page {number} has no size. Export the file again, or undo its cropping.")
    if pixels > limits.page_pixels:
        size = f"Page {number} has {pixels / 1e6:.4g} megapixels, and the limit is {limits.page_pixels / 1e6:g}."
        raise Refused(Reason.TOO_MANY_PIXELS, f"{size} Scale it down, or split it into smaller pages.")


if __name__ == "__main__":
    serve(answer)
