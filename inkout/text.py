"""Text, JSON and Python data, with placeholders in place of personal data."""

import json
import logging
import threading
from collections.abc import Collection, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, cast

from pipeline.errors import NotSanitized, UsageError, internal_failure
from pipeline.findings import Finding
from pipeline.limits import Limits, load_limits
from pipeline.masking.data import changed_data
from pipeline.masking.fields import Field, Role
from pipeline.masking.masker import Masker
from pipeline.masking.restoring import restore
from pipeline.masking.streams import StreamRestorer
from pipeline.masking.vault import Vault
from pipeline.policy import Policy, load_policy

PolicyChoice = Policy | str | Path | None
LimitsChoice = Limits | str
Keys = Collection[object] | None


def scan(text: str, *, policy: PolicyChoice = None, limits: LimitsChoice = "document") -> list[Finding]:
    """Return exactly what `redact` replaces, in order."""
    [hits] = _masker(policy, limits).find([_whole(text)])
    return [hit.found for hit in hits]


def redact(text: str, *, policy: PolicyChoice = None, limits: LimitsChoice = "document") -> str:
    """Mask for good. JSON stays valid, and placeholders that are already there stay and keep their numbers."""
    return _masker(policy, limits).mask([_whole(text)])[0]


def redact_data(
    value: Any, keys: Keys = None, *, policy: PolicyChoice = None, limits: LimitsChoice = "document"
) -> Any:
    """Return a masked copy of dicts and lists. With `keys`, mask only what is under them, at any depth."""
    return _mask_data(_masker(policy, limits), value, keys)


class Session:
    """Masks reversibly: `restore(redact(x)) == x`. The values stay in this object, or on disk in a named `vault`."""

    def __init__(
        self, *, policy: PolicyChoice = None, vault: str | None = None, limits: LimitsChoice = "document"
    ) -> None:
        self._masker = _masker(policy, limits, vault, reversible=True)
        self._vault, self._limits = self._masker.vault, self._masker.limits
        self._lock = threading.Lock()

    def redact(self, text: str) -> str:
        with self._lock:
            return self._masker.mask([_whole(text)])[0]

    def redact_data(self, value: Any, keys: Keys = None) -> Any:
        with self._lock:
            return _mask_data(self._masker, value, keys)

    def restore(self, text: str) -> str:
        """Values that land in JSON are escaped for it. Unknown placeholders stay."""
        return restore(_whole(text).text, self._vault, self._limits)

    def restore_data(self, value: Any, keys: Keys = None) -> Any:
        return changed_data(value, self._restore_fields, _chosen(keys), self._limits)

    def restore_stream(self, chunks: Iterable[str]) -> Iterator[str]:
        """Yield one restored piece for each chunk, and a last one with what was held back."""
        restorer = self.restorer()
        yield from map(restorer.feed, chunks)
        yield restorer.finish()

    def restorer(self) -> StreamRestorer:
        """For callbacks and async code: `feed` it each chunk, then `finish`."""
        return StreamRestorer(self._vault, self._limits)

    def _restore_fields(self, fields: list[Field]) -> Sequence[object]:
        whole_values = self._vault.entries([field.text for field in fields if field.role is Role.VALUE])
        numbers = {placeholder: entry.value for placeholder, entry in whole_values.items() if entry.is_number}
        return [
            json.loads(numbers[field.text])
            if field.role is Role.VALUE and field.text in numbers
            else self.restore(field.text)
            for field in fields
        ]


class LogFilter(logging.Filter):
    """Masks a record's message, arguments, traceback and `extra`. Add it to handlers: they see every logger."""

    _OWN_ATTRIBUTES = frozenset(vars(logging.makeLogRecord({}))) | {"message", "asctime"}

    def __init__(self, *, policy: PolicyChoice = None) -> None:
        super().__init__()
        self._policy = load_policy(policy)

    def filter(self, record: logging.LogRecord) -> bool:
        extra = {name: value for name, value in vars(record).items() if name not in self._OWN_ATTRIBUTES}
        try:
            masked = self._masked(record, extra)
        except Exception as error:
            cause = error if isinstance(error, NotSanitized | UsageError) else internal_failure(error)
            notice = f"The record was withheld, since it could not be masked. {cause}"
            masked = {"msg": notice, "exc_text": None, "stack_info": None, **dict.fromkeys(extra)}
        vars(record).update(masked, message=masked["msg"], args=(), exc_info=None)
        return True

    def _masked(self, record: logging.LogRecord, extra: dict[str, object]) -> dict[str, object]:
        traceback = logging.Formatter().formatException(record.exc_info) if record.exc_info else record.exc_text
        parts: dict[str, object] = {"msg": record.getMessage(), "exc_text": traceback, "stack_info": record.stack_info}
        masker = _masker(self._policy, "document")
        # A formatter prints any object, so any object counts by its text.
        masked = changed_data(parts | extra, masker.mask, {*parts, *extra}, masker.limits, printable=object)
        return cast(dict[str, object], masked)


def _masker(
    policy: PolicyChoice, limits: LimitsChoice, vault: str | None = None, *, reversible: bool = False
) -> Masker:
    policy = load_policy(policy)
    return Masker(policy, load_limits(limits) if isinstance(limits, str) else limits, Vault(vault, policy), reversible)


def _mask_data(masker: Masker, value: object, keys: Keys) -> object:
    return changed_data(value, masker.mask, _chosen(keys), masker.limits)


def _chosen(keys: Keys) -> Keys:
    return None if keys is None else {keys} if isinstance(keys, str) else set(keys)


def _whole(text: object) -> Field:
    if not isinstance(text, str):
        raise TypeError(f"Expected a str, not {type(text).__name__}. Decode bytes first, or use `redact_data`.")
    return Field(text)
