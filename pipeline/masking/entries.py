"""What a placeholder stands for, and which spellings share a number."""

import json
import re
import unicodedata
from typing import NamedTuple

from pipeline.findings import Kind

INVISIBLE = re.compile("[\u00ad\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufeff]")
NEEDS_ESCAPE = re.compile(r'["\\\x00-\x1f]')


class Entry(NamedTuple):
    kind: Kind
    value: str
    is_number: bool = False
    """JSON had it without quotes."""
    escapes: str = ""
    """How JSON spelled it, where `escaped` would spell it otherwise."""
    depth: int = 0
    """How many JSON strings enclosed that spelling."""

    @property
    def depends_on_json(self) -> bool:
        return self.is_number or bool(self.escapes or NEEDS_ESCAPE.search(self.value))

    def written(self, depth: int) -> str:
        """The value as it must stand inside so many JSON strings."""
        return self.escapes if self.escapes and depth == self.depth else escaped(self.value, depth)


def escaped(text: str, depth: int) -> str:
    for _ in range(depth):
        text = json.dumps(text, ensure_ascii=False)[1:-1]
    return text


def common_form(kind: Kind, value: str) -> str:
    """What is left of a value without case, spacing and invisible characters. Its plain variants agree in this."""
    if kind is Kind.SECRET:
        return value
    plain = " ".join(unicodedata.normalize("NFKC", INVISIBLE.sub("", value)).casefold().split())
    match kind:
        case Kind.PERSON:
            surname, _, given_names = plain.replace("’", "'").partition(",")
            return f"{given_names} {surname}".strip()
        case Kind.ADDRESS:
            return " ".join(plain.replace(",", " ").split())
        case Kind.PHONE:
            return re.sub(r"^00|\(0\)|\W", "", plain)
        case Kind.IBAN | Kind.CARD | Kind.ID:
            return re.sub(r"\W", "", plain)
    return plain
