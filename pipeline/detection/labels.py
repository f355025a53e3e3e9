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
_IN_A_CODE = pattern(
    r"(?<=\d)|(?<=[A-Za-z/])[A-Za-z]{1,3}-?\d|(?<=_)[A-Za-z]{2}\.|(?<=/)[A-Z]{2}/|[a-z]{2}_[A-Za-z]{2}\b(?<!no|id|nr)"
)
_ENDINGS = tuple(COMPOUND_ENDINGS)
_OF_AN_ADDRESS = {Label.STREET, Label.ADDRESS, Label.POSTCODE}
_OF_A_PERSON = {Label.NAME, Label.BIRTHDATE, Label.ID, Label.IBAN, Label.PHONE, Label.EMAIL}
_WORTH_CORRECTING = _OF_A_PERSON | _OF_AN_ADDRESS | {Label.PASSWORD}


class Cue(NamedTuple):
    start: int
    end: int
    label: Label


def cues_in(text: str) -> Iterator[Cue]:
    """At each place the longest label wins, so that `file name` is not read as `name`."""
    labels, beginnings, first_words = _index()
    folded = fold(text)
    done = 0
    for word in LETTERS.finditer(text):
        start, end = word.span()
        spelled = folded[start:end]
        if not (spelled in first_words or spelled.endswith(_ENDINGS)) or start < done:
            continue
        cue = Cue(start, end, labels[spelled]) if spelled in labels else _compound(spelled, start, end)
        while (continuations := beginnings.get(spelled)) and (following := LETTERS.search(text, end, end + 40)):
            if not _WITHIN_A_LABEL.fullmatch(text, end, following.start()):
                break
            end = following.end()
            spelled += folded[following.start() : end]
            if spelled in continuations:
                cue = Cue(start, end, labels[spelled])
        if cue and not _is_in_a_code(text, cue):
            done = cue.end
            yield cue


def label_of(header: str) -> Label | None:
    cue = cue_of(header)
    return cue.label if cue else None


def cue_of(header: str) -> Cue | None:
    """The label with which a header or a key ends."""
    if len(header) > LONGEST_LABEL:
        return None
    return next((cue for cue in cues_in(header) if _TAIL_TO_END.match(header, cue.end)), None)


def long_labels() -> list[str]:
    """Those that can be told even with a wrong letter."""
    return [spelled for spelled, label in _index()[0].items() if len(spelled) > 6 and label in _WORTH_CORRECTING]


def in_company(label: Label, neighbours: Sequence[Label | None]) -> Label:
    """A town beside a street belongs to the address, and a name beside a date of birth is a person's."""
    if label is Label.TOWN and _OF_AN_ADDRESS.intersection(neighbours):
        return Label.STREET
    if label is Label.ANY_NAME and Label.NAME in neighbours:
        return Label.NAME
    if label is Label.NAME_PART and neighbours.count(label) > 1:
        return Label.LISTED_NAME
    if label is Label.ANY_NAME and (_OF_A_PERSON | {Label.STREET}).intersection(neighbours):
        return Label.LISTED_NAME
    if label is Label.PARTY and _OF_A_PERSON.intersection(neighbours):
        return Label.ROLE
    return label


def _is_in_a_code(text: str, cue: Cue) -> bool:
    """Short labels turn up by chance in hashes, paths and names of locales."""
    return cue.end - cue.start < 4 and bool(_IN_A_CODE.match(text, cue.start))


def _compound(word: str, start: int, end: int) -> Cue | None:
    if not word.endswith(_ENDINGS):
        return None
    return next(Cue(start, end, label) for ending, label in COMPOUND_ENDINGS.items() if word.endswith(ending))


@cache
def _index() -> tuple[dict[str, Label], dict[str, set[str]], set[str]]:
    """Every label without its spaces, and the labels that go on from each beginning, and what any can start with."""
    labels: dict[str, Label] = {}
    beginnings: dict[str, set[str]] = {}
    for entry, label in all_labels().items():
        *leading, spelled = accumulate(entry.split())
        labels[spelled] = label
        for beginning in leading:
            beginnings.setdefault(beginning, set()).add(spelled)
    return labels, beginnings, {*labels, *beginnings}
