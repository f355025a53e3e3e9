"""Tells photographs from print, and finds the faces in them."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import cv2
import numpy as np

from converters.looking.raster import Raster, boxes_of, closed, moved, opened, over, resized, scaled, spread, turning
from pipeline.page import Box

CELLS_A_WINDOW = 25
"""A cell is a quarter of the type size, so this is about three lines."""
FAINTEST_SHADE = 7
SMALLEST_FACE_PX = 24
LARGEST_SEARCH_PX = 640
CASCADES = Path(cv2.__file__).parent / "data"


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


def find_faces(grey: Raster, tones: Tones, turns: int) -> list[Box]:
    """`turns` makes the page upright."""
    faces: list[Box] = []
    for mass in boxes_of(spread(tones.masses, 13, 13)):
        area = scaled(mass.grown(mass.width // 8, mass.height // 8), tones.cell_px).within(Box(0, 0, *grey.shape[::-1]))
        patch = grey[area.slices]
        back = np.linalg.inv(turning(patch.shape, turns))
        back[:2, 2] += area.left, area.top
        for found in _faces_in(np.rot90(patch, turns)):
            # The detectors' square leaves out the forehead and the chin.
            face = moved(found.grown(found.width // 8, found.height // 5), back)
            if all(face.within(other).area < 0.6 * face.area for other in faces):
                faces.append(face)
    return faces


def _faces_in(patch: Raster) -> Iterator[Box]:
    zoom = min(LARGEST_SEARCH_PX / patch.size**0.5, 1.5)
    search = resized(patch, patch.shape[1] * zoom, patch.shape[0] * zoom)
    if min(search.shape) < SMALLEST_FACE_PX:
        return
    yield from (scaled(face, 1 / zoom) for face in _detect("frontalface_alt2", search, 1.15, 3, SMALLEST_FACE_PX))
    # This one knows faces that look to one side only. It errs more, and costs more, so it skips small ones.
    smallest, width = max(min(search.shape) // 8, 2 * SMALLEST_FACE_PX), search.shape[1]
    yield from (scaled(face, 1 / zoom) for face in _detect("profileface", search, 1.2, 4, smallest))
    for left, top, right, bottom in _detect("profileface", cv2.flip(search, 1), 1.2, 4, smallest):
        yield scaled(Box(width - right, top, width - left, bottom), 1 / zoom)


def _detect(name: str, search: Raster, growth: float, votes: int, smallest: int) -> list[Box]:
    if min(search.shape) < smallest:
        return []
    found = _cascade(name).detectMultiScale(search, growth, votes, minSize=(smallest, smallest))
    return [Box(int(x), int(y), int(x + width), int(y + height)) for x, y, width, height in found]


@cache
def _cascade(name: str) -> cv2.CascadeClassifier:
    return cv2.CascadeClassifier(str(CASCADES / f"haarcascade_{name}.xml"))
