"""Draws a page as a viewer shows it: cropped, turned, and with its annotations and form fields."""

from ctypes import c_double
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray
from pypdfium2 import PdfPage, raw

from pipeline.page import Box, Pixels

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Flags = NDArray[np.bool_]


class View:
    """From the page's own coordinates to those of a viewer: units from the top left corner."""

    def __init__(self, page: PdfPage) -> None:
        width, height = page.get_size()
        origin, right, bottom = (_corner(page, *corner) for corner in ((0, 0), (1, 0), (0, 1)))
        self._origin = origin
        self.turn: Floats = np.linalg.inv([(right - origin) / width, (bottom - origin) / height]).round()

    def points(self, points: Floats) -> Floats:
        return (points - self._origin) @ self.turn

    def boxes(self, corners: Floats) -> Floats:
        """From rows of two opposite corners to rows of left, top, right and bottom."""
        one, other = self.points(corners[:, :2]), self.points(corners[:, 2:])
        return np.hstack([np.minimum(one, other), np.maximum(one, other)])


@dataclass(frozen=True)
class Canvas:
    page: PdfPage
    width: int
    height: int
    in_colour: bool

    @classmethod
    def at_scale(cls, page: PdfPage, scale: float, *, in_colour: bool) -> "Canvas":
        width, height = (max(1, int(side * scale + 1e-3)) for side in page.get_size())
        return cls(page, width, height, in_colour)

    @property
    def box(self) -> Box:
        return Box(0, 0, self.width, self.height)

    @property
    def scales(self) -> Floats:
        """Pixels a unit, for each side of a box."""
        return np.tile(np.divide((self.width, self.height), self.page.get_size()), 2)

    def draw(self) -> Pixels:
        shape = (self.height, self.width, 3) if self.in_colour else (self.height, self.width)
        pixels = np.full(shape, 255, np.uint8)
        layout = raw.FPDFBitmap_BGR if self.in_colour else raw.FPDFBitmap_Gray
        bitmap = raw.FPDFBitmap_CreateEx(self.width, self.height, layout, pixels.ctypes.data, pixels.strides[0])
        if not bitmap:
            raise MemoryError
        flags = raw.FPDF_ANNOT | (raw.FPDF_REVERSE_BYTE_ORDER if self.in_colour else 0)
        raw.FPDF_RenderPageBitmap(bitmap, self.page, *self.box, 0, flags)
        if self.page.formenv:
            raw.FPDF_FFLDraw(self.page.formenv, bitmap, self.page, *self.box, 0, flags)
        raw.FPDFBitmap_Destroy(bitmap)
        return pixels


def grey_if_colourless(pixels: Pixels) -> Pixels:
    if pixels.ndim == 2 or _has_colour(pixels[::16]) or _has_colour(pixels):
        return pixels
    return np.asarray(cv2.extractChannel(pixels, 0))


def _has_colour(pixels: Pixels) -> bool:
    red, green, blue = cv2.split(pixels)
    return bool(cv2.norm(red, green, cv2.NORM_INF) or cv2.norm(red, blue, cv2.NORM_INF))


def _corner(page: PdfPage, x: int, y: int) -> Floats:
    page_x, page_y = c_double(), c_double()
    raw.FPDF_DeviceToPage(page, 0, 0, 1, 1, 0, x, y, page_x, page_y)
    return np.array([page_x.value, page_y.value])
