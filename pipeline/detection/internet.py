"""IP and web addresses."""

import ipaddress
import re
from collections.abc import Iterator

from pipeline.detection.rule import Finder, Rule, pattern
from pipeline.findings import Finding, Kind

_IP = pattern(
    r"(?=\d{1,3}+\.\d|[23][\da-fA-F]{3}:)(?<![^\W_]|\.)"
    r"(?:(?:\d{1,3}\.){3}\d{1,3}(?![^\W_]|\.\d)|(?<![\dA-F]:)[23][\da-fA-F]{3}(?::[\da-fA-F]{0,4}){2,7}(?![\w:]))"
)
_SIGN = pattern(r"\.\d{1,3}\.\d{1,3}\.\d|:[\da-fA-F]{0,4}:")
_NOT_PERSONAL = [
    ipaddress.ip_network(network)
    for network in (
        "0.0.0.0/8", "10.0.0.0/8", "127.0.0.0/8", "169.254.0.0/16", "172.16.0.0/12", "192.168.0.0/16", "224.0.0.0/3"
    )
]  # fmt: skip
_PREFIX_LENGTH = pattern(r"(?<=[.:]0)/\d\d?\b")
_BEFORE_A_VERSION = pattern(
    r"(?i:version\w*|\bver|\bv|build|release|firmware|\brev|section|clause|\boid|§)\W{1,5}$|[=<>~]=\s?$|[A-Z][a-z]+/$"
)
_BEFORE_AN_IP = pattern(
    r"(?i:\bip|ip\b|addr|host|client|remote|server|peer|forwarded|from|\bvon|\bda|dns|\bping|ssh|src|//|@).{0,12}$"
)
_AFTER_AN_IP = pattern(r":\d{2,5}\b| - | port ")

_URL = pattern(r"""\b(?:(?:https?|ftp)://|www\.)[^\s<>"'`]{0,2000}[^\s<>"'`.,;:!?)\]}]""")


def find_ips(text: str) -> Iterator[Finding]:
    for match in _IP.finditer(text) if _SIGN.search(text) else ():
        is_network = match[0].endswith("::") or _PREFIX_LENGTH.match(text, match.end())
        if _is_public(match[0]) and not is_network and not _is_version(match, text):
            yield Finding(*match.span(), Kind.IP)


def _is_public(candidate: str) -> bool:
    try:
        address = ipaddress.ip_address(candidate)
    except ValueError:
        return False
    return not any(address in network for network in _NOT_PERSONAL)


def _is_version(match: re.Match[str], text: str) -> bool:
    """Small numbers make a version or a clause, unless the text speaks of networks."""
    if ":" in match[0]:
        return False
    before = text[max(0, match.start() - 24) : match.start()]
    if _BEFORE_A_VERSION.search(before):
        return True
    has_small_numbers = max(map(int, match[0].split(".")[:3])) < 20
    return has_small_numbers and not (_BEFORE_AN_IP.search(before) or _AFTER_AN_IP.match(text, match.end()))


FINDERS: dict[str, Finder] = {"IP addresses": find_ips}
find_urls = Rule(Kind.URL, _URL)
