"""Keeps the words of a text layer that the pixels confirm, and leaves all other ink to OCR."""

import unicodedata
from dataclasses import dataclass, field

import numpy as np

from converters.pdf.canvas import Canvas, Flags
from converters.pdf.contents import Contents, switch_off
from converters.pdf.glyphs import Glyphs
from converters.pdf.ink import Ink
from converters.pdf.probe import Probe
from converters.pdf.words import Words
from pipeline.page import Pixels, Word

SMALLEST_LEGIBLE_EM_PX = 5
WATERMARK_SIZE = 3
"""Times the usual type size of the page."""
# In ems.
BOLDEST_STROKE = 0.12
FARTHEST_SHADOW = 0.25


@dataclass
class TextLayer:
    pixels: Pixels
    """The page, with illegible text painted out."""
    rest: Pixels
    """The same without the confirmed words."""
    words: list[Word] = field(default_factory=list)
    doubtful_glyphs: int = 0
    hides_text: bool = False
    painted_out: list[Pixels] = field(default_factory=list)
    """Masks of where."""


def read_text_layer(canvas: Canvas, contents: Contents, glyphs: Glyphs, probe: Probe | None) -> TextLayer:
    """Text is switched off on the way, so the canvas cannot draw this page again."""
    pixels = above = canvas.draw()
    is_invisible = np.isin(glyphs.owner, contents.invisible_texts)
    layer = TextLayer(pixels, pixels, hides_text=bool(is_invisible.any()))
    inks = []
    for objects, own_glyphs in _sheets(contents, glyphs[~is_invisible] if layer.hides_text else glyphs):
        switch_off(objects)
        layer.rest = canvas.draw()
        ink, above = Ink(above, layer.rest), layer.rest
        _confirm(Words(own_glyphs), ink, probe, layer)
        inks.append(ink)
    for ink in reversed(inks):
        if ink.is_left():
            ink.draw_rest(layer.rest)
    return layer


def _sheets(contents: Contents, glyphs: Glyphs) -> list[tuple[list[int], Glyphs]]:
    """Watermarks are judged apart from the text that they cross, or each would vouch for the other."""
    if not len(glyphs):
        return []
    is_apart = (glyphs.angle % 90 != 0) | (glyphs.em > WATERMARK_SIZE * np.median(glyphs.em))
    if is_apart.all() or not is_apart.any():
        return [(contents.texts, glyphs)]
    apart = set(glyphs.owner[is_apart].tolist())
    return [
        ([text for text in contents.texts if text not in apart], glyphs[~is_apart]),
        (list(apart), glyphs[is_apart]),
    ]


def _confirm(words: Words, ink: Ink, probe: Probe | None, layer: TextLayer) -> None:
    glyphs = words.glyphs
    shows_at_all, shows_whole = ink.shows(glyphs.ink)
    is_too_small = words.em < SMALLEST_LEGIBLE_EM_PX
    is_seen = words.with_any(shows_at_all) & ~is_too_small
    is_cut = ~shows_at_all | (~shows_whole & glyphs.are(_fills_its_box))
    is_twin, is_overlapped = _overlaps(words, is_seen)
    confirmed = exact = is_seen & ~is_twin & ~is_overlapped & ~words.with_any(is_cut | glyphs.are(_is_no_writing))
    if probe:
        confirmed, exact = probe.check(words, confirmed, ink.strength)
    is_doubtful = is_seen & ~is_twin & ~confirmed

    with ink.setting_aside(words.boxes[is_doubtful]):
        words.boxes[confirmed] = ink.account_for(words.boxes[confirmed], BOLDEST_STROKE * words.em[confirmed])
    if ink.is_left():
        layer.painted_out.append(ink.flatten_illegible(layer.pixels, words.boxes[is_too_small]))
    layer.words += words.as_read(confirmed, exact)
    layer.doubtful_glyphs += int((words.end - words.first)[is_doubtful].sum())
    layer.hides_text |= bool((~glyphs.is_low & (~shows_at_all | is_too_small[words.of_glyph])).any())


def _is_no_writing(character: str) -> bool:
    """What a font calls a glyph that it has no character for, and the blocks that can add up to a QR code."""
    return character == "\ufffd" or "▀" <= character <= "▟" or unicodedata.category(character)[0] in "CZ"


def _fills_its_box(character: str) -> bool:
    """Whole Latin letters and digits have ink in every third of their box. "=" and "二" do not."""
    return character.isalnum() and character < "\u0250"


def _overlaps(words: Words, among: Flags) -> tuple[Flags, Flags]:
    """Second prints of a word, which make it bold or shade it; and words under or over different ones."""
    is_twin, is_overlapped = np.zeros_like(among), np.zeros_like(among)
    has_letters = words.with_any(~words.glyphs.is_low)
    # The upright boxes of slanting words overlap where the words do not.
    for one, other in words.overlaps(among & (words.glyphs.angle[words.first] % 90 == 0)):
        boxes = words.boxes[[one, other]]
        if words.texts[one] == words.texts[other] and np.ptp(boxes, axis=0).max() <= FARTHEST_SHADOW * words.em[one]:
            words.boxes[one] = [*boxes[:, :2].min(axis=0), *boxes[:, 2:].max(axis=0)]
            is_twin[other] = True
        elif has_letters[one] and has_letters[other]:
            is_overlapped[[one, other]] = True
    return is_twin, is_overlapped
