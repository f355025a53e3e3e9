"""Which part of a field is the value that its label announces."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from pipeline.detection import addresses, names
from pipeline.detection.contacts import EXTENSION
from pipeline.detection.credentials import is_literal, looks_random
from pipeline.detection.dates import DATE, LOOSE_DATE
from pipeline.detection.labels import label_of
from pipeline.detection.rule import SPACE, digits_of, pattern
from pipeline.detection.spans import Span, Stretches
from pipeline.detection.vocabulary import Label
from pipeline.detection.words import is_common
from pipeline.findings import Finding, Kind

LONGEST_FIELD = 200


class Shape(NamedTuple):
    """A value that shows by itself where it ends."""

    kind: Kind
    pattern: re.Pattern[str]
    least_digits: int
    unlike: re.Pattern[str] | None = None

    def at(self, text: str, start: int, least_digits: int = 0) -> Finding | None:
        match = self.pattern.match(text, start)
        if not match or len(digits_of(match[0])) < max(self.least_digits, least_digits):
            return None
        return None if self.unlike and self.unlike.match(text, start) else Finding(*match.span(), self.kind)


_GROUP = r"[A-Za-zÄÖÜ]{0,12}\d[A-Za-z\d]{0,40}"
_NO_UNIT = r"(?!EUR|USD|GBP|CHF|DOB|BIC|BLZ|IBAN|I\b|A [a-z])"
_REFERENCE = (
    rf"(?:[A-ZÄÖÜ]{{1,6}}[ ._/-]|[A-Za-z]{{1,10}}[_-]){{0,3}}{_GROUP}"
    rf"(?:[._/•·-](?:{_GROUP}|[A-Z]{{1,6}}\b)|(?:(?<=-)| )(?:[A-Z][A-Za-z]? )?(?=[A-Z]{{0,4}}\d)(?!\d+[.,:]\d)[A-Z\d]{{1,20}}\b"
    rf"|-\n{_GROUP}|(?<=\d\d)\n\d{{3,9}}(?= ?\d| [a-z]|[.,](?!\d))| {_NO_UNIT}[A-Z]{{1,3}}\b(?![:.-]\S|:)){{0,9}}"
)
_MEASURE = (
    r"0x|\d+(?:[.,']\d{3})*[.,]\d\d?(?![\d./-])|[\d.,]+ ?(?:[%€$£]|(?:EUR|USD|GBP|CHF|Euro|ms|px|[kKMG]B)\b)|\d\d?:\d\d"
    r"|\d\d?([./-])\d\d?\1(?:19|20)\d\d(?![\w/-])|(?:19|20)\d\d-[01]\d-[0-3]\d(?![\d-])"
)
"""Amounts, times and dates."""

_ID = Shape(
    Kind.ID,
    pattern(_REFERENCE),
    1,
    pattern(rf"{_MEASURE}|(?:ISO|RFC|UTF|DIN|CVE|SHA)\b|\w{{1,3}}(?!\w|[./•·-]\w| [A-Z\d])"),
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

SHAPES = {
    Label.ID: _ID,
    Label.NUMBERED: _ID._replace(least_digits=5),
    Label.ROLE: _ID._replace(least_digits=5),
    Label.PARTY: _ID._replace(least_digits=5),
    Label.PHONE: _PHONE,
    Label.CALL: _DIALLED,
    Label.ANY_NAME: _DIALLED,
    Label.IBAN: Shape(Kind.IBAN, pattern(rf"(?:[A-Za-z]{{2}} ?\w\w)?(?:(?:{SPACE}|-)?[A-Z\d]{{4}}){{2,8}}(?: ?[A-Z\d]{{0,2}}\d\b|[A-Z\d]*)"), 8),
    Label.CARD: Shape(Kind.CARD, pattern(rf"\d{_DIGIT_GROUPS}"), 10, pattern(_MEASURE)),
    Label.BIRTHDATE: Shape(Kind.BIRTHDATE, pattern(f"{DATE.pattern}|{LOOSE_DATE.pattern}"), 1),
    Label.EMAIL: Shape(Kind.EMAIL, pattern(r"[\w.+-]{1,64} ?[@©®] ?[\w-]{2,63}(?:[.,] ?[a-z]{2,3}\b|\.[\w-]+)*"), 0),
    Label.PIN: Shape(Kind.SECRET, pattern(r"\d{3,8}(?![\w]|[.,]\d)"), 3),
}  # fmt: skip

_VALUE_START = pattern(r"(?:^|(?<=[\s,;:#\[]))[\w(+]")
_PADDED = pattern(r"""(?s)[\s"'*`]*+(.*[^\s"'*`])""")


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
    yield from read_words(label, Field(text, *content.span(1), True, tagged))
    if shape := SHAPES.get(label):
        # On its own, so that the shape cannot run on into the next cell.
        cell, offset, done = content[1], content.start(1), 0
        for place in _VALUE_START.finditer(cell):
            if place.start() >= done and (found := shape.at(cell, place.start(), 4 * bool(place.start()))):
                done = found.end
                yield Finding(offset + found.start, offset + found.end, found.kind)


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
    is_plain = names.LOWER_CASE_NAME.fullmatch(value) and not names.is_no_name(value) and not label_of(value)
    return (field.start, field.end) if is_plain and (field.closed or not is_common(value)) else None


def _name_shaped(field: Field) -> Span | None:
    span = names.name_at(field.text, field.start, field.end)
    return span if span and not label_of(field.text[slice(*span)]) else None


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


def _street(field: Field) -> Span | None:
    span = addresses.words_of_address(field.text, field.start, field.end, closed=field.closed)
    value = field.text[slice(*span)] if span else ""
    return None if names.is_no_name(value) or label_of(value) else span


def _address(field: Field) -> Span | None:
    """In code an address is a host, a socket or a place in memory."""
    span = _street(field)
    return span if span and re.search(r"\d\w?,? [^\W\d]{2}|[^\W\d]{2}\.?,? \d", field.text[slice(*span)]) else None


def _postcode(field: Field) -> Span | None:
    span = _street(field)
    return span if span and digits_of(field.text[slice(*span)]) else None


_BARE_SECRET = pattern(r"""[^\s"'`]+?(?=[,;.]?(?:[\s"'`]|$)|[&;]\w+=)""")
_CODE = pattern(
    r"[A-Za-z_][\w.]*(?:[(\[](?:[^\d].*)?|\[\d+\].*|[)\]:]+)$|[A-Za-z_]+(?:[._][A-Za-z_]+)+\d?$|[(\[{*-]|\d{1,3}\W*$"
)


def _password(field: Field) -> Span | None:
    if field.closed:
        value = field.value
        is_prompt = value.count(" ") > 4 or value.rstrip().endswith(":") or (not digits_of(value) and label_of(value))
        return (field.start, field.end) if len(value) > 2 and is_literal(value) and not is_prompt else None
    if not (word := _BARE_SECRET.match(field.text, field.start, field.end)) or not is_literal(word[0]):
        return None
    if word[0].isalpha():
        is_alone = word.end() == field.end or field.text[word.end()] in "&;"
        return (
            word.span()
            if is_alone and len(word[0]) > 3 and not (names.is_no_name(word[0]) or label_of(word[0]))
            else None
        )
    return None if _CODE.match(word[0]) or len(word[0]) < 4 else word.span()


def _token(field: Field) -> Span | None:
    span = _password(field)
    value = field.text[slice(*span)] if span else ""
    return span if len(value) >= 8 and looks_random(value) and not re.search(r" |://|^[/~]", value) else None


WORDED: dict[Label, tuple[Kind, Callable[[Field], Span | None]]] = {
    Label.NAME: (Kind.PERSON, _name),
    Label.ROLE: (Kind.PERSON, _role_holder),
    Label.PARTY: (Kind.PERSON, _likely_name),
    Label.ANY_NAME: (Kind.PERSON, _likely_name),
    Label.STREET: (Kind.ADDRESS, _street),
    Label.ADDRESS: (Kind.ADDRESS, _address),
    Label.POSTCODE: (Kind.ADDRESS, _postcode),
    Label.PASSWORD: (Kind.SECRET, _password),
    Label.TOKEN: (Kind.SECRET, _token),
}
