"""From texts to masked texts."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

from pipeline.detection.detector import Detector, detector_for
from pipeline.errors import NotSanitized, UsageError, internal_failure
from pipeline.findings import Finding, Kind
from pipeline.limits import Limits
from pipeline.masking.decoding import check_size
from pipeline.masking.entries import Entry, escaped
from pipeline.masking.fields import Field, Role, fields_of
from pipeline.masking.offsets import Edit, edited
from pipeline.masking.placeholders import Form, placeholder_pattern
from pipeline.masking.restoring import fields_around
from pipeline.masking.search import search
from pipeline.masking.vault import Vault
from pipeline.policy import Policy


class Hit(NamedTuple):
    """A finding with what it takes to replace it."""

    found: Finding
    """Its offsets count in the source, escapes included."""
    value: str
    field: Field


@dataclass(frozen=True)
class Masker:
    """Texts that are passed together count as one document: what is found in one is covered in all."""

    policy: Policy
    limits: Limits
    vault: Vault
    reversible: bool
    """Whether input in the shape of a placeholder is masked too. Otherwise it stays, and keeps its number."""
    detector: Detector | None = None

    def mask(self, texts: Sequence[Field]) -> list[str]:
        return self.replace(texts, self.find(texts))

    def find(self, texts: Sequence[Field]) -> list[list[Hit]]:
        check_size(sum(len(whole.text.encode(errors="replace")) for whole in texts), self.limits)
        split = [list(fields_of(whole, self.limits.json_depth)) for whole in texts]
        findings = iter(self._search([field for fields in split for field in fields]))
        return [[hit for field in fields for hit in self._hits(field, next(findings))] for fields in split]

    def replace(self, texts: Sequence[Field], hits: Sequence[Sequence[Hit]]) -> list[str]:
        pairs = list(zip(texts, hits, strict=True))
        placeholders = iter(self.vault.placeholders(entry for pair in pairs for entry in self._entries(*pair)))
        return [edited(whole.text, _edits(whole, its, list(islice(placeholders, len(its))))) for whole, its in pairs]

    def _search(self, fields: Sequence[Field]) -> list[Sequence[Finding]]:
        try:
            detector = self.detector or detector_for(self.policy)
            return search(fields, detector, self.vault.known(), placeholder_pattern(self.policy))
        except (NotSanitized, UsageError):
            raise
        except Exception as error:
            raise internal_failure(error) from None

    def _hits(self, field: Field, findings: Sequence[Finding]) -> Iterator[Hit]:
        if self.reversible:
            lookalikes = placeholder_pattern(self.policy).finditer(field.text)
            findings = sorted([*findings, *(Finding(*lookalike.span(), Kind.TERM) for lookalike in lookalikes)])
        else:
            self.vault.reserve(field.text)
        for found in findings:
            in_source = Finding(field.at(found.start), field.at(found.end), found.kind, found.score)
            yield Hit(in_source, field.text[found.start : found.end], field)

    def _entries(self, whole: Field, hits: Sequence[Hit]) -> Iterator[Entry]:
        """Note a value's escapes wherever restoring would not bring them back by itself."""
        depths: list[int] = []
        for index, (found, value, field) in enumerate(hits):
            entry, source = Entry(found.kind, value, field.role is Role.NUMBER), whole.text[found.start : found.end]
            if source != value or (entry.depends_on_json and not entry.is_number):
                depths = depths or self._depths_once_masked(whole, hits)
                if source != entry.written(depths[index]):
                    entry = entry._replace(escapes=source, depth=depths[index])
            yield entry

    def _depths_once_masked(self, whole: Field, hits: Sequence[Hit]) -> list[int]:
        """Ask the masked text: a text can become JSON by losing a value that has a quote in it."""
        edits = list(_edits(whole, hits, [Form.of(self.policy).write(Kind.TERM, 1)] * len(hits)))
        middles, shift = [], 0
        for start, end, replacement in edits:
            middles.append(start + shift + len(replacement) // 2)
            shift += len(replacement) - (end - start)
        return [field.depth for field in fields_around(middles, edited(whole.text, edits), self.limits)]


def _edits(whole: Field, hits: Sequence[Hit], placeholders: Sequence[str]) -> Iterator[Edit]:
    for (found, _, field), placeholder in zip(hits, placeholders, strict=True):
        quote = escaped('"', field.depth) if field.role is Role.NUMBER and field is not whole else ""
        yield Edit(found.start, found.end, f"{quote}{placeholder}{quote}")
