"""The characters of a page's text layer and where they stand, as arrays: a page has thousands."""

import unicodedata
from collections.abc import Callable
from dataclasses import dataclass, replace
from enum import IntEnum
from functools import cache

import numpy as np
from pypdfium2 import PdfPage

from converters.pdf import bulk
from converters.pdf.canvas import Flags, Floats, Ints, View

HYPHENS = (0x02, 0xAD, 0xFFFE)
"""PDFium's marks for a hyphen that ends a line, and the soft hyphen."""
REPLACEMENT = 0xFFFD
LOWEST_LETTER_EM = 0.36
THINNEST_INK = 0.01
"""Of its length. PDFium gives a blank a box that is a thousandth of an em high."""
ACCENTS = dict(
    zip("`´ˆ˜¯˘˙¨˚˝ˇ¸˛", "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327\u0328", strict=True)
)


class Space(IntEnum):
    NONE = 0
    GUESSED = 1
    """By PDFium, from a gap."""
    TYPED = 2


@dataclass(frozen=True)
class Glyphs:
    """One row for each character that has ink. `start`, `end` and `baseline` count along and across its line."""

    code: Ints
    owner: Ints
    """The text object that draws it."""
    space_before: Ints
    angle: Ints
    """Degrees, clockwise."""
    ink: Floats
    start: Floats
    end: Floats
    baseline: Floats
    em: Floats

    def __len__(self) -> int:
        return len(self.code)

    def __getitem__(self, chosen: Flags | Ints) -> "Glyphs":
        return Glyphs(**{name: column[chosen] for name, column in vars(self).items()})

    @property
    def text(self) -> str:
        return self.code.astype("<u4").tobytes().decode("utf-32-le")

    @property
    def shares_ink(self) -> Flags:
        """With the character before it, as the second letter of a ligature does."""
        return np.append(False, (self.start[1:] == self.start[:-1]) & (self.end[1:] == self.end[:-1]))

    @property
    def height(self) -> Floats:
        """Of the ink, across the line."""
        return _heights(self.ink, self.angle)

    @property
    def is_low(self) -> Flags:
        """Too low to be a letter, as dots, dashes and quotation marks are."""
        return self.height < LOWEST_LETTER_EM * self.em

    def scaled(self, scales: Floats) -> "Glyphs":
        lengths = {name: getattr(self, name) * scales[0] for name in ("start", "end", "baseline", "em")}
        return replace(self, ink=self.ink * scales, **lengths)

    def are(self, test: Callable[[str], bool]) -> Flags:
        return _are(self.code, test)


def read_glyphs(page: PdfPage, view: View) -> Glyphs:
    """In the units of the view."""
    text_page = page.get_textpage()
    handle, count = bulk.address_of(text_page.raw), text_page.count_chars()
    codes = _tidied(np.array(bulk.results("FPDFText_GetUnicode", handle, range(count)), np.int64))
    left, right, bottom, top = bulk.outputs("FPDFText_GetCharBox", handle, range(count), width=4, dtype=float).T
    # What counts is the ink: a font can draw anything and call it a space.
    has_ink = np.minimum(right - left, top - bottom) > THINNEST_INK * np.maximum(right - left, top - bottom)
    kept = np.flatnonzero(has_ink)
    indexes = kept.tolist()
    owners = np.array(bulk.results("FPDFText_GetTextObject", handle, indexes), np.int64)
    ink = view.boxes(np.column_stack([left, top, right, bottom])[kept])
    cells = view.boxes(bulk.outputs("FPDFText_GetLooseCharBox", handle, indexes, width=4, dtype=np.float32))

    # The characters of one object share their size, direction and baseline.
    is_first = np.diff(owners, prepend=-1) != 0
    run = np.cumsum(is_first) - 1
    angle, baseline, em, slant = _lines(handle, kept[is_first].tolist(), view)
    start, end = cells[:, 0].copy(), cells[:, 2].copy()
    if len(askew := np.flatnonzero(((angle != 0) | (np.abs(slant) > 0.01))[run])):
        # PDFium gives the upright box around a turned or slanted cell. Only its middle is of use.
        line = run[askew]
        start[askew], _ = _on_line(_origins(handle, kept[askew].tolist(), view), angle[line])
        along, across = _on_line((cells[askew, :2] + cells[askew, 2:]) / 2, angle[line])
        end[askew] = 2 * (along - slant[line] * (baseline[line] - across)) - start[askew]
    # A Type 3 font can have any size, and make up for it in its glyphs.
    np.maximum.at(em, run, _heights(ink, angle[run]))
    spaces = _spaces(handle, np.flatnonzero(~has_ink & _are(codes, str.isspace)), kept)
    text_page.close()
    glyphs = Glyphs(codes[kept], owners, spaces, angle[run], ink, start, end, baseline[run], em[run])
    return _with_accents_on(_without_tilted_blanks(glyphs))


