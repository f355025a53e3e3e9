"""Agent skills: the files that a SKILL.md brings along, and the sections that it must have."""

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from urllib.parse import unquote

from markdown_it import MarkdownIt
from markdown_it.token import Token

from inkout.gate.alerts import Alert, GateKind
from pipeline.errors import Refused
from pipeline.limits import Limits
from pipeline.masking.decoding import read_text

SECTIONS = ("Privacy Impact", "Data Handling Notice")
BARE_PATH = re.compile(r"(?<![\w./:~-])(?:\w|\.\.?/)[\w./-]*")


def is_skill(file: Path) -> bool:
    return file.name.casefold() == "skill.md"


def with_linked_files(files: Iterable[Path], limits: Limits) -> list[Path]:
    """Return each file once, and all that a SKILL.md among them leads to through Markdown files."""
    found = {_identity(file): file for file in files}
    to_follow = [file for file in found.values() if is_skill(file)]
    followed = set()
    while to_follow:
        if (file := to_follow.pop()).resolve() in followed:
            continue
        followed.add(file.resolve())
        # A file that cannot be read is reported when its turn comes.
        with suppress(OSError, Refused), file.open("rb") as source:
            for linked in _linked_files(file, read_text(source, limits).text):
                found.setdefault(_identity(linked), linked)
                if linked.suffix.lower() in (".md", ".markdown"):
                    to_follow.append(linked)
    return list(found.values())


def _identity(file: Path) -> Path:
    return file.parent.resolve() / file.name


def _linked_files(file: Path, text: str) -> Iterator[Path]:
    """Skills name their scripts in code and prose as often as in links, so any relative path to a file counts."""
    inline = [child for token in _parse(text) for child in token.children or ()]
    links = [str(token.attrs.get("href") or token.attrs.get("src") or "") for token in inline]
    names = [unquote(re.split(r"[#?]", link)[0]) for link in links] + BARE_PATH.findall(text)
    for name in dict.fromkeys(name.rstrip(".") for name in names if name and not name.startswith("/")):
        if os.path.isfile(linked := os.path.normpath(file.parent / name)):  # noqa: PTH113  (false for any odd name)
            yield Path(linked)


def missing_sections(path: str, text: str) -> Iterator[Alert]:
    tokens = _parse(text)
    for section in SECTIONS:
        if not any(_opens(section, tokens[index : index + 4]) for index in range(len(tokens))):
            yield Alert(path, GateKind.MISSING_SECTION, note=f'Add a section "{section}", with text in it.')


def _opens(section: str, tokens: list[Token]) -> bool:
    """A heading is three tokens. The fourth shows whether anything stands under it."""
    match tokens:
        case [Token(type="heading_open", tag=level), title, _, following]:
            is_empty = following.type == "heading_open" and following.tag <= level
            return section.casefold() in title.content.casefold() and not is_empty
    return False


def _parse(text: str) -> list[Token]:
    return MarkdownIt().parse(text)
