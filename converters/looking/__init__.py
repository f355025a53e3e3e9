"""Reading a page by looking at its pixels."""

from functools import cache

from converters.looking.drawn import has_ink_to_read, ruled_lines
from converters.tessdata import data_folder, model_names
from converters.looking.raster import grey_of
from pipeline.findings import Kind
from pipeline.page import Box, Method, Page, Pixels, Reading, Region, Word

__all__ = ["has_ink_to_read", "look", "read_line", "ruled_lines"]


@cache
def _engine(languages):
    import tesserocr

    return tesserocr.PyTessBaseAPI(path=str(data_folder()), lang=model_names(languages))


def _recognized(pixels, languages, mode):
    engine, grey = _engine(languages), grey_of(pixels)
    engine.SetPageSegMode(mode)
    engine.SetImageBytes(grey.tobytes(), grey.shape[1], grey.shape[0], 1, grey.shape[1])
    engine.SetSourceResolution(200)
    engine.Recognize()
    return engine


def read_line(pixels: Pixels, languages: tuple[str, ...]) -> str:
    return _recognized(pixels, languages, 7).GetUTF8Text().strip()


def look(pixels: Pixels, languages: tuple[str, ...], *, whole_page: bool) -> Page:
    reading = Reading(Method.OCR)
    for row in _recognized(pixels, languages, 3).GetTSVText(0).splitlines():
        level, *_, left, top, width, height, confidence, text = row.split("\t")
        box = Box(int(left), int(top), int(left) + int(width), int(top) + int(height))
        if level == "4":
            line = box
        elif level == "5" and text.strip():
            place = Box(box.left, line.top, box.right, line.bottom)
            reading.words.append(Word(text, box, place, confidence=float(confidence) / 100))
            if float(confidence) < 60:
                reading.regions.append(Region(box, Kind.UNREAD))
    return Page(pixels, reading)
