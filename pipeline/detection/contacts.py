"""Ways to reach someone: e-mail, phone, IP and web addresses."""

import ipaddress
import re
from collections.abc import Iterator
from functools import cache

from pipeline.detection.rule import ALONE_AFTER, ALONE_BEFORE, SPACE, Finder, Rule, digits_of, pattern
from pipeline.detection.words import is_common
from pipeline.findings import Finding, Kind

_WRAP = r"\n[ >]{0,8}"
_AT = rf"(?:@(?:{_WRAP})?|{_WRAP}@| ?[(\[{{] ?(?i:at|ät|chiocciola) ?[)\]}}] ?)"
_DOT = r"(?:\.| ?[(\[{] ?(?i:dot|punkt|punto) ?[)\]}] ?)"
USUAL_ENDING = r"(?:com|org|net|edu|gov|info|eu|uk|de|at|ch|it|io)\b"
_EMAIL = pattern(
    rf"(?<![\w.+-])\w(?:[\w.+%-]|'(?=\w)(?<=[oOdD]')){{0,63}}+{_AT}"
    rf"(?:[^\W_](?:[\w-]|(?<=-){_WRAP}){{0,62}}+(?:\.{_WRAP}(?={USUAL_ENDING})|{_DOT})){{1,8}}[^\W\d_]{{2,24}}(?![^\W_])"
)
_SIGN_OF_AN_EMAIL = pattern(r"@|[(\[{] ?(?i:at|ät|chiocciola)\b")
_SPELLED_EMAIL = pattern(
    rf"(?<![\w.-])[\w.-]{{2,40}}+(?: dot \w{{2,30}})? (?:at(?= [\w-]+ dot )|@) [\w-]{{2,40}}(?:\.| dot )"
    rf"(?:co(?:\.| dot ))?{USUAL_ENDING}"
)
_WRAPPED_HEAD = pattern(r"(?<=[\s<(:])([a-z][a-z\d.]{1,30})[._-]\n\Z")
_IN_A_URL = pattern(r"://[^\s/:@]*:[^\s/]*\Z")
_NO_MAILBOX = pattern(r"^git@|@\dx\.|\.(?:png|jpe?g|svg|gif|webp|js|css|service|socket|timer)$")

EXTENSION = r"(?: ?(?:x|[eE]xt\.?|DW|int\.) ?\d{1,5})?"
_GROUP_BREAK = rf"(?: ?[/-] ?|\.|{SPACE})"
_INTERNATIONAL = pattern(
    rf"(?=[(+0])(?<![\w+.,:/-](?=0))(?<![\d+)\]])(?:\((?=\+\d{{1,3}}\)))?(?:\+(?: (?=\d{{1,3}}\D))?|00(?=\d{{1,3}}[ /(-]))"
    rf"(?P<number>[1-9](?:\)?{_GROUP_BREAK}?\(?\d){{6,18}})"
)
_DIGITS = pattern(r"\(0\)|\d+")
_PHONE_END = pattern(rf"{EXTENSION}(?![^\W_]|[,:]\d\d\b)")
_NATIONAL_PHONES = {
    "North America": rf"(?:(?:1|001)[ .-]?)?(?:\(\d{{3}}\){SPACE}?\d{{3}}[ .-]?|\d{{3}}-\d{{3}}-|[2-9]\d\d\.\d{{3}}\.)\d{{4}}",
    "Europe, after the trunk prefix 0": (
        rf"(?<!\d[ /:])(?:\(0[1-9][\d ]{{0,5}}\){SPACE}?|0[1-9]\d{{0,4}}{_GROUP_BREAK})"
        rf"\d{{2,8}}(?:(?:[ .-]|\n(?=\d{{3}}))\d{{2,6}}){{0,4}}(?:-\d)?"
    ),
    "Italian mobile": r"(?<!\d )3[2-9]\d(?:[ /.-]\d{6,7}|[ .-]\d{3}[ .-]\d{4}|[ .]\d\d[ .]\d\d[ .]\d{3})",
}
_NATIONAL = pattern(rf"(?=[\d(]){ALONE_BEFORE}(?:{'|'.join(_NATIONAL_PHONES.values())}){EXTENSION}{ALONE_AFTER}")
_NO_PHONE = pattern(r"\d\d(?:[ .-]\d\d[ .-]|[ /.-])(?:19|20)\d\d\b|\d\d[.-]\d\d[.-]\d\d |(?:\d\d\s){5}|\d+\.\d+$")
"""Dates, dumps of bytes and fractions."""

