"""Runs the detector over fields: all in one batch, and never over a placeholder."""

import re
from collections.abc import Iterable, Iterator, Sequence

from pipeline.detection.detector import Detector
from pipeline.detection.known import KnownValues
from pipeline.findings import Finding
from pipeline.masking.fields import Field, Role
from pipeline.masking.offsets import Offsets

STAND_IN = "\ufffc"
"""What the detector sees of a placeholder."""
BETWEEN_STAND_INS = re.compile(rf"[^\W_](?:[^{STAND_IN}]*[^\W_])?")
HALF_A_CHARACTER = re.compile("[\ud800-\udfff]")


def search(
    fields: Sequence[Field], detector: Detector, known: KnownValues, placeholders: re.Pattern[str]
) -> list[list[Finding]]:
    """Return each field's findings, in order and disjoint."""
    texts = [_readable(placeholders.sub(STAND_IN, field.text)) for field in fields]
    labelled = [(_readable(field.label), text) for field, text in zip(fields, texts, strict=True)]
    candidates = map(_around_stand_ins, texts, detector.candidates_in_fields(labelled))
    settled = map(_around_stand_ins, texts, detector.settle(texts, list(candidates), known=known))
    return [found and _in_field(found, field, placeholders) for field, found in zip(fields, settled, strict=True)]


def _readable(text: str) -> str:
    return text if text.isascii() else HALF_A_CHARACTER.sub("\ufffd", text)


def _around_stand_ins(text: str, findings: list[Finding]) -> list[Finding]:
    return list(_pieces(text, findings)) if STAND_IN in text else findings


def _pieces(text: str, findings: Iterable[Finding]) -> Iterator[Finding]:
    for found in findings:
        if text.find(STAND_IN, found.start, found.end) < 0:
            yield found
        else:
            pieces = BETWEEN_STAND_INS.finditer(text, found.start, found.end)
            yield from (Finding(*piece.span(), found.kind, found.score) for piece in pieces)


def _in_field(findings: list[Finding], field: Field, placeholders: re.Pattern[str]) -> list[Finding]:
    if field.role is Role.NUMBER:
        # A number cannot hold a placeholder, so it goes whole.
        return [Finding(0, len(field.text), findings[0].kind, findings[0].score)]
    if not (spans := [placeholder.span() for placeholder in placeholders.finditer(field.text)]):
        return findings
    original = Offsets(spans).original
    return [Finding(original(found.start), original(found.end), found.kind, found.score) for found in findings]
