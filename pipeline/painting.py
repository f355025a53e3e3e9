"""Turns hidden words into black boxes, and paints them."""

from functools import lru_cache

import cv2

from pipeline.artifact import Cover
from pipeline.page import Box, Pixels, Word

FONT = cv2.FONT_HERSHEY_SIMPLEX
SMALLEST_SCALE, LARGEST_SCALE = 0.3, 0.7
LABEL_COLOUR = (255, 255, 255)


def boxes_over(words: list[Word]) -> list[Box]:
    """One box for each line of a value, so that the lengths of its words do not show."""
    boxes: list[Box] = []
    before: Word | None = None
    for word in words:
        pad = max(2 if word.confidence is not None and word.level.height > 14 else 1, round(word.level.height * 0.08))
        first, *rest = (step.grown(pad, pad) for step in word.steps or [word.box])
        if before is None or not _are_neighbours(before, word):
            boxes.append(first)
        elif _thickness(joined := boxes[-1].joined(first), word) <= 1.15 * word.level.height + 2 * pad:
            boxes[-1] = joined
        else:
            # On a tilted line one upright box would reach into the next, so it goes in steps.
            boxes.append(first.joined(Box(min(boxes[-1].right, first.left), first.top, first.right, first.bottom)))
        boxes += rest
        before = word
    return boxes


def paint(pixels: Pixels, covers: list[Cover]) -> None:
    for cover in covers:
        pixels[cover.position.slices] = 0
    for cover in covers:
        _label(pixels, cover.position, cover.placeholder)


def _are_neighbours(before: Word, word: Word) -> bool:
    height = word.level.height
    on_one_line = before.flow == word.flow and abs(before.level.bottom - word.level.bottom) < height / 2
    return on_one_line and -height < word.level.left - before.level.right < 1.5 * height


def _thickness(box: Box, word: Word) -> int:
    return box.height if word.flow == 0 else min(box.width, box.height)


def _label(pixels: Pixels, box: Box, text: str) -> None:
    width, height = _size_at_scale_one(text)
    scale = min((box.width - 6) / width, (box.height - 6) * 0.6 / height, box.height * 0.45 / height, LARGEST_SCALE)
    # Where boxes overlap, one label is enough.
    if scale >= SMALLEST_SCALE and text.isascii() and not pixels[box.slices].any():
        origin = round(box.left + (box.width - width * scale) / 2), round(box.top + (box.height + height * scale) / 2)
        cv2.putText(pixels, text, (origin[0], origin[1] - 1), FONT, scale, LABEL_COLOUR, 1, cv2.LINE_AA)


@lru_cache(maxsize=4096)
def _size_at_scale_one(text: str) -> tuple[int, int]:
    (width, height), _ = cv2.getTextSize(text, FONT, 1, 1)
    return width, height
