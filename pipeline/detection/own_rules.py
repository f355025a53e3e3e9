"""What a policy adds to the detector's rules, and what it takes away."""

import re
from collections.abc import Iterable

import regex

from pipeline.detection.known import KnownValues
from pipeline.detection.plain import Plain
from pipeline.detection.spans import Stretches
from pipeline.errors import Failed, Reason
from pipeline.findings import Finding, Kind
from pipeline.policy import Policy

SECONDS_A_MILLION_CHARACTERS = 5


class OwnRules:
    def __init__(self, policy: Policy) -> None:
        self._kinds = policy.kinds | {Kind.TERM}
        self._always, self._never = _terms(policy.always_hide), _terms(policy.never_hide)
        self._patterns = [(regex.compile(pattern.regex), pattern.kind) for pattern in policy.patterns]
        symbols = [term for term in policy.always_hide if not re.search(r"[^\W_]", term)]
        self._patterns += [(regex.compile(regex.escape(symbol)), Kind.TERM) for symbol in symbols]

    def find(self, text: str) -> list[Finding]:
        found = self._always.find(text)
        if self._patterns:
            plain = Plain(text)
            found += plain.in_source(self._matches(plain.text))
        return found

    def wanted(self, findings: Iterable[Finding], text: str) -> list[Finding]:
        """A never-hide term spares what lies wholly inside it, so that it cannot uncover half of a value."""
        of_hidden_kinds = [found for found in findings if found.kind in self._kinds]
        if not of_hidden_kinds or not self._never:
            return of_hidden_kinds
        spared = Stretches.of(self._never.find(text))
        return [
            found for found in of_hidden_kinds if found.kind is Kind.TERM or not spared.contain(found.start, found.end)
        ]

    def _matches(self, text: str) -> list[Finding]:
        seconds = SECONDS_A_MILLION_CHARACTERS * (1 + len(text) / 1e6)
        try:
            spans = [
                (match.span(pattern.groupindex.get("value", 0)), kind)
                for pattern, kind in self._patterns
                for match in pattern.finditer(text, timeout=seconds)
            ]
        except TimeoutError:
            advice = "Simplify it, above all where one repetition stands inside another."
            raise Failed(Reason.TIMEOUT, f"A pattern of the policy took too long on this text. {advice}") from None
        return [Finding(start, end, kind) for (start, end), kind in spans if start < end]


def _terms(terms: Iterable[str]) -> KnownValues:
    known = KnownValues()
    for term in terms:
        known.add(term, Kind.TERM)
    return known
