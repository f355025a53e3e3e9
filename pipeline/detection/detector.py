"""The one detector behind pages, text and JSON.

`candidates` reads one text, and can run on any core. `settle` then sees all texts of a document, and is cheap.
"""

import re
from collections.abc import Iterable, Sequence
from functools import cache, partial
from itertools import chain
from pathlib import Path

from pipeline.detection import (
    addresses,
    credentials,
    dates,
    emails,
    identifiers,
    internet,
    misread,
    names,
    phones,
    seams,
)
from pipeline.detection.columns import find_down_columns
from pipeline.detection.guesses import believable, is_worth_tagging
from pipeline.detection.known import KnownValues
from pipeline.detection.own_rules import OwnRules
from pipeline.detection.plain import STAND_IN, Plain
from pipeline.detection.rule import Finder
from pipeline.detection.scripts import find_unread
from pipeline.detection.spans import Stretches, merged
from pipeline.detection.structure import Structure, labels_of_fields
from pipeline.detection.tagger import Tagger
from pipeline.detection.vocabulary import Label
from pipeline.detection.weights import weight_if_misread, weight_of
from pipeline.findings import Finding, Kind
from pipeline.masking.placeholders import bare_label, placeholder_pattern
from pipeline.policy import Policy

WORD_FINDERS = emails.FINDERS | credentials.FINDERS | names.FINDERS
NUMBER_FINDERS = phones.FINDERS | internet.FINDERS | identifiers.FINDERS | addresses.FINDERS | dates.FINDERS
"""These need a digit, which most sentences and fields lack."""
STRICT_FINDERS: dict[Kind, Finder] = {Kind.DATE: dates.find_dates, Kind.URL: internet.find_urls}


class Detector:
    def __init__(self, policy: Policy) -> None:
        self._policy = policy
        self._tagger = Tagger(Path(policy.model) if policy.model else None)
        self._own_rules = OwnRules(policy)
        self._finders: list[Finder] = [*WORD_FINDERS.values(), partial(find_unread, scripts=policy.scripts)]
        self._finders += [finder for kind, finder in STRICT_FINDERS.items() if kind in policy.kinds]
        bare = [re.escape(bare_label(kind, policy)) for kind in Kind]
        self._placeholders = re.compile("|".join([placeholder_pattern(policy).pattern, *bare]))

    def find(self, text: str) -> list[Finding]:
        return self.settle([text], [self.candidates(text)])[0]

    def candidates(self, text: str, *, ocr: bool = False) -> list[Finding]:
        """What a text gives away by itself. `ocr` says that it may be misread."""
        return self._read(text, ocr=ocr)

    def by_rules(self, text: str) -> list[Finding]:
        """The candidates that need no tagger."""
        return self._read(text, tag=False)

    def candidates_in_fields(self, fields: Sequence[tuple[str, str]]) -> list[list[Finding]]:
        """Each field is a value with the keys above it, which are evidence as a column's header is."""
        read = cache(self._read)
        return [read(value, label) for (_, value), label in zip(fields, labels_of_fields(fields), strict=True)]

    def settle(
        self,
        texts: Sequence[str],
        candidates: Sequence[Sequence[Finding]],
        *,
        ocr: Sequence[bool] | None = None,
        known: KnownValues | None = None,
        consecutive: bool = False,
    ) -> list[list[Finding]]:
        """Cover each candidate's value in all texts. The result is sorted and disjoint.

        `known` brings the values of earlier texts, and learns the new ones. `consecutive` texts are pages.
        """
        known = KnownValues() if known is None else known
        found = [list(its) for its in candidates]
        for index, finding in self._at_page_breaks(texts) if consecutive else ():
            found[index].append(finding)
        for text, findings in zip(texts, found, strict=True):
            for finding in findings:
                known.add(text[finding.start : finding.end], finding.kind, finding.score)
        spread = cache(known.find)
        return [
            self._tidied(findings + _beyond(findings, spread(text, ocr=is_misread)), text)
            for text, findings, is_misread in zip(texts, found, ocr or [False] * len(texts), strict=True)
        ]

    def _read(self, text: str, label: Label | None = None, *, ocr: bool = False, tag: bool = True) -> list[Finding]:
        plain = Plain(text, self._placeholders)
        if ocr:
            misread.correct_labels(plain)
        readable = misread.repaired(plain.text) if ocr else plain.text
        found = self._by_shape(readable)
        if ocr:
            found += self._by_shape(plain.text) if readable != plain.text else []
            found += chain.from_iterable(finder(readable) for finder in misread.FINDERS.values())
        if tag:
            found += self._guesses(readable, found, ocr)
        structure = Structure(readable, label)
        found = structure.weigh(found)
        found += dates.births_behind(structure.outside_tables(found), readable)
        found = structure.within_cells(addresses.made_whole(found, readable))
        found += find_down_columns(readable)
        return self._tidied(plain.in_source(found) + self._own_rules.find(text), text)

    def _by_shape(self, text: str) -> list[Finding]:
        finders = chain(self._finders, NUMBER_FINDERS.values() if re.search(r"\d|<<", text) else ())
        return [found for finder in finders for found in finder(text)]

    def _guesses(self, text: str, by_rules: list[Finding], ocr: bool) -> list[Finding]:
        if not is_worth_tagging(text):
            return []
        [guesses] = self._tagger.tag([text], self._policy.threshold, weight_if_misread if ocr else weight_of)
        return believable([guess for guess in guesses if guess.kind in self._policy.kinds], text, by_rules)

    def _at_page_breaks(self, pages: Sequence[str]) -> Iterable[tuple[int, Finding]]:
        # By rules alone, so that the tagger need not be loaded where a document is settled.
        return chain(seams.across_breaks(pages, self.by_rules), seams.under_earlier_headers(pages, self.by_rules))

    def _tidied(self, findings: list[Finding], text: str) -> list[Finding]:
        """Only what the policy hides, in order, and never over something that is hidden already."""
        if not findings:
            return []
        hidden = chain(self._placeholders.finditer(text), re.finditer(STAND_IN, text))
        outside = Stretches(match.span() for match in hidden).cut_from(findings, text)
        return merged(self._own_rules.wanted(outside, text), text)


def _beyond(candidates: list[Finding], recurrences: list[Finding]) -> list[Finding]:
    """A candidate keeps its own kind and score."""
    if not candidates:
        return recurrences
    covered = Stretches.of(candidates)
    return [found for found in recurrences if not covered.contain(found.start, found.end)]


@cache
def detector_for(policy: Policy) -> Detector:
    return Detector(policy)
