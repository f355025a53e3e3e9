"""The working copy of a page: scaled to suit its type, levelled, and reduced to numbered pieces of ink."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from converters.looking.codes import find_codes
from converters.looking.ink import ink_and_ground, ink_mask, ink_on_texture, type_size
from converters.looking.levelling import levelling
from converters.looking.photos import Tones, tones_of
from converters.looking.raster import Raster, box_rows, grey_of, moved, outlines_of, resized, turning
from converters.looking.rules import find_rules, for_layout
from pipeline.page import Box, Pixels

GOOD_SIZE_PX = 15
SMALLEST_SIZE_PX = 12
FIRST_LOOK_SIDE_PX = 2000
RULE_STEP_PX = 3
AMPLE_PIXELS = 4_000_000
MOST_ENLARGED_PIXELS = 9_000_000


@dataclass(frozen=True, slots=True)
class Sheet:
    strength: Raster
    numbers: Raster
    """For each pixel, the piece of ink that it belongs to, or 0."""
    boxes: Raster
    """A row for each number."""
    in_photo: Raster
    """For each number, whether the piece lies in a photograph."""
    size: float
    to_page: Raster

    def turned(self, turns: int) -> "Sheet":
        """By quarter turns to the left. The pieces keep their numbers."""
        matrix = turning(self.strength.shape, turns)
        corners = self.boxes.reshape(-1, 2, 2) @ matrix[:2, :2].T + matrix[:2, 2]
        return replace(
            self,
            strength=np.rot90(self.strength, turns),
            numbers=np.rot90(self.numbers, turns),
            boxes=np.sort(corners, axis=1).reshape(-1, 4).astype(int),
            to_page=self.to_page @ np.linalg.inv(matrix),
        )


@dataclass(frozen=True, slots=True)
class Prepared:
    sheet: Sheet
    scale: float
    """Pixels of the sheet for one of the page."""
    rules: list[Box]
    """On the sheet."""
    codes: list[Box]
    """On the page."""
    tones: Tones


def prepare(pixels: Pixels) -> Prepared:
    scale, size = _scale_and_size(grey_of(pixels))
    height, width = pixels.shape[:2]
    copy = pixels if scale == 1 else resized(pixels, width * scale, height * scale)
    unscaling = np.diag([width / copy.shape[1], height / copy.shape[0], 1])
    grey = grey_of(copy)
    strength, ground = ink_and_ground(copy, size)
    mask, tones = ink_mask(strength, size), tones_of(grey, ground, size, scale)
    codes = find_codes(grey, mask, size)
    if tones.photos.any():
        in_photo = cv2.resize(tones.photos, grey.shape[::-1], interpolation=cv2.INTER_NEAREST)
        mask = ink_mask(cv2.copyTo(ink_on_texture(grey, size), in_photo, strength), size)
    for code in codes:
        strength[code.slices] = mask[code.slices] = 0

    matrix, frame = levelling(mask, size)
    if is_tilted := frame != mask.shape[::-1]:
        strength = cv2.warpPerspective(strength, matrix, frame)
        mask = ink_mask(strength, size)
    ruled, rules = find_rules(mask, size)
    if rules:
        if is_tilted:
            ground = cv2.warpPerspective(
                ground, matrix, frame, flags=cv2.INTER_NEAREST, borderMode=cv2.BORDER_REPLICATE
            )
        rules = for_layout(rules, ground[::RULE_STEP_PX, ::RULE_STEP_PX].copy(), size, RULE_STEP_PX)
    numbers, boxes = numbered(mask & ~ruled)
    to_page = unscaling @ np.linalg.inv(matrix)
    middles = cv2.perspectiveTransform((boxes[None, :, :2] + boxes[None, :, 2:]) / 2, to_page)[0]
    sheet = Sheet(strength & ~ruled, numbers, boxes, tones.in_photo(middles), size, to_page)
    return Prepared(sheet, scale, rules, [moved(code, unscaling) for code in codes], tones)


def _scale_and_size(grey: Raster) -> tuple[float, float]:
    """Small type is enlarged, so that it parts from the rules. Only a large page is reduced, lest small print go."""
    first = min(FIRST_LOOK_SIDE_PX / min(grey.shape), 1)
    reduced = grey if first == 1 else resized(grey, grey.shape[1] * first, grey.shape[0] * first)
    size = (type_size(reduced) or GOOD_SIZE_PX) / first
    scale = min(max(GOOD_SIZE_PX / size, (AMPLE_PIXELS / grey.size) ** 0.5), 1)
    if size < SMALLEST_SIZE_PX:
        scale = max(min(GOOD_SIZE_PX / size, (MOST_ENLARGED_PIXELS / grey.size) ** 0.5), 1)
    sample = reduced[::9, ::9].astype(int)
    if np.mean(abs(sample - np.median(sample)) < 25) < 0.5:
        # In a large photograph, what passes for tiny type is leaves and gravel.
        scale = min(scale, max(first, (MOST_ENLARGED_PIXELS / grey.size) ** 0.5))
    scale = 1 if 0.85 < scale < 1 else scale
    return scale, max(size * scale, 8)


def numbered(mask: Raster) -> tuple[Raster, Raster]:
    count, numbers = cv2.connectedComponents(mask)
    # Outlines give the boxes in a third of the time that OpenCV's statistics take.
    outlines, boxes = outlines_of(mask), np.zeros((count, 4), int)
    boxes[[numbers[outline[0, 0, 1], outline[0, 0, 0]] for outline in outlines]] = box_rows(outlines)
    return numbers, boxes
