"""One conversation's view of the vault. It restores only values that it has itself seen."""

import hashlib
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum, auto
from functools import lru_cache
from typing import Literal

import msgspec

from inkout.hermes.profiles import Profile
from pipeline.files import write_private
from pipeline.findings import Kind
from pipeline.home import home_folder
from pipeline.masking.fields import Field, fields_of
from pipeline.masking.offsets import edited
from pipeline.masking.placeholders import Form
from pipeline.masking.restoring import restorations
from pipeline.masking.search import STAND_IN
from pipeline.policy import Policy

MOST_CACHED_TEXTS = 5000
BACKSLASHED = re.compile(r"\\\W(?:\w|\\_)+\\\W")
"""Perhaps a placeholder, as a model writes it in a regular expression, a command or Markdown."""


class Source(Enum):
    """Who wrote a text. Where what looks like a placeholder is not ours, it gets a placeholder of its own."""

    FOREIGN = auto()
    """A file or a web page: none of its placeholders is ours."""
    USER = auto()
    """The user or Hermes: those that the conversation has seen are ours."""
    AGENT = auto()
    """The model, or a tool result that was masked when it came: all are ours."""
    CLEAN = auto()
    """As AGENT, and it needs checking only for values that are known."""


class Grants(msgspec.Struct):
    seen: set[str] = set()
    allowed: set[str] = set()
    """Kinds and placeholders that the user has released."""
    format: Literal[1] = 1


@dataclass(slots=True)
class Masked:
    text: str
    readable: str
    """The same without JSON's escapes and our placeholders."""
    checked: int
    """How many of the vault's values it has been checked for."""


class Conversation:
    def __init__(self, profile: Profile, name: str) -> None:
        profile.catch_up()
        self.profile, self.name = profile, name
        self.form = Form.of(profile.masker.policy)
        self._masker = profile.masker
        self._texts = _cached_texts(profile.vault_id, name, profile.masker.policy)
        self._file = home_folder("hermes", profile.vault_id) / f"{hashlib.sha256(name.encode()).hexdigest()}.json"
        self.grants = self._stored_grants()

    def mask(self, text: str, source: Source) -> str:
        """The history comes again with every request, so a text is masked once, and then checked for new values."""
        if not text:
            return text
        with self.profile.lock:
            masked = self._texts.get(key := _key(text, source))
            if masked is None and source is Source.CLEAN:
                masked = self._remember(key, text, checked=0)
            if masked is None or self._is_stale(masked):
                checked = self.profile.value_count
                masked = self._remember(key, self._mask_anew(text, source), checked)
            return masked.text

    def expect(self, masked_result: str) -> None:
        """Spare a tool's result a second detection when it comes back in a request."""
        with self.profile.lock:
            self._remember(_key(masked_result, Source.AGENT), masked_result, checked=0)

    def restore(self, text: str, placeholders: Iterable[str] | None = None) -> str:
        """Put back these values, or all that the conversation has seen."""
        wanted = self.grants.seen if placeholders is None else self.grants.seen.intersection(placeholders)
        if not wanted:
            return text
        if placeholders is None:
            text = BACKSLASHED.sub(lambda found: plain if (plain := _plain(found[0])) in wanted else found[0], text)
        edits = restorations(text, self.profile.vault, self._masker.limits)
        # Where a number comes back, the edit takes the placeholder's quotes along.
        return edited(text, [edit for edit in edits if text[edit.start : edit.end].strip('\\"') in wanted])

    def values_in(self, text: str) -> dict[str, str | None]:
        """From each placeholder, as it is written, to its value. None where the conversation has not seen that."""
        found = [found[0] for pattern in (self.form.pattern, BACKSLASHED) for found in pattern.finditer(text)]
        plain = {written: _plain(written) for written in found if self.form.pattern.fullmatch(_plain(written))}
        entries = self.profile.vault.entries(list(self.grants.seen.intersection(plain.values())))
        return {written: entries[name].value if name in entries else None for written, name in plain.items()}

    def is_allowed(self, placeholder: str) -> bool:
        """A released value is released in each of its spellings."""
        allowed = self.grants.allowed
        return self.kind_of(placeholder) in allowed or self._value_key(placeholder) in map(self._value_key, allowed)

    def kind_of(self, placeholder: str) -> Kind:
        label, _ = self._value_key(placeholder)
        return next(kind for kind in Kind if self.form.label(kind) == label)

    def count(self, placeholders: Iterable[str]) -> dict[str, int]:
        """How many different values of each kind these stand for."""
        values = {self._value_key(placeholder): placeholder for placeholder in placeholders}
        return dict(sorted(Counter(map(self.kind_of, values.values())).items()))

    def grant(self, *, seen: Iterable[str] = (), allowed: Iterable[str] = ()) -> None:
        seen, allowed = set(seen), set(allowed)
        if seen <= self.grants.seen and allowed <= self.grants.allowed:
            return
        with self.profile.lock:
            stored = self._stored_grants()
            self.grants = Grants(stored.seen | seen, stored.allowed | allowed)
            write_private(self._file, msgspec.json.encode(self.grants))

    def _stored_grants(self) -> Grants:
        return msgspec.json.decode(self._file.read_bytes(), type=Grants) if self._file.exists() else Grants()

    def _mask_anew(self, text: str, source: Source) -> str:
        whole = Field(text)
        [hits] = self._masker.find([whole])
        kept = [hit.value for hit in hits if self._is_ours(hit.value, source)]
        hits = [hit for hit in hits if not self._is_ours(hit.value, source)]
        if not hits:
            return text
        [masked] = self._masker.replace([whole], [hits])
        # Typing somebody else's placeholder is not seeing its value.
        self.grant(seen=Counter(found[0] for found in self.form.pattern.finditer(masked)) - Counter(kept))
        self.profile.catch_up()
        return masked

    def _is_ours(self, value: str, source: Source) -> bool:
        if source is Source.FOREIGN or not self.form.pattern.fullmatch(value):
            return False
        return source is not Source.USER or value in self.grants.seen

    def _is_stale(self, masked: Masked) -> bool:
        count = self.profile.value_count
        if masked.checked < count and self.profile.known_after(masked.checked).find(masked.readable):
            return True
        masked.checked = count
        return False

    def _remember(self, key: tuple[bytes, Source], masked_text: str, checked: int) -> Masked:
        if len(self._texts) >= MOST_CACHED_TEXTS:
            del self._texts[next(iter(self._texts))]
        fields = fields_of(Field(masked_text), self._masker.limits.json_depth)
        readable = self.form.pattern.sub(STAND_IN, "\n".join(field.text for field in fields))
        self._texts[key] = Masked(masked_text, readable, checked)
        return self._texts[key]

    def _value_key(self, placeholder: str) -> tuple[str, str]:
        found = self.form.pattern.fullmatch(placeholder)
        return (found["label"], found["number"]) if found else (placeholder, "")


@lru_cache(maxsize=64)
def _cached_texts(vault_id: str, conversation: str, policy: Policy) -> dict[tuple[bytes, Source], Masked]:
    return {}


def _key(text: str, source: Source) -> tuple[bytes, Source]:
    return hashlib.sha256(text.encode(errors="surrogatepass")).digest(), source


def _plain(placeholder: str) -> str:
    return placeholder.replace("\\", "")
