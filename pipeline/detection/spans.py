"""Joining and cutting findings."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator

from pipeline.findings import Finding, Kind

Span = tuple[int, int]

_WITHIN_A_NAME = re.compile(r"[ '-]|(?<=[^\n]{20})\n(?=\w+,? [a-z])|")
"""A line break counts where a sentence goes on behind the name."""
_CORE = re.compile(r"[^\W_](?:.*[^\W_])?", re.DOTALL)
_RANK = {kind: rank for rank, kind in enumerate(Kind)} | {Kind.PERSON: len(Kind), Kind.TERM: -1}
"""Of two findings over the same stretch, the more exact kind names it."""


class Stretches:
    """Parts of a text, in which to look things up quickly."""

    def __init__(self, spans: Iterable[Span]) -> None:
        self._starts: list[int] = []
        self._ends: list[int] = []
        for start, end in sorted(spans):
            if self._ends and start <= self._ends[-1]:
                self._ends[-1] = max(end, self._ends[-1])
            else:
                self._starts.append(start)
                self._ends.append(end)

    @classmethod
    def of(cls, findings: Iterable[Finding]) -> "Stretches":
        return cls((found.start, found.end) for found in findings)

    def touch(self, start: int, end: int) -> bool:
        index = bisect_right(self._ends, start)
        return index < len(self._starts) and self._starts[index] < end

    def contain(self, start: int, end: int) -> bool:
        index = bisect_right(self._starts, start)
        return index > 0 and end <= self._ends[index - 1]

    def cut_from(self, findings: Iterable[Finding], text: str) -> Iterator[Finding]:
        """What is left of the findings outside these stretches, without loose punctuation."""
        for found in findings:
            if not self.touch(found.start, found.end):
                yield found
                continue
            inside = slice(bisect_right(self._ends, found.start), bisect_right(self._starts, found.end - 1))
            for start, end in zip([found.start, *self._ends[inside]], [*self._starts[inside], found.end], strict=True):
                if core := _CORE.search(text, start, end):
                    yield Finding(*core.span(), found.kind, found.score)


def merged(findings: Iterable[Finding], text: str) -> list[Finding]:
    """Sorted and disjoint. Overlapping findings become one, of the longest one's kind."""
    joined: list[Finding] = []
    longest = 0
    for found in sorted(findings, key=lambda found: (found.start, -found.end, _RANK[found.kind])):
        length = found.end - found.start
        if joined and _belong_together(last := joined[-1], found, text):
            kind = found.kind if length > longest else last.kind
            joined[-1] = Finding(last.start, max(last.end, found.end), kind, max(last.score, found.score))
            longest = max(longest, length)
        else:
            joined.append(found)
            longest = length
    return joined


def _belong_together(first: Finding, second: Finding, text: str) -> bool:
    if second.start < first.end:
        return True
    return first.kind is second.kind is Kind.PERSON and _is_within_a_name(text, first.end, second.start)


def _is_within_a_name(text: str, start: int, end: int) -> bool:
    joint = _WITHIN_A_NAME.match(text, start)
    return bool(joint and joint.end() == end)
