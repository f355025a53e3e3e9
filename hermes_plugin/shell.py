"""Restores placeholders in a command or script, but only within paths that exist."""

import os.path
import re
import shlex
from collections.abc import Mapping
from pathlib import Path

WORD = re.compile(r"""(?:[^\s'"\\;|&<>()=,`]|\\.|'[^']*'|"(?:\\.|[^"\\])*")+""", re.DOTALL)
STRETCH = re.compile(r"""'[^']*'|"(?:\\.|[^"\\])*"|(?:\\.|[^'"\\])+""", re.DOTALL)
"""The part of a word that lies within one pair of quotes, or outside any."""
NEVER_INERT = re.compile(r"""["$`\\;|&<>\n]""")
"""A value with one of these could run as code if we misjudged the quotes around it, as in a here-document."""


def restore_paths(command: str, values: Mapping[str, str], folder: Path) -> str:
    """`values` maps placeholders, as they are written in `command`, to what they stand for."""
    values = {placeholder: value for placeholder, value in values.items() if not NEVER_INERT.search(value)}
    if not values:
        return command
    placeholder = re.compile("|".join(map(re.escape, values)))
    previous = ""

    def quoted(stretch: re.Match[str]) -> str:
        # Adjacent strings join in the shell and in Python alike.
        form = {"'": "'\"{}\"'", '"': "{}"}.get(stretch[0][0], '"{}"')
        return placeholder.sub(lambda found: form.format(values[found[0]]), stretch[0])

    def restored(match: re.Match[str]) -> str:
        nonlocal folder, previous
        word = match[0]
        if found := list(placeholder.finditer(word)):
            candidate = STRETCH.sub(quoted, word)
            # A new file may be named below a folder that exists.
            below = word[found[-1].end() :].count("/")
            if os.path.lexists(_path(candidate, folder, drop=below)):
                word = candidate
        if previous == "cd":
            folder = _path(word, folder)
        previous = word
        return word

    return WORD.sub(restored, command)


def _path(word: str, folder: Path, drop: int = 0) -> Path:
    name = "".join(shlex.split(word)).rsplit("/", drop)[0]
    return folder / os.path.expanduser(name.replace("$HOME", "~", 1))  # noqa: PTH111 (Path's would raise on `~nobody`)
