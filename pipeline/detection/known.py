"""Values that were found once, and are therefore covered everywhere.

Text and values are compared by their letters and digits alone, without case or accents. Each word costs a few
look-ups, however many values there are.
"""

from collections.abc import Iterator
from itertools import pairwise

from pipeline.detection.misread import NearMisses
from pipeline.detection.plain import Plain
from pipeline.detection.spellings import WORD, Spelling, is_boundary, key_of, spellings_of
from pipeline.findings import Finding, Kind

HEAD = 4
"""So many characters of a key tell which lengths are worth looking up."""


class KnownValues:
    def __init__(self) -> None:
        self._values: set[str] = set()
        self._spellings: dict[str, list[Spelling]] = {}
        self._lengths: dict[str, list[int]] = {}
        self._head_sizes: tuple[int, ...] = ()
        self._near_misses = NearMisses()

    def __len__(self) -> int:
        return len(self._values)

    def add(self, value: str, kind: Kind) -> None:
        if value in self._values:
            return
        for spelling in spellings_of(Plain(value).text, kind):
            self._index(key_of(spelling.text), spelling)
        self._values.add(value)

    def find(self, text: str, *, ocr: bool = False) -> list[Finding]:
        """The findings may overlap."""
        if not self._spellings:
            return []
        plain = Plain(text)
        found = list(self._matches(plain.text, ocr))
        if ocr:
            found += self._near_misses.find(plain.text)
        return plain.in_source(found)

    def may_be_in(self, letters: str) -> bool:
        """Rule a text out by its `letters_of`, which for a few values is far quicker than `find`."""
        return len(self._spellings) > 200 or any(key in letters for key in self._spellings)

    def _index(self, key: str, spelling: Spelling) -> None:
        """Only ever appends, so that other threads can search meanwhile."""
        if not key or spelling in (alike := self._spellings.setdefault(key, [])):
            return
        alike.append(spelling)
        self._near_misses.add(key, spelling.kind)
        if len(key) not in (lengths := self._lengths.setdefault(key[:HEAD], [])):
            lengths.append(len(key))
        if len(key[:HEAD]) not in self._head_sizes:
            self._head_sizes += (len(key[:HEAD]),)

    def _matches(self, text: str, ocr: bool) -> Iterator[Finding]:
        letters, done = key_of(text), 0
        for start, at in _starts(text):
            for size in self._head_sizes:
                for length in self._lengths.get(letters[at : at + size], ()):
                    if at + length <= done or not (spellings := self._spellings.get(key := letters[at : at + length])):
                        continue
                    end = _end_of(text, start, len(key))
                    if found := next(filter(None, (one.at(text, start, end, ocr=ocr) for one in spellings)), None):
                        done = at + length
                        yield found


def letters_of(text: str) -> str:
    return key_of(Plain(text).text)


def _starts(text: str) -> Iterator[tuple[int, int]]:
    """Where a value may start: in the text, and among its letters and digits."""
    at = 0
    for match in WORD.finditer(text):
        start, word = match.start(), match[0]
        yield start, at
        if not (word.isalpha() and word[1:].islower()):
            for index, (left, right) in enumerate(pairwise(word), 1):
                if left.isdigit() or is_boundary(left, right):
                    yield start + index, at + index
        at += len(word)


def _end_of(text: str, start: int, length: int) -> int:
    """The place after so many letters and digits."""
    while missing := length - len(key_of(text[start : start + length])) if length else 0:
        start, length = start + length, missing
        start = word.start() if (word := WORD.search(text, start)) else start
    return start + length
