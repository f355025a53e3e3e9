"""Reads labels: in running text, and as the whole of a header or key."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import accumulate
from typing import NamedTuple

from pipeline.detection.rule import pattern
from pipeline.detection.vocabulary import COMPOUND_ENDINGS, QUALIFIERS, Label, all_labels
from pipeline.detection.words import LETTERS, any_of, fold

LONGEST_LABEL = 80

TAIL = (
    rf"(?i:[ ._/#°-]{{0,3}}(?:{any_of(QUALIFIERS)}(?![a-z])|\d\d?(?!\d))|[/*:]-?(?:in|r)\b){{0,3}}"
    r"(?:[ _](?i:of|des|der|di|del|della|dell)(?:[ _'][^\W\d_]{1,24}){1,3})?"
    r"[.*#°]?(?: ?\([^()\n]{1,30}\))?"
)
"""What may follow a label and still belong to it: `Phone (work)`, `address_line_2`, `Name of the insured`."""

_TAIL_TO_END = pattern(rf"{TAIL}[\W_]*$")
_WITHIN_A_LABEL = pattern(r"[ ._/'°,-]{0,3}|\n")
_ENDINGS = tuple(COMPOUND_ENDINGS)
_OF_AN_ADDRESS = {Label.STREET, Label.ADDRESS, Label.POSTCODE}
_OF_A_PERSON = {Label.NAME, Label.BIRTHDATE, Label.ID, Label.IBAN, Label.PHONE, Label.EMAIL}


class Cue(NamedTuple):
    start: int
    end: int
    label: Label


def cues_in(text: str) -> Iterator[Cue]:
    """At each place the longest label wins, so that `file name` is not read as `name`."""
    labels, beginnings = _index()
    folded = fold(text)
    done = 0
    for word in LETTERS.finditer(text):
        start, end = word.span()
        if start < done:
            continue
        spelled = folded[start:end]
        cue = Cue(start, end, labels[spelled]) if spelled in labels else _compound(spelled, start, end)
        while (continuations := beginnings.get(spelled)) and (following := LETTERS.search(text, end, end + 40)):
            if not _WITHIN_A_LABEL.fullmatch(text, end, following.start()):
                break
            end = following.end()
            spelled += folded[following.start() : end]
            if spelled in continuations:
                cue = Cue(start, end, labels[spelled])
        if cue:
            done = cue.end
            yield cue


def label_of(header: str) -> Label | None:
    if len(header) > LONGEST_LABEL:
        return None
    return next((cue.label for cue in cues_in(header) if _TAIL_TO_END.match(header, cue.end)), None)


def in_company(label: Label, neighbours: Sequence[Label | None]) -> Label:
    """A town beside a street belongs to the address, and a name beside a date of birth is a person's."""
    if label is Label.TOWN and _OF_AN_ADDRESS.intersection(neighbours):
        return Label.STREET
    if label is Label.ANY_NAME and Label.NAME in neighbours:
        return Label.NAME
    if label in (Label.ANY_NAME, Label.PARTY) and _OF_A_PERSON.intersection(neighbours):
        return Label.ROLE
    return label


def _compound(word: str, start: int, end: int) -> Cue | None:
    if not word.endswith(_ENDINGS):
        return None
    return next(Cue(start, end, label) for ending, label in COMPOUND_ENDINGS.items() if word.endswith(ending))


@cache
def _index() -> tuple[dict[str, Label], dict[str, set[str]]]:
    """Every label without its spaces, and the labels that may be parted after each beginning."""
    labels: dict[str, Label] = {}
    beginnings: dict[str, set[str]] = {}
    for entry, label in all_labels().items():
        *leading, spelled = accumulate(entry.split())
        labels[spelled] = label
        for beginning in leading:
            beginnings.setdefault(beginning, set()).add(spelled)
    return labels, beginnings
