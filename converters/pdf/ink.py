"""The pixels that some text changes: the difference between the page with it and the page without."""

from collections.abc import Iterator
from contextlib import contextmanager

import cv2
import numpy as np

from converters.looking.raster import Raster, box_around, grey_of, over, rectangle
from converters.pdf.canvas import Flags, Floats, Ints
from pipeline.page import Box, Pixels

FAINTEST_LEGIBLE = 16
"""Of 255."""
WIDEST_STROKE_PX = 8
OUTWARDS = np.array([-1, -1, 1, 1])
THIRDS = np.array([0, 1 / 3, 2 / 3, 1])


class Ink:
    """Starts as all the ink of the text. What the words account for is taken away, and the rest is left for OCR."""

    def __init__(self, with_text: Pixels, without_text: Pixels) -> None:
        self._with_text, self._without_text = with_text, without_text
        self.strength: Raster = grey_of(cv2.absdiff(with_text, without_text))

    def shows(self, boxes: Floats) -> tuple[Flags, Flags]:
        """Whether each box has legible ink at all, and whether it has some in each third, both across and down."""
        tally = _Tally(self.strength)
        across, down = (boxes[:, [low]] + THIRDS * (boxes[:, [low + 2]] - boxes[:, [low]]) for low in (0, 1))
        # Glyphs are drawn on whole pixels, up to one away from their outline.
        lefts, tops = np.floor(across[:, :-1] - 1).astype(int), np.floor(down[:, :-1] - 0.5).astype(int)
        rights, bottoms = np.ceil(across[:, 1:] + 0.5).astype(int), np.ceil(down[:, 1:] + 0.5).astype(int)
        columns = tally.has_ink(lefts, tops[:, :1], rights, bottoms[:, -1:])
        rows = tally.has_ink(lefts[:, :1], tops, rights[:, -1:], bottoms)
        return rows[:, 0] | rows[:, 1] | rows[:, 2], np.logical_and.reduce([*rows.T, *columns.T])

    def account_for(self, boxes: Ints, reach: Floats) -> Ints:
        """Return the boxes, each grown by up to its `reach` to hold the ink that touches it, as bold strokes do."""
        self._clear(boxes)
        if not self.is_left():
            return boxes
        tally, grown = _Tally(self.strength), boxes.copy()
        for step in range(WIDEST_STROKE_PX):
            left, top, right, bottom = (grown + OUTWARDS).T
            touches = (
                tally.has_ink(left, top, left + 1, bottom),
                tally.has_ink(left, top, right, top + 1),
                tally.has_ink(right - 1, top, right, bottom),
                tally.has_ink(left, bottom - 1, right, bottom),
            )
            if not (steps := np.column_stack(touches) & (step < reach)[:, None]).any():
                break
            grown += steps * OUTWARDS
        self._clear(grown[(grown != boxes).any(axis=1)])
        return grown

    @contextmanager
    def setting_aside(self, boxes: Ints) -> Iterator[None]:
        """The ink in these boxes is left whatever is accounted for meanwhile."""
        patches = [(where, self.strength[where].copy()) for where in (Box(*box).slices for box in boxes.tolist())]
        self._clear(boxes)
        yield
        for where, patch in patches:
            self.strength[where] = patch

    def is_left(self) -> bool:
        return bool(cv2.hasNonZero(self.strength))

    def flatten_illegible(self, pixels: Pixels, too_small: Ints) -> Raster:
        """Paint out these boxes, and faint ink, which a change of contrast would bring out. Return a mask of where."""
        legible: Raster = cv2.dilate(over(self.strength, FAINTEST_LEGIBLE), rectangle(5, 5))
        for box in too_small.tolist():
            legible[Box(*box).slices] = 0
        illegible: Raster = self.strength & ~legible
        if cv2.hasNonZero(illegible):
            self.strength &= legible
            illegible &= ~over(grey_of(cv2.absdiff(pixels, self._with_text)), FAINTEST_LEGIBLE)  # Other text on top.
            cv2.copyTo(self._without_text, illegible, pixels)
        return illegible

    def draw_rest(self, unread: Pixels) -> None:
        cv2.copyTo(self._with_text, self.strength, unread)

    def _clear(self, boxes: Ints) -> None:
        for left, top, right, bottom in np.maximum(boxes, 0).tolist():
            self.strength[top:bottom, left:right] = 0


class _Tally:
    """Tells from four look-ups whether a box holds legible ink."""

    def __init__(self, strength: Raster) -> None:
        self._area = box_around(strength).joined(Box(0, 0, 1, 1))
        self._sums: Raster = cv2.integral(
            cv2.threshold(strength[self._area.slices], FAINTEST_LEGIBLE, 1, cv2.THRESH_BINARY)[1]
        )

    def has_ink(self, left: Ints, top: Ints, right: Ints, bottom: Ints) -> Flags:
        sums, (_, _, width, height) = self._sums.ravel(), self._area
        left, right = left.clip(0, width), right.clip(0, width)
        top, bottom = top.clip(0, height) * (width + 1), bottom.clip(0, height) * (width + 1)
        return sums[bottom + right] - sums[bottom + left] > sums[top + right] - sums[top + left]  # type: ignore[no-any-return]
