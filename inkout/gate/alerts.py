"""What the gate reports."""

from enum import StrEnum

import msgspec

from pipeline.findings import Kind


class GateKind(StrEnum):
    """What only the gate looks for."""

    PERSONAL_PATH = "PERSONAL_PATH"
    MISSING_SECTION = "MISSING_SECTION"
    UNCHECKED = "UNCHECKED"


ALERT_KINDS = (*Kind, *GateKind)


class Alert(msgspec.Struct, frozen=True, omit_defaults=True):
    """A place and a kind, and never a value. Lines and columns count from 1, and the end is exclusive."""

    path: str
    kind: str
    page: int | None = None
    line: int | None = None
    column: int | None = None
    end_line: int | None = None
    end_column: int | None = None
    note: str | None = None


class Report(msgspec.Struct):
    format: int = 1
    files: int = 0
    accepted: int = 0
    findings: list[Alert] = []