_IP = pattern(
    r"(?=[\da-fA-F]{1,4}+[.:][\da-fA-F])(?<![\w.])"
    r"(?:(?:\d{1,3}\.){3}\d{1,3}(?![^\W_]|\.\d)|(?<!\w:)[23][\da-fA-F]{3}(?::[\da-fA-F]{0,4}){2,7}(?![\w:]))"
)
_PREFIX_LENGTH = pattern(r"(?<=[.:]0)/\d\d?\b")
_NOT_PERSONAL = [
    ipaddress.ip_network(network)
    for network in ("0.0.0.0/8", "10.0.0.0/8", "127.0.0.0/8", "169.254.0.0/16", "172.16.0.0/12", "192.168.0.0/16", "224.0.0.0/3")
]  # fmt: skip
_BEFORE_A_VERSION = pattern(
    r"(?i:version\w*|\bver|\bv|build|release|firmware|\brev|section|clause|\boid|§)\W{1,5}$|[=<>~]=\s?$|[A-Za-z]/$"
)
_BEFORE_AN_IP = pattern(r"(?i:ip|addr|host|client|remote|server|peer|from|\bvon|\bda|dns|ping|ssh|//|@).{0,12}$")

_URL = pattern(r"""\b(?:(?:https?|ftp)://|www\.)[^\s<>"'`]{0,2000}[^\s<>"'`.,;:!?)\]}]""")


def find_emails(text: str) -> Iterator[Finding]:
    for match in _EMAIL.finditer(text) if _SIGN_OF_AN_EMAIL.search(text) else ():
        start, reach = match.start(), max(0, match.start() - 80)
        if not (_NO_MAILBOX.search(match[0]) or _IN_A_URL.search(text, reach, start)):
            head = _WRAPPED_HEAD.search(text, reach, start) if text[start - 1] == "\n" else None
            yield Finding(head.start() if head and not is_common(head[1]) else start, match.end(), Kind.EMAIL)
    if " dot " in text or " @ " in text:
        yield from Rule(Kind.EMAIL, _SPELLED_EMAIL)(text)


def find_international_phones(text: str) -> Iterator[Finding]:
    """A number ends with the last group of digits that its country's numbering plan has room for."""
    for match in _INTERNATIONAL.finditer(text):
        digits, end = "", 0
        for group in _DIGITS.finditer(text, *match.span("number")):
            if end and "\n" in text[end : group.start()] and (len(digits) > 10 or len(group[0]) < 3):
                break
            digits += group[0] * (group[0] != "(0)")
            if len(digits) in _phone_lengths(digits[:3]) and (tail := _PHONE_END.match(text, group.end())):
                end = tail.end()
        if end and not re.fullmatch(r"\+\d+\.\d+(?<!\.\d{9})", text[match.start() : end]):
            yield Finding(match.start(), end, Kind.PHONE)


@cache
def _phone_lengths(first_digits: str) -> range:
    """How many digits a number that starts like this can have, with its country code."""
    import phonenumbers

    for code in (first_digits[:1], first_digits[:2], first_digits):
        region = phonenumbers.region_code_for_country_code(int(code or 0))
        if (plan := phonenumbers.PhoneMetadata.metadata_for_region(region)) and plan.general_desc:
            lengths = plan.general_desc.possible_length
            # One more, since people leave in the trunk prefix.
            return range(max(8, len(code) + min(lengths)), min(15, len(code) + max(lengths) + (code != "1")) + 1)
    return range(0)


def _is_national_phone(number: str) -> bool:
    return len(digits_of(number)) >= 9 and not _NO_PHONE.match(number)


def find_ips(text: str) -> Iterator[Finding]:
    for match in _IP.finditer(text):
        before = text[max(0, match.start() - 24) : match.start()]
        is_network = match[0].endswith("::") or _PREFIX_LENGTH.match(text, match.end())
        if _is_public(match[0]) and not is_network and not _is_version(match[0], before):
            yield Finding(*match.span(), Kind.IP)


def names_a_version(key: str) -> bool:
    return bool(_BEFORE_A_VERSION.search(f"{key}: "))


def _is_public(candidate: str) -> bool:
    try:
        address = ipaddress.ip_address(candidate)
    except ValueError:
        return False
    return not any(address in network for network in _NOT_PERSONAL)


def _is_version(address: str, before: str) -> bool:
    if ":" in address:
        return False
    has_small_numbers = max(map(int, address.split(".")[:3])) < 20
    return bool(_BEFORE_A_VERSION.search(before)) or (has_small_numbers and not _BEFORE_AN_IP.search(before))


FINDERS: dict[str, Finder] = {
    "e-mail addresses": find_emails,
    "international phones": find_international_phones,
    "national phones": Rule(Kind.PHONE, _NATIONAL, _is_national_phone),
    "IP addresses": find_ips,
}
find_urls = Rule(Kind.URL, _URL)
