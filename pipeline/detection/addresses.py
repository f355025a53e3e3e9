"""Postal addresses, whole: flat, street, number, postcode and town."""

import re
from collections.abc import Iterator
from dataclasses import replace

from pipeline.detection.labels import label_of
from pipeline.detection.rule import Finder, Rule, pattern
from pipeline.detection.spans import Span, merged
from pipeline.detection.streets import (
    BREAK,
    ENGLISH_POSTCODE,
    ENGLISH_STREETS,
    ENGLISH_TOWN,
    FRENCH_STREETS,
    GERMAN_LINKS,
    GERMAN_STREETS,
    GERMAN_WORDS,
    HOUSE_NAME,
    HOUSE_NUMBER,
    ITALIAN_STREETS,
    ITALIAN_WORDS,
    NO_STREETS,
    POSTCODE_AND_TOWN,
    ROMANCE_LINKS,
    TOWN,
    UK_POSTCODE,
    UNIT,
    US_STATES,
    WORD,
)
from pipeline.detection.words import in_any_case, is_common
from pipeline.findings import Finding, Kind

REACH = 120

_NUMBER_FIRST = pattern(
    rf"(?=\d)(?<![\w.-])\d{{1,6}}[a-zA-Z]?(?:[/-]\d{{1,4}})?,?[ \n]"
    rf"(?:(?:(?:{WORD}|[NSEW]\.?|St\.|\d{{1,3}}(?:st|nd|rd|th))[ \n]){{1,4}}"
    rf"(?=\p{{Lu}})(?i:{ENGLISH_STREETS})\b(?:\.(?=,))?(?: [NS]?[EW]\b| [NS]\b)?"
    rf"|(?i:{FRENCH_STREETS})(?: {ROMANCE_LINKS}?{WORD}){{1,3}})"
)
_GERMAN_END = pattern(rf"{in_any_case(f'{GERMAN_WORDS}, ring')}[ \n]?(?:Nr\. ?)?{HOUSE_NUMBER}")
_GERMAN_NAME = pattern(
    rf"(?r)(?<![\w.-])(?:{GERMAN_LINKS} |(?:Alte|Neue|Große|Kleine|Obere|Untere)r? |(?:Dr|St|Prof)\.-)?"
    r"\p{Lu}[\p{L}-]{1,40}(?:(?<=er|ER|[^n]e)[ \n]|[\p{L}-])"
)
_ITALIAN_START = pattern(
    rf"\b(?=[\w.]{{3,12}}+\s[A-ZÀ-Þ\dde]){in_any_case(f'{ITALIAN_WORDS}, straße, platz')}\s"
    r"(?=\D{0,90}+\d|.{0,60} snc)"
)
_ITALIAN_STREET = pattern(
    r"(?:(?:Straße|Platz) de[rs] (?:\d\d?\. )?\p{Lu}\p{L}+ "
    rf"|(?:(?=\p{{Lu}}|ul)|(?<=\b(?:in|di|da|a) |, ))(?i:{ITALIAN_STREETS})"
    rf"(?:[ \n]{ROMANCE_LINKS}?(?:{WORD}|\p{{Lu}}\.\p{{L}}*+|\d\d?(?= \p{{Lu}}))){{1,5}}"
    rf",?[ \n](?:n[.°] ?|nr\. ?|civico )?)(?!(?:19|20)\d\d)(?:{HOUSE_NUMBER}|snc\b)"
)
"""`Straße des 17. Juni` is built the same way."""
_NO_STREET = pattern(rf"(?i)\b{NO_STREETS}\b")
_STREET_WORD = pattern(rf"(?i)(?:\w {ENGLISH_STREETS}|\w[ -]?{GERMAN_STREETS})(?!\w)|\b{ITALIAN_STREETS} \w")
_YEAR = pattern(r"(?:19|20)\d\d")
_BOX = pattern(
    r"\b(?:(?i:p\.? ?o\.? box|postfach|casella postale) \d{1,6}(?: \d\d){0,3}"
    r"|(?:Unit|PSC) \d{1,5},? Box \d{1,5})\b"
)
_IN_LOWER_CASE = pattern(
    rf"(?<![\w-])(?:(?:\p{{Ll}}[\p{{Ll}}-]{{2,40}}{GERMAN_STREETS}|{ITALIAN_STREETS}(?: [\p{{Ll}}']{{1,20}}){{1,4}},?)"
    rf" ?\d{{1,4}}[a-z]?(?:,| in| a)? \d{{4,5}} \p{{L}}+"
    rf"|\d{{1,4}}[a-z]? (?:[a-z]{{2,20}} ){{1,3}}{ENGLISH_STREETS},? "
    rf"(?:[a-z]{{2,20}},? ){{1,3}}(?i:{ENGLISH_POSTCODE}))"
)
_SIGN_OF_LOWER_CASE = pattern(r"\d(?:[a-z]?(?:,| in| a)? \d{4,5} [a-z]|[a-z]? ?\d[a-z]{2}\b|(?<=[a-z] \d)\d{4}\b)")

