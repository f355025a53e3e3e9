"""Weighs the tagger's guesses against what the rules know, and trims them to the value.

A guess is covered wherever its words recur, so a wrong one in source code costs dearly. A first and a last name are
always believed. A lone word must be the surer, the more it looks like an everyday word or a piece of a program.
"""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import replace

from pipeline.detection import names, programs
from pipeline.detection.addresses import has_a_street_word, is_complete, is_no_street
from pipeline.detection.labels import label_of
from pipeline.detection.plain import STAND_IN
from pipeline.detection.rule import pattern
from pipeline.detection.spans import Span, Stretches
from pipeline.detection.words import is_common
from pipeline.findings import Finding, Kind

LIKELY = 0.5
SURE = 0.9
CERTAIN = 0.97
AROUND = 1500

_WORD = pattern(r"(?<![^\W_])[^\W\d_]{2,}+(?!\d)")
_AN_INITIAL = pattern(r"\s[A-Z]\b|\b[A-Z]\.")
_BORDER = pattern(r'[\t|│;\ufffc<>={}\[\]]|\n\n|,(?=\S)|"\s*[,:]\s*"|:')
"""No value runs from one cell or string into the next."""

_CAPITALISED = pattern(r"(?:Ma?c|[DL][aei]|Van)?[^\Wa-z][^\WA-Z]+")
_A_FEW_WORDS = pattern(r"[^\W\d_]+(?:,? [^\W\d_]+){1,3}")
_NO_ADDRESS = pattern(r"\d(?:px|r?em|pt|ms|[kKMG]B)\b|\d\.\d|0x|_|^\S+$")
_BEFORE_A_VALUE = pattern(r"[.-]{0,2}(?:Nr\.?)?(?::|\t| ?#| \d{3}| ?\n\ufffc| \ufffc)")
_SMALL_WORDS = pattern(r"(?:(?!via |piazza |viale |corso )[a-z]{1,3} )+")


def is_worth_tagging(value: str) -> bool:
    """Most fields hold numbers, hashes and words like `active`."""
    return bool(_WORD.search(value) or _AN_INITIAL.search(value)) and not (value.islower() and is_common(value))


def believable(guesses: list[Finding], text: str, by_rules: list[Finding]) -> list[Finding]:
    taken = [(found.start, found.end) for found in by_rules if found.kind not in (Kind.PERSON, Kind.ADDRESS)]
    taken += (border.span() for guess in guesses for border in _BORDER.finditer(text, guess.start, guess.end))
    taken += _lines_after_addresses(guesses, text, by_rules)
    addresses = Stretches((found.start - 3, found.end + 3) for found in by_rules if found.kind is Kind.ADDRESS)
    pieces = list(names.without_titles(Stretches(taken).cut_from(guesses, text), text))
    people = [names.completed(one, text) for one in pieces if one.kind is Kind.PERSON and _is_a_name(one, text)]
    places = [piece for piece in pieces if piece.kind is Kind.ADDRESS]
    others = [piece for piece in pieces if piece.kind in (Kind.ORG, Kind.PLACE)]
    return [*people, *_addresses(places, text, addresses), *others]


def _lines_after_addresses(guesses: list[Finding], text: str, by_rules: list[Finding]) -> Iterator[Span]:
    """Postcode and town close an address, where the tagger may run on."""
    ends = sorted(found.end for found in by_rules if found.kind is Kind.ADDRESS and is_complete(found, text))
    for guess in guesses:
        end = ends[at] if (at := bisect_right(ends, guess.start)) < len(ends) else guess.end
        if guess.kind is Kind.ADDRESS and (line_break := text.find("\n", end, guess.end)) >= 0:
            yield line_break, guess.end


def _is_a_name(guess: Finding, text: str) -> bool:
    value = text[guess.start : guess.end]
    words = [word for word in _WORD.findall(value) if names.may_stand_alone(word)]
    if not words:
        is_initials = value[0].isupper() and not names.is_a_title(value) and not text.endswith("i. ", 0, guess.start)
        is_initials = is_initials and not _BEFORE_A_VALUE.match(text, guess.end)
        return is_initials and (len(value) > 1 or guess.score >= 0.1) and not programs.is_near(guess, text)
    if programs.is_a_program(value) or (label_of(value) and _BEFORE_A_VALUE.match(text, guess.end)):
        return False
    if len(words) == 1 and guess.score < _least_score_of(value, text, guess.start):
        return False
    if programs.is_near(guess, text):
        return _is_a_name_in_code(guess, words, text)
    if " " in value and not programs.is_camel_case(value) and text[guess.start - 1 : guess.start] != "/":
        return True
    if programs.is_an_identifier(guess, text):
        return False
    is_technical = programs.is_camel_case(value) or (not value.istitle() and programs.is_part_of_a_slug(guess, text))
    return guess.score >= SURE or not is_technical


def _least_score_of(word: str, text: str, start: int) -> float:
    """A word that recurs has many chances to be guessed, and one is enough to cover it everywhere."""
    around = text[max(0, start - AROUND) : start + AROUND]
    if not word.islower() and f" {word.lower()} " in around:
        return LIKELY
    if is_common(word) and STAND_IN in text[max(0, start - 20) : start + len(word) + 20]:
        # The tagger expects more names where one is hidden.
        return 0.1
    uses = around.count(word)
    return 0 if uses < 3 else min(LIKELY, 0.03 * uses) if word.istitle() else min(SURE, 0.15 * uses)


def _is_a_name_in_code(guess: Finding, words: list[str], text: str) -> bool:
    is_everyday = all(map(is_common, words))
    if all(map(_CAPITALISED.fullmatch, words)):
        if len(words) > 1:
            return guess.score >= (SURE if is_everyday else LIKELY)
        is_a_program = programs.may_be_a_program(guess, text) or programs.is_an_identifier(guess, text)
        return guess.score >= CERTAIN and not (is_everyday or is_a_program)
    value = text[guess.start : guess.end]
    is_data = value.isupper() or text[guess.start - 1] in "\"'="
    return guess.score >= SURE and not is_everyday and is_data and bool(_A_FEW_WORDS.fullmatch(value))


def _addresses(guesses: list[Finding], text: str, by_rules: Stretches) -> Iterator[Finding]:
    """A bare town or a bare number is no address."""
    for guess in guesses:
        if small := _SMALL_WORDS.match(text, guess.start, guess.end):
            guess = replace(guess, start=small.end())
        value = text[guess.start : guess.end]
        if by_rules.touch(guess.start, guess.end):
            if guess.score >= LIKELY:
                yield guess
        elif re.search(r"[^\W\d_]{3}", value) and not (_NO_ADDRESS.search(value) or is_no_street(value)):
            signs = [re.search(r"\b\d", value), has_a_street_word(value)]
            is_doubtful = value.islower() or programs.is_near(guess, text)
            if guess.score >= (SURE if is_doubtful else LIKELY) and (all if value.islower() else any)(signs):
                yield guess
