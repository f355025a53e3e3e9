"""One line for each request that carried a prompt: where it went and how much it held, never what."""

import fcntl
import json
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass
from datetime import UTC, datetime
from enum import StrEnum, auto
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from typing import BinaryIO

from .. import client
from ..profile import data_folder
from ..wire import Sent
from . import canaries
from .files import private_path
from .vendors import Recipient, Vendor

FORMAT = 1
MOST_BYTES = 4 * 2**20
OLD_FILES = 3


class Fate(StrEnum):
    MASKED = auto()
    OWN = auto()
    """Unmasked, to a trusted endpoint on this machine or network."""
    UNMASKED = auto()
    """Real values went to anyone else, or could."""


@dataclass(frozen=True)
class Line:
    time: str
    conversation: str
    task: str
    host: str
    vendor: str | None
    country: str | None
    model: str
    model_vendor: str | None
    model_country: str | None
    size: int
    trusted: bool
    masked: dict[str, int]
    let_through: dict[str, int]
    canaries: dict[str, dict[str, list[str]]]

    @cached_property
    def recipient(self) -> Recipient:
        if not self.vendor:
            return Recipient(self.host, local=Recipient.at(self.host).local)
        behind = Vendor(self.model_vendor, self.model_country or "") if self.model_vendor else None
        return Recipient(self.host, Vendor(self.vendor, self.country or ""), behind)

    @cached_property
    def fate(self) -> Fate:
        if self.trusted and self.recipient.local:
            return Fate.OWN
        carried = any(seen["carried"] for seen in self.canaries.values())
        return Fate.UNMASKED if self.trusted or self.let_through or carried else Fate.MASKED


@dataclass(frozen=True)
class Ledger:
    lines: list[Line]
    """The oldest comes first."""
    unreadable: int


def record(sent: Sent) -> None:
    """The wire guard calls this after masking, and lets no error from here reach the request."""
    recipient, seen = Recipient.at(sent.host, sent.model), {}
    with suppress(client.Blocked):
        seen = canaries.sightings(sent.body, has_placeholders=bool(sent.masked))
    vendor, behind = recipient.vendor, recipient.model_vendor
    line = Line(
        time=datetime.now(UTC).isoformat(timespec="seconds"),
        conversation=sent.conversation,
        task=sent.task,
        host=sent.host,
        vendor=vendor.name if vendor else None,
        country=vendor.country if vendor else None,
        model=sent.model,
        model_vendor=behind.name if behind else None,
        model_country=behind.country if behind else None,
        size=sent.size,
        trusted=sent.trusted,
        masked=sent.masked,
        let_through=sent.let_through,
        canaries=seen,
    )
    with appending() as file:
        file.write(json.dumps({"format": FORMAT, **asdict(line)}).encode() + b"\n")


@contextmanager
def appending() -> Iterator[BinaryIO]:
    """The current file, at the start of a line. It raises `OSError` where that cannot be written."""
    paths = _paths()
    with _locked():
        paths[0].parent.chmod(0o700)
        if paths[0].exists() and paths[0].stat().st_size >= MOST_BYTES:
            for newer, older in reversed(list(pairwise(paths))):
                with suppress(FileNotFoundError):
                    newer.replace(older)
        with open(paths[0], "a+b", opener=lambda path, flags: os.open(path, flags, 0o600)) as file:
            os.fchmod(file.fileno(), 0o600)
            # A full disk can leave half a line behind.
            if file.tell() and os.pread(file.fileno(), 1, file.tell() - 1) != b"\n":
                file.write(b"\n")
            yield file


def read() -> Ledger:
    with _locked():
        stored = [line for path in reversed(_paths()) if path.is_file() for line in path.read_bytes().splitlines()]
    lines = []
    for text in stored:
        with suppress(ValueError, TypeError, KeyError):
            fields = dict(json.loads(text))
            if fields.pop("format") == FORMAT:
                lines.append(Line(**fields))
    return Ledger(lines, len(stored) - len(lines))


def _paths() -> list[Path]:
    """The current file, then ever older ones."""
    return [private_path(f"ledger{f'.{age}' if age else ''}.jsonl") for age in range(OLD_FILES + 1)]


@contextmanager
def _locked() -> Iterator[None]:
    """A gateway and several terminals can share one profile."""
    folder = os.open(data_folder(), os.O_RDONLY)
    try:
        fcntl.flock(folder, fcntl.LOCK_EX)
        yield
    finally:
        os.close(folder)