_LAST_LINE = pattern(
    rf"(?=[\d\p{{Lu}}])(?<![\w.,/-])(?:(?P<european>{POSTCODE_AND_TOWN})|{UK_POSTCODE}"
    rf"|(?=[\p{{L}} ]{{2,15}}+\d{{5}})(?:(?<=\p{{Ll}}, )[A-Z]{{2}}|{US_STATES}|[ADF]PO A[AEP]) \d{{5}}(?:-\d{{4}})?\b)"
)
_STREET_BEFORE = pattern(
    r"(?r)(?:(?<=^|[\n\t])\p{Lu}[\p{L}.'-]*(?: [\p{L}.'-]+){1,3}(?=.{0,12}\n)"
    rf"|(?:{GERMAN_LINKS} (?:\p{{Lu}}\p{{L}}+ )?|(?<![\w-]))\p{{Lu}}[\p{{L}}'-]+)"
    rf"\.?,? \d{{1,4}}(?: ?[a-zA-Z])?(?:[/-]\w{{1,3}})?(?:{BREAK}| in )"
)
_TOWN_BEFORE = pattern(
    rf"(?r)(?<![\w-])(?:(?:\d{{1,5}}[a-z]?,? (?:{WORD} ){{0,3}}{WORD}\.?(?:{BREAK}{UNIT})?"
    rf"|(?:{HOUSE_NAME}{BREAK})?{HOUSE_NAME}){BREAK}(?:{ENGLISH_TOWN}{BREAK})??)?{ENGLISH_TOWN}{BREAK}"
)
_PROVINCE_OR_COUNTRY = pattern(r"^\p{Lu}{1,2}-\d|\(\p{Lu}{2}\)$")

_BEGINNING = pattern(
    rf"(?r)\b(?:{UNIT}{BREAK}(?:{HOUSE_NAME}{BREAK})?|(?<![\w.,/:-])\d{{1,5}}[a-z]?,? (?=\p{{Lu}}\D*$)"
    rf"|(?:(?<=\b(?:in|a) )(?:\d{{4,5}} )?|\d{{4,5}} )(?P<town>{WORD})(?: \([A-Z]{{2}}\))?(?:,| in|, in) )"
)
_REST = pattern(
    rf"(?:(?<=[\p{{L}}.]) {HOUSE_NUMBER})?(?:\.?{BREAK}{UNIT}){{0,3}}"
    rf"(?:\.?(?:{BREAK}| in | a )(?:{POSTCODE_AND_TOWN}|(?:{ENGLISH_TOWN}\.?{BREAK}){{0,3}}{ENGLISH_POSTCODE})"
    rf"|(?P<rest>(?:, | in | a |[ \n](?={WORD}(?:[.;\n]|$)))(?P<town>{TOWN})(?:, [A-Z]{{2}}\b)?)(?![\w:]))?"
)
_JOINT = pattern(r",?(?: {1,2}| ?\n {0,40})|-")
_ENDS_WITH_ITS_TOWN = pattern(rf"(?:\D\d{{4,5}} \D+|\D \d{{5}}(?:-\d{{4}})?|{UK_POSTCODE})$")

_WORDS = pattern(
    r"(?:[\p{Lu}\d][\p{L}\d'./-]*+|#\d+)"
    r"(?:,? (?:(?:[a-z]{1,5}[ ']){0,2}\p{Lu}[\p{L}\d'./-]*+|#?\d[\w/-]*+|\(\p{Lu}+\)|- ?\d+))*+"
)
_SENTENCE_END = pattern(r"(?<=\d|\p{L}{5})(?<!(?i:str))\.(?: \p{Lu}|$)")
_MACHINE = pattern(r"[@_=(){}<>\[\]$%\\]|://|:\d|\d\.\d|^0x|\p{L}\.\p{Ll}{2}|^/")


def has_a_street_word(words: str) -> bool:
    return bool(_STREET_WORD.search(words))


def is_no_street(words: str) -> bool:
    return bool(_NO_STREET.search(words))


