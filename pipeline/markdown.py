"""Writes a masked page as Markdown in which the document's own text stays text."""

import re
from typing import NamedTuple

from pipeline.artifact import KeptWord
from pipeline.page import Box

# Only what Markdown would act on, so that `snake_case`, `AT&T` and `a > b` read as they were typed.
MARKUP = re.compile(r"[\\`*|<\[~]|(?<![^\W_])_|_(?![^\W_])|&(?=#?\w+;)|^#(?=#*$)")
# A bullet or a number that starts a line stays a list item.
MARKUP_AT_LINE_START = re.compile(r">|[-=]{2,}$|=$")


class Piece(NamedTuple):
    """A word that stayed, with its box, or a placeholder."""

    text: str
    box: Box | None = None
    glued: bool = False


class MaskedBlock(NamedTuple):
    kind: str
    rows: list[list[list[Piece]]]


def to_markdown(blocks: list[MaskedBlock]) -> tuple[str, list[KeptWord]]:
    writer = _Writer()
    for block in blocks:
        rows = [row for row in block.rows if any(row)]
        if not rows:
            continue
        writer.add("\n\n" if writer.length else "")
        if block.kind == "table" and len(rows) > 1:
            writer.table(rows)
        elif block.kind == "heading":
            writer.add("## ")
            writer.words([piece for row in rows for cell in row for piece in cell])
        else:
            for index, row in enumerate(rows):
                writer.add("\n" if index else "")
                writer.words([piece for cell in row for piece in cell], starts_line=True)
    return "".join(writer.parts), writer.kept


class _Writer:
    def __init__(self) -> None:
        self.parts: list[str] = []
        self.kept: list[KeptWord] = []
        self.length = 0

    def add(self, text: str) -> None:
        self.parts.append(text)
        self.length += len(text)

    def table(self, rows: list[list[list[Piece]]]) -> None:
        for index, row in enumerate(rows):
            self.add("\n|" if index else "|")
            for cell in row:
                self.add(" ")
                self.words(cell)
                self.add(" |")
            if index == 0:
                self.add("\n|" + " --- |" * len(row))

    def words(self, pieces: list[Piece], *, starts_line: bool = False) -> None:
        for index, (text, box, glued) in enumerate(pieces):
            if index and not glued:
                self.add(" ")
            start = self.length
            # After a placeholder's bracket, a parenthesis would make a link.
            if (glued and text.startswith("(")) or (starts_line and not index and MARKUP_AT_LINE_START.match(text)):
                self.add("\\")
            self.add(text if box is None or text.isalnum() else MARKUP.sub(r"\\\g<0>", text))
            if box:
                self.kept.append(KeptWord(text, box, (start, self.length)))
