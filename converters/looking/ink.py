"""Parts ink from its ground, under shadows and on any colour.

Lengths here and in the other modules count in `size`: the height of a small letter of the page's usual type.
"""

import cv2
import numpy as np

from converters.looking.raster import Raster, boxes_of, closed, grey_of, opened, over, box_rows, outlines_of, scaled, resized, spread

THICKEST_STROKE = 1.3
FAINTEST_INK = 22
SURE_INK = 96
CLEAR_CONTRAST = 40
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
    return float(sizes[np.searchsorted(weights, weights[-1] / 2)]) - 1


def ink_strength(pixels: Raster, size: float) -> Raster:
    """How far each pixel stands out from its ground: 0 for the ground, 255 for black on white or white on black."""
    stroke = THICKEST_STROKE * size
    pixels = cv2.GaussianBlur(pixels, (3, 3), 0.55)
    ground = closed(pixels, stroke, stroke)
    strength = _contrast(pixels, ground)
    light = _where_writing_is_light(grey_of(pixels), grey_of(ground), size)
    for box in boxes_of(light):
        around = box.grown(int(stroke), int(stroke)).slices
        negative = cv2.bitwise_not(pixels[around])
        np.copyto(strength[around], _contrast(negative, closed(negative, stroke, stroke)), where=light[around] > 0)
    grain = float(np.median(strength[::7, ::7]))
    strength = cv2.subtract(strength, np.array([min(1.5 * grain, 60)]))
    _add_thick_strokes(strength, grey_of(ground), light, size)
    return strength


def ink_mask(strength: Raster, size: float) -> Raster:
    """A stroke ends at half its own strength, so faint type stays whole and heavy type does not run together."""
    half = cv2.convertScaleAbs(spread(strength, size / 2, size / 2), alpha=0.48)
    return cv2.compare(strength, np.clip(half, FAINTEST_INK, SURE_INK), cv2.CMP_GT)


def _contrast(pixels: Raster, ground: Raster) -> Raster:
    """A shadow dims ink and paper alike, which the division undoes."""
    darker = cv2.subtract(ground, pixels)
    if pixels.ndim == 3:
        darker = cv2.transform(darker, COLOUR_WEIGHTS)
    return cv2.divide(darker, cv2.max(grey_of(ground), np.array([90.0])), scale=255)


def _where_writing_is_light(grey: Raster, brightest: Raster, size: float) -> Raster:
    """Ground takes up more room than writing does, so the median of a neighbourhood is its ground."""
    step = max(round(size / 4), 1)
    coarse, brightest = grey[::step, ::step].copy(), brightest[::step, ::step].copy()
    darkest = opened(coarse, THICKEST_STROKE * size / step, THICKEST_STROKE * size / step)

    def dark_ground(reach: float) -> Raster:
        usual = cv2.medianBlur(coarse, max(int(reach * size / step), 3) | 1)
        above, below = cv2.subtract(brightest, usual), cv2.absdiff(usual, darkest)
        return over(above, FAINTEST_INK) & cv2.compare(above // 2, below, cv2.CMP_GT)

    # Heavy type fills a small neighbourhood too, so a narrow band has to show letters of its own.
    narrow = dark_ground(2.2)
    light = dark_ground(8) & narrow
    for box in boxes_of(spread(narrow, 7, 7)):
        patch = grey[scaled(box, step).slices]
        if min(box.width, box.height) > 8 and _encloses_light_letters(patch):
            light[box.slices] |= narrow[box.slices]
    if not cv2.countNonZero(light):
        return np.zeros_like(grey)
    return cv2.resize(spread(light, 7, 7), grey.shape[::-1], interpolation=cv2.INTER_NEAREST)


def _encloses_light_letters(patch: Raster) -> bool:
    """The holes in dark letters are round. Light letters have far longer outlines for their area."""
    _, dark = cv2.threshold(patch, 0, 255, cv2.THRESH_BINARY_INV | cv2.THRESH_OTSU)
    outlines, family = cv2.findContours(dark, cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE)
    holes = [outline for index, outline in enumerate(outlines) if family[0, index, 3] >= 0]
    winding = sum(max(cv2.arcLength(hole, True) ** 2 / cv2.contourArea(hole) - 28, 0) for hole in holes)
    return winding > 15 + 4 * len(holes)


def _add_thick_strokes(strength: Raster, ground: Raster, light: Raster, size: float) -> None:
    """The stems of a large heading passed for ground. Unlike a shaded band, they have no writing on them."""
    step = max(round(size / 4), 1)
    coarse = ground[::step, ::step].copy()
    paper = closed(coarse, 5 * size / step, 5 * size / step)
    for box in boxes_of(over(cv2.subtract(paper, coarse), CLEAR_CONTRAST)):
        area = scaled(box, step).grown(step, step).slices
        thick = _contrast(ground[area], resized(paper[box.grown(1, 1).slices], *ground[area].shape[::-1]))
        inside = cv2.erode(over(thick, CLEAR_CONTRAST), np.ones((7, 7), np.uint8))
        written_on = cv2.countNonZero(inside & (over(strength[area], SURE_INK) | light[area]))
        if written_on < 0.02 * cv2.countNonZero(inside):
            strength[area] = cv2.max(strength[area], thick)
