"""The grammar's fields, laid out as forms, tables and structured data."""

import re
from random import Random

from training.grammar import Grammar
from training.passages import Passage, Stretch, joined

Field = tuple[str, str]
"""A label, and the template of its values."""

_FORM_LINES = [": ", ": ", ":\t", "\t", "\t", " ", ":\n", "\n", ":  ", " - ", " ........ "]
_FORM_BREAKS = ["\n", "\n", "\n", "\n", "\n\n", "\t", "   ", ", ", "; ", " | ", "\n- "]
_TABLE_ROWS = [("", "\t", "")] * 7 + [("", ",", ""), ("", ";", ""), ('"', '","', '"'), ("| ", " | ", " |")]
_TABLE_ROWS += [("", "   ", ""), ("", " ", ""), ("('", "', '", "'),"), ("<tr><td>", "</td><td>", "</td></tr>")]
_DATA_STYLES = [
    ("{", '"KEY": "', '"', ", ", "}"),
    ("[{", '"KEY":"', '"', ",", "}]"),
    ("{\n", '  "KEY": "', '"', ",\n", "\n}"),
    ("{", "'KEY': '", "'", ", ", "}"),
    ("- ", "KEY: ", "", "\n  ", ""),
    ("", 'KEY = "', '"', "\n", ""),
    ("record(", 'KEY="', '"', ", ", ")"),
    ("INFO ", "KEY=", "", " ", ""),
    ("<item>\n", "<KEY>", "</KEY>", "\n", "\n</item>"),
    ("", "**KEY:** ", "", "\n", ""),
]


class Records:
    def __init__(self, grammar: Grammar, random: Random) -> None:
        self._grammar = grammar
        self._random = random

    def form(self, language: str) -> Passage:
        between = self._random.choice(_FORM_LINES)
        lines = [self._grammar.fill(label + between + value, language) for label, value in self._fields(language)]
        return joined(lines, self._random.choice(_FORM_BREAKS))

    def table(self, language: str) -> Passage:
        """A later page of a table has no header."""
        labels, values = zip(*self._fields(language), strict=True)
        rows = [labels] * (self._random.random() < 0.65) + [values] * self._random.randint(1, 6)
        opening, between, closing = self._random.choice(_TABLE_ROWS)
        return joined([self._grammar.fill(opening + between.join(row) + closing, language) for row in rows], "\n")

    def data(self, language: str) -> Passage:
        opening, before, after, between, closing = self._random.choice(_DATA_STYLES)
        entries = []
        for label, value in self._fields(language):
            key = self._key(label)
            filled = self._grammar.fill(value, language)
            entries.append([Stretch(before.replace("KEY", key)), *filled, Stretch(after.replace("KEY", key))])
        return [Stretch(opening), *joined(entries, between), Stretch(closing)]

    def _fields(self, language: str) -> list[Field]:
        groups = [self._grammar.choose("field", language) for _ in range(self._random.randint(1, 6))]
        pairs = [field.split(" = ") for group in groups for field in group.split(" && ")]
        capitals = self._random.random() < 0.12
        labels = [self._random.choice(spellings.split("|")) for spellings, _ in pairs]
        return [(label.upper() if capitals else label, value) for label, (_, value) in zip(labels, pairs, strict=True)]

    def _key(self, label: str) -> str:
        first, *others = re.findall(r"\w+", label.lower()) or ["id"]
        camel_case = first + "".join(word.capitalize() for word in others)
        return self._random.choice(["_".join([first, *others])] * 2 + [camel_case, label])
