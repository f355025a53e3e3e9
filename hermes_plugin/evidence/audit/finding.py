"""What the audit says of one way out, and how that is mended."""

import json
from dataclasses import dataclass
from enum import IntEnum, StrEnum, auto

from ..language import inert, say
from ..vendors import Recipient

SETTINGS = "plugins.entries.inkout.settings"


class Level(IntEnum):
    GREEN = auto()
    AMBER = auto()
    RED = auto()

    @property
    def light(self) -> str:
        return "🟢🟡🔴"[self - 1]

    @property
    def word(self) -> str:
        return say(f"level.{self.name.lower()}")


class Guard(StrEnum):
    """What inkout does on a route."""

    MASKS = auto()
    REFUSES = auto()
    WITHHOLDS = auto()
    """The tool is given no hidden value, but nobody looks at what else it sends."""
    NOTHING = auto()
    TRUSTS = auto()
    UNKNOWN = auto()
    ON_DISK = auto()
    """Not a way out by itself, and not guarded."""
    NEEDLESS = auto()

    @property
    def words(self) -> str:
        return say(f"guard.{self}")


@dataclass(frozen=True)
class Change:
    key: str
    """A dotted path in `config.yaml`, or in capitals a variable in `.env`."""
    value: object

    @property
    def in_env(self) -> bool:
        return self.key.isupper()

    def __str__(self) -> str:
        if self.in_env:
            return f".env: {self.key}={self.value}"
        return inert(f"{self.key}: {json.dumps(self.value, ensure_ascii=False)}")


@dataclass(frozen=True)
class Finding:
    id: str
    level: Level
    guard: Guard
    title: str
    detail: str
    recipients: tuple[Recipient, ...] = ()
    changes: tuple[Change, ...] = ()
    by_hand: str = ""
    """What the user has to do, where `fix` must not or cannot."""

    @property
    def heading(self) -> str:
        recipients = ", ".join(dict.fromkeys(map(str, self.recipients)))
        return inert(f"{self.title} → {recipients}" if recipients else self.title)

    @property
    def is_applicable(self) -> bool:
        return bool(self.changes) and not self.by_hand

    @property
    def is_unrecorded_exit(self) -> bool:
        return self.guard in (Guard.WITHHOLDS, Guard.NOTHING)


def unused(name: str) -> Finding:
    return Finding(name, Level.GREEN, Guard.NEEDLESS, say(f"route.{name}"), say("finding.unused"))


def stays_here(name: str) -> Finding:
    return Finding(name, Level.GREEN, Guard.NEEDLESS, say(f"route.{name}"), say("finding.stays_here"))
