"""Which part of a field is the value that its label announces."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from pipeline.detection import addresses, names
from pipeline.detection.credentials import is_literal, looks_random
from pipeline.detection.dates import DATE, LOOSE_DATE
from pipeline.detection.labels import label_of
from pipeline.detection.phones import EXTENSION
from pipeline.detection.rule import SPACE, digits_of, pattern
from pipeline.detection.spans import Span, Stretches
from pipeline.detection.streets import ENGLISH_POSTCODE, POSTCODE_AND_TOWN
from pipeline.detection.vocabulary import Label
from pipeline.detection.words import is_common
from pipeline.findings import Finding, Kind

LONGEST_FIELD = 200

A_THING = Kind.CODE
"""Marks the number of an order or a release. No text holds a QR code, so the kind is free for that."""


class Shape(NamedTuple):
    """A value that shows by itself where it ends."""

    kind: Kind
    pattern: re.Pattern[str]
    least_digits: int
    unlike: re.Pattern[str] | None = None

    def at(self, text: str, start: int, least_digits: int = 0, least_length: int = 4) -> Finding | None:
        match = self.pattern.match(text, start)
        if not match or len(digits_of(match[0])) < max(self.least_digits, least_digits):
            return None
        if self.kind is Kind.ID and len(match[0]) < least_length:
            return None
        return None if self.unlike and self.unlike.match(text, start) else Finding(*match.span(), self.kind)


_GROUP = r"[A-Za-zÄÖÜ]{0,12}\d[A-Za-z\d]{0,40}"
_NO_UNIT = r"(?!EUR|USD|GBP|CHF|DOB|BIC|BLZ|IBAN|I\b|A [a-z])"
_REFERENCE = (
    rf"(?:[A-ZÄÖÜ]{{1,6}}(?:-?\n|[ ._/-])|[A-Za-z]{{1,10}}[_-]){{0,3}}{_GROUP}"
    rf"(?:[._/•·-](?:{_GROUP}|[A-Z]{{1,6}}\b)|-\n{_GROUP}"
    r"|(?:(?<=-)| )(?:[A-Z][A-Za-z]? )?(?=[A-Z]{0,4}\d)(?!\d+[.,:]\d)[A-Z\d]{1,20}\b"
    r"|(?<= \d\d)\n(?:\d\d(?= \d\d\b| [A-Za-z])|[B-HJ-Z](?= [a-z]|[.,;]))"
    rf"|(?<=\d\d)\n\d{{3,9}}(?= ?\d| [a-z]|[.,](?!\d))| {_NO_UNIT}[A-Z]{{1,3}}\b(?![:.-]\S|:)){{0,9}}"
)
_MEASURE = (
    r"0x|(?!\d{4,}\.0(?!\d))\d+(?:[.,']\d{3})*[.,]\d\d?(?![\d./-])"
    r"|[\d.,]+ ?(?:[%€$£]|(?:EUR|USD|GBP|CHF|Euro|ms|px|[kKMG]B)\b)"
    r"|\d\d?:\d\d|\d\d?([./-])\d\d?\1(?:19|20)\d\d(?![\w/-])|(?:19|20)\d\d-[01]\d-[0-3]\d(?![\d-])"
)
"""Amounts, times and dates. But `704411.0` is a whole number that went through a data frame."""

_ID = Shape(
    Kind.ID,
    pattern(rf"{_REFERENCE}|[A-Z]{{1,4}}-[A-Z]{{5,12}}\b"),
    0,
    pattern(rf"{_MEASURE}|(?:ISO|RFC|UTF|DIN|CVE|SHA|IBAN)\b|\d\d?\.\d\d?\.\d\d?(?![\d.])"),
)
_PHONE = Shape(
    Kind.PHONE,
    pattern(rf"\(?\+? ?\d(?:\)?(?: ?[/-] ?|\.|{SPACE}(?=\(|\d\d)| )?\(?\d){{4,18}}{EXTENSION}(?![^\W_])"),
    6,
    pattern(rf"{_MEASURE}|(?:19|20)\d\d ?- ?(?:19|20)\d\d\b"),
)
_DIALLED = _PHONE._replace(
    pattern=pattern(rf"(?=[(+]|0[1-9]|[2-9]\d\d[ .-]?\d{{3}}[ .-]?\d{{4}}\b|\d{{3}}-){_PHONE.pattern.pattern}"),
    least_digits=7,
)
"""After a mere `call` or `contact`, it must look like a phone number too."""
_DIGIT_GROUPS = rf"(?:(?:{SPACE}|[.-])?[\d*Xx•]){{9,30}}(?<=\d)"
_ANY_IBAN = rf"(?:[A-Za-z]{{2}} ?\w\w)?(?:(?:{SPACE}|-)?[A-Z\d]{{4}}){{2,8}}(?: ?[A-Z\d]{{0,2}}\d\b|[A-Z\d]*)"
_ANY_EMAIL = r"[\w.+-]{1,64} ?[@©®] ?[\w-]{2,63}(?:(?:\.[\w-]+)+|[.,] ?[a-z]{2,3}(?![\w@]))?"
_POSTCODE = Shape(Kind.ADDRESS, pattern(rf"(?i:{ENGLISH_POSTCODE})|\d{{4}}\b"), 2, pattern(_MEASURE))

SHAPES = {
    Label.ID: _ID,
    Label.NUMBERED: _ID._replace(least_digits=5),
    Label.ROLE: _ID._replace(least_digits=5),
    Label.PARTY: _ID._replace(least_digits=5),
    Label.PHONE: _PHONE,
    Label.CALL: _DIALLED,
    Label.ANY_NAME: _DIALLED,
    Label.THING: Shape(A_THING, pattern(r"\d[\w./-]{5,40}"), 4),
    Label.POSTCODE: _POSTCODE,
    Label.STREET: _POSTCODE._replace(pattern=pattern(POSTCODE_AND_TOWN)),
    Label.IBAN: Shape(Kind.IBAN, pattern(_ANY_IBAN), 8),
    Label.CARD: Shape(Kind.CARD, pattern(rf"\d{_DIGIT_GROUPS}"), 10, pattern(_MEASURE)),
    Label.BIRTHDATE: Shape(Kind.BIRTHDATE, pattern(f"{DATE.pattern}|{LOOSE_DATE.pattern}"), 1),
    Label.EMAIL: Shape(Kind.EMAIL, pattern(_ANY_EMAIL), 0),
    Label.PIN: Shape(Kind.SECRET, pattern(r"\d{3,8}(?: \d{3,4}){0,3}(?!\w|[.,]\d)"), 3),
}  # fmt: skip

_SHORT_IN_A_CELL = {Label.PHONE: pattern(r"-?\d{3,5}"), Label.BIRTHDATE: pattern(r"[0-3]?\d")}
"""An extension, and the day or month of a date."""
_VALUE_START = pattern(r"(?:^|(?<=[\s,;:#\[]))[\w(+]")
_PADDED = pattern(r"""(?s)(?:[\s"'*`]|<[a-z]{1,6}>)*+(.*[^\s"'*`])""")
_CLOSING_TAGS = pattern(r"(?:</[a-z]{1,6}> ?){1,4}$")


class Field(NamedTuple):
    """Where a value stands. Unless it is `closed`, as a cell or a quoted string is, code or prose may stand there."""

    text: str
    start: int
    end: int
    closed: bool
    tagged: Stretches
    """Where the tagger sees people."""

    @property
    def value(self) -> str:
        return self.text[self.start : self.end]


def read_cell(label: Label, text: str, span: Span, tagged: Stretches) -> Iterator[Finding]:
    """For a table's cell, or the value of a key."""
    if span[1] - span[0] > LONGEST_FIELD and label not in (Label.TOKEN, Label.PASSWORD):
        return
    if not (content := _PADDED.match(text, *span)):
        return
    tags = _CLOSING_TAGS.search(text, *content.span(1))
    yield from read_words(label, Field(text, content.start(1), tags.start() if tags else content.end(), True, tagged))
    if label in _SHORT_IN_A_CELL and _SHORT_IN_A_CELL[label].fullmatch(content[1]):
        yield Finding(*content.span(1), SHAPES[label].kind)
    elif shape := SHAPES.get(label):
        # On its own, so that the shape cannot run on into the next cell.
        cell, offset, done = content[1], content.start(1), 0
        for place in _VALUE_START.finditer(cell):
            if place.start() >= done and (found := shape.at(cell, place.start(), 4 * bool(place.start()), 2)):
                done = found.end
                yield Finding(offset + found.start, offset + found.end, found.kind)


def is_one_value(label: Label, text: str) -> bool:
    found = read_cell(label, text, (0, len(text)), Stretches([]))
    is_name_shaped = label is not Label.NAME or text.count(" ") < 3
    return is_name_shaped and any(one.end - one.start >= len(text.strip(" \"'")) for one in found)


def read_words(label: Label, field: Field) -> Iterator[Finding]:
    """For values that have no shape of their own: names, addresses and secrets."""
    if label in WORDED:
        kind, locate = WORDED[label]
        if span := locate(field):
            yield Finding(*span, kind)


def _name(field: Field) -> Span | None:
    """Under `Surname`, even lower case will do."""
    if span := _name_shaped(field):
        return span
    value = field.value
    is_plain = names.LOWER_CASE_NAME.fullmatch(value) and not names.is_no_name(value) and not names.is_a_label(value)
    is_plain = is_plain and not names.is_a_company(value)
    return (field.start, field.end) if is_plain and (field.closed or not is_common(value)) else None


def _name_shaped(field: Field) -> Span | None:
    span = names.name_at(field.text, field.start, field.end)
    return span if span and not names.is_a_label(field.text[slice(*span)]) else None


def _listed_name(field: Field) -> Span | None:
    """A cell that holds nothing else may be spelled like everyday words."""
    span = _name_shaped(field)
    return span if field.closed and span and span[1] == field.end else _role_holder(field)


def _role_holder(field: Field) -> Span | None:
    span = _name_shaped(field)
    return span if span and (field.tagged.touch(*span) or not all(_common(field.text, span))) else None


def _likely_name(field: Field) -> Span | None:
    if not (span := _name_shaped(field)):
        return None
    common = _common(field.text, span)
    return span if field.tagged.touch(*span) or (len(common) in (2, 3) and not any(common)) else None


def _common(text: str, span: Span) -> list[bool]:
    return [is_common(word) for word in re.findall(r"\w+", text[slice(*span)])]


_GOES_ON = pattern(r" [a-z]")


def _street(field: Field) -> Span | None:
    span = addresses.words_of_address(field.text, field.start, field.end, closed=field.closed)
    value = field.text[slice(*span)] if span else ""
    is_prose = span and not field.closed and not digits_of(value) and _GOES_ON.match(field.text, span[1])
    return None if is_prose or names.is_no_name(value) or label_of(value) else span


def _address(field: Field) -> Span | None:
    """In code an address is a host, a socket or a place in memory."""
    span = _street(field)
    return span if span and re.search(r"\d\w?,? [^\W\d]{2}|[^\W\d]{2}\.?,? \d", field.text[slice(*span)]) else None


def _postcode(field: Field) -> Span | None:
    span = _street(field)
    return span if span and digits_of(field.text[slice(*span)]) else None


_BARE_SECRET = pattern(r"""[^\s"'`]+?(?=[,;.]?(?:[\s"'`]|$)|[&;]\w+=)""")
_CODE = pattern(
    r"[A-Za-z_][\w.]*(?:[(\[](?:[^\d].*)?|[(\[]\d+[)\]].*|[)\]:]+)$"
    r"|[A-Za-z_]+(?:[._][A-Za-z_]+)+\d?$|[(\[{*-]|\d{1,3}\W*$"
)


_NEXT_FIELD = pattern(r"[&;]|, \w+:")
_NO_TOKEN = pattern(r" |://|^[/~]|\.[A-Z][a-z]+$|^[a-z]{3,}(?:[_./-](?:[a-z]{2,}|v?\d{1,2}))+$")


def _password(field: Field) -> Span | None:
    if field.closed:
        value = field.value
        is_prompt = value.count(" ") > 4 or value.rstrip().endswith(":") or (not digits_of(value) and label_of(value))
        return (field.start, field.end) if len(value) > 2 and is_literal(value) and not is_prompt else None
    if not (word := _BARE_SECRET.match(field.text, field.start, field.end)) or not is_literal(word[0]):
        return None
    if word[0].removesuffix("?").isalpha():
        is_alone = (word.end() == field.end or _NEXT_FIELD.match(field.text, word.end())) and not word[0].endswith("?")
        return (
            word.span()
            if is_alone and len(word[0]) > 3 and not (names.is_no_name(word[0]) or label_of(word[0]))
            else None
        )
    return None if _CODE.match(word[0]) or len(word[0]) < 4 else word.span()


def _token(field: Field) -> Span | None:
    span = _password(field)
    value = field.text[slice(*span)] if span else ""
    return span if len(value) >= 8 and looks_random(value) and not _NO_TOKEN.search(value) else None


WORDED: dict[Label, tuple[Kind, Callable[[Field], Span | None]]] = {
    Label.NAME: (Kind.PERSON, _name),
    Label.LISTED_NAME: (Kind.PERSON, _listed_name),
    Label.ROLE: (Kind.PERSON, _role_holder),
    Label.PARTY: (Kind.PERSON, _likely_name),
    Label.ANY_NAME: (Kind.PERSON, _likely_name),
    Label.STREET: (Kind.ADDRESS, _street),
    Label.ADDRESS: (Kind.ADDRESS, _address),
    Label.POSTCODE: (Kind.ADDRESS, _postcode),
    Label.PASSWORD: (Kind.SECRET, _password),
    Label.TOKEN: (Kind.SECRET, _token),
}
