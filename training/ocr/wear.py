"""What printers, copiers, faxes and cameras do to a line. Ink is 1 and paper is 0."""

import cv2
import numpy as np
from numpy.random import Generator


def shaken(ink: np.ndarray, random: Generator, tremor_px: float, slant: float) -> np.ndarray:
    y, x = np.indices(ink.shape, np.float32)
    coarse = random.normal(0, tremor_px, (4, ink.shape[1] // 14 + 2, 2)).astype(np.float32)
    shifts = cv2.resize(coarse, ink.shape[::-1], interpolation=cv2.INTER_CUBIC)
    return cv2.remap(ink, x + slant * (y - len(ink) / 2) + shifts[..., 0], y + shifts[..., 1], cv2.INTER_LINEAR)


def smudged(ink: np.ndarray, random: Generator) -> np.ndarray:
    """Past reading: smeared, or faded to crumbs."""
    if random.random() < 0.6:
        return 1.6 * cv2.GaussianBlur(ink, (0, 0), random.uniform(5.5, 7.5))
    return ink * (cv2.resize(random.random((16, ink.shape[1] // 4 + 1), np.float32), ink.shape[::-1]) > 0.63)


def cluttered(ink: np.ndarray, baseline: int, random: Generator) -> np.ndarray:
    """Underlines, shading, specks, and the feet and heads of the lines above and below."""
    height, width = ink.shape
    if random.random() < 0.22:
        top, (start, end) = baseline + random.integers(-2, 7), np.sort(random.integers(-width // 2, 1.5 * width, 2))
        rule = slice(top, top + random.integers(2, 7)), slice(max(start, 0), max(end, 0))
        # Where the reader has lifted a rule off, the letters have lost their feet.
        ink[rule] = ink[rule] * (random.random(ink[rule].shape[1]) < 0.1) if random.random() < 0.6 else 1
    if random.random() < 0.07:
        dots = cv2.resize(random.random((height // 2, width // 2), np.float32), (width, height))
        ink = np.maximum(ink, np.float32(dots > random.uniform(0.62, 0.85)) * random.uniform(0.4, 1))
    if random.random() < 0.08:
        rows = random.integers(2, 8)
        ink[:rows] = np.maximum(ink[:rows], np.roll(ink[baseline - rows : baseline], 77, axis=1))
    for _ in range(random.integers(12) * (random.random() < 0.25)):
        cv2.circle(ink, (random.integers(width), random.integers(height)), random.integers(1, 3), (1,), -1)
    return np.float32(ink)


def worn(ink: np.ndarray, capital_px: int, random: Generator) -> np.ndarray:
    """At the size at which it was scanned."""

    def sampled(image: np.ndarray, least: float, most: float) -> np.ndarray:
        zoom = np.exp(random.uniform(np.log(least), np.log(most))) / capital_px
        size = round(ink.shape[1] * zoom * random.uniform(1, 1.2)), round(len(ink) * zoom)
        return cv2.resize(image, size, interpolation=cv2.INTER_AREA)

    def noise(shape: tuple[int, ...], most: float) -> np.ndarray:
        return random.standard_normal(shape, np.float32) * random.uniform(0, most)

    is_small_print = random.random() < 0.12
    image = cv2.GaussianBlur(ink, (0, 0), random.uniform(0.3, 2))
    if is_small_print:
        return sampled(np.float32(sampled(image, 7, 11) > random.uniform(0.15, 0.45)), 4.6, 6.5)
    if random.random() < 0.58:
        image = sampled(image, 9, 22)
        patchy = cv2.resize(noise((2, 14), 0.08), image.shape[::-1])
        image = np.float32(image / (image.max() + 1e-3) + noise(image.shape, 0.1) + patchy > random.uniform(0.17, 0.55))
        image = sampled(image, 5.5, 11) if random.random() < 0.65 else image
    else:
        image = sampled(image, 5.5, 22) ** random.uniform(0.7, 1.4)
        image = np.uint8(np.clip(40 + 180 * (image + noise(image.shape, 0.06)), 0, 255))
        jpeg = cv2.imencode(".jpg", image, (cv2.IMWRITE_JPEG_QUALITY, int(random.integers(35, 100))))[1]
        image = (np.float32(cv2.imdecode(jpeg, cv2.IMREAD_GRAYSCALE)) - 40) / 180
    return image
