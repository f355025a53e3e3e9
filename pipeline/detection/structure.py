"""Structure as evidence: form labels, column headers and keys mark their values."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import chain, filterfalse, pairwise

from pipeline.detection.forms import find_in_forms
from pipeline.detection.labels import cue_of, in_company
from pipeline.detection.names import is_a_label
from pipeline.detection.rule import pattern
from pipeline.detection.spans import Stretches
from pipeline.detection.tables import find_in_table, find_tables
from pipeline.detection.values import A_THING, read_cell
from pipeline.detection.vocabulary import Label
from pipeline.detection.words import is_common
from pipeline.findings import Finding, Kind

NEIGHBOURS = 16
"""So many fields to either side, keys included, can belong to one record."""

_NAMES_A_FIELD = pattern(r"(?i)(?:\b|_)(?:name|key|field|label|system|type|question)$")
_HOLDS_ITS_VALUE = pattern(r"(?i)(?:\b|_)(?:value|wert|valore|answer)$")
_LIKE_PROSE = pattern(r"(?=.*?[,;] )[^\t|]*")
_NAMESAKES = {Label.TOWN: Kind.PLACE, Label.NO_PERSON: Kind.ORG}
_LIKE_A_THING = (Kind.PHONE, Kind.IP)
_NEEDS_COMPANY = {Label.TOWN, Label.ANY_NAME, Label.NAME_PART, Label.PARTY}


class Structure:
    def __init__(self, text: str, label: Label | None) -> None:
        """`label` is that of the whole text, if it is a field."""
        self._text = text
        self._label = label
        self._tables = list(find_tables(text))
        # Two lines of prose can look like a table, and their labels must still count.
        headers = (table.header for table in self._tables)
        self._headers = Stretches(header for header in headers if not _LIKE_PROSE.fullmatch(text, *header))

    def weigh(self, found: list[Finding]) -> list[Finding]:
        """Add what labels announce, and drop what they show to be harmless."""
        people = Stretches.of(one for one in found if one.kind is Kind.PERSON)
        labelled = list(find_in_forms(self._text, people, self._headers))
        for table in self._tables:
            labelled += find_in_table(self._text, table, people)
        if self._label:
            labelled += read_cell(self._label, self._text, (0, len(self._text)), people)
        things = Stretches.of(one for one in labelled if one.kind is A_THING)
        kept = [one for one in found if one.kind not in _LIKE_A_THING or not things.contain(one.start, one.end)]
        # `NHS no. 943 476 5919` only looks like a phone number.
        ids = {replace(one, kind=Kind.PHONE) for one in labelled if one.kind is Kind.ID and self._text[one.start] > "0"}
        return [one for one in self._without_namesakes(kept) if one not in ids] + [
            one for one in labelled if one.kind is not A_THING
        ]

    def _without_namesakes(self, found: list[Finding]) -> Iterator[Finding]:
        """`Florence` under `City` is a place, and `Bosch` under `Supplier` a company. A full name stays a person."""
        cells = [((0, len(self._text)), self._label)]
        cells += (cell for table in self._tables for row in table.rows for cell in zip(row, table.labels, strict=False))
        kinds = {span: _NAMESAKES[label] for span, label in cells if label in _NAMESAKES}
        for one in filterfalse(self._is_a_title, found):
            # The cell may be quoted or padded.
            kind = kinds.get((one.start, one.end)) or kinds.get((one.start - 1, one.end + 1))
            is_a_guess = one.kind is Kind.PERSON and one.score < 1
            yield replace(one, kind=kind) if kind and is_a_guess and " " not in self._text[one.start : one.end] else one

    def _is_a_title(self, guess: Finding) -> bool:
        """A column may be headed by a person, as in a rota, but then not by an everyday word."""
        word = self._text[guess.start : guess.end]
        return guess.score < 1 and self._headers.touch(guess.start, guess.end) and (is_common(word) or is_a_label(word))

    def outside_tables(self, found: list[Finding]) -> list[Finding]:
        tables = Stretches((table.header[0], table.rows[-1][-1][1]) for table in self._tables)
        return [one for one in found if not tables.touch(one.start, one.end)]

    def within_cells(self, found: list[Finding]) -> list[Finding]:
        """A value that ran on into the next cell would take a column out of its table."""
        cells = [pairwise(sorted(chain.from_iterable(table.rows))) for table in self._tables]
        borders = Stretches((end, start) for (_, end), (start, _) in chain.from_iterable(cells) if end < start)
        return list(borders.cut_from(found, self._text))


def labels_of_fields(fields: Sequence[tuple[str, str]]) -> Iterator[Label | None]:
    """Each field is a value with the keys above it."""
    keys = list(_telling_keys(fields))
    cues = list(map(cache(cue_of), keys))
    parents = [cue and key[: cue.start].rpartition(" ")[0] for key, cue in zip(keys, cues, strict=True)]
    for index, cue in enumerate(cues):
        if cue and cue.label in _NEEDS_COMPANY:
            near = range(max(0, index - NEIGHBOURS), min(index + NEIGHBOURS, len(cues)))
            # By key, since an array repeats one key for all its values.
            siblings = {keys[at]: other.label for at in near if (other := cues[at]) and parents[at] == parents[index]}
            yield in_company(cue.label, list(siblings.values()))
        else:
            yield cue.label if cue else None


def _telling_keys(fields: Sequence[tuple[str, str]]) -> Iterator[str]:
    """In `{"name": "DB_PASSWORD", "value": ...}` the value of one field is the key of the next."""
    names_a_field, holds_its_value = cache(_NAMES_A_FIELD.search), cache(_HOLDS_ITS_VALUE.search)
    announced = ""
    for key, value in fields:
        if holds_its_value(key):
            yield announced if cue_of(announced) else key
            announced = ""
        else:
            yield key
            announced = value if names_a_field(key) else announced
