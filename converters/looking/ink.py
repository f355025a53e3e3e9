"""Parts ink from its ground, under shadows and on any colour.

Lengths here and in the other modules count in `size`: the height of a small letter of the page's usual type.
"""

import cv2
import numpy as np

from converters.looking.ground import ground_of
from converters.looking.raster import Raster, box_rows, grey_of, opened, outlines_of, over, rectangle, spread

FAINTEST_INK = 16
SURE_INK = 96
STRONGEST_WASH = 70
COLOUR_WEIGHTS = np.array([[0.33, 0.45, 0.22]])
"""Blue counts for more than it does to the eye, or yellow writing on white would be lost."""


def type_size(grey: Raster) -> float | None:
    """Judged from outlines, which look the same for light and dark type and at every quarter turn."""
    boxes = box_rows(outlines_of(cv2.Canny(cv2.GaussianBlur(grey, (3, 3), 0), 80, 160)))
    short, long = np.sort(boxes[:, 2:] - boxes[:, :2]).T
    sizes = np.sort(np.minimum(long, 1.25 * short)[(short >= 4) & (long < 8 * short) & (short < max(grey.shape) / 5)])
    if not len(sizes):
        return None
    # Weighted, so that specks and screen dots do not outvote the letters.
    weights = np.cumsum(np.minimum(sizes, 16))
    size = float(sizes[np.searchsorted(weights, weights[-1] / 2)]) - 1
    # A few large outlines are more likely shapes than letters.
    return size if size < 20 or np.sum(sizes > size / 2) >= 6 else None


def ink_and_ground(pixels: Raster, size: float) -> tuple[Raster, Raster]:
    """How far each pixel stands out, up to 255 for black on white or white on black, and what it stands out from."""
    grey = pixels if pixels.ndim == 2 else cv2.transform(pixels, COLOUR_WEIGHTS)
    strength, ground = _against_ground(grey, size)
    if pixels.ndim == 3 and _has_edges_of_hue_alone(pixels, size):
        by_hue = np.max([_against_ground(channel, size)[0] for channel in cv2.split(pixels)], axis=0)
        strength = np.where(spread(strength, size, size) < spread(by_hue, size, size) // 3, by_hue, strength)
    return _without_wash(strength, size), ground


def ink_on_texture(grey: Raster, size: float) -> Raster:
    """For photographs, which have no even ground: what stands out far more than the things around it do."""
    step = max(round(size / 4), 1)

    def usual(image: Raster, cells: int) -> Raster:
        return cv2.resize(cv2.medianBlur(image[::step, ::step].copy(), cells), grey.shape[::-1])

    departure = cv2.absdiff(grey, usual(grey, 13))
    return cv2.addWeighted(departure, 1.3, usual(departure, 31), -3, -24)


def ink_mask(strength: Raster, size: float) -> Raster:
    """A stroke ends at half its own strength, so faint type stays whole and heavy type does not run together."""
    half = cv2.convertScaleAbs(spread(strength, size / 2, size / 2), alpha=0.48)
    return cv2.compare(strength, np.clip(half, FAINTEST_INK, SURE_INK), cv2.CMP_GT)


def _against_ground(grey: Raster, size: float) -> tuple[Raster, Raster]:
    grey = cv2.GaussianBlur(grey, (3, 3), 0.55)
    ground = ground_of(grey, size)
    # A shadow dims ink and paper alike, which the division undoes.
    strength = cv2.divide(cv2.absdiff(ground, grey), cv2.max(ground, np.array([130.0])), scale=255)
    grain = float(np.median(strength[::7, ::7]))
    return cv2.subtract(strength, np.array([min(1.5 * grain, 60)])), ground


def _without_wash(strength: Raster, size: float) -> Raster:
    """Watermarks and marker pens are broad and faint, and would run the letters on them together."""
    step = max(round(size / 5), 1)
    coarse = strength[::step, ::step].copy()
    wash = opened(coarse, 3, 3)
    wash &= ~over(wash, STRONGEST_WASH) & over(wash, FAINTEST_INK) & over(spread(coarse, 15, 15), 2 * STRONGEST_WASH)
    if not wash.any():
        return strength
    return cv2.subtract(strength, cv2.resize(spread(wash, 3, 3), strength.shape[::-1], interpolation=cv2.INTER_NEAREST))


def _has_edges_of_hue_alone(pixels: Raster, size: float) -> bool:
    """Red on green can be one and the same grey."""
    sample = cv2.resize(pixels, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_NEAREST)
    in_colour, in_grey = (
        cv2.morphologyEx(image, cv2.MORPH_GRADIENT, rectangle(5, 5))
        for image in (sample, cv2.transform(sample, COLOUR_WEIGHTS))
    )
    return bool(np.count_nonzero(over(grey_of(in_colour), 45) & ~over(in_grey, 25)) > size**2)
