"""Examples that plainly stand for nobody. Only the gate lets them pass: masking never does."""

import ipaddress
import re
from collections.abc import Iterable

from pipeline.detection.words import is_common
from pipeline.findings import Finding, Kind

NOBODY = frozenset(
    """
    alice bob carol charlie dave eve mallory trent john jane doe roe smith max erika mustermann musterfrau muster
    mario rossi tizio caio sempronio pinco pallino foo bar baz acme example sample test demo your yourname my first
    last full name firstname lastname user username someone somebody anonymous johndoe janedoe
    """.split()  # noqa: SIM905
)
ONLY_IN_FULL = {"john", "jane", "smith", "max", "erika", "mario", "rossi"}
STOCK_NAMES = [{"john", "smith"}, {"jane", "smith"}, {"mario", "rossi"}]
SHARED_ACCOUNTS = frozenset(
    """
    me you myuser youruser default public shared guest all admin administrator root runner runneradmin ubuntu debian
    ec2-user vagrant node app appuser dev developer docker vscode codespace jovyan linuxbrew jenkins circleci travis
    git www pi xxx
    """.split()  # noqa: SIM905
)

SLOT_NAME = r"(?:[A-Za-z_][A-Za-z_.-]{0,60}\d?|(?i:your)[A-Za-z _-]{0,60})"
SLOT = re.compile(rf"\$?\{{\{{? ?{SLOT_NAME} ?\}}\}}?|<{SLOT_NAME}>|\$[A-Z_]+\b|%[A-Z_]+%")
"""Such as {{API_KEY}}, ${TOKEN} or <your name>."""
SLOT_REACH = 70

HOST = r"(?:[\w-]+\.)* (?: (?:example|acme|acme-?corp|your-?domain) \.[a-z]{2,3} | example|test|invalid|localhost )"
COMPANY = r"(?:acme|example|beispiel|muster|esempio) (?: ,?\s (?:corp\w*|inc|co|company|ltd|llc|gmbh|ag|srl|spa) \.? )?"
GENERIC = {
    Kind.PERSON: COMPANY,
    Kind.ORG: COMPANY,
    Kind.EMAIL: rf"""
        [^@]+@{HOST} | (?:no-?reply|git|your[._-]?(?:e-?mail|name|address))@.+
        | (?:you|me|user(?:name)?|name|e-?mail|someone|foo|test|first\.last)
          @ (?:my|your)?-?(?:domain|company|e-?mail|host|bar|test) \.[a-z]{{2,3}}
    """,
    Kind.URL: rf"(?:\w+://)? {HOST} (?:[:/?\#].*)?",
    Kind.PHONE: r"(?:\+?1\W?)? (?: (?:\(?\d{3}\)?\W?)? 555 | \(?555\)?\W?\d{3} ) \W?\d{4} | \W*123\W*456\W*7890",
    Kind.ADDRESS: r"123\s(?:main|any|example|fake)\s(?:st|street|road)\b.* | muster(?:str|weg|gasse).*",
    Kind.SECRET: r"""
        (?:[a-z]+\d?\d?[-_]){0,3} (?: x{3,} | \*{3,} | \.{3} | … ) [x*_-]*
        | (?:[a-z]+[-_]){0,2} (?:your|insert|dummy|fake) [-_\s] [a-z_\s-]*
        | [a-z_-]{0,20} (?:change[-_]?me|placeholder|redacted) [a-z_-]*
        | \S*(?-i:EXAMPLE(?:KEY)?) | example | pass(?:word)? | secret | token
    """,
}
EXAMPLE_NETWORKS = [
    ipaddress.ip_network(network)
    for network in (
        "192.0.2.0/24",
        "198.51.100.0/24",
        "203.0.113.0/24",
        "2001:db8::/32",
        "1.2.3.4",
        "1.1.1.1",
        "1.0.0.1",
        "8.8.8.8",
        "8.8.4.4",
        "9.9.9.9",
    )
]


def is_generic(text: str, found: Finding) -> bool:
    value = text[found.start : found.end]
    if found.kind is not Kind.TERM and _fills_slot(text, found):
        return True
    if found.kind is Kind.PERSON and _is_nobody(value):
        return True
    if found.kind is Kind.IP:
        return _is_example_address(value)
    return found.kind in GENERIC and bool(re.fullmatch(GENERIC[found.kind], value, re.I | re.S | re.X))


def without_generic(text: str, findings: Iterable[Finding]) -> list[Finding]:
    """Beside John Doe, John alone is nobody too."""
    judged = [(found, is_generic(text, found), _words(text[found.start : found.end])) for found in findings]
    nobodies = {word for found, generic, words in judged if generic and found.kind is Kind.PERSON for word in words}
    return [
        found
        for found, generic, words in judged
        if not generic and not (found.kind is Kind.PERSON and len(words) == 1 and words <= nobodies)
    ]


def is_generic_account(name: str) -> bool:
    return name.casefold() in SHARED_ACCOUNTS or _is_nobody(name)


def _is_nobody(name: str) -> bool:
    """John Doe and John Smith are nobody. John alone, Max Smith and Alice Thackwray may well be somebody."""
    words = _words(name)
    return words in STOCK_NAMES or (words <= NOBODY and not words <= ONLY_IN_FULL)


def _words(name: str) -> set[str]:
    """Without the plain words that the model may take along, as in `Bob the key`."""
    words = re.findall(r"[^\W\d_]+", re.sub(r"['’]s$", "", name))
    plain = {word for word in words if word.islower() and is_common(word) and word not in NOBODY}
    return {word.casefold() for word in words if name.islower() or word not in plain}


def _fills_slot(text: str, found: Finding) -> bool:
    slots = SLOT.finditer(text, max(found.start - SLOT_REACH, 0), found.end + SLOT_REACH)
    return any(slot.start() <= found.start and found.end <= slot.end() for slot in slots)


def _is_example_address(value: str) -> bool:
    try:
        address = ipaddress.ip_address(value)
    except ValueError:
        return False
    return any(address in network for network in EXAMPLE_NETWORKS)
