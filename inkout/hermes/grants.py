"""What is stored of a conversation: the placeholders that it has seen and the user's releases, but no value."""

import hashlib
from collections import Counter
from collections.abc import Iterable
from typing import Literal

import msgspec

from inkout.hermes.profiles import Profile
from pipeline.files import write_private
from pipeline.findings import Kind
from pipeline.home import home_folder


class _Stored(msgspec.Struct):
    seen: set[str] = set()
    allowed: set[str] = set()
    results: set[str] = set()
    format: Literal[1] = 1


class Grants:
    seen: set[str]
    allowed: set[str]
    """Kinds and placeholders."""
    results: set[str]
    """Digests of the tool results that are masked already."""

    def __init__(self, profile: Profile, conversation: str) -> None:
        self._profile = profile
        self._kinds = {profile.form.label(kind): kind for kind in Kind}
        name = hashlib.sha256(conversation.encode()).hexdigest()
        self._file = home_folder("hermes", profile.vault_id) / f"{name}.json"
        self._load()

    def add(self, *, seen: Iterable[str] = (), allowed: Iterable[str] = (), results: Iterable[str] = ()) -> None:
        seen, allowed, results = set(seen), set(allowed), set(results)
        if seen <= self.seen and allowed <= self.allowed and results <= self.results:
            return
        with self._profile.lock:
            self._load()
            self.seen |= seen
            self.allowed |= allowed
            self.results |= results
            write_private(self._file, msgspec.json.encode(_Stored(self.seen, self.allowed, self.results)))

    def released(self, placeholders: Iterable[str]) -> set[str]:
        """A released value is released in each of its spellings."""
        if not self.allowed:
            return set()
        values = {self._value_of(placeholder) for placeholder in self.allowed.difference(Kind)}
        return {each for each in placeholders if self.kind_of(each) in self.allowed or self._value_of(each) in values}

    def kind_of(self, placeholder: str) -> Kind:
        return self._value_of(placeholder)[0]

    def count(self, placeholders: Iterable[str]) -> dict[str, int]:
        """How many different values of each kind these stand for."""
        return dict(sorted(Counter(kind for kind, _ in set(map(self._value_of, placeholders))).items()))

    def _value_of(self, placeholder: str) -> tuple[Kind, str]:
        [(label, number)] = self._profile.form.pattern.findall(placeholder)
        return self._kinds[label], number

    def _load(self) -> None:
        stored = msgspec.json.decode(self._file.read_bytes(), type=_Stored) if self._file.exists() else _Stored()
        self.seen, self.allowed, self.results = stored.seen, stored.allowed, stored.results
