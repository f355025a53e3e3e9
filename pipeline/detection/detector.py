"""The one detector behind pages, text and JSON."""

import re
from collections.abc import Sequence
from functools import cache

from pipeline.detection.known import KnownValues
from pipeline.findings import Finding, Kind
from pipeline.policy import Policy

PATTERNS = {
    Kind.EMAIL: re.compile(r"(?<![\w.+-])[\w.+-]+@[\w-]+(?:\.[\w-]+)+"),
    Kind.PHONE: re.compile(r"\+\d[\d /-]{6,18}\d"),
    Kind.IBAN: re.compile(r"\b[A-Z]{2}\d\d(?: ?\d{4}){4}(?: ?\d{1,4})*"),
    Kind.PERSON: re.compile(r"(?:(?<=Frau )|(?<=Herr )|(?<=Dear )|(?<=call )|(?<=Patient ))[A-Z]\w+(?: [A-Z]\w+)?"),
}


class Detector:
    def __init__(self, policy: Policy) -> None:
        self._policy = policy

    def candidates(self, text: str, *, ocr: bool = False) -> list[Finding]:
        return [Finding(*match.span(), kind) for kind, rule in PATTERNS.items() for match in rule.finditer(text)]

    def candidates_in_fields(self, fields: Sequence[tuple[str, str]]) -> list[list[Finding]]:
        return [self.candidates(value) for _, value in fields]

    def settle(
        self,
        texts: Sequence[str],
        candidates: Sequence[Sequence[Finding]],
        *,
        ocr: Sequence[bool] | None = None,
        known: KnownValues | None = None,
        consecutive: bool = False,
    ) -> list[list[Finding]]:
        known = KnownValues() if known is None else known
        for text, findings in zip(texts, candidates, strict=True):
            for finding in findings:
                known.add(text[finding.start : finding.end], finding.kind)
        settled = []
        for text in texts:
            kept: list[Finding] = []
            for finding in sorted(known.find(text), key=lambda found: (found.start, -found.end)):
                if not kept or kept[-1].end <= finding.start:
                    kept.append(finding)
            settled.append(kept)
        return settled

    def find(self, text: str) -> list[Finding]:
        return self.settle([text], [self.candidates(text)])[0]


@cache
def detector_for(policy: Policy) -> Detector:
    return Detector(policy)
