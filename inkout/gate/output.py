"""A report as text, JSON or SARIF."""

import json
import os
from importlib.metadata import version
from pathlib import Path
from urllib.parse import quote

import msgspec

from inkout.gate.alerts import Alert, GateKind, Report

DESCRIPTIONS: dict[str, str] = {
    GateKind.PERSONAL_PATH: "A path that names someone's home folder.",
    GateKind.MISSING_SECTION: "The skill lacks a section on privacy.",
    GateKind.UNCHECKED: "Not all of this file could be checked.",
}


def as_text(report: Report) -> str:
    return "".join(
        f"{_place(alert)}: {alert.kind}{f'. {alert.note}' if alert.note else ''}\n" for alert in report.findings
    )


def as_json(report: Report) -> str:
    return json.dumps(msgspec.to_builtins(report), indent=2) + "\n"


def as_sarif(report: Report) -> str:
    rules = [
        {"id": kind, "shortDescription": {"text": _description(kind)}}
        for kind in sorted({alert.kind for alert in report.findings})
    ]
    run = {
        "tool": {"driver": {"name": "inkout", "version": version("inkout"), "rules": rules}},
        "columnKind": "unicodeCodePoints",
        "results": [_result(alert) for alert in report.findings],
    }
    schema = "https://json.schemastore.org/sarif-2.1.0.json"
    return json.dumps({"$schema": schema, "version": "2.1.0", "runs": [run]}, indent=2) + "\n"


FORMATS = {"text": as_text, "json": as_json, "sarif": as_sarif}


def _place(alert: Alert) -> str:
    # A file name can hold line breaks and terminal codes.
    path = alert.path if alert.path.isprintable() else ascii(alert.path)
    if alert.page:
        return f"{path}: page {alert.page}" + (f", line {alert.line}" if alert.line else "")
    return f"{path}:{alert.line}:{alert.column}" if alert.line else path


def _description(kind: str) -> str:
    return DESCRIPTIONS.get(kind, f"Personal data of the kind {kind}.")


def _result(alert: Alert) -> dict[str, object]:
    sentences = [_description(alert.kind), alert.page and f"It is on page {alert.page}.", alert.note]
    # Code scanning services want a line for every result, also for one about a whole file.
    region = {"startLine": 1}
    if alert.line and alert.column and alert.end_line and alert.end_column:
        region = {
            "startLine": alert.line,
            "startColumn": alert.column,
            "endLine": alert.end_line,
            "endColumn": alert.end_column,
        }
    return {
        "ruleId": alert.kind,
        "level": "error",
        "message": {"text": " ".join(sentence for sentence in sentences if sentence)},
        "locations": [{"physicalLocation": {"artifactLocation": {"uri": _uri(Path(alert.path))}, "region": region}}],
    }


def _uri(path: Path) -> str:
    if path.is_absolute() and not path.is_relative_to(Path.cwd()):
        return path.as_uri()
    return quote(os.fsencode(os.path.relpath(path)))
