"""Finds glyphs that are not what the text layer calls them: a font can map any shape to any character.

Each distinct glyph of a document is compared with known shapes. OCR reads a word for each that stays in doubt.
"""

import unicodedata
from collections import Counter, defaultdict
from dataclasses import dataclass

import cv2
import numpy as np

from converters.looking import read_line
from converters.looking.raster import Raster
from converters.pdf.canvas import Flags, Ints
from converters.pdf.glyphs import Glyphs
from converters.pdf.shapes import bare_letters, look_right
from converters.pdf.words import ASCENT, DESCENT, Words

TRIES_A_GLYPH = 3
MOST_MISREADINGS = 12
MOST_NEW_GLYPHS = 5_000
BEST_WORD_LENGTH = 5
EM_FOR_OCR_PX = 32
LONGEST_WORD_PX = 1_000
ALIKE_TO_OCR = str.maketrans("iı|‘’“”„–—−", 'lll\'\'"""---', " ")

WIDEST_LIGATURE_EM = 1.2
LARGEST_BULLET_PX = 32
THICKEST_DOT_PX = 5


@dataclass(frozen=True)
class Probe:
    proven: dict[int, bool]
    """The document's glyphs that passed, and whether their shape alone did it. The probe adds to them."""
    languages: tuple[str, ...]

    def check(self, words: Words, among: Flags, strength: Raster) -> tuple[Flags, Flags]:
        """Return the words that say what they show, and those of them whose glyphs all stand where they claim."""
        glyphs, key_of = words.glyphs, _keys(words.glyphs)
        asked = np.flatnonzero(among[words.of_glyph] & ~_need_no_proof(words))
        keys, examples = np.unique(key_of[asked], return_index=True)
        new = np.flatnonzero([key not in self.proven for key in keys.tolist()])[:MOST_NEW_GLYPHS]
        if len(new):
            passed = look_right(glyphs[asked[examples[new]]], strength)
            self.proven.update(dict.fromkeys(keys[new[passed]].tolist(), True))

        in_doubt = asked[np.isin(key_of[asked], [key for key in keys.tolist() if not self.proven.get(key)])]
        doubts: defaultdict[int, set[int]] = defaultdict(set)
        for word, key in zip(words.of_glyph[in_doubt].tolist(), key_of[in_doubt].tolist(), strict=True):
            doubts[word].add(key)
        self._prove_by_ocr(words, doubts, strength)
        honest, exact = among.copy(), among.copy()
        for word, own_keys in doubts.items():
            honest[word], exact[word] = own_keys <= self.proven.keys(), False
        return honest, exact

    def _prove_by_ocr(self, words: Words, doubts: dict[int, set[int]], strength: Raster) -> None:
        tries: Counter[int] = Counter()
        misread: set[str] = set()
        read_right = 0
        for word in sorted(doubts, key=lambda word: abs(len(words.texts[word]) - BEST_WORD_LENGTH)):
            text, open_keys = words.texts[word], {key for key in doubts[word] if key not in self.proven}
            if text in misread or all(tries[key] >= TRIES_A_GLYPH for key in open_keys):
                continue
            if _plain(read_line(_level_picture(words, word, strength), self.languages)) == _plain(text):
                self.proven.update(dict.fromkeys(open_keys, False))
                read_right += 1
            else:
                tries.update(open_keys)
                misread.add(text)
                if len(misread) > MOST_MISREADINGS + read_right:
                    return


def _need_no_proof(words: Words) -> Flags:
    """Glyphs that have no shape to compare with, and no room to show anything that matters."""
    glyphs, is_sign = words.glyphs, ~words.glyphs.are(str.isalnum)
    shares_ink, width = glyphs.shares_ink, glyphs.end - glyphs.start
    is_ligature = (shares_ink | np.roll(shares_ink, -1)) & glyphs.are(_joins_in_ligatures)
    is_in_a_word = words.with_any(~is_sign & ~is_ligature)[words.of_glyph] & (width < WIDEST_LIGATURE_EM * glyphs.em)
    is_bullet = (words.end - words.first == 1)[words.of_glyph] & (np.maximum(width, glyphs.height) < LARGEST_BULLET_PX)
    is_slight = (glyphs.height < THICKEST_DOT_PX) | (is_in_a_word & glyphs.is_low)
    is_shapeless: Flags = (is_sign & (is_bullet | is_slight)) | (is_ligature & is_in_a_word)
    return is_shapeless | glyphs.are(_is_of_another_script)


def _joins_in_ligatures(character: str) -> bool:
    return character in "fijlt"


def _is_of_another_script(character: str) -> bool:
    """OCR could not tell. Such words are covered as unread unless the policy lists their script."""
    category = unicodedata.category(character)[0]
    if category == "P":
        return unicodedata.east_asian_width(character) in ("W", "F")
    return category in "LM" and "LATIN" not in unicodedata.name(character, "LATIN")


def _keys(glyphs: Glyphs) -> Ints:
    """The character, and the size of its ink to a fiftieth of a pixel. That tells fonts apart, and their glyphs."""
    width, height = np.rint(50 * (glyphs.ink[:, 2:] - glyphs.ink[:, :2])).astype(np.int64).clip(0, 2**20 - 1).T
    return glyphs.code << 40 | width << 20 | height  # type: ignore[no-any-return]


def _plain(text: str) -> str:
    return bare_letters(unicodedata.normalize("NFKC", text)).translate(ALIKE_TO_OCR)


def _level_picture(words: Words, word: int, strength: Raster) -> Raster:
    """The word alone, black on white, at a size that OCR likes."""
    glyphs, em = words.glyphs[np.arange(words.first[word], words.end[word])], words.em[word]
    left, top, zoom = glyphs.start.min() - 0.1 * em, glyphs.baseline[0] - ASCENT * em, EM_FOR_OCR_PX / em
    cos, sin = np.cos(np.radians(glyphs.angle[0])), np.sin(np.radians(glyphs.angle[0]))
    matrix = zoom * np.array([[cos, sin, 0.5 - left], [-sin, cos, 0.5 - top]])
    width = round(np.clip(zoom * (glyphs.end.max() + 0.1 * em - left), 1, LONGEST_WORD_PX))
    ink = cv2.warpAffine(strength, matrix, (width, round((ASCENT + DESCENT) * EM_FOR_OCR_PX)), flags=cv2.INTER_CUBIC)
    return np.pad(255 - cv2.normalize(ink, ink, 0, 255, cv2.NORM_MINMAX), EM_FOR_OCR_PX // 4, constant_values=255)
