"""Tells photographs from print."""

from dataclasses import dataclass

import cv2
import numpy as np

from converters.looking.raster import Raster, boxes_of, closed, opened, over, scaled, spread
from pipeline.page import Box

CELLS_A_WINDOW = 25
"""A cell is a quarter of the type size, so this is about three lines."""
FAINTEST_SHADE = 7


@dataclass(frozen=True, slots=True)
class Tones:
    """Coarse masks of the page."""

    photos: Raster
    masses: Raster
    """Shading that is too broad for writing. Any face has some."""
    cell_px: float

    def in_photo(self, points: Raster) -> Raster:
        x, y = np.clip(points / self.cell_px, 0, np.array(self.photos.shape[::-1]) - 1).astype(int).T
        return np.asarray(self.photos[y, x] > 0)

    def photographs(self) -> list[Box]:
        """Not the table around a photographed letter, whose box would take in the letter."""
        boxes = boxes_of(self.photos)
        return [scaled(box, self.cell_px) for box in boxes if self.photos[box.slices].mean() > 0.55 * 255]


def tones_of(grey: Raster, ground: Raster, size: float, scale: float) -> Tones:
    """The ground of print is even, or changes along straight edges. That of a photograph changes every way."""
    step = max(round(min(size, 20) / 4), 1)
    coarse, ground = cv2.blur(grey, (2, 2))[::step, ::step].copy(), ground[::step, ::step].copy()
    shaded = over(cv2.absdiff(coarse, cv2.medianBlur(coarse, CELLS_A_WINDOW)), FAINTEST_SHADE)
    padded = cv2.copyMakeBorder(ground, 2, 2, 2, 2, cv2.BORDER_REPLICATE).astype(np.int16)
    across = padded[:, 4:] - padded[:, :-4]
    uneven = (abs(across[4:] - across[:-4]) > FAINTEST_SHADE).view(np.uint8) * np.uint8(255)
    restless = over(cv2.blur(uneven, (CELLS_A_WINDOW, CELLS_A_WINDOW)), 0.3 * 255)
    photos = closed(spread(opened(restless, 19, 19), 7, 7), CELLS_A_WINDOW, CELLS_A_WINDOW)
    return Tones(photos, opened(shaded, 7, 7) | photos, step / scale)
