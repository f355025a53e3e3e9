"""The one step that sees a whole document: it spreads each value over all pages and numbers it."""

import re
from collections.abc import Sequence

import msgspec

from pipeline.detection.detector import detector_for
from pipeline.findings import Finding, Kind
from pipeline.masking.vault import Vault
from pipeline.policy import Policy

NAME_CHARACTERS = 50
"""At four bytes each, and with a job id after them, they fit any file system."""


class Mark(msgspec.Struct, array_like=True, gc=False):
    start: int
    end: int
    kind: Kind
    placeholder: str


def mark_document(
    texts: Sequence[str],
    candidates: Sequence[list[Finding]],
    by_ocr: Sequence[bool],
    *,
    name: str,
    policy: Policy,
    vault: str | None,
) -> tuple[list[list[Mark]], str]:
    """Return each page's marks, and the masked file name."""
    detector = detector_for(policy)
    numbering = Vault(vault, policy)
    known = numbering.known()
    findings = detector.settle(texts, candidates, ocr=by_ocr, known=known, consecutive=True)
    # A file name parts its words with anything but spaces.
    spoken_name = re.sub(r"(?<=[a-z])(?=[A-Z][a-z])|[_+]", " ", name)
    findings += detector.settle([spoken_name], [detector.candidates(spoken_name)], known=known)
    pages = list(zip([*texts, spoken_name], findings, strict=True))
    values = [_unwrapped(found, text) for text, page in pages for found in page]
    placeholders = iter(numbering.placeholders(values))
    marks = [[Mark(found.start, found.end, found.kind, next(placeholders)) for found in page] for page in findings]
    return marks[:-1], _folder_name(spoken_name, marks[-1])


def _unwrapped(found: Finding, text: str) -> tuple[Kind, str]:
    """Where a page broke the line is no part of the value, and must not come back when it is restored."""
    value = text[found.start : found.end]
    if found.kind in (Kind.PERSON, Kind.ADDRESS):
        value = re.sub(r"-\n(?=[a-zß-ÿ])", "", value)
    value = value.replace("-\n", "-")
    if found.kind in (Kind.ADDRESS, Kind.SECRET):
        return found.kind, value
    return found.kind, ("" if found.kind in (Kind.EMAIL, Kind.URL) else " ").join(value.split())


def _folder_name(name: str, marks: list[Mark]) -> str:
    for mark in reversed(marks):
        name = f"{name[: mark.start]} {mark.placeholder} {name[mark.end :]}"
    return "_".join(re.findall(r"\w[\w-]*", name))[:NAME_CHARACTERS]
