"""Dates. Only a label makes one a date of birth."""

from collections.abc import Iterator

from pipeline.detection.rule import SPACE, Finder, Rule, pattern
from pipeline.detection.words import any_of
from pipeline.findings import Finding, Kind

MONTHS = """
    january, february, march, april, may, june, july, august, september, october, november, december,
    januar, jänner, februar, märz, maerz, mai, juni, juli, oktober, dezember,
    gennaio, febbraio, marzo, aprile, maggio, giugno, luglio, agosto, settembre, ottobre, novembre, dicembre,
    jan, feb, mar, mär, apr, jun, jul, aug, sep, sept, oct, okt, nov, dec, dez, gen, mag, giu, lug, ago, set, ott, dic
"""

_MONTH = rf"(?i:{any_of(MONTHS)})(?![^\W\d])"
_DAY = r"[0-3]?\d(?:st|nd|rd|th|\.|°|º)?"
_YEAR = r"(?:1[89]|20)\d\d"
_FORMS = (
    rf"{_YEAR}([./-])[01]?\d\1[0-3]?\d",
    rf"[0-3]?\d(?: ?([./-]){SPACE}?[0-3]?\d ?\2{SPACE}?{_YEAR}|([./-])[0-3]?\d\3\d\d)",
    rf"{_DAY}(?:{SPACE}(?:of{SPACE})?|[/-])?{_MONTH}(?:\.?,?(?:{SPACE}(?:del )?|[/-])?(?:{_YEAR}|'?\d\d(?![:.]\d)))?",
    rf"(?=[A-Z][A-Za-z]{{2,8}}+\.?\s+\d){_MONTH}\.?{SPACE}(?:{_YEAR}|[0-3]?\d(?:st|nd|rd|th)?(?:,?{SPACE}{_YEAR})?)",
)
DATE = pattern(rf"(?<![^\W_])(?<!\d[./-])(?:{'|'.join(_FORMS)})(?!\d|[./]\d)")
LOOSE_DATE = pattern(
    rf"(?:\d\d?[ .,/]{{1,2}}(?:\d\d?|[A-Z][a-z]{{2,8}})[ .,/]{{1,2}}(?:19|20)\d\d?"
    rf"|(?:\d\d[ .,]{{0,2}}){{2}}(?:{_YEAR}|\d\d)"
    rf"|(?:\d\d?[./])?{_YEAR}(?:\d{{4}}| \d\d \d\d)?|[a-z-]{{5,14}} of {_MONTH}(?:,? {_YEAR})?|[1-4]\d{{4}})(?!\d)"
)
"""Good enough right behind a label: `01 02 1980`, `19800201`, only the year, or a spreadsheet's count of days."""

_BEFORE_A_BIRTH = pattern(r"(?:(?<![*\w])[*∗]|(?<=[^\s*] )[*∗] |(?<=[(,])\* |\bb\. )\Z")
_AFTER_A_BIRTH = pattern(
    r"(?: in(?: [\w/.()-]{1,30}){1,4}| als \w{4,10})? geborene?[nr]?\b"
    r"| \((?i:geburtsdatum|date of birth|dob|data di nascita)\)"
)
_SIGN_OF_A_BIRTH = pattern(r"[*∗] ?\d|b\. \d|geboren|\((?i:geburtsdatum|date of birth|dob|data di nascita)")
_YEAR_OF_BIRTH = pattern(rf"(?:\([*∗] ?|, [*∗] ?|, classe |\(b\. )(?P<value>{_YEAR})(?![\d*-])")
_BEFORE_THE_DATE = {
    Kind.PERSON: pattern(r",? \(|, |[,;\t](?=[\d./-]{0,6}19\d\d)"),
    Kind.BIRTHDATE: pattern(r" (?:and|und|bzw\.|e) "),
}
_LONG_AGO = pattern(r"(?:19\d|200)\d")


def find_births(text: str) -> Iterator[Finding]:
    """Where the sign for `born` stands before a date, or the word stands after it."""
    for date in DATE.finditer(text) if _SIGN_OF_A_BIRTH.search(text) else ():
        start, end = date.span()
        is_signed = _BEFORE_A_BIRTH.search(text, max(0, start - 4), start) and not text.startswith("*", end)
        if is_signed or _AFTER_A_BIRTH.match(text, end):
            yield Finding(start, end, Kind.BIRTHDATE)


def births_behind(findings: list[Finding], text: str) -> Iterator[Finding]:
    """`Ott, Maximiliane (03.05.1980)`, or a couple's second date. A recent date is rather that of a signature."""
    for found in findings:
        gap = _BEFORE_THE_DATE[found.kind].match(text, found.end) if found.kind in _BEFORE_THE_DATE else None
        if gap and text[gap.end() : gap.end() + 1].isdigit():
            date = DATE.match(text, gap.end())
            if date and _LONG_AGO.search(date[0]) and ("(" in gap[0] or " " not in date[0]):
                yield Finding(*date.span(), Kind.BIRTHDATE)


FINDERS: dict[str, Finder] = {"dates of birth": find_births, "years of birth": Rule(Kind.BIRTHDATE, _YEAR_OF_BIRTH)}
find_dates = Rule(Kind.DATE, DATE)
