"""The only place that keeps values. It numbers them, and never gives a number to a second value."""

import threading
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import islice

from pipeline.detection.known import KnownValues
from pipeline.errors import UsageError
from pipeline.findings import Kind
from pipeline.masking.entries import Entry, common_form
from pipeline.masking.placeholders import VARIANTS, Form
from pipeline.masking.vault_file import Row, Transaction, transaction, vault_path
from pipeline.policy import Policy


class Numbering:
    """A vault's content, in memory."""

    def __init__(self, form: Form, identity: str | None = None) -> None:
        self.form = form
        self.identity = identity
        self.entries: dict[str, Entry] = {}
        self.reserved: set[tuple[str, int]] = set()
        self._placeholders: dict[tuple[object, ...], str] = {}
        self._last_numbers: Counter[Kind] = Counter()
        self._last_variants: dict[tuple[Kind, str], tuple[int, int]] = {}
        self._known = KnownValues()
        self._not_yet_known: list[Entry] = []

    def placeholder(self, entry: Entry) -> str | None:
        """A spelling keeps its placeholder even if it is later taken for another kind."""
        return self._placeholders.get(entry[1:])

    def issue(self, entries: Iterable[Entry]) -> list[Row]:
        return [self.add(self._next_row(entry)) for entry in entries if not self.placeholder(entry)]

    def add(self, row: Row) -> Row:
        number, variant, entry = row
        placeholder = self.form.write(entry.kind, number, variant)
        self.entries[placeholder] = entry
        self._placeholders[entry[1:]] = placeholder
        self._last_numbers[entry.kind] = max(number, self._last_numbers[entry.kind])
        self._last_variants[entry.kind, common_form(entry.kind, entry.value)] = number, variant
        self._not_yet_known.append(entry)
        return row

    def known(self) -> KnownValues:
        for entry in self._not_yet_known:
            if not self.form.pattern.fullmatch(entry.value):
                self._known.add(entry.value, entry.kind)
        self._not_yet_known.clear()
        return self._known

    def _next_row(self, entry: Entry) -> Row:
        last = self._last_variants.get((entry.kind, common_form(entry.kind, entry.value)))
        if last and last[1] + 1 < VARIANTS:
            return Row(last[0], last[1] + 1, entry)
        number = self._last_numbers[entry.kind] + 1
        while (self.form.label(entry.kind), number) in self.reserved:
            number += 1
        return Row(number, 0, entry)


class Vault:
    """With a name it lives on disk, where threads and processes can share it; without, in this object alone."""

    def __init__(self, name: str | None, policy: Policy) -> None:
        self._path = None if name is None else vault_path(name)
        self._wanted_form = Form.of(policy)
        self._numbering = Numbering(self._wanted_form)
        self._lock = threading.Lock()

    @property
    def form(self) -> Form:
        """A named vault keeps the form of its first placeholders, so that restoring needs no policy."""
        return self._current().form

    def placeholders(self, values: Iterable[Entry | tuple[Kind, str]]) -> list[str]:
        """Return each value's placeholder. New ones are on disk before anyone sees them."""
        entries = [Entry(*value) for value in values]
        with self._lock:
            if self._path is None:
                self._numbering.issue(entries)
            else:
                with self._transaction(write=True) as file:
                    self._check_form(self._numbering.form)
                    file.add(self._numbering.issue(entries))
            return [self._numbering.placeholder(entry) or "" for entry in entries]

    def entries(self, placeholders: Sequence[str]) -> dict[str, Entry]:
        """Look up those of the placeholders that this vault has issued."""
        issued = self._current().entries if placeholders else {}
        return {placeholder: issued[placeholder] for placeholder in placeholders if placeholder in issued}

    def known(self) -> KnownValues:
        numbering = self._current()
        with self._lock:
            return numbering.known()

    def state(self) -> tuple[str | None, int]:
        """Its random id and its number of values. Whatever changes a named vault changes this."""
        numbering = self._current()
        return numbering.identity, len(numbering.entries)

    def added_after(self, count: int) -> list[Entry]:
        numbering = self._current()
        with self._lock:
            return list(islice(numbering.entries.values(), count, None))

    def check(self) -> None:
        """Raise before any work what `placeholders` would raise after it."""
        self._check_form(self.form)

    def reserve(self, text: str) -> None:
        """Give out none of the numbers that placeholders in this text already carry."""
        matches = self._wanted_form.pattern.finditer(text)
        self._numbering.reserved.update((match["label"], int(match["number"])) for match in matches)

    def _current(self) -> Numbering:
        with self._lock:
            if self._path:
                with self._transaction(write=False):
                    pass
            return self._numbering

    @contextmanager
    def _transaction(self, *, write: bool) -> Iterator[Transaction]:
        """First catch up with what others have added, or start afresh if the vault was forgotten meanwhile."""
        assert self._path
        try:
            with transaction(self._path, write=write) as file:
                if write and not file.header():
                    file.create(self._wanted_form)
                identity, form = file.header() or (None, self._wanted_form)
                if identity != self._numbering.identity:
                    self._numbering = Numbering(form, identity)
                for row in file.rows_after(len(self._numbering.entries)) if identity else ():
                    self._numbering.add(row)
                yield file
        except BaseException:
            # Numbers that did not reach the disk were never issued.
            self._numbering = Numbering(self._wanted_form)
            raise

    def _check_form(self, form: Form) -> None:
        if form != self._wanted_form:
            raise UsageError(
                f"This vault has placeholders like {form.write(Kind.PHONE, 1)}, and the policy asks for "
                f"{self._wanted_form.write(Kind.PHONE, 1)}. Use the policy that it was made with, or another vault."
            )
