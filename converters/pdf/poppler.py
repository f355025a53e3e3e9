"""Draws a page with Poppler, which costs several times what PDFium does."""

import shutil
import tempfile
from typing import BinaryIO

import cv2
import numpy as np
import pdf2image
from pdf2image.exceptions import PDFPageCountError
from PIL import Image

from converters.looking.raster import rectangle
from converters.pdf.document import damaged
from converters.pdf.text_layer import TextLayer
from pipeline.page import Pixels


def draw(file: BinaryIO, number: int, like: TextLayer) -> Pixels:
    """At the size of PDFium's page, and with the same illegible text painted out."""
    height, width = like.pixels.shape[:2]
    # The sandbox holds the open file alone, and pdf2image wants a path.
    with tempfile.NamedTemporaryFile() as copy:
        file.seek(0)
        shutil.copyfileobj(file, copy)
        copy.flush()
        try:
            pictures = pdf2image.convert_from_path(
                copy.name, first_page=number, last_page=number, size=max(width, height), use_cropbox=True
            )
        except PDFPageCountError:
            raise damaged() from None
    # Poppler's failures end in no picture, or in one of a single pixel.
    if len(pictures) != 1 or max(abs(pictures[0].width - width), abs(pictures[0].height - height)) > 2:
        raise damaged()
    pixels = np.array(pictures[0].resize((width, height), Image.Resampling.NEAREST))
    for painted_out in like.painted_out:
        near = cv2.dilate(painted_out, rectangle(9, 9)) > 0
        pixels[near] = np.atleast_3d(like.pixels)[near]
    return pixels
