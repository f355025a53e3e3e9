"""Runs the detector over fields: all in one batch, never over a placeholder, and until it finds nothing new.

A text reads differently once a value is gone from it, and can then give away another. Reading again is what makes
masking idempotent.
"""

import re
from collections.abc import Sequence

from pipeline.detection.detector import Detector
from pipeline.detection.known import KnownValues
from pipeline.detection.plain import STAND_IN
from pipeline.detection.spans import Span, Stretches
from pipeline.findings import Finding
from pipeline.masking.fields import Field, Role
from pipeline.masking.offsets import Edit, Offsets, edited

MOST_READINGS = 10
"""Real text needs two to four. The limit keeps time linear where each reading gives away one more word."""
REACH = 1500
"""A value that goes can change how so many characters to either side are read."""
CONTEXT = 300
"""So many more are read along, but not judged."""

HALF_A_CHARACTER = re.compile("[\ud800-\udfff]")


def search(
    fields: Sequence[Field], detector: Detector, known: KnownValues, placeholders: re.Pattern[str]
) -> list[Sequence[Finding]]:
    """Return each field's findings, in order and disjoint."""
    readings = [_Reading(field, placeholders) for field in fields]
    for count in range(MOST_READINGS):
        in_excerpts = detector.candidates_in_fields([(reading.label, reading.excerpt) for reading in readings])
        candidates = list(map(_Reading.in_text, readings, in_excerpts))
        # The first time, values from earlier texts are still to be looked for.
        if count and not any(candidates):
            break
        settled = detector.settle([reading.text for reading in readings], candidates, known=known)
        for reading, findings in zip(readings, settled, strict=True):
            reading.hide(findings)
        if not any(settled):
            break
    return [reading.findings for reading in readings]


class _Reading:
    """A field as the detector sees it: with one stand-in for each placeholder, and for each value found so far."""

    __slots__ = ("_changed", "_field", "_hidden", "_skipped", "excerpt", "findings", "label", "text")

    def __init__(self, field: Field, placeholders: re.Pattern[str]) -> None:
        self._field = field
        # Empty tuples take no memory, and most of a million fields hold nothing.
        self._hidden: Sequence[Span] = tuple(map(re.Match.span, placeholders.finditer(field.text)))
        self._skipped: Sequence[Span] = ()
        self._changed: Sequence[Span] = ()
        self.findings: Sequence[Finding] = ()
        self.label = _readable(placeholders.sub(STAND_IN, field.label))
        self.text = self.excerpt = _shortened(_readable(field.text), self._hidden)

    def in_text(self, in_excerpt: list[Finding]) -> list[Finding]:
        if not in_excerpt or not self._skipped:
            return in_excerpt
        changed = Stretches(self._changed)
        return [found for found in _lengthened(in_excerpt, self._skipped) if changed.touch(found.start, found.end)]

    def hide(self, in_text: list[Finding]) -> None:
        """Leave as the excerpt what has to be read again."""
        if not in_text:
            self.excerpt = ""
            return
        if self._field.role is Role.NUMBER:
            # A number cannot hold a placeholder, so it goes whole.
            in_text = [Finding(0, len(self.text), in_text[0].kind, in_text[0].score)]
        in_field = _lengthened(in_text, self._hidden)
        self.findings = sorted([*self.findings, *in_field]) if self.findings else in_field
        self._hidden = sorted([*self._hidden, *((found.start, found.end) for found in in_field)])
        self.text = _shortened(self.text, [(found.start, found.end) for found in in_text])
        self._changed = _surroundings(in_text)
        self._skipped = _between(self._changed, len(self.text))
        self.excerpt = _shortened(self.text, self._skipped)


def _readable(text: str) -> str:
    return text if text.isascii() else HALF_A_CHARACTER.sub("\ufffd", text)


def _shortened(text: str, spans: Sequence[Span]) -> str:
    return edited(text, (Edit(start, end, STAND_IN) for start, end in spans)) if spans else text


def _lengthened(findings: list[Finding], spans: Sequence[Span]) -> list[Finding]:
    """Lead findings in a shortened text back to the text."""
    if not spans:
        return findings
    original = Offsets(spans).original
    return [Finding(original(found.start), original(found.end), found.kind, found.score) for found in findings]


def _surroundings(findings: Sequence[Finding]) -> list[Span]:
    """What lies within reach of each, once they all are stand-ins."""
    spans, lost = [], 0
    for found in findings:
        spans.append((found.start - lost - REACH, found.start - lost + REACH))
        lost += found.end - found.start - 1
    return spans


def _between(spans: Sequence[Span], length: int) -> list[Span]:
    starts = [0, *(end + CONTEXT for _, end in spans)]
    ends = [*(start - CONTEXT for start, _ in spans), length]
    return [(start, end) for start, end in zip(starts, ends, strict=True) if start < end]
