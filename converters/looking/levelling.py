"""Finds the transformation that makes a page's lines level: a tilt, and the fanning out that a camera adds."""

from typing import NamedTuple

import numpy as np

from converters.looking.raster import Raster, box_rows, moved, outlines_of, shifting
from pipeline.page import Box

FEWEST_LETTERS = 8
LETTERS_TO_SHOW_A_FAN = 150
MOST_LETTERS = 800
LONGEST_WARP_PX = 30_000
"""OpenCV counts a warp's pixels in 16 bits."""
SWAP_AXES = np.array([[0.0, 1, 0], [1, 0, 0], [0, 0, 1]])


class _Fit(NamedTuple):
    score: float
    tilt: float
    fan: float


def levelling(mask: Raster, size: float) -> tuple[Raster, tuple[int, int]]:
    """Return the matrix, and the width and height that hold its result. Lines may then run across or down."""
    height, width = mask.shape
    boxes = box_rows(outlines_of(mask))
    extent = (boxes[:, 2:] - boxes[:, :2]).min(axis=1)
    letters = boxes[(extent > 0.4 * size) & (extent < 3 * size)]
    if len(letters) < FEWEST_LETTERS or max(width, height) > LONGEST_WARP_PX:
        return np.eye(3), (width, height)
    middles = (letters[:, :2] + letters[:, 2:] - (width, height))[:: len(letters) // MOST_LETTERS + 1] / 2
    reach = max(width, height)
    across, down = _best_fit(middles, size, reach), _best_fit(middles[:, ::-1], size, reach)
    matrix = across[1] if across[0] >= down[0] else SWAP_AXES @ down[1] @ SWAP_AXES
    matrix = matrix @ shifting(-width / 2, -height / 2)
    frame = moved(Box(0, 0, width, height), matrix)
    if frame.width <= width + 2 and frame.height <= height + 2:
        return np.eye(3), (width, height)
    return shifting(-frame.left, -frame.top) @ matrix, (frame.width, frame.height)


def _best_fit(middles: Raster, size: float, reach: int) -> tuple[float, Raster]:
    def best_of(tilts: Raster, fans: Raster) -> _Fit:
        tilts, fans = (grid.reshape(-1, 1).astype(np.float32) for grid in np.meshgrid(tilts, fans))
        scores = _crowding(middles / size, np.radians(tilts), fans * size / reach)
        return _Fit(scores.max(), tilts[scores.argmax(), 0], fans[scores.argmax(), 0])

    none, has_many = np.zeros(1), len(middles) > LETTERS_TO_SHOW_A_FAN
    fit = best_of(np.arange(-45, 45, 0.5), none)
    if has_many:
        fanned = best_of(fit.tilt + np.linspace(-4, 4, 17), np.linspace(-0.4, 0.4, 21))
        fit = fanned if fanned.score > 1.1 * fit.score else fit
    fit = best_of(fit.tilt + np.linspace(-0.4, 0.4, 9), fit.fan + np.linspace(-0.02, 0.02, 5) if fit.fan else none)
    if fit.score < (1.02 if has_many else 1.25) * (as_it_lies := best_of(none, none)).score:
        fit = as_it_lies
    cos, sin, fan = np.cos(np.radians(fit.tilt)), np.sin(np.radians(fit.tilt)), fit.fan / reach
    return fit.score, np.array([[cos, sin, 0], [-sin, cos, 0], [fan * cos, fan * sin, 1]])


def _crowding(middles: Raster, tilts: Raster, fans: Raster) -> Raster:
    """A score for each tilt and fan. Where lines are level, the letters' middles crowd into few rows."""
    (x, y), cos, sin = middles.T.astype(np.float32), np.cos(tilts), np.sin(tilts)
    depth = 1 + fans * (x * cos + y * sin)
    # Measured from the middle of the writing, so that no fan earns points by squeezing it.
    rows = (y * cos - x * sin) * depth.mean(axis=1, keepdims=True) / depth
    bins = (4 * (rows - rows.min(axis=1, keepdims=True))).astype(int)
    length = bins.max() + 3
    counts = np.bincount((bins + 1 + length * np.arange(len(bins))[:, None]).ravel(), minlength=length * len(bins))
    smooth = np.convolve(counts, (1, 2, 1), "same").reshape(-1, length)
    return np.asarray(np.square(smooth).sum(axis=1))
