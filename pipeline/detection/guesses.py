"""Weighs the tagger's guesses against what the rules know, and trims them to the value.

A guess is covered wherever its words recur, so a wrong one in source code costs dearly. A first and a last name are
always believed. A lone word must be the surer, the more it looks like an everyday word or a piece of a program.
"""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from pipeline.detection import names
from pipeline.detection.addresses import has_a_street_word, is_complete, is_no_street
from pipeline.detection.labels import label_of
from pipeline.detection.rule import pattern
from pipeline.detection.spans import Span, Stretches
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
    scp, rsync, git, pip, npm, npx, yarn, uv, ruff, mypy, pytest, cargo, bash, zsh, cron, nginx, apache, docker,
    kubectl, kubernetes, terraform, ansible, helm, grafana, prometheus, redis, celery, postgres, mysql, python, java,
    kotlin, perl, django, numpy, pandas, linux, ubuntu, debian, fedora, jira, github, gitlab, slack, excel, google,
    siri, chatgpt, gemini, copilot, codex, ollama, llama, mistral, qwen, nous, hermes, inkout
    """)
)
"""Alone, these are software."""
_ALSO_PROGRAMS = frozenset(listed("jenkins, jackson, kafka, cassandra, catalina, hudson, travis, ruby, julia, claude"))
"""Alone and near source code, so are these."""
_SELDOM_NAMES = frozenset(
    listed("""
    monday, tuesday, wednesday, thursday, friday, saturday, sunday, mon, tue, wed, thu, fri, sat, sun, hi, hey, hello,
    hallo, ciao, dear, thanks, cheers, best, regards, lg, vg, mfg, md, phd, msc, pat, n, signori, spett, re, fwd, cc
    """)
)

_WORD = pattern(r"(?<![^\W_])[^\W\d_]{2,}+(?!\d)")
_GERMAN = pattern(r"\b(?:der|das|und|mit|nicht|bei|vom|ist|eine?|auf|zu|sich|keine?|wurde|nach|für)\b|[a-z][äöüß][a-z]")
_AFTER_LOWER_CASE = pattern(r"(?:\b[a-zà-ÿ]+|[a-zà-ÿ]{5}),?[ ']\Z")
_AFTER_AN_ARTICLE = pattern(r"(?i)\b(?:the|an|my|your|our|il|un|una|gli|ai) \Z")
_IN_A_HEADING = pattern(r" [A-Z]")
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
    return bool(_WORD.search(value)) and not (value.islower() and is_common(value))


def weight_of(token: re.Match[str]) -> float:
    """How much a word's spelling adds to the tagger's chance, or takes from it."""
    word, text, (start, end) = token[0], token.string, token.span()
    if not word.isalpha() or names.is_particle(word):
        return 1
    if word.lower() in _SELDOM_NAMES:
        return 1 / 16
    is_everyday, has_a_capital = is_common(word), word[0].isupper()
    if _GERMAN.search(text, max(0, start - 80), end + 80):
        # Every noun has a capital, and no list holds all compounds.
        return 1 / 8 if len(word) > 11 or (is_everyday and not has_a_capital) else 1 / 2
    before = text[max(0, start - 12) : start]
    if _AFTER_AN_ARTICLE.search(before):
        return 1 / 2 if is_everyday else 1
    if has_a_capital and not word.isupper() and _AFTER_LOWER_CASE.search(before):
        return 16 if not is_everyday else 1 if _IN_A_HEADING.match(text, end) else 8
    if is_everyday:
        return 1 / 2 if has_a_capital else 1 / 6
    return 8 if word.istitle() and len(word) > 1 else 2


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
        return value[0].isupper() and not names.is_a_title(value) and not _is_in_code(guess, text)
    if fold(value) in _PROGRAMS:
        return False
    if label_of(value) and _BEFORE_A_VALUE.match(text, guess.end):
        return False
    if _is_in_code(guess, text):
        return _is_a_name_in_code(guess, words, text)
    return len(words) > 1 or not _IN_AN_IDENTIFIER.match(text, guess.start)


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
