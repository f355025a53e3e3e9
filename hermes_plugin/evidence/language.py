"""Words for the user, in the language of Hermes' `display.language`: German, or else English."""

import tomllib
from datetime import datetime
from functools import cache
from pathlib import Path

from agent.i18n import get_language

from ..profile import Json


def language() -> str:
    return "de" if get_language() == "de" else "en"


def say(key: str, /, **fields: object) -> str:
    """Where the catalogue has a singular and a plural, the field `count` chooses."""
    section, name = key.split(".")
    text = _catalogue(language())[section][name]
    return str(text if isinstance(text, str) else text[fields["count"] != 1]).format(**fields)


def task_name(task: str) -> str:
    """Other plugins can bring tasks of their own."""
    return str(_catalogue(language())["task"].get(task, task))


def moment(time: str | float) -> str:
    """In local time, from ISO 8601 or Unix time."""
    parsed = datetime.fromisoformat(time) if isinstance(time, str) else datetime.fromtimestamp(time)
    return parsed.astimezone().strftime(say("format.time"))


def inert(text: str) -> str:
    """Others' text on one line, where it can neither steer a terminal nor end a code block."""
    return " ".join("".join(each if each.isprintable() else " " for each in text).replace("`", "'").split())


@cache
def _catalogue(code: str) -> Json:
    return tomllib.loads(Path(__file__).with_name(f"{code}.toml").read_text(encoding="utf-8"))
