"""The one detector behind pages, text and JSON.

`candidates` reads one text, and can run on any core. `settle` then sees all texts of a document, and is cheap.
"""

import re
from collections.abc import Iterable, Sequence
from functools import cache, partial
from itertools import chain
from pathlib import Path

from pipeline.detection import addresses, contacts, credentials, dates, identifiers, misread, names, seams
from pipeline.detection.forms import find_in_forms
from pipeline.detection.guesses import believable, is_worth_tagging
from pipeline.detection.known import KnownValues
from pipeline.detection.labels import in_company, label_of
from pipeline.detection.own_rules import OwnRules
from pipeline.detection.plain import STAND_IN, Plain
from pipeline.detection.rule import Finder
from pipeline.detection.scripts import find_unread
from pipeline.detection.spans import Stretches, merged
from pipeline.detection.tables import find_in_table, find_tables
from pipeline.detection.tagger import BUILT_IN_MODEL, Tagger
from pipeline.detection.values import read_cell
from pipeline.detection.vocabulary import Label
from pipeline.findings import Finding, Kind
from pipeline.masking.placeholders import bare_label, placeholder_pattern
from pipeline.policy import Policy

FINDERS = (
    contacts.FINDERS | identifiers.FINDERS | credentials.FINDERS | addresses.FINDERS | names.FINDERS | dates.FINDERS
)
STRICT_FINDERS: dict[Kind, Finder] = {Kind.DATE: dates.find_dates, Kind.URL: contacts.find_urls}

NEIGHBOURS = 12
"""So many fields to either side, keys included, count as one record."""


class Detector:
    def __init__(self, policy: Policy) -> None:
        self._policy = policy
        self._tagger = (
            Tagger(Path(policy.model) if policy.model else None)
            if policy.model or (BUILT_IN_MODEL / "network.onnx").exists()
            else None
        )
        self._own_rules = OwnRules(policy)
        self._finders = [*FINDERS.values(), partial(find_unread, scripts=policy.scripts)]
        self._finders += [finder for kind, finder in STRICT_FINDERS.items() if kind in policy.kinds]
        bare = [re.escape(bare_label(kind, policy)) for kind in Kind]
        self._placeholders = re.compile("|".join([placeholder_pattern(policy).pattern, *bare]))

    def find(self, text: str) -> list[Finding]:
        return self.settle([text], [self.candidates(text)])[0]

    def candidates(self, text: str, *, ocr: bool = False) -> list[Finding]:
        """What a text gives away by itself. `ocr` says that it may be misread."""
        return self._read(text, ocr=ocr)

    def candidates_in_fields(self, fields: Sequence[tuple[str, str]]) -> list[list[Finding]]:
        """Each field is a value with the keys above it, which are evidence as a column's header is."""
        label_for, read = cache(label_of), cache(self._read_field)
        labels = [label_for(key) for key, _ in fields]
        return [
            read(value, key, label and in_company(label, labels[max(0, index - NEIGHBOURS) : index + NEIGHBOURS]))
            for index, ((key, value), label) in enumerate(zip(fields, labels, strict=True))
        ]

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
                known.add(text[finding.start : finding.end], finding.kind)
        spread = cache(known.find)
        return [
            self._tidied(findings + spread(text, ocr=is_misread), text)
            for text, findings, is_misread in zip(texts, found, ocr or [False] * len(texts), strict=True)
        ]

    def _read_field(self, value: str, key: str, label: Label | None) -> list[Finding]:
        found = self._read(value, label=label)
        return [one for one in found if one.kind is not Kind.IP] if found and contacts.names_a_version(key) else found

    def _read(self, text: str, *, ocr: bool = False, label: Label | None = None) -> list[Finding]:
        plain = Plain(text, self._placeholders)
        readable = misread.repaired(plain.text) if ocr else plain.text
        found = self._by_shape(readable)
        if ocr:
            found += self._by_shape(plain.text) if readable != plain.text else []
            found += chain.from_iterable(finder(readable) for finder in misread.FINDERS.values())
        found += self._guesses(readable, found)
        found += self._by_label(readable, label, Stretches.of(one for one in found if one.kind is Kind.PERSON))
        whole = addresses.made_whole(found, readable)
        return self._tidied(plain.in_source(whole) + self._own_rules.find(text), text)

    def _by_shape(self, text: str) -> list[Finding]:
        return [found for finder in self._finders for found in finder(text)]

    def _guesses(self, text: str, by_rules: list[Finding]) -> list[Finding]:
        if not self._tagger or not is_worth_tagging(text):
            return []
        [guesses] = self._tagger.tag([text], self._policy.threshold)
        return believable([guess for guess in guesses if guess.kind in self._policy.kinds], text, by_rules)

    def _by_label(self, text: str, label: Label | None, people: Stretches) -> list[Finding]:
        tables = list(find_tables(text))
        found = list(find_in_forms(text, people, Stretches(table.header for table in tables)))
        found += chain.from_iterable(find_in_table(text, table, people) for table in tables)
        if label:
            found += read_cell(label, text, (0, len(text)), people)
        return found

    def _at_page_breaks(self, pages: Sequence[str]) -> Iterable[tuple[int, Finding]]:
        return chain(seams.across_breaks(pages, self._by_rules), seams.under_earlier_headers(pages, self._by_rules))

    def _by_rules(self, text: str) -> list[Finding]:
        """Without the tagger, which need not be loaded where a document is settled."""
        plain = Plain(text, self._placeholders)
        found = self._by_shape(plain.text) + self._by_label(plain.text, None, Stretches([]))
        return self._tidied(plain.in_source(addresses.made_whole(found, plain.text)) + self._own_rules.find(text), text)

    def _tidied(self, findings: list[Finding], text: str) -> list[Finding]:
        """Only what the policy hides, in order, and never over something that is hidden already."""
        if not findings:
            return []
        hidden = chain(self._placeholders.finditer(text), re.finditer(STAND_IN, text))
        outside = Stretches(match.span() for match in hidden).cut_from(findings, text)
        return merged(self._own_rules.wanted(outside, text), text)


@cache
def detector_for(policy: Policy) -> Detector:
    return Detector(policy)
