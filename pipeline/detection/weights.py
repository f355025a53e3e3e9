"""What a word's spelling adds to the tagger's chance that it is a name, or takes from it.

A capital in the middle of an English or Italian sentence is strong evidence. In German it is none.
"""

import re

from pipeline.detection import names
from pipeline.detection.rule import pattern
from pipeline.detection.words import is_common, listed

WEIGHTS = {
    # For a rare word, and for an everyday one.
    "within a sentence": (8, 4),
    "in a heading": (4, 1),
    "opens a sentence": (4, 1 / 2),
    "needs its capital anyway": (2, 1 / 2),
    "lower case": (2 / 3, 1 / 8),
    "another language": (1 / 2, 1 / 2),
    "another language, lower case": (1 / 24, 1 / 24),
    "German noun": (3 / 2, 1),
    "German, no name": (1 / 8, 1 / 8),
}

_SELDOM_NAMES = frozenset(
    listed("""
    monday, tuesday, wednesday, thursday, friday, saturday, sunday, mon, tue, wed, thu, fri, sat, sun, hi, hey, hello,
    hallo, ciao, dear, thanks, cheers, best, regards, lg, vg, mfg, md, phd, msc, pat, n, signori, spett, re, fwd, cc,
    inc, ltd, lgs, fisc, montag, dienstag, mittwoch, donnerstag, freitag, samstag, sonntag, lunedì, martedì, mercoledì,
    giovedì, venerdì, sabato, domenica
    """)
)

_GERMAN = pattern(r"\b(?:der|das|und|mit|nicht|bei|vom|ist|eine?|auf|zu|sich|keine?|wurde|nach|für)\b|[a-z][äöüß][a-z]")
_AFTER_LOWER_CASE = pattern(r"(?:\b[a-zà-ÿ]+|[a-zà-ÿ]{5}),?[ ']\Z")
_AFTER_AN_ARTICLE = pattern(r"(?i)\b(?:the|an|my|your|our|il|un|una|gli|ai) \Z")
_GLUED = pattern(r"(?<=[/_=;])|(?<=\d-)|(?<=\w\.)[a-z]|\w+(?:[/_]|\.[a-z]|-\d)")
_IN_A_HEADING = pattern(r" [A-Z]")
_LOWER_CASE_WORD = pattern(r"(?<= )[a-zà-ÿ]{3,}(?=[ ,])")
_OF_A_NATION = ("ian", "ish", "ese", "ean", "can", "ic", "iss")


def weight_of(token: re.Match[str]) -> float:
    word, text, (start, end) = token[0], token.string, token.span()
    if not word.isalpha():
        # `Page1` is no name, while `27b` may be part of an address.
        return 1 / 16 if len(word) > 4 and is_common(word.rstrip("0123456789")) else 1
    if names.is_particle(word):
        return 1
    if word.lower() in _SELDOM_NAMES:
        return 1 / 40
    if _GLUED.match(text, start) or (len(word) == len(text) and word.islower()):
        return 1 / 4
    return WEIGHTS[_spelling(word, text, start, end)][is_common(word)]


def weight_if_misread(token: re.Match[str]) -> float:
    """OCR makes rare words out of everyday ones."""
    return min(weight_of(token), 1 / 8 if token[0].islower() else 1)


def _spelling(word: str, text: str, start: int, end: int) -> str:
    if _GERMAN.search(text, max(0, start - 80), end + 80):
        return "German, no name" if len(word) > 11 or word.islower() else "German noun"
    if _is_in_another_language(text[max(0, start - 80) : end + 80]):
        return "another language, lower case" if word.islower() else "another language"
    if word.islower():
        return "lower case"
    before = text[max(0, start - 12) : start]
    if not word.istitle() or len(word) == 1 or word.endswith(_OF_A_NATION) or _AFTER_AN_ARTICLE.search(before):
        return "needs its capital anyway"
    if _AFTER_LOWER_CASE.search(before):
        return "in a heading" if _IN_A_HEADING.match(text, end) else "within a sentence"
    return "opens a sentence"


def _is_in_another_language(around: str) -> bool:
    """There every word is a rare one."""
    words = _LOWER_CASE_WORD.findall(around)
    return len(words) > 6 and 2 * sum(map(is_common, words)) < len(words)
