"""Dates. Only a label makes one a date of birth."""

from pipeline.detection.rule import SPACE, Finder, Rule, pattern
from pipeline.detection.words import any_of
from pipeline.findings import Kind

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
LOOSE_DATE = pattern(rf"(?:\d\d[ .,]{{0,2}}\d\d[ .,]{{0,2}}(?:{_YEAR}|\d\d)|(?:\d\d?[./])?{_YEAR}(?:\d{{4}})?)(?!\d)")
"""Good enough right behind a label: `01 02 1980`, `19800201`, or only the year."""

_BIRTH_SIGN = pattern(
    rf"(?m)[*∗](?<![*\w]\*)(?<!^\*(?= )) ?(?P<value>[0-3]?\d\. ?(?:[01]?\d\. ?|{_MONTH} )(?:{_YEAR}|\d\d))(?![\d*])"
)

FINDERS: dict[str, Finder] = {"dates after the sign for born": Rule(Kind.BIRTHDATE, _BIRTH_SIGN)}
find_dates = Rule(Kind.DATE, DATE)
