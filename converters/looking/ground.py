"""Estimates the ground that writing stands on: under shadows, and for light writing as for dark."""

import cv2
import numpy as np

from converters.looking.raster import Raster, opened, over, rectangle, spread

THICKEST_STROKE = 1.3
CLEAR_CONTRAST = 30
FAINTEST_EDGE = 12
LARGEST_LETTER = 18
SMALLEST_FIELD = 5
STEP = 2
"""Fields are found at half the resolution."""


def ground_of(grey: Raster, size: float) -> Raster:
    """The page with its writing wiped off."""
    stroke = THICKEST_STROKE * size
    brightest = spread(grey, stroke, stroke)
    paper = cv2.erode(brightest, rectangle(stroke, stroke))
    edges = _edges(grey)
    coarse = _halved(grey)
    broad_dark = over(cv2.subtract(_halved(brightest), coarse), CLEAR_CONTRAST) & ~edges
    if cv2.countNonZero(opened(broad_dark, 3, 1)) < size**2 / 4:
        return paper
    fields = _fields(edges, size / STEP)
    if not fields.any():
        return paper
    distance, nearest = cv2.distanceTransformWithLabels(~fields, cv2.DIST_L2, 3, labelType=cv2.DIST_LABEL_PIXEL)
    tone = cv2.medianBlur(coarse[fields > 0].take(np.asarray(nearest - 1, np.int32)), int(size / STEP) | 1)
    dark = opened(grey, stroke, stroke)
    middle = cv2.addWeighted(_halved(paper), 0.5, _halved(dark), 0.5, 0)
    ground = np.where(_doubled(cv2.compare(tone, middle, cv2.CMP_LT), grey), dark, paper)
    # Beside a field, and inside a stroke that is too thick to be wiped off, the field's own tone is the better guess.
    is_near = (distance < size / STEP / 2).view(np.uint8) * np.uint8(255)
    trusted = is_near | spread(
        opened(~edges & ~fields, 3, 3) & over(cv2.absdiff(coarse, tone), 2 * CLEAR_CONTRAST), 7, 7
    )
    least, most = cv2.erode(tone, rectangle(5, 5)) & trusted, spread(tone, 5, 5) | ~trusted
    return cv2.min(cv2.max(ground, _doubled(least, grey)), _doubled(most, grey))


def _edges(grey: Raster) -> Raster:
    slopes = _halved(cv2.morphologyEx(grey, cv2.MORPH_GRADIENT, rectangle(3, 3)))
    return over(slopes, max(FAINTEST_EDGE, 2.5 * min(float(np.median(slopes[::5, ::5])), 10)))


def _fields(edges: Raster, size: float) -> Raster:
    """Even areas that are too large for a letter, or that have small writing on them."""
    count, numbers, stats, _ = cv2.connectedComponentsWithStats(~edges, connectivity=4)
    extents = stats[:, 2:4].max(axis=1)
    writing = spread(over(cv2.blur(edges, (int(1.2 * size),) * 2), 0.75 * 255), size, size)
    is_written_on = np.bincount(numbers[writing > 0], minlength=count) > size**2 / 2
    is_field = (extents > LARGEST_LETTER * size) | (is_written_on & (extents > SMALLEST_FIELD * size))
    is_field[0] = False
    return np.asarray((is_field * np.uint8(255)).take(numbers))


def _halved(image: Raster) -> Raster:
    return np.ascontiguousarray(image[::STEP, ::STEP])


def _doubled(image: Raster, like: Raster) -> Raster:
    return cv2.resize(image, None, fx=STEP, fy=STEP, interpolation=cv2.INTER_NEAREST)[: len(like), : like.shape[1]]
