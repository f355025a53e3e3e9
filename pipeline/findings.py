"""What the detector reports: a stretch of text and the kind of value in it."""

from dataclasses import dataclass
from enum import StrEnum


class Kind(StrEnum):
    PERSON = "PERSON"
    ADDRESS = "ADDRESS"
    EMAIL = "EMAIL"
    PHONE = "PHONE"
    IBAN = "IBAN"
    CARD = "CARD"
    IP = "IP"
    BIRTHDATE = "BIRTHDATE"
    ID = "ID"
    SECRET = "SECRET"
    TERM = "TERM"
    UNREAD = "UNREAD"
    CODE = "CODE"
    FACE = "FACE"
    ORG = "ORG"
    PLACE = "PLACE"
    DATE = "DATE"
    URL = "URL"
    PICTURE = "PICTURE"


@dataclass(frozen=True, slots=True, order=True)
class Finding:
    """Character offsets only, so that a finding can be logged without its value."""

    start: int
    end: int
    kind: Kind
    score: float = 1.0
