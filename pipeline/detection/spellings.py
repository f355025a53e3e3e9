"""The ways in which a known value may be written elsewhere, and what a text must look like there."""

import re
from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple

from pipeline.detection import names
from pipeline.detection.labels import label_of
from pipeline.detection.rule import digits_of, pattern
from pipeline.detection.words import fold, is_common
from pipeline.findings import Finding, Kind

WORD = re.compile(r"[^\W_]+")

WEAK = 0.3
"""A guess under this score is covered only where it is written just so."""
DISTINCTIVE_DIGITS = 7
"""So many digits are no coincidence, however they are grouped."""

_NO_WORD = re.compile(r"[\W_]+")
_UMLAUTS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "Ä": "Ae", "Ö": "Oe", "Ü": "Ue", "ß": "ss"})
_APART = pattern(r'[\t"|;\ufffc]|\n\n|,\S|[^\w\s]{4}|\s{42}')
_A_FRACTION = pattern(r"(?<=\d[.,])\d|\d+[.,]\d")
_YEAR = pattern(r"(?:19|20)\d\d")
_NAME_PART = pattern(r"[^\W\d_]{2,}")
_NAMED_MAILBOX = pattern(r"([^\W\d_]+)\.([^\W\d_]+)\d{0,4}@")
_AS_A_NOUN = pattern(r"(?i)\b(?:the|an?|this|in|im|am|zum|vom|beim|der|die|das|den|dem|des|eine?[mnrs]?|il|la|una?) $")
_AS_A_VERB = pattern(r" (?:you|we|they|he|she|it|I|the|a|an|this|that|my|your|be|\d+)\b")


class Match(Enum):
    ANY = auto()
    """In any case, also as a hump of `camelCase` or beside digits."""
    INSIDE = auto()
    """Also inside a longer number."""
    EXACT = auto()
    """Only as a word of its own, written just so."""
    AS_A_NAME = auto()
    """Exactly, and not where it is plainly the everyday word."""


class Spelling(NamedTuple):
    kind: Kind
    match: Match
    before: str
    core: str
    """From the first letter or digit to the last. `before` and `after` are the marks around that."""
    after: str
    groups: int
    """Into how many groups it may be parted."""
    score: float = 1.0

    @classmethod
    def of(cls, text: str, kind: Kind, match: Match) -> "Spelling":
        words = list(WORD.finditer(text))
        start, end = (words[0].start(), words[-1].end()) if words else (0, 0)
        groups = len(text) if len(digits_of(text)) >= DISTINCTIVE_DIGITS else len(words)
        return cls(kind, match, text[:start], text[start:end], text[end:], groups)

    def at(self, text: str, start: int, end: int, *, ocr: bool) -> Finding | None:
        """The text has this spelling's letters and digits from `start` to `end`."""
        if not self._fits(text, start, end, ocr):
            return None
        if text.endswith(self.before, 0, start) and text.startswith(self.after, end):
            return Finding(start - len(self.before), end + len(self.after), self.kind, self.score)
        # The term `C++` is not `C`.
        return None if self.kind is Kind.TERM else Finding(start, end, self.kind, self.score)

    def _fits(self, text: str, start: int, end: int, ocr: bool) -> bool:
        found, before, after = text[start:end], text[start - 1 : start], text[end : end + 1]
        if self.match in (Match.EXACT, Match.AS_A_NAME):
            if found != self.core or before.isalnum() or after.isalnum() or _A_FRACTION.match(text, start):
                return False
            return self.match is Match.EXACT or not _is_everyday_word(text, start, end)
        is_unbroken = found == self.core or found.isalnum()
        if not (is_unbroken or self._may_be_parted_as(found, ocr)):
            return False
        if self.match is Match.INSIDE and is_unbroken:
            return True
        return _is_boundary(before, found[0]) and _is_boundary(found[-1], after)

    def _may_be_parted_as(self, found: str, ocr: bool) -> bool:
        groups = self.groups + (ocr and len(self.core) > 6)
        return groups > 1 and len(WORD.findall(found)) <= groups and not _APART.search(found)


def key_of(text: str) -> str:
    return _NO_WORD.sub("", fold(text))


def _is_boundary(left: str, right: str) -> bool:
    """Between words, between letters and digits, at a hump, and anywhere in a script that has no case."""
    if left.isdigit() or right.isdigit():
        return not (left.isdigit() and right.isdigit())
    return not ((left.islower() and right.islower()) or (left.isupper() and (right.islower() or right.isupper())))


