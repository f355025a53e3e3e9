"""Finds QR codes, bar codes and their kin: those that decode, and those that only look the part."""

import cv2
import numpy as np
import zxingcpp

from converters.looking.raster import Raster, box_around, boxes_of, closed, opened, over, scaled
from pipeline.page import Box

FEWEST_BARS = 12
FEWEST_MODULE_RUNS = 4.5


def find_codes(grey: Raster, ink: Raster, size: float) -> list[Box]:
    # A search of the whole page for every format takes ten times as long as one for QR codes.
    codes = _decoded(grey, Box(0, 0, *grey.shape[::-1]), zxingcpp.BarcodeFormat.QRCode)
    for block in _dense_blocks(ink, size):
        if any(block.within(code).area > 0.7 * block.area for code in codes):
            continue
        if _has_bars(grey[block.slices]) or _has_modules(grey[block.slices], size):
            codes.append(block)
        else:
            codes += _decoded(grey, block.grown(int(3 * size), int(3 * size)), zxingcpp.BarcodeFormat.All)
    return [code.grown(int(size / 4), int(size / 4)) for code in codes]


def _decoded(grey: Raster, area: Box, formats: zxingcpp.BarcodeFormat) -> list[Box]:
    corner = max(area.left, 0), max(area.top, 0)
    patch, boxes = np.ascontiguousarray(grey[area.slices]), []
    for code in zxingcpp.read_barcodes(patch, zxingcpp.BarcodeFormats(formats), return_errors=True):
        at = code.position
        points = [(point.x, point.y) for point in (at.top_left, at.top_right, at.bottom_right, at.bottom_left)]
        # A row of letters can pass for a damaged bar code, but not for the three eyes of a QR code.
        if code.valid or code.format == zxingcpp.BarcodeFormat.QRCode:
            boxes.append(box_around(np.array(points, np.int32) + np.array(corner, np.int32)))
    return boxes


def _dense_blocks(ink: Raster, size: float) -> list[Box]:
    """Half of a code is ink, and at most a third of a paragraph."""
    step = max(round(size / 4), 1)
    share = cv2.blur(ink, (int(2 * size), int(2 * size)))[::step, ::step]
    blocks = boxes_of(opened(closed(over(share, 0.27 * 255), 7, 3), 7, 7))
    return [scaled(block, step) for block in blocks if share[block.slices].mean() > 0.3 * 255]


def _has_bars(patch: Raster) -> bool:
    """Many edges, and nearly all of them at one angle."""
    across, down = (cv2.Scharr(patch, cv2.CV_32F, *axis).ravel() for axis in ((1, 0), (0, 1)))
    weaker, stronger = np.linalg.eigvalsh([[across @ across, across @ down], [across @ down, down @ down]])
    dark = _dark(patch)
    return bool(weaker < 0.15 * stronger) and max(np.median(_runs(dark)), np.median(_runs(dark.T))) >= FEWEST_BARS


def _has_modules(patch: Raster, size: float) -> bool:
    """A block of evenly mixed black and white, without the blank rows that part lines of type."""
    dark = _dark(patch)
    if min(dark.shape) < 3.5 * size or max(dark.shape) > 1.4 * min(dark.shape):
        return False
    middle = dark[len(dark) // 6 : -len(dark) // 6, dark.shape[1] // 6 : -dark.shape[1] // 6]
    tones = patch[dark].mean(), patch[~dark].mean()
    has_two_tones = np.mean(abs(patch - np.mean(tones)) < (tones[1] - tones[0]) / 5) < 0.22
    is_even = all(0.35 < side.mean() < 0.7 and np.quantile(_runs(side), 0.1) >= 3 for side in (middle, middle.T))
    return bool(has_two_tones and is_even and min(_runs(dark).mean(), _runs(dark.T).mean()) > FEWEST_MODULE_RUNS)


def _dark(patch: Raster) -> Raster:
    return np.asarray(cv2.threshold(patch, 0, 1, cv2.THRESH_BINARY_INV | cv2.THRESH_OTSU)[1] > 0)


def _runs(dark: Raster) -> Raster:
    """How many dark stretches each row crosses."""
    return np.asarray((dark[:, 1:] & ~dark[:, :-1]).sum(axis=1))
