"""E-mail addresses, also where they are wrapped or spelled out."""

from collections.abc import Iterator

from pipeline.detection.rule import Finder, Rule, pattern
from pipeline.detection.words import is_common
from pipeline.findings import Finding, Kind

USUAL_ENDING = r"(?:com|org|net|edu|gov|info|eu|uk|de|at|ch|it|io)\b"

_WRAP = r"\n[ >]{0,8}"
_AT = rf"(?:@(?:{_WRAP})?|\n@(?=[\w.-]{{2,60}}\.{USUAL_ENDING})| ?[(\[{{] ?(?i:at|ät|chiocciola) ?[)\]}}] ?)"
_DOT = r"(?:\.| ?[(\[{] ?(?i:dot|punkt|punto) ?[)\]}] ?)"
_EMAIL = pattern(
    rf"(?<![\w.+-])[.+_-]{{0,20}}+(?P<address>\w(?:[\w.+%-]|'(?=\w)(?<=[oOdD]')){{0,63}}+{_AT}"
    rf"(?:[^\W_](?:[\w-]|(?<=-){_WRAP}){{0,62}}+(?:\.{_WRAP}(?={USUAL_ENDING})|{_DOT})){{1,8}}"
    r"[^\W\d_]{2,24})(?![^\W_])"
)
_SIGN = pattern(r"@|[(\[{] ?(?i:at|ät|chiocciola)\b")
_WRAPPED_HEAD = pattern(r"(?<=[\s<(:])([a-z][a-z\d.]{1,30})[._-]\n\Z")
_IN_A_URL = pattern(r"://[^\s/:@]*:[^\s/]*\Z")
_NO_MAILBOX = pattern(r"^git@|@\dx\.|\.(?i:png|jpe?g|svg|gif|webp|js|css|service|socket|timer|utf)$")

_PROVIDER = r"(?:gmail|hotmail|yahoo|outlook|icloud|gmx|libero|proton)"
_SIGN_OF_SPELLING = pattern(rf" (?:dot |DOT |@ |at {_PROVIDER})")
_SPELLED = pattern(
    rf"(?i)(?<![\w.-])[\w.-]{{2,40}}+(?: dot \w{{2,30}})? (?:at(?= [\w-]{{2,40}} dot | {_PROVIDER}\.)|@) "
    rf"[\w-]{{2,40}}(?:\.| dot )(?:co(?:\.| dot ))?{USUAL_ENDING}"
)


def find_emails(text: str) -> Iterator[Finding]:
    for match in _EMAIL.finditer(text) if _SIGN.search(text) else ():
        start, reach = match.start("address"), max(0, match.start() - 80)
        if not (_NO_MAILBOX.search(match["address"]) or _IN_A_URL.search(text, reach, start)):
            head = _WRAPPED_HEAD.search(text, reach, start) if text[start - 1] == "\n" else None
            yield Finding(head.start() if head and not is_common(head[1]) else start, match.end(), Kind.EMAIL)


FINDERS: dict[str, Finder] = {
    "e-mail addresses": find_emails,
    "spelled e-mail addresses": Rule(Kind.EMAIL, _SPELLED, sign=_SIGN_OF_SPELLING),
}
