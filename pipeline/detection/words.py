"""Words, compared without regard to case or accents."""

import re
import unicodedata
from functools import cache
from itertools import chain
from pathlib import Path

COMMON_WORDS_FILE = Path(__file__).with_name("common-words.txt")

LETTERS = re.compile(r"[^\W\d_](?:[a-zß-öø-ÿĀ-ɏ]+|[A-ZÀ-ÖØ-Þ]+(?![a-zß-öø-ÿ]))?")
"""A word, or one hump of `camelCase`. Beyond the Latin script, a single letter."""

_BEYOND_ASCII = re.compile(r"[^\x00-\x7f]+")
_FOLDED = {
    code: unicodedata.normalize("NFD", chr(code))[0].lower() for code in chain(range(0x530), range(0x1E00, 0x2000))
} | str.maketrans("ØøŁłĐđıẞ", "oollddiß")


def fold(text: str) -> str:
    """Lower case without accents. Every character keeps its offset."""
    return (text if text.isascii() else _BEYOND_ASCII.sub(lambda run: run[0].translate(_FOLDED), text)).lower()


def is_common(word: str) -> bool:
    """Whether this is an everyday word in English, German or Italian, as `will`, `Winter` and `rosa` are."""
    return fold(word) in _common_words()


def listed(entries: str) -> list[str]:
    """Read a table whose entries are parted by commas."""
    return [" ".join(entry.split()) for entry in entries.split(",")]


def any_of(entries: str) -> str:
    """A pattern for such a table, in which a dot is only a dot. Longer entries are tried first."""
    ordered = sorted(listed(entries), key=len, reverse=True)
    return "(?:" + "|".join(ordered).replace(".", r"\.") + ")"


def in_any_case(entries: str) -> str:
    """As `any_of`, in lower case, with a capital or in capitals. That is searched faster than `(?i)`."""
    return any_of(",".join(case(entry) for entry in listed(entries) for case in (str, str.capitalize, str.upper)))


@cache
def _common_words() -> frozenset[str]:
    return frozenset(COMMON_WORDS_FILE.read_text(encoding="utf-8").split())
