"""Seeing through the usual errors of OCR."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache

from pipeline.detection.emails import USUAL_ENDING
from pipeline.detection.labels import long_labels
from pipeline.detection.plain import Plain
from pipeline.detection.rule import ALONE_AFTER, ALONE_BEFORE, Finder, Rule, digits_of, pattern
from pipeline.detection.words import fold, is_common
from pipeline.findings import Finding, Kind

EDGE = 3
SHORTEST = 5

_AS_DIGITS = str.maketrans("OoQD@Iil|!ZzSs$GBg", "000001111122555689")
_AS_LETTERS = str.maketrans("01358|", "olesBl")
_MIXED_WORD = pattern(r"(?<![\w|])(?:(?=[^\W\d]*+[\d|])|(?<=\d[ -])\$(?=\d))[\w|]{2,40}+(?:@(?![^\W\d]| ?\w+\.[a-z]))?")
_WORD = pattern(r"[^\W_]{4,40}")
_ALIKE = str.maketrans("01i58", "ollsb")

_ENDING = rf"(?: ?[.,] ?(?i:{USUAL_ENDING}|0rg|c0m|corn\b)|\.co\.uk)"
_EMAIL = pattern(
    r"(?<![\w.-])(?:(?:[a-z]{2,20}[.,] )?[\w.-]{2,64}+ ?(?:[@©®€&]|\([@aDdw]\)?) ?"
    rf"[\w-]{{2,40}}(?:[. ][a-z-]{{2,40}})?{_ENDING}"
    r"|(?<![/@])(?!www)[a-z]{1,30}+[._][a-z]{2,30}(?:[A-Z\d ]{1,2}[a-z-]{3,40}|[a-z-]{7,40})"
    rf"\.{USUAL_ENDING}(?![./]\w))"
)
_PHONE = pattern(
    rf"{ALONE_BEFORE}(?:(?:[({{\[]\d{{3}}[)}}\]] ?-? ?|\d{{3}} ?[-/—] ?)\d{{3}} ?[-—~.] ?\d{{3,4}}"
    rf"|(?<!\d )[T2]?[2-9]\d\d (?:[2-9]\d\d ?\d{{4}})(?! \d{{3}})){ALONE_AFTER}"
)
_STREET = pattern(r"\b[a-zäöü-]{4,40}(?:str\.|stra(?:ss|\w)e|weg|gasse|allee) ?\d{1,3}[a-z]?\b")
_SSN = pattern(rf"{ALONE_BEFORE}\d{{3}} ?- ?\d\d ?- ?\d{{4}}{ALONE_AFTER}")
_BEFORE_A_VALUE = pattern(r"\b[^\W\d_]{6,30}+(?=:|\t| \d)")
_IBAN = pattern(
    r"\b(?:[A-Z]{2} ?(?:\d\w|\w\d)(?: ?[A-Z\d]{3,5}){3,8}|[A-Z\d]{2}\d\d(?: [A-Z\d]{4}){4,7})(?: \d{1,3})?\b"
)
_CARD = pattern(rf"{ALONE_BEFORE}[3-6]\d{{3}}(?:[ -]\d{{3,5}}){{3}}{ALONE_AFTER}")

FINDERS: dict[str, Finder] = {
    "misread e-mail addresses": Rule(Kind.EMAIL, _EMAIL, sign=pattern(_ENDING)),
    "misread phones": Rule(Kind.PHONE, _PHONE),
    "misread social security numbers": Rule(Kind.ID, _SSN),
    "misread streets": Rule(Kind.ADDRESS, _STREET),
    "misread IBANs": Rule(Kind.IBAN, _IBAN, lambda number: len(digits_of(number)) >= 15),
    "misread cards": Rule(Kind.CARD, _CARD),
}


def correct_labels(plain: Plain) -> None:
    plain.apply(_BEFORE_A_VALUE, _nearest_label)


def _nearest_label(match: re.Match[str]) -> str:
    from rapidfuzz.distance import Levenshtein
    from rapidfuzz.process import extractOne

    word = match[0]
    if is_common(word) or fold(word) in _label_outlines():
        return word
    nearest = extractOne(_outline(word), _label_outlines(), scorer=Levenshtein.distance, score_cutoff=1)
    # The word itself stays, since it may be a name after all.
    return f"{word} {str(nearest[2]).capitalize()}" if nearest else word


@cache
def _label_outlines() -> dict[str, str]:
    return {label: _outline(label) for label in long_labels()}


def repaired(text: str) -> str:
    """Letters among digits become the digits that they resemble, and the other way round. Offsets stay."""
    return _MIXED_WORD.sub(_repair, text)


def _repair(match: re.Match[str]) -> str:
    word = match[0]
    digits = len(digits_of(word))
    if (number := word.translate(_AS_DIGITS)).isdecimal() and 2 * digits >= len(word) - 1:
        return number
    if len(word) > 3 and digits <= len(word) // 4 and not word[-2:].isdecimal() and not word.isupper():
        letters = word.translate(_AS_LETTERS)
        return letters.capitalize() if word[0].isdecimal() and letters.isalpha() else letters
    return word


class NearMisses:
    """Finds known names and numbers with a wrong, lost or added character, or fused with their neighbour.

    One error leaves the head or the tail of a word intact, so only values that share either are compared.
    """

    def __init__(self) -> None:
        self._waiting: list[tuple[str, Kind]] = []
        self._by_edge: defaultdict[str, list[tuple[str, Kind]]] = defaultdict(list)

    def add(self, key: str, kind: Kind) -> None:
        if len(key) >= (SHORTEST if kind in (Kind.PERSON, Kind.TERM) else 8) and kind is not Kind.BIRTHDATE:
            self._waiting.append((key, kind))

    def find(self, text: str) -> Iterator[Finding]:
        self._index_waiting()
        for word in _WORD.finditer(text):
            if not is_common(word[0]) and (kind := self._resembled(word[0])):
                yield Finding(*word.span(), kind)

    def _index_waiting(self) -> None:
        """Put off until a scan is met, which most texts never are."""
        while self._waiting:
            key, kind = self._waiting.pop()
            if not is_common(key):
                outline = _outline(key)
                self._by_edge[f"{outline[:EDGE]}-"].append((outline, kind))
                self._by_edge[f"-{outline[-EDGE:]}"].append((outline, kind))

    def _resembled(self, word: str) -> Kind | None:
        from rapidfuzz.distance import Levenshtein

        outline = _outline(word)
        for known, kind in self._by_edge.get(f"{outline[:EDGE]}-", []) + self._by_edge.get(f"-{outline[-EDGE:]}", []):
            errors = 2 if len(known) > 8 and kind is Kind.PERSON else int(len(known) > SHORTEST or word[0].isupper())
            is_fused = len(known) > SHORTEST and known in outline
            if is_fused or Levenshtein.distance(outline, known, score_cutoff=errors) <= errors:
                return kind
        return None


def _outline(word: str) -> str:
    return fold(word).translate(_ALIKE).replace("rn", "m").replace("vv", "w")
