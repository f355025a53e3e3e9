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


def box_around(points_or_mask: Raster) -> Box:
    left, top, width, height = cv2.boundingRect(points_or_mask)
    return Box(left, top, left + width, top + height)


def boxes_of(mask: Raster) -> list[Box]:
    """One box for each connected piece of the mask, also for those that lie inside another."""
    outlines, family = cv2.findContours(mask, cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE)
    return [box_around(outline) for index, outline in enumerate(outlines) if family[0, index, 3] < 0]
