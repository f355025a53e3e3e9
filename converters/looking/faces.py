"""Finds faces with the detectors that come with OpenCV."""

from collections.abc import Iterator
from functools import cache
from pathlib import Path

import cv2
import numpy as np

from converters.looking.photos import Tones
from converters.looking.raster import Raster, boxes_of, moved, resized, scaled, shifting, spread, turning
from pipeline.page import Box

CASCADES = Path(cv2.__file__).parent / "data"
SMALLEST_FACE_PX = 22
THOROUGH_SIDE_PX, QUICK_SIDE_PX = 640, 220
TILTS = (-25, 25, -90, 90, 180)
"""The detectors know upright faces alone."""
MOST_PHOTOS_TO_TILT = 4
SMALLEST_SHADE = 25
"""The spread of greys in a face."""


def find_faces(grey: Raster, tones: Tones, turns: int) -> list[Box]:
    """`turns` makes the page upright."""
    faces: list[Box] = []
    masses = sorted(boxes_of(spread(tones.masses, 13, 13)), key=lambda mass: -mass.area)
    photos = [mass for mass in masses if tones.photos[mass.slices].any()][:MOST_PHOTOS_TO_TILT]
    for mass in masses:
        area = scaled(mass.grown(mass.width // 8, mass.height // 8), tones.cell_px).within(Box(0, 0, *grey.shape[::-1]))
        patch = grey[area.slices]
        if min(patch.shape) < SMALLEST_FACE_PX or np.ptp(patch) < SMALLEST_SHADE:
            continue
        back = shifting(area.left, area.top) @ np.linalg.inv(turning(patch.shape, turns))
        for found in _faces_in(np.rot90(patch, turns), is_photo=mass in photos):
            face = moved(found, back)
            if all(face.within(other).area < 0.5 * min(face.area, other.area) for other in faces):
                faces.append(face)
    return faces


def _faces_in(patch: Raster, *, is_photo: bool) -> Iterator[Box]:
    yield from _search(patch, "frontalface_alt2", THOROUGH_SIDE_PX, np.eye(3), votes=3)
    if is_photo:
        # These searches err more, so they skip small faces and need more votes.
        for mirror in (1, -1):
            yield from _search(patch, "profileface", QUICK_SIDE_PX, np.diag([mirror, 1, 1]), votes=4)
        for tilt in TILTS:
            view = np.vstack([cv2.getRotationMatrix2D((0, 0), tilt, 1), (0, 0, 1)])
            yield from _search(patch, "frontalface_alt2", QUICK_SIDE_PX, view, votes=4)


def _search(patch: Raster, name: str, side_px: int, view: Raster, votes: int) -> Iterator[Box]:
    zoom = min(side_px / patch.size**0.5, 1.5)
    small = resized(patch, patch.shape[1] * zoom, patch.shape[0] * zoom)
    frame = moved(Box(0, 0, *small.shape[::-1]), view)
    view = shifting(-frame.left, -frame.top) @ view
    if min(small.shape) >= SMALLEST_FACE_PX:
        seen = cv2.warpAffine(small, view[:2], (frame.width, frame.height))
        for x, y, width, height in _cascade(name).detectMultiScale(seen, 1.15, votes, minSize=(SMALLEST_FACE_PX,) * 2):
            # The detectors' square leaves out the forehead and the chin.
            face = Box(x, y, x + width, y + height).grown(width // 8, height // 5)
            yield scaled(moved(face, np.linalg.inv(view)), 1 / zoom)


@cache
def _cascade(name: str) -> cv2.CascadeClassifier:
    return cv2.CascadeClassifier(str(CASCADES / f"haarcascade_{name}.xml"))
