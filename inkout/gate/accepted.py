"""Findings that someone has looked at and accepted, by a comment on their line or in a list."""

import re
import tomllib
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import Literal

import msgspec
from pathspec import GitIgnoreSpec

from inkout.gate.alerts import ALERT_KINDS, Alert
from inkout.gate.texts import LINE_BREAK
from pipeline.errors import Refused, UsageError
from pipeline.masking.decoding import decode

LIST_NAME = ".inkout-accept.toml"
COMMENT = re.compile(r"\binkout: ?accept\b(?P<kinds>(?:[ ,]+[A-Z_]{2,}\b)*)")


class Acceptance(msgspec.Struct, forbid_unknown_fields=True):
    path: str
    """A pattern as in `.gitignore`, from the list's folder."""
    kinds: list[str] = []
    line: int | None = None
    page: int | None = None
    reason: str = ""

    def covers(self, alert: Alert) -> bool:
        same_place = self.line in (None, alert.line) and self.page in (None, alert.page)
        return same_place and alert.kind in (self.kinds or ALERT_KINDS)


class _List(msgspec.Struct, forbid_unknown_fields=True):
    accept: list[Acceptance] = []
    format: Literal[1] = 1


def without_commented(alerts: Iterable[Alert], text: str) -> Iterator[Alert]:
    """A comment counts for its own line. If no word stands before it there, it counts for the next line too."""
    comments: dict[int | None, list[Acceptance]] = {}
    for number, line in enumerate(LINE_BREAK.split(text), 1):
        if comment := COMMENT.search(line):
            acceptance = Acceptance("", re.findall(r"\w+", comment["kinds"]))
            stands_alone = not re.search(r"\w", line[: comment.start()])
            for covered in range(number, number + 1 + stands_alone):
                comments.setdefault(covered, []).append(acceptance)
    return (alert for alert in alerts if not any(one.covers(alert) for one in comments.get(alert.line, ())))


class AcceptLists:
    """Like `.gitignore`, a list counts for its folder and all below it."""

    def __init__(self) -> None:
        self._list_in = cache(_read_list)

    def without_listed(self, alerts: Iterable[Alert], file: Path) -> Iterator[Alert]:
        file = file.parent.resolve() / file.name
        acceptances = [
            acceptance
            for folder in file.parents
            for spec, acceptance in self._list_in(folder)
            if spec.match_file(file.relative_to(folder))
        ]
        return (alert for alert in alerts if not any(one.covers(alert) for one in acceptances))


def _read_list(folder: Path) -> list[tuple[GitIgnoreSpec, Acceptance]]:
    try:
        listed = msgspec.convert(tomllib.loads(decode((folder / LIST_NAME).read_bytes()).text), _List)
        for acceptance in listed.accept:
            if unknown := set(acceptance.kinds).difference(ALERT_KINDS):
                raise ValueError(f"{min(unknown)!r} is none of {', '.join(ALERT_KINDS)}")
        return [(GitIgnoreSpec.from_lines([acceptance.path]), acceptance) for acceptance in listed.accept]
    except FileNotFoundError:
        return []
    except (OSError, ValueError, Refused) as error:
        raise UsageError(f"The list {str(folder / LIST_NAME)!r} is not valid: {error}") from None
