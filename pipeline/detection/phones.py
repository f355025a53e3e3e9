"""Phone numbers whose form gives them away. Those that need a label are in `values`."""

import re
from collections.abc import Iterator
from functools import cache

from pipeline.detection.rule import ALONE_AFTER, ALONE_BEFORE, SPACE, Finder, Rule, digits_of, pattern
from pipeline.findings import Finding, Kind

EXTENSION = r"(?: ?(?:x|[eE]xt\.?|DW|int\.) ?\d{1,5})?"

_GROUP_BREAK = rf"(?: ?[/-] ?|\.|{SPACE})"
_INTERNATIONAL = pattern(
    r"(?=[(+0])(?<![\w+.,:/-](?=0))(?<![\d+)\]])(?:\((?=\+\d{1,3}\)))?(?:\+(?: (?=\d{1,3}\D))?|"
    r"00(?=\d{1,3}[ /(-]|(?:39|4[1349])[1-9]\d{8,10}\b))"
    rf"(?P<number>[1-9](?:\)?{_GROUP_BREAK}?\(?\d){{6,18}})"
)
_DIGITS = pattern(r"\(0\)|\d+")
_END = pattern(rf"{EXTENSION}(?![^\W_]|[,:]\d\d\b)")

_NATIONAL_FORMS = {
    "North America": (
        rf"(?:(?:1|001)[ .-]?)?(?:\(\d{{3}}\){SPACE}?-?\d{{3}}(?:[ .-]|- |-\n)?|\d{{3}}-\n?\d{{3}}-\n?"
        r"|[2-9]\d\d(?:\.\d{3}\.|[ /]\d{3}-))\d{4}"
    ),
    "North America, spaced": r"(?<!\d )[2-9](?!00)\d\d [2-9]\d\d \d{4}(?! \d)",
    "Europe, after the trunk prefix 0": (
        rf"(?<!\d[ /:])(?:\(0 ?[1-9][\d ]{{0,5}}\){SPACE}?|0[1-9]\d{{0,4}}{_GROUP_BREAK}|0 [1-9][\d ]{{1,5}}/ ?)"
        r"\d{2,8}(?:(?:[ .-]| - (?!0)|\n(?=\d{3}))\d{2,6}){0,4}(?:-\d)?"
    ),
    "British and German mobile, unspaced": r"(?<![/_=#-])0(?:7[1-9]\d{8}|1[5-7]\d{8,9})",
    "Italian mobile": r"(?<!\d )3[2-9]\d(?:[ /.-]\d{6,7}|[ .-]\d{3}[ .-]\d{4}|[ .]\d\d[ .]\d\d[ .]\d{3})",
}
_NATIONAL = pattern(rf"(?=[\d(]){ALONE_BEFORE}(?:{'|'.join(_NATIONAL_FORMS.values())}){EXTENSION}{ALONE_AFTER}")
_NO_PHONE = pattern(
    r"\d\d(?:[ .-]\d\d[ .-]|[ /.-])(?:19|20)\d\d\b|\d\d[.-]\d\d[.-]\d\d |(?:\d\d\s){5}|0\d*\.\d+$|\d\d\.\d\d ?-|.*  "
)
"""Dates, dumps of bytes, fractions, opening hours and columns of figures."""
_AFTER_A_LETTER = pattern(r"(?<![\w.-])[TMFP][.:] ?(?P<value>\(?0\d[\d ()/-]{6,16}\d|3\d{9})(?!\w)")
"""As signatures abbreviate telephone, mobile and fax."""


def find_international(text: str) -> Iterator[Finding]:
    """A number ends with the last group of digits that its country's numbering plan has room for."""
    for match in _INTERNATIONAL.finditer(text) if "+" in text or "00" in text else ():
        digits, end = "", 0
        for group in _DIGITS.finditer(text, *match.span("number")):
            if end and "\n" in text[end : group.start()] and (len(digits) > 10 or len(group[0]) < 3):
                break
            digits += group[0] * (group[0] != "(0)")
            if len(digits) > 7 and len(digits) in _lengths(digits[:3]) and (tail := _END.match(text, group.end())):
                end = tail.end()
        if end and not re.fullmatch(r"\+\d+\.\d+(?<!\.\d{9})", text[match.start() : end]):
            yield Finding(match.start(), end, Kind.PHONE)


@cache
def _lengths(first_digits: str) -> range:
    """How many digits a number that starts like this can have, with its country code."""
    import phonenumbers

    for code in (first_digits[:1], first_digits[:2], first_digits):
        region = phonenumbers.region_code_for_country_code(int(code))
        if (plan := phonenumbers.PhoneMetadata.metadata_for_region(region)) and plan.general_desc:
            lengths = plan.general_desc.possible_length
            # One more, since people leave in the trunk prefix.
            return range(len(code) + min(lengths), min(15, len(code) + max(lengths) + (code != "1")) + 1)
    return range(0)


def _is_national(number: str) -> bool:
    return len(digits_of(number)) >= 9 and not _NO_PHONE.match(number)


FINDERS: dict[str, Finder] = {
    "international phones": find_international,
    "national phones": Rule(Kind.PHONE, _NATIONAL, _is_national),
    "phones in signatures": Rule(Kind.PHONE, _AFTER_A_LETTER, _is_national, sign=pattern(r"[.:] ?\(?[03]\d")),
}
