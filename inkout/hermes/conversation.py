"""One conversation's view of the vault. It restores only values that it has itself seen."""

import hashlib
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import lru_cache

from inkout.hermes.grants import Grants
from inkout.hermes.profiles import Profile
from pipeline.detection.known import letters_of
from pipeline.detection.plain import STAND_IN
from pipeline.masking.fields import Field, fields_of
from pipeline.masking.offsets import edited
from pipeline.masking.restoring import restorations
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


@dataclass(slots=True)
class Masked:
    text: str
    readable: str
    """The same without JSON's escapes, our placeholders and Hermes' own wording."""
    letters: str
    """What it takes to rule out a new value quickly."""
    checked: int
    """How many of the vault's values it has been checked for."""


class Conversation:
    def __init__(self, profile: Profile, name: str) -> None:
        profile.catch_up()
        self.profile, self.name, self.form = profile, name, profile.form
        self.grants = Grants(profile, name)
        self.stock: Sequence[str] = ()
        """Passages of Hermes' own wording, which stay as they are in what the user or Hermes says."""
        self._masker = profile.masker
        self._texts = _cached_texts(profile.vault_id, name, profile.masker.policy)
        self._returned: list[Masked] = []

    def mask(self, text: str, source: Source) -> str:
        """The history comes again with every request, so a text is masked once, and then checked for new values."""
        if not text:
            return text
        with self.profile.lock:
            masked = self._texts.get(key := (digest := _digest(text), source))
            is_clean = source is Source.CLEAN or (source is Source.AGENT and digest in self.grants.results)
            if masked is None and is_clean:
                masked = self._remember(key, [text], checked=0)
            if masked is None or self._is_stale(masked):
                checked = self.profile.value_count
                pieces = _around(self.stock if source is Source.USER else (), text)
                pieces[::2] = self._mask_anew(pieces[::2], source)
                masked = self._remember(key, pieces, checked)
            self._returned.append(masked)
            return masked.text

    def expect(self, masked_result: str) -> None:
        """Spare a tool's result a second detection when it comes back in a request, even after a restart."""
        self.grants.add(results=[_digest(masked_result)])

    def has_learnt_too_late(self) -> bool:
        """Whether a text that this object has returned holds a value which was found afterwards."""
        with self.profile.lock:
            return any(map(self._is_stale, self._returned))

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

    def placeholders_in(self, text: str) -> list[str]:
        return [found[0] for found in self.form.pattern.finditer(text)]

    def values_in(self, text: str) -> dict[str, str | None]:
        """From each placeholder, as it is written, to its value. None where the conversation has not seen that."""
        found = self.placeholders_in(text) + BACKSLASHED.findall(text)
        plain = {written: _plain(written) for written in found if self.form.pattern.fullmatch(_plain(written))}
        entries = self.profile.vault.entries(list(self.grants.seen.intersection(plain.values())))
        return {written: entries[name].value if name in entries else None for written, name in plain.items()}

    def _mask_anew(self, texts: list[str], source: Source) -> list[str]:
        fields = [Field(text) for text in texts]
        found = self._masker.find(fields)
        kept = Counter(hit.value for hits in found for hit in hits if self._is_ours(hit.value, source))
        hidden = [[hit for hit in hits if hit.value not in kept] for hits in found]
        if not any(hidden):
            return texts
        masked = self._masker.replace(fields, hidden)
        # Typing somebody else's placeholder is not seeing its value.
        self.grants.add(seen=Counter(self.placeholders_in("\n".join(masked))) - kept)
        self.profile.catch_up()
        return masked

    def _is_ours(self, value: str, source: Source) -> bool:
        if source is Source.FOREIGN or not self.form.pattern.fullmatch(value):
            return False
        return source is not Source.USER or value in self.grants.seen

    def _is_stale(self, masked: Masked) -> bool:
        if masked.checked < (count := self.profile.value_count):
            new = self.profile.known_after(masked.checked)
            if new.may_be_in(masked.letters) and new.find(masked.readable):
                return True
        masked.checked = count
        return False

    def _remember(self, key: tuple[str, Source], pieces: list[str], checked: int) -> Masked:
        if len(self._texts) >= MOST_CACHED_TEXTS:
            del self._texts[next(iter(self._texts))]
        fields = (field for piece in pieces[::2] for field in fields_of(Field(piece), self._masker.limits.json_depth))
        readable = self.form.pattern.sub(STAND_IN, "\n".join(field.text for field in fields))
        self._texts[key] = Masked("".join(pieces), readable, letters_of(readable), checked)
        return self._texts[key]


@lru_cache(maxsize=64)
def _cached_texts(vault_id: str, conversation: str, policy: Policy) -> dict[tuple[str, Source], Masked]:
    return {}


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="surrogatepass")).hexdigest()[:32]


def _around(passages: Sequence[str], text: str) -> list[str]:
    """Split the text so that the passages are every second piece."""
    if not (present := [passage for passage in passages if passage in text]):
        return [text]
    pieces = []
    longest = max(present, key=len)
    for rest in text.split(longest):
        pieces += [*_around(present, rest), longest]
    return pieces[:-1]


def _plain(placeholder: str) -> str:
    return placeholder.replace("\\", "")
