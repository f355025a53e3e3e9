"""Writing that the tagger cannot read has not been checked, so it is covered."""

from collections.abc import Iterator
from functools import cache

import regex

from pipeline.findings import Finding, Kind

_SYMBOL = regex.compile(r"\p{Latin}*\p{Greek}{1,2}\p{Latin}{0,2}|\p{Greek}\p{Latin}+|[^\p{Han}\p{Hangul}]\p{M}*")
"""`TNFα`, `μmol` and a lone letter are symbols, not words of another language."""


def find_unread(text: str, scripts: tuple[str, ...]) -> Iterator[Finding]:
    if text.isascii() and "Latin" in scripts:
        return
    foreign, passage = _patterns(scripts)
    if foreign.search(text):
        for match in passage.finditer(text):
            if not all(map(_SYMBOL.fullmatch, regex.findall(r"[\p{L}\p{M}]+", match[0]))):
                yield Finding(match.start(), match.end(), Kind.UNREAD)


@cache
def _patterns(scripts: tuple[str, ...]) -> tuple[regex.Pattern[str], regex.Pattern[str]]:
    known = "".join(rf"\p{{Script={script}}}" for script in (*scripts, "Common", "Inherited"))
    foreign = rf"[^\P{{L}}{known}]"
    # The whole word goes, since one Cyrillic look-alike hides a Latin name from the tagger.
    word = rf"(?=[\p{{L}}\p{{M}}]*?{foreign})[\p{{L}}\p{{M}}]++"
    return regex.compile(foreign), regex.compile(rf"(?<![\p{{L}}\p{{M}}]){word}(?:(?:[,.]? |[-'、。・]){word})*+")
