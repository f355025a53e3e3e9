"""Tesseract, kept warm, reads single lines: for a policy's other languages, and as a second opinion on fonts."""

from functools import cache

import numpy as np
from tesserocr import OEM, PSM, PyTessBaseAPI

from converters.looking.network import Guess
from converters.looking.raster import Raster, grey_of
from converters.tessdata import data_folder, model_names
from pipeline.page import Pixels

WORD_LEVEL = "5"


def read_clean_line(pixels: Pixels, languages: tuple[str, ...]) -> str:
    return " ".join(guess.text for guess in _recognize(grey_of(pixels), languages, PSM.SINGLE_LINE))


def read_strip(strip: Raster, languages: tuple[str, ...]) -> list[Guess]:
    """Raw, because Tesseract's own search for lines drops what it takes for noise."""
    return _recognize(
        np.pad(255 - 255 * strip, ((4, 4), (0, 0)), constant_values=255).astype(np.uint8), languages, PSM.RAW_LINE
    )


def _recognize(grey: Raster, languages: tuple[str, ...], mode: int) -> list[Guess]:
    engine, (height, width) = _engine(languages), grey.shape
    engine.SetPageSegMode(mode)
    engine.SetImageBytes(grey.tobytes(), width, height, 1, width)
    engine.SetSourceResolution(300)
    if not engine.Recognize():
        raise RuntimeError("Tesseract gave up")
    rows = (row.split("\t") for row in engine.GetTSVText(0).split("\n") if row)
    return [
        Guess(text.strip(), int(left), int(left) + int(length), float(confidence) / 100)
        for level, *_, left, _, length, _, confidence, text in rows
        if level == WORD_LEVEL and text.strip()
    ]


@cache
def _engine(languages: tuple[str, ...]) -> PyTessBaseAPI:
    # Light writing arrives already inverted, so Tesseract need not try each doubtful line both ways.
    settings = {"tessedit_do_invert": "0", "debug_file": "/dev/null"}
    return PyTessBaseAPI(path=str(data_folder()), lang=model_names(languages), oem=OEM.LSTM_ONLY, variables=settings)
