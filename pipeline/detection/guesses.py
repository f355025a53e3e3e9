"""Weighs the tagger's guesses against what the rules know, and trims them to the value.

A guess is covered wherever its words recur, so a wrong one in source code costs dearly. A first and a last name are
always believed. A lone word must be the surer, the more it looks like an everyday word or a piece of a program.
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from pipeline.detection import names
from pipeline.detection.addresses import has_a_street_word, is_no_street
from pipeline.detection.labels import label_of
from pipeline.detection.rule import pattern
from pipeline.detection.spans import Stretches
from pipeline.detection.words import fold, is_common, listed
from pipeline.findings import Finding, Kind

LIKELY = 0.5
SURE = 0.9
AROUND = 500
MARKS_OF_CODE = 3
"""So many within `AROUND` characters show source code, a log or settings."""

_PROGRAMS = frozenset(
    listed("""
    cat, cd, cp, mv, rm, ls, ln, echo, sed, awk, grep, tar, tee, vim, nano, sudo, chmod, chown, mkdir, curl, wget, ssh,
    scp, rsync, git, pip, npm, npx, yarn, uv, ruff, mypy, pytest, cargo, bash, zsh, cron, nginx, apache, docker, kubectl,
    kubernetes, terraform, ansible, helm, grafana, prometheus, redis, celery, postgres, mysql, python, java, kotlin,
    perl, django, numpy, pandas, linux, ubuntu, debian, fedora, jira, github, gitlab, slack, excel, google, siri,
    chatgpt, gemini, copilot, codex, ollama, llama, mistral, qwen, nous, hermes, inkout
    """)
)
"""Alone, these are software."""
_ALSO_PROGRAMS = frozenset(listed("jenkins, jackson, kafka, cassandra, catalina, hudson, travis, ruby, julia, claude"))
"""Alone and near source code, so are these."""

_WORD = pattern(r"(?<![^\W_])[^\W\d_]{2,}+(?!\d)")
_BORDER = pattern(r'[\t|│;\ufffc<>={}\[\]]|\n\n|,(?=\S)|"\s*[,:]\s*"|:')
"""No value runs from one cell or string into the next."""

_IN_AN_IDENTIFIER = pattern(r"(?<=[\w)\]]\.)[a-z_]|(?<=[\\$%])|(?<=\s-)|(?<=--)|\w+(?:[(\[]| ?=|\.[a-z_]{2}|::)")
_CAPITALISED = pattern(r"(?:Ma?c|[DL][aei]|Van)?[^\Wa-z][^\WA-Z]+")
_TWO_OR_THREE_WORDS = pattern(r"[^\W_]+(?:(?:,? |[.'-])[^\W_]+){1,3}")
_MARK_OF_CODE = pattern(
    r"""_(?<=\w_)\w|\((?<=[a-z]\()(?![a-z]\))| [=!+<>]?= |\n(?:(?<=[{};:,]\n) {2}| *(?:import|def|class|return|#) )"""
    r'|"""'
)
_NO_ADDRESS = pattern(r"\d(?:px|r?em|pt|ms|[kKMG]B)\b|\d\.\d|0x|_|^\S+$")
_BEFORE_A_VALUE = pattern(r"[.-]{0,2}(?:Nr\.?)?(?::|\t| ?#| \d{3}| ?\n\ufffc| \ufffc)")
_SMALL_WORDS = pattern(r"(?:(?!via |piazza |viale |corso )[a-z]{1,3} )+")


def is_worth_tagging(value: str) -> bool:
    """Most fields hold numbers, hashes and words like `active`."""
    return any(not (word[0].islower() and is_common(word[0])) for word in _WORD.finditer(value))


def believable(guesses: list[Finding], text: str, by_rules: list[Finding]) -> list[Finding]:
    taken = [(found.start, found.end) for found in by_rules if found.kind not in (Kind.PERSON, Kind.ADDRESS)]
    taken += (border.span() for guess in guesses for border in _BORDER.finditer(text, guess.start, guess.end))
    addresses = Stretches((found.start - 3, found.end + 3) for found in by_rules if found.kind is Kind.ADDRESS)
    pieces = list(names.without_titles(Stretches(taken).cut_from(guesses, text), text))
    people = [piece for piece in pieces if piece.kind is Kind.PERSON and _is_a_name(piece, text)]
    places = [piece for piece in pieces if piece.kind is Kind.ADDRESS]
    others = [piece for piece in pieces if piece.kind in (Kind.ORG, Kind.PLACE)]
    return [*people, *_addresses(places, text, addresses), *others]


def _is_a_name(guess: Finding, text: str) -> bool:
    value = text[guess.start : guess.end]
    words = [word for word in _WORD.findall(value) if names.may_stand_alone(word)]
    if not words:
        return guess.score >= LIKELY and value.isupper() and not _is_in_code(guess, text)
    if fold(value) in _PROGRAMS:
        return False
    if label_of(value) and _BEFORE_A_VALUE.match(text, guess.end):
        return False
    if _is_in_code(guess, text):
        return _is_a_name_in_code(guess, words, text)
    if len(words) == 1 and _IN_AN_IDENTIFIER.match(text, guess.start):
        return False
    return guess.score >= LIKELY or not all(map(is_common, words))


def _is_a_name_in_code(guess: Finding, words: list[str], text: str) -> bool:
    is_everyday = all(map(is_common, words))
    if all(map(_CAPITALISED.fullmatch, words)):
        if len(words) > 1:
            return guess.score >= (SURE if is_everyday else LIKELY)
        is_a_program = fold(words[0]) in _ALSO_PROGRAMS or _IN_AN_IDENTIFIER.match(text, guess.start)
        return guess.score >= SURE and not (is_everyday or is_a_program)
    is_a_pair = _TWO_OR_THREE_WORDS.fullmatch(text, guess.start, guess.end) and text[guess.start - 1] != "_"
    return bool(is_a_pair) and guess.score >= SURE and not is_everyday


def _is_in_code(guess: Finding, text: str) -> bool:
    marks = _MARK_OF_CODE.finditer(text, max(0, guess.start - AROUND), guess.end + AROUND)
    return len(list(islice(marks, MARKS_OF_CODE))) == MARKS_OF_CODE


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
            has_a_number = re.search(r"\b\d", value) and not value.islower()
            least = SURE if _is_in_code(guess, text) else LIKELY
            if guess.score >= least and (has_a_number or has_a_street_word(value)):
                yield guess
