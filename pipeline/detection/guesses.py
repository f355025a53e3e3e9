"""Weighs the tagger's guesses against what the rules know, and trims them to the value."""

from pipeline.detection import names
from pipeline.detection.rule import pattern
from pipeline.detection.spans import Stretches
from pipeline.detection.words import is_common
from pipeline.findings import Finding, Kind

_WORD = pattern(r"(?<![\p{L}\d])\p{L}{2,}(?![\p{L}\d])")
_BORDER = pattern(r'[\t|│;\ufffc<>={}\[\]]|\n\n|,(?=\S)|"\s*[,:]\s*"')
"""No value runs from one cell or string into the next."""


def is_worth_tagging(value: str) -> bool:
    """Most fields hold numbers, hashes and words like `active`."""
    return any(not (word[0].islower() and is_common(word[0])) for word in _WORD.finditer(value))


def believable(guesses: list[Finding], text: str, by_rules: list[Finding]) -> list[Finding]:
    taken = [(found.start, found.end) for found in by_rules if found.kind not in (Kind.PERSON, Kind.ADDRESS)]
    taken += (border.span() for guess in guesses for border in _BORDER.finditer(text, guess.start, guess.end))
    return list(names.without_titles(Stretches(taken).cut_from(guesses, text), text))