def find_streets(text: str) -> Iterator[Finding]:
    """Quick patterns find the word for `street`. A short text then need not even compile the slow ones."""
    spans = [match.span() for match in _NUMBER_FIRST.finditer(text)]
    for end in _GERMAN_END.finditer(text):
        name = _GERMAN_NAME.match(text, max(0, end.start() - REACH), end.start())
        # `Berliner Ring 5` is a street, and `Monitoring 5` and `Lieber weg 5` are none.
        if name and (end[0][0].isupper() if name[0][-1].isspace() else not end[0].lower().startswith("ring")):
            spans.append((name.start(), end.end()))
    done = 0
    for word in _ITALIAN_START.finditer(text):
        if word.start() >= done and (street := _ITALIAN_STREET.match(text, word.start())):
            spans.append(street.span())
            done = street.end()
    return (Finding(*span, Kind.ADDRESS) for span in spans if not is_no_street(text[slice(*span)]))


def find_last_lines(text: str) -> Iterator[Finding]:
    """A postcode and a town give away the street before them, whatever it is called."""
    for match in _LAST_LINE.finditer(text):
        start, end = match.span()
        before = (_STREET_BEFORE if match["european"] else _TOWN_BEFORE).match(text, max(0, start - REACH), start)
        if not match["european"] or _is_european_address(text, match, before):
            yield Finding(before.start() if before else start, end, Kind.ADDRESS)


def _is_european_address(text: str, line: re.Match[str], street: re.Match[str] | None) -> bool:
    """`12000 Einwohner` and `2019 Annual Report` have the same shape."""
    if _PROVINCE_OR_COUNTRY.search(line[0]):
        return True
    code, town = re.findall(r"[\d-]{4,}|[^\W\d]{3,}|$", line[0])[:2]
    if not _may_be_a_town(town) or _YEAR.fullmatch(code):
        return False
    if street:
        return not all(map(is_common, re.findall(r"[^\W\d]+", street[0]))) or len(code) == 5
    fills_its_line = text[line.start() - 1 : line.start()] in "\n" and text[line.end() : line.end() + 1] in "\n"
    return fills_its_line and len(code) == 5


def _may_be_a_town(words: str) -> bool:
    return bool(words) and not all(map(is_common, words.split())) and not label_of(words.split()[0])


def made_whole(findings: list[Finding], text: str) -> list[Finding]:
    parts = merged((found for found in findings if found.kind is Kind.ADDRESS), text)
    grown = (replace(part, start=_beginning(part, text), end=_end(part, text)) for part in parts)
    whole: list[Finding] = []
    for found in merged(grown, text):
        if whole and _JOINT.fullmatch(text, whole[-1].end, found.start) and not is_complete(whole[-1], text):
            found = replace(found, start=whole.pop().start)
        whole.append(found)
    return whole + [found for found in findings if found.kind is not Kind.ADDRESS]


def is_complete(address: Finding, text: str) -> bool:
    return bool(_ENDS_WITH_ITS_TOWN.search(text[max(address.start, address.end - REACH) : address.end]))


def _beginning(found: Finding, text: str) -> int:
    before = _BEGINNING.match(text[max(0, found.start - REACH) : found.end], 0, min(found.start, REACH))
    is_part = before and (not before["town"] or _may_be_a_town(before["town"]))
    return found.start - len(before[0]) if before and is_part else found.start


def _end(found: Finding, text: str) -> int:
    if not (rest := _REST.match(text, found.end, found.end + 2 * REACH)):
        return found.end
    if rest["town"] and (not _may_be_a_town(rest["town"]) or is_complete(found, text)):
        return rest.start("rest")
    return rest.end()


def words_of_address(text: str, start: int, end: int, *, closed: bool) -> Span | None:
    """What a label announces as an address. In the open, it ends where a sentence goes on."""
    if closed:
        is_address = any(map(str.isalnum, text[start:end])) and not _MACHINE.search(
            re.sub(r"\(\w+\)", "", text[start:end])
        )
        return (start, end) if is_address else None
    if not (words := _WORDS.match(text, start, end)) or text[words.end() : words.end() + 1] in tuple("_(["):
        return None
    stop = _SENTENCE_END.search(text, start, words.end())
    return None if _MACHINE.search(words[0].partition(" (")[0]) else (start, stop.start() if stop else words.end())


FINDERS: dict[str, Finder] = {
    "streets": find_streets,
    "postcodes and towns": find_last_lines,
    "post boxes": Rule(Kind.ADDRESS, _BOX, sign=pattern(r"(?:ox|OX|fach|FACH|ostale) \d")),
    "addresses in lower case": Rule(Kind.ADDRESS, _IN_LOWER_CASE, sign=_SIGN_OF_LOWER_CASE),
}
