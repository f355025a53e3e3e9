"""Text as the tagger sees it: words and marks, each as a row of numbers. Training uses the same code.

A word is looked up without case or accents, so `MÜLLER`, `müller` and a misread `Muller` are one entry.
How it was written, and the white space before it, are given to the model separately.
"""

import json
import re
import string
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from itertools import count, pairwise
from pathlib import Path
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

Token = re.Match[str]

_INVISIBLE = r"\u00ad\u200b-\u200f\u2060\ufeff"
# The groups are bounded, not possessive, which Python 3.11.2 gets wrong.
TOKEN = re.compile(
    rf"[^\W_]++(?:[\u0300-\u036f]++[^\W_]*+|[{_INVISIBLE}]++[^\W_]++){{0,999}}"  # a word or number
    rf"|([^\s{_INVISIBLE}])\1{{0,999}}"  # a mark, with its repeats
)

GAP, SHAPE, ENTRY, LAST_PIECE = range(4)
"""The columns of a row. The word's other pieces follow its last, padded with zeros."""
MAX_PIECES = 5
UNKNOWN_PIECE = 1
SHAPE_COUNT = 4096
GAP_COUNT = 7
JOINED, SPACE, WIDE_SPACE, TAB, LINE, BLANK_LINE, START = range(GAP_COUNT)

PIECES_FILE = "pieces.json"
LEXICON_FILE = "lexicon.npy"

_LONGEST_WORD = 40
_LONGEST_PIECE = 16
_WORDS_REMEMBERED = 20_000
_DIGITS_TO_ZERO = str.maketrans(string.digits, "0" * 10)
_LETTER_CLASSES = str.maketrans(string.ascii_letters + string.digits, "x" * 26 + "X" * 26 + "0" * 10)
_RUN = re.compile("x+|X+|0+")


class Vocabulary:
    """Whole words by their hash (the lexicon), and the pieces that any word can be spelled with."""

    def __init__(self, folder: Path) -> None:
        self._pieces = dict(zip(json.loads((folder / PIECES_FILE).read_bytes()), count()))
        self._hashes: NDArray[np.uint32] = np.load(folder / LEXICON_FILE)
        self._described = lru_cache(_WORDS_REMEMBERED)(self._describe)

    def rows(self, tokens: Sequence[Token]) -> NDArray[np.int64]:
        """One row for each of these consecutive tokens of a text."""
        rows = np.array([self._described(token[0][:_LONGEST_WORD]) for token in tokens], np.int64)
        rows[:, ENTRY] = self._entries(rows[:, ENTRY].astype(np.uint32))
        text = tokens[0].string
        rows[1:, GAP] = [_gap(text[a.end() : b.start()]) for a, b in pairwise(tokens)]
        return rows

    def _describe(self, word: str) -> list[int]:
        key = fold(word)
        *leading, last = self._spell(key) or [0]
        pieces = [last, *leading, *[0] * MAX_PIECES][:MAX_PIECES]
        return [START, word_hash(_shape(word)) % SHAPE_COUNT, word_hash(key), *pieces]

    def _spell(self, rest: str) -> list[int]:
        """WordPiece, longest piece first. The tokenizers library takes 0.15 s to load the same list."""
        spelling: list[int] = []
        mark = ""
        while rest:
            end = min(len(rest), _LONGEST_PIECE)
            while end and mark + rest[:end] not in self._pieces:
                end -= 1
            if not end:
                return [UNKNOWN_PIECE]
            spelling.append(self._pieces[mark + rest[:end]])
            rest, mark = rest[end:], "##"
        return spelling

    def _entries(self, hashes: NDArray[np.uint32]) -> NDArray[np.int64]:
        """Places in the lexicon, whose first place stands for every word that it lacks."""
        places = self._hashes.searchsorted(hashes, side="right") - 1
        return np.where(self._hashes[places] == hashes, places, 0)


def fold(word: str) -> str:
    return without_accents(word).casefold().translate(_DIGITS_TO_ZERO)


def word_hash(word: str) -> int:
    return crc32(word.encode())


def without_accents(text: str) -> str:
    """Also drops invisible characters and lone surrogates."""
    if text.isascii():
        return text
    parts = unicodedata.normalize("NFKD", text)
    return "".join(part for part in parts if unicodedata.category(part) not in ("Mn", "Cf", "Cs"))


def _shape(word: str) -> str:
    """`McCoy` is `XxXx4`. Numbers keep their length, and whether they look like a year."""
    if not word[0].isalnum():
        return (word[0] if word[0].isascii() else unicodedata.category(word[0])) * min(len(word), 2)
    if word.isdigit():
        lead = "0" if word[0] == "0" else "y" if len(word) == 4 and word[:2] in ("19", "20") else "n"
        return f"{lead}:{min(len(word), 8)}"
    if not word.isascii():
        word = "".join("X" if char.isupper() else "0" if char.isdigit() else "x" for char in without_accents(word))
    runs = _RUN.findall(word.translate(_LETTER_CLASSES))
    return "".join([run[0] for run in runs[:4]]) + str(min(len(word), 4))


def _gap(space: str) -> int:
    if space == " ":
        return SPACE
    if "\n" in space:
        return LINE if space.count("\n") == 1 else BLANK_LINE
    if "\t" in space:
        return TAB
    return min(len(space), WIDE_SPACE)
