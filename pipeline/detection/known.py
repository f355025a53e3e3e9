"""Values that were found once, and are therefore covered everywhere.

Text and values are compared by their letters and digits alone, without case or accents. Each word costs a few
look-ups, however many values there are.
"""

import re
from bisect import bisect_left
from collections.abc import Container, Iterator
from itertools import accumulate
from operator import attrgetter

from pipeline.detection.misread import NearMisses
from pipeline.detection.plain import Plain
from pipeline.detection.spellings import Match, Spelling, key_of, spellings_of
from pipeline.detection.words import LETTERS, fold
from pipeline.findings import Finding, Kind

HEAD = 4
"""So many characters of a key tell which lengths are worth looking up."""
PART = 500_000
OVERLAP = 50_000
"""A long text is searched in parts, to bound memory."""

_ATOM = re.compile(rf"(\d|{LETTERS.pattern})")
"""A value can start at any of these."""


class KnownValues:
    def __init__(self) -> None:
        self._scores: dict[str, float] = {}
        self._spellings: dict[str, list[Spelling]] = {}
        self._lengths: dict[str, list[int]] = {}
        self._head_sizes: tuple[int, ...] = ()
        self._near_misses = NearMisses()

    def __len__(self) -> int:
        return len(self._scores)

    def add(self, value: str, kind: Kind, score: float = 1.0) -> None:
        """Each recurrence carries the score."""
        if score > self._scores.get(value, -1):
            for spelling in spellings_of(Plain(value).text, kind, score):
                self._index(key_of(spelling.core), spelling)
            self._scores[value] = score

    def find(self, text: str, *, ocr: bool = False) -> list[Finding]:
        """The findings may overlap."""
        if not self._spellings:
            return []
        plain = Plain(text)
        found = [one for offset in range(0, len(plain.text), PART) for one in self._matches(plain.text, offset, ocr)]
        if ocr:
            found += self._near_misses.find(plain.text)
        return plain.in_source(found)

    def may_be_in(self, letters: str) -> bool:
        """Rule a text out by its `letters_of`, which for a few values is far quicker than `find`."""
        return len(self._spellings) > 200 or any(key in letters for key in self._spellings)

    def _index(self, key: str, spelling: Spelling) -> None:
        """Never takes anything away, so that other threads can search meanwhile."""
        if not key or spelling in (alike := self._spellings.get(key, [])):
            return
        surest = {one[:-1]: one for one in sorted([*alike, spelling], key=attrgetter("score"))}
        self._spellings[key] = sorted(surest.values(), key=attrgetter("score"), reverse=True)
        if spelling.match is not Match.EXACT and not any(other.match is spelling.match for other in alike):
            self._near_misses.add(key, spelling.kind)
        if len(key) not in (lengths := self._lengths.setdefault(key[:HEAD], [])):
            lengths.append(len(key))
        if len(key[:HEAD]) not in self._head_sizes:
            self._head_sizes += (len(key[:HEAD]),)

    def _matches(self, text: str, offset: int, ocr: bool) -> Iterator[Finding]:
        """Those that start in one part of the text."""
        part = _Letters(text, offset)
        for size in self._head_sizes:
            done = 0
            for index in part.atoms_that_begin(self._lengths, size):
                at = part.ats[index]
                for length in self._lengths[part.letters[at : at + size]]:
                    key = part.letters[at : at + length]
                    for spelling in self._spellings.get(key, ()) if at + length > done else ():
                        if found := spelling.at(text, *part.span(index, len(key)), ocr=ocr):
                            done = at + length
                            yield found
                            break


class _Letters:
    """The letters and digits of one part of a text, and the way back."""

    def __init__(self, text: str, offset: int) -> None:
        pieces = _ATOM.split(text[offset : offset + PART + OVERLAP])
        atoms = pieces[1::2]
        self.letters = fold("".join(atoms))
        self.ats = list(accumulate(map(len, atoms), initial=0))[:-1]
        """Where each atom starts among the letters."""
        self._starts = list(accumulate(map(len, pieces), initial=offset))[1::2]

    def atoms_that_begin(self, heads: Container[str], size: int) -> list[int]:
        letters = self.letters
        return [index for index, at in enumerate(self.ats) if letters[at : at + size] in heads]

    def span(self, index: int, length: int) -> tuple[int, int]:
        stop = self.ats[index] + length
        last = bisect_left(self.ats, stop, index) - 1
        return self._starts[index], self._starts[last] + stop - self.ats[last]


def letters_of(text: str) -> str:
    return key_of(Plain(text).text)
