"""Draws a page with Poppler."""

import shutil
import tempfile
from typing import BinaryIO

import numpy as np
import pdf2image

from converters.pdf.document import damaged
from pipeline.page import Pixels


def draw(file: BinaryIO, number: int, width: int, height: int) -> Pixels:
    # The sandbox holds the open file alone, and pdf2image wants a path.
    with tempfile.NamedTemporaryFile() as copy:
        file.seek(0)
        shutil.copyfileobj(file, copy)
        copy.flush()
        pictures = pdf2image.convert_from_path(
            copy.name, first_page=number, last_page=number, size=max(width, height), use_cropbox=True
        )
    # Poppler's failures end in no picture, or in one of a single pixel.
    if len(pictures) != 1 or max(abs(pictures[0].width - width), abs(pictures[0].height - height)) > 2:
        raise damaged()
    return np.array(pictures[0].resize((width, height)))
