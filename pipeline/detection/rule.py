"""Patterns, and the simplest finder: a pattern with the kind of value that it matches."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, cast

import regex

from pipeline.findings import Finding, Kind

Finder = Callable[[str], Iterator[Finding]]

ALONE_BEFORE = r"(?<![^\W_])(?<!\d[.,-])"
ALONE_AFTER = r"(?![^\W_]|[.-]\d)"
"""A number is not a piece of a word, a fraction or a longer number."""

SPACE = r"(?: {1,2}| ?\n[ >]{0,40})"
"""Between the groups of a value, which may be wrapped there."""

_RE_IS_FAULTY = bool(re.fullmatch(r"(?:ab?c)*+", "aca"))
"""In early releases of Python 3.11, as in Debian 12, `re` gets a possessive quantifier on a group wrong."""


class _Uncompiled:
    def __init__(self, source: str) -> None:
        self.pattern = source

    def __getattr__(self, name: str) -> Any:
        # `re` is the faster one, but knows neither Unicode's classes nor matching backwards.
        engine = regex if "\\p{" in self.pattern or "(?r)" in self.pattern or _RE_IS_FAULTY else re
        setattr(self, name, found := getattr(engine.compile(self.pattern), name))
        return found


def pattern(source: str) -> re.Pattern[str]:
    """Compiled when first used: all of them take 0.2 s, and a short text needs few."""
    return cast(re.Pattern[str], _Uncompiled(source))


@dataclass(frozen=True)
class Rule:
    """A group named `value` narrows the finding. `check` has the last word."""

    kind: Kind
    pattern: re.Pattern[str]
    check: Callable[[str], bool] = bool
    sign: re.Pattern[str] | None = None
    """Something quick to look for, without which the pattern cannot match."""

    def __call__(self, text: str) -> Iterator[Finding]:
        if self.sign and not self.sign.search(text):
            return
        group = self.pattern.groupindex.get("value", 0)
        for match in self.pattern.finditer(text):
            if self.check(match[group]):
                yield Finding(*match.span(group), self.kind)


def digits_of(text: str) -> str:
    return "".join(filter(str.isdecimal, text))
