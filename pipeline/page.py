"""A page as it was read: its pixels, its words, and the ink that is covered without being read."""

from dataclasses import dataclass
from enum import StrEnum
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

import msgspec

from pipeline.findings import Kind

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

Pixels: TypeAlias = "NDArray[np.uint8]"
"""Height × width for a grey page, height × width × RGB for a coloured one."""


class Box(NamedTuple):
    """Pixels from the top left corner; `right` and `bottom` lie just outside."""

    left: int
    top: int
    right: int
    bottom: int

    @property
    def width(self) -> int:
        return self.right - self.left

    @property
    def height(self) -> int:
        return self.bottom - self.top

    @property
    def area(self) -> int:
        return self.width * self.height

    @property
    def slices(self) -> tuple[slice, slice]:
        """Index pixels with this: `pixels[box.slices]`."""
        return slice(max(self.top, 0), max(self.bottom, 0)), slice(max(self.left, 0), max(self.right, 0))

    def grown(self, x: int, y: int) -> "Box":
        return Box(self.left - x, self.top - y, self.right + x, self.bottom + y)

    def joined(self, other: "Box") -> "Box":
        left, top = min(self.left, other.left), min(self.top, other.top)
        return Box(left, top, max(self.right, other.right), max(self.bottom, other.bottom))

    def within(self, other: "Box") -> "Box":
        """The part that lies inside `other`; its area is 0 where there is none."""
        left, top = max(self.left, other.left), max(self.top, other.top)
        return Box(left, top, max(left, min(self.right, other.right)), max(top, min(self.bottom, other.bottom)))


class Word(msgspec.Struct, array_like=True, gc=False):
    text: str
    box: Box
    """Holds all of the word's ink on the published page."""
    level: Box
    """Its place once its line runs level from left to right, at the full height of that line's type."""
    flow: int = 0
    """Words that run in one direction share a flow, and are laid out together. The main text is flow 0."""
    confidence: float | None = None
    """From 0 to 1 where OCR read the word; None where the text layer gave it."""
    spans: list[tuple[int, int]] | None = None
    """Left and right of each character's ink, where known. Without them the word is only ever covered whole."""
    steps: list[Box] | None = None
    """Where the line is tilted: smaller boxes that hold the ink between them, and spare the next line."""


class Region(msgspec.Struct, array_like=True):
    """Ink that is judged by its looks: UNREAD, CODE, FACE or PICTURE."""

    box: Box
    kind: Kind


class LeftOut(StrEnum):
    """Content that the author could not see on the page, and that no output holds."""

    HIDDEN_TEXT = "hidden text"
    HIDDEN_SHEETS = "hidden sheets"
    HIDDEN_ROWS = "hidden rows"
    HIDDEN_COLUMNS = "hidden columns"
    HIDDEN_SLIDES = "hidden slides"
    HIDDEN_SHAPES = "hidden shapes"
    OUTSIDE_PRINT_AREA = "cells outside a print area"
    CROPPED_AREAS = "cropped-off areas"
    COMMENTS = "comments"
    TRACKED_DELETIONS = "tracked deletions"
    SPEAKER_NOTES = "speaker notes"
    LINKED_CONTENT = "linked content"
    ATTACHMENTS = "attachments"
    METADATA = "metadata"


class Method(StrEnum):
    TEXT_LAYER = "text layer"
    TEXT_LAYER_AND_OCR = "text layer and OCR"
    OCR = "OCR"


class Reading(msgspec.Struct):
    method: Method
    words: list[Word] = []
    regions: list[Region] = []
    rules: list[Box] = []
    """Ruled lines, placed like the `level` of flow 0. They tell the layout where table cells end."""
    left_out: set[LeftOut] = set()


@dataclass(frozen=True, slots=True)
class Page:
    pixels: Pixels
    reading: Reading
    unread: "Pixels | None" = None
    """What OCR has yet to look at: `pixels` itself, or the page without its confirmed text."""


class PageRange(msgspec.Struct, frozen=True, array_like=True):
    """Counted from 1, both ends included. A range may reach past the last page."""

    first: int = 1
    last: int | None = None

    def of(self, page_count: int) -> range:
        return range(self.first, min(self.last or page_count, page_count) + 1)
