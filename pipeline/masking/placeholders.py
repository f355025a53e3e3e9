"""How placeholders are written."""

import re
from functools import cache
from string import ascii_lowercase
from typing import NamedTuple

from pipeline.findings import Kind
from pipeline.policy import Policy

LABELS: dict[str, dict[Kind, str]] = {
    "en": {},
    "de": {
        Kind.ADDRESS: "ADRESSE",
        Kind.PHONE: "TELEFON",
        Kind.CARD: "KARTE",
        Kind.BIRTHDATE: "GEBURTSDATUM",
        Kind.ID: "KENNUNG",
        Kind.SECRET: "GEHEIMNIS",
        Kind.TERM: "BEGRIFF",
        Kind.UNREAD: "UNGELESEN",
        Kind.FACE: "GESICHT",
        Kind.ORG: "ORGANISATION",
        Kind.PLACE: "ORT",
        Kind.DATE: "DATUM",
        Kind.PICTURE: "BILD",
    },
    "it": {
        Kind.PERSON: "PERSONA",
        Kind.ADDRESS: "INDIRIZZO",
        Kind.PHONE: "TELEFONO",
        Kind.CARD: "CARTA",
        Kind.BIRTHDATE: "NASCITA",
        Kind.SECRET: "SEGRETO",
        Kind.TERM: "TERMINE",
        Kind.UNREAD: "ILLEGGIBILE",
        Kind.CODE: "CODICE",
        Kind.FACE: "VOLTO",
        Kind.ORG: "ENTE",
        Kind.PLACE: "LUOGO",
        Kind.DATE: "DATA",
        Kind.PICTURE: "IMMAGINE",
    },
}
"""Only those that differ from the kind's own name."""

VARIANTS = len(ascii_lowercase) ** 3
"""How many spellings can share a number. Placeholders are short, so that no value can hide in the shape of one."""


class Form(NamedTuple):
    template: str
    language: str

    @classmethod
    def of(cls, policy: Policy) -> "Form":
        return cls(policy.placeholder, policy.language)

    @property
    def pattern(self) -> re.Pattern[str]:
        """Matches any placeholder of this form, with the groups `label` and `number`."""
        return _pattern(self)

    def label(self, kind: Kind) -> str:
        return LABELS[self.language].get(kind, kind.value)

    def write(self, kind: Kind, number: int, variant: int = 0) -> str:
        letters = ""
        while variant:
            variant, letter = divmod(variant, len(ascii_lowercase))
            letters = ascii_lowercase[letter] + letters
        return self.template.replace("{kind}", self.label(kind)).replace("{number}", f"{number}{letters}")


def placeholder_pattern(policy: Policy) -> re.Pattern[str]:
    return Form.of(policy).pattern


def bare_label(kind: Kind, policy: Policy) -> str:
    """For what has no value to number, such as `[FACE]`."""
    return re.sub(r"\{kind\}.*\{number\}", Form.of(policy).label(kind), policy.placeholder)


@cache
def _pattern(form: Form) -> re.Pattern[str]:
    opening, between, closing = map(re.escape, re.split(r"\{kind\}|\{number\}", form.template))
    labels = "|".join(map(form.label, Kind))
    return re.compile(rf"{opening}(?P<label>{labels}){between}(?P<number>[0-9]{{1,8}})[a-z]{{0,3}}{closing}")
