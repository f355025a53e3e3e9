"""OpenCV calls that several modules share. A mask is 255 where something is, and 0 elsewhere."""

from typing import Any, TypeAlias

import cv2
import numpy as np
from numpy.typing import NDArray

from pipeline.page import Box

Raster: TypeAlias = NDArray[Any]
"""Any array that OpenCV takes or returns. Its stubs do not keep track of the element type."""

# Pages are worked on side by side, one to a core.
cv2.setNumThreads(1)


def grey_of(pixels: Raster) -> Raster:
    return pixels if pixels.ndim == 2 else cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY)


def over(values: Raster, threshold: float) -> Raster:
    return cv2.threshold(values, threshold, 255, cv2.THRESH_BINARY)[1]


def rectangle(width: float, height: float) -> Raster:
    """A kernel with odd sides, since an even one would shift what it opens or closes."""
    return np.ones((int(height) | 1, int(width) | 1), np.uint8)


def transposed(image: Raster) -> Raster:
    return cv2.transpose(image)


def box_around(points_or_mask: Raster) -> Box:
    left, top, width, height = cv2.boundingRect(points_or_mask)
    return Box(left, top, left + width, top + height)


def outlines_of(mask: Raster) -> list[Raster]:
    """One for each connected piece of the mask, also for those that lie inside another."""
    outlines, family = cv2.findContours(mask, cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE)
    return [outlines[index] for index in np.flatnonzero(family[0, :, 3] < 0).tolist()] if outlines else []


def boxes_of(mask: Raster) -> list[Box]:
    return [box_around(outline) for outline in outlines_of(mask)]


def box_rows(outlines: list[Raster]) -> Raster:
    """Left, top, right and bottom, for more boxes than are worth an object each."""
    rows = np.array([cv2.boundingRect(outline) for outline in outlines], int).reshape(-1, 4)
    rows[:, 2:] += rows[:, :2]
    return rows


def resized(image: Raster, width: float, height: float) -> Raster:
    method = cv2.INTER_AREA if height < 0.7 * image.shape[0] else cv2.INTER_LINEAR
    size = max(round(width), 1), max(round(height), 1)
    return cv2.resize(image, size, interpolation=cv2.INTER_CUBIC if height > 1.3 * image.shape[0] else method)


def opened(image: Raster, width: float, height: float) -> Raster:
    return cv2.morphologyEx(image, cv2.MORPH_OPEN, rectangle(width, height))


def closed(image: Raster, width: float, height: float) -> Raster:
    return cv2.morphologyEx(image, cv2.MORPH_CLOSE, rectangle(width, height))


def spread(image: Raster, width: float, height: float) -> Raster:
    return cv2.dilate(image, rectangle(width, height))


def scaled(box: Box, factor: float) -> Box:
    return Box(*(round(side * factor) for side in box))


def shifting(x: float, y: float) -> Raster:
    return np.array([[1, 0, x], [0, 1, y], [0, 0, 1]], float)


def moved(box: Box, matrix: Raster) -> Box:
    """The upright box around one that went through a 3×3 transformation."""
    corners = cv2.perspectiveTransform(np.array(box, float)[[0, 1, 2, 1, 2, 3, 0, 3]].reshape(1, 4, 2), matrix)[0]
    return Box(*map(int, np.floor(corners.min(axis=0) + 0.01)), *map(int, np.ceil(corners.max(axis=0) - 0.01)))


def turning(shape: tuple[int, ...], turns: int) -> Raster:
    """The transformation that `np.rot90(image, turns)` applies to boxes."""
    (height, width), matrix = shape[:2], np.eye(3)
    for _ in range(turns % 4):
        matrix = np.array([[0, 1, 0], [-1, 0, width], [0, 0, 1]]) @ matrix
        height, width = width, height
    return matrix