def _are(codes: Ints, test: Callable[[str], bool]) -> Flags:
    answers = _answers_for_latin_1(test)[np.minimum(codes, 255)]
    others = np.flatnonzero(codes > 255)
    answers[others] = [test(chr(code)) for code in codes[others].tolist()]
    return answers


@cache
def _answers_for_latin_1(test: Callable[[str], bool]) -> Flags:
    return np.array([test(chr(code)) for code in range(256)])


def _heights(boxes: Floats, angle: Ints) -> Floats:
    return np.where(angle % 180 == 90, boxes[:, 2] - boxes[:, 0], boxes[:, 3] - boxes[:, 1])


def _tidied(codes: Ints) -> Ints:
    codes[np.isin(codes, HYPHENS)] = ord("-")
    codes[((codes >= 0xD800) & (codes <= 0xDFFF)) | (codes > 0x10FFFF)] = REPLACEMENT
    return codes


def _lines(handle: int, indexes: list[int], view: View) -> tuple[Ints, Floats, Floats, Floats]:
    """The angle, baseline, type size and slant at these characters."""
    matrices = bulk.outputs("FPDFText_GetMatrix", handle, indexes, width=6, dtype=np.float32).astype(float)
    matrices *= np.reshape(bulk.results("FPDFText_GetFontSize", handle, indexes), (-1, 1))
    right, down = (matrices[:, :2] @ view.turn).T
    angle = np.degrees(np.arctan2(down, right)).round().astype(np.int64) % 360
    lean, rise = _on_line(matrices[:, 2:4] @ view.turn, angle)
    _, baseline = _on_line(_origins(handle, indexes, view), angle)
    em = np.maximum(np.abs(rise), 1e-6)
    return angle, baseline, em, lean / em


def _origins(handle: int, indexes: list[int], view: View) -> Floats:
    return view.points(bulk.outputs("FPDFText_GetCharOrigin", handle, indexes, width=2, dtype=float))


def _on_line(points: Floats, angle: Ints) -> tuple[Floats, Floats]:
    """How far each point lies along a line of that angle, and how far down across it."""
    level = (points[:, 0] + 1j * points[:, 1]) * np.exp(-1j * np.radians(angle))
    return level.real, level.imag


def _spaces(handle: int, blanks: Ints, kept: Ints) -> Ints:
    is_guessed = np.array(bulk.results("FPDFText_IsGenerated", handle, blanks.tolist()), bool)
    spaces = np.full(len(kept) + 1, Space.NONE, np.int64)
    spaces[np.searchsorted(kept, blanks[is_guessed])] = Space.GUESSED
    spaces[np.searchsorted(kept, blanks[~is_guessed])] = Space.TYPED
    return spaces[:-1]


def _without_tilted_blanks(glyphs: Glyphs) -> Glyphs:
    """The upright box around a tilted blank is not thin, so they passed for ink."""
    is_blank = glyphs.are(str.isspace) & (glyphs.is_low | (glyphs.angle % 90 != 0))
    glyphs.space_before[1:][is_blank[:-1]] = Space.TYPED
    return glyphs[~is_blank] if is_blank.any() else glyphs


def _is_accent(character: str) -> bool:
    return character in ACCENTS or character in ACCENTS.values()


def _with_accents_on(glyphs: Glyphs) -> Glyphs:
    """TeX draws "ü" as two glyphs, one above the other."""
    stays = np.ones(len(glyphs), bool)
    for accent in np.flatnonzero(glyphs.are(_is_accent)).tolist():
        mark, middle = chr(glyphs.code[accent]), (glyphs.start[accent] + glyphs.end[accent]) / 2
        for letter in {min(accent + 1, len(glyphs) - 1), max(accent - 1, 0)}:
            both = unicodedata.normalize("NFC", chr(glyphs.code[letter]).replace("ı", "i") + ACCENTS.get(mark, mark))
            is_on_line = abs(glyphs.baseline[letter] - glyphs.baseline[accent]) < glyphs.em[letter] / 2
            if stays[accent] and len(both) == 1 and is_on_line and glyphs.start[letter] < middle < glyphs.end[letter]:
                pair = glyphs.ink[[accent, letter]]
                glyphs.ink[letter] = [*pair[:, :2].min(axis=0), *pair[:, 2:].max(axis=0)]
                glyphs.code[letter], stays[accent] = ord(both), False
                glyphs.space_before[letter] = glyphs.space_before[min(accent, letter)]
    return glyphs if stays.all() else glyphs[stays]
