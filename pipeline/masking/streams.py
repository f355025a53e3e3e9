"""Restores a text that arrives in pieces, with the same result as for the whole."""

import re

import regex

from pipeline.limits import Limits
from pipeline.masking.fields import STRINGS_IN_STRINGS
from pipeline.masking.offsets import edited
from pipeline.masking.restoring import restorations
from pipeline.masking.vault import Vault

OPENS_JSON = re.compile(r'\A[\s\ufeff]*+["\[{]|\n[\[{]|\{ ?"')
LONGEST_QUOTE = 2**STRINGS_IN_STRINGS
BLANK = re.compile(r"[\s\ufeff]*")


class StreamRestorer:
    """Holds back only what may be the start of a placeholder.

    The exception is a value that needs escapes, in a text that may be JSON: whether it is shows only at the end.
    """

    def __init__(self, vault: Vault, limits: Limits) -> None:
        self._vault, self._limits = vault, limits
        self._placeholders = regex.compile(vault.form.pattern.pattern)
        self._passed: list[str] = []
        self._held: list[str] = []
        self._context = ""
        self._may_be_json = self._waits_for_end = False

    def feed(self, chunk: str) -> str:
        self._held.append(chunk)
        if self._waits_for_end:
            return ""
        text = "".join(self._held)
        matches = list(self._placeholders.finditer(text, partial=True))
        ready = text[: next((match.start() for match in matches if match.partial), len(text))]
        entries = self._vault.entries([match[0] for match in matches if not match.partial])
        self._look_for_json(ready)
        if self._may_be_json:
            if any(entry.depends_on_json for entry in entries.values()):
                self._waits_for_end = True
                return ""
            # A number takes the quotes around its placeholder with it.
            ready = ready[:-LONGEST_QUOTE] + ready[-LONGEST_QUOTE:].rstrip('\\"')
        values = {placeholder: entry.value for placeholder, entry in entries.items()}
        self._passed.append(ready)
        self._held = [text[len(ready) :]]
        return str(self._placeholders.sub(lambda match: values.get(match[0], match[0]), ready))

    def finish(self) -> str:
        if not self._waits_for_end:
            return "".join(self._held)
        text, passed = "".join(self._passed + self._held), sum(map(len, self._passed))
        edits = [edit for edit in restorations(text, self._vault, self._limits) if edit.end > passed]
        return edited(text, edits)[passed:]

    def _look_for_json(self, text: str) -> None:
        text = self._context + self._placeholders.sub("x", text)
        self._may_be_json = self._may_be_json or bool(OPENS_JSON.search(text))
        self._context = "" if BLANK.fullmatch(text) else f"x{text[-2:]}"