def spellings_of(value: str, kind: Kind, score: float) -> Iterator[Spelling]:
    for spelling in _spellings(value.strip(), kind):
        if score >= WEAK:
            yield spelling._replace(score=score) if score < 1 else spelling
        elif spelling.core in value:
            match = Match.EXACT if spelling.match is Match.ANY else spelling.match
            yield spelling._replace(match=match, score=score)


def _spellings(value: str, kind: Kind) -> Iterator[Spelling]:
    if kind is Kind.UNREAD:
        return
    for written in dict.fromkeys([value, value.translate(_UMLAUTS)]):
        if kind is Kind.PERSON:
            yield from _of_a_name(written)
        elif match := _how_to_match(written, kind):
            yield Spelling.of(written, kind, match)
    if kind is Kind.EMAIL and (mailbox := _NAMED_MAILBOX.match(value)):
        rare = [part.capitalize() for part in mailbox.groups() if len(part) > 3 and not is_common(part)]
        yield from (Spelling.of(part, Kind.PERSON, Match.EXACT) for part in rare if not label_of(part))
    yield from (Spelling.of(part, kind, Match.INSIDE if part.isdigit() else Match.ANY) for part in _parts(value, kind))


def _how_to_match(value: str, kind: Kind) -> Match | None:
    key = key_of(value)
    if kind is Kind.TERM:
        return Match.ANY
    if key.isdigit():
        if len(key) < 4 or _YEAR.fullmatch(key):
            return None
        return Match.EXACT if len(key) < DISTINCTIVE_DIGITS else Match.ANY
    if value.isalpha() and (is_common(value) or label_of(value)):
        return None if value.islower() else Match.AS_A_NAME
    return None if len(key) < 3 else Match.EXACT if len(key) < 5 else Match.ANY


def _of_a_name(name: str) -> Iterator[Spelling]:
    parts = [part for part in _NAME_PART.findall(name) if names.may_stand_alone(part)]
    if len(WORD.findall(name)) > 1 and parts:
        yield Spelling.of(name, Kind.PERSON, Match.ANY)
    elif not name.isalpha() and (match := _how_to_match(name, Kind.PERSON)):
        yield Spelling.of(name, Kind.PERSON, match)
    for part in parts:
        if is_common(part):
            forms = (part.capitalize(), part.upper() if len(part) > 3 else part.capitalize())
            yield from (Spelling.of(written, Kind.PERSON, Match.AS_A_NAME) for written in forms)
        elif len(part) < 4:
            yield from (Spelling.of(written, Kind.PERSON, Match.EXACT) for written in (part, part.capitalize()))
        else:
            # The genitive, and a user name.
            for written in (part, f"{part}s", f"{name[0]}{part}" if part != parts[0] else part):
                if not is_common(written):
                    yield Spelling.of(written, Kind.PERSON, Match.ANY)


def _parts(value: str, kind: Kind) -> list[str]:
    """What gives a value away without the rest of it."""
    digits = digits_of(value)
    if kind is Kind.ID:
        return re.findall(r"\d{8,}|\b[A-Z]{2,}-(?!(?:19|20)\d\d\b)\d{4,7}\b", value)
    if kind is Kind.PHONE and len(digits) > 9:
        national = digits_of(re.sub(r"^\W*(?:\+|00)(?:[17]|\d\d)|\(0\)", "", value)).removeprefix("0")
        return [f"0{national}", national] if len(national) > 8 else []
    if kind is Kind.IBAN and len(digits) > 14:
        return [account] if len(account := digits[-10:].lstrip("0")) > 7 else []
    if kind is Kind.ADDRESS:
        lines = [line.strip() for line in re.split(r"[,\n]", value)]
        return [line for line in lines if re.search(r"\d", line) and re.search(r"[^\W\d]{4}", line) and len(line) > 9]
    return []


def _is_everyday_word(text: str, start: int, end: int) -> bool:
    """`im Winter`, `Will you come?`"""
    before = text[max(0, start - 8) : start]
    opens_a_sentence = before.rstrip(" ")[-1:] in ".!?\n"
    return bool(_AS_A_NOUN.search(before) or (opens_a_sentence and _AS_A_VERB.match(text, end)))
