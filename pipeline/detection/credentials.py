"""Keys, tokens and passwords that can be told without a label."""

import re

from pipeline.detection.rule import Finder, Rule, pattern
from pipeline.findings import Kind

_TOKENS = {
    "OpenAI, Anthropic and their like": r"(?:sk|pk|xai|pplx)-(?=[\w-]{0,60}\d)[\w-]{20,}",
    "Stripe": r"(?:[srp]k_(?:live|test)|whsec)_\w{10,}",
    "GitHub": r"(?:gh[pousr]|github_pat)_\w{20,}",
    "GitLab": r"gl(?:pat|rt|dt|ptt)-[\w.-]{16,}\w",
    "AWS": r"A(?:KIA|SIA)[A-Z\d]{16}",
    "Google": r"(?:AIza|ya29\.|GOCSPX-)[\w-]{20,}",
    "Slack": r"(?:xox[a-z]|xapp)-[\w-]{10,}",
    "Hugging Face, npm, Groq and Replicate": r"(?:hf|npm|gsk|r8)_[A-Za-z\d]{28,}",
    "Shopify and DigitalOcean": r"(?:shp[a-z]{2}|do[opr]_v1)_[A-Za-z\d]{28,}",
    "Docker Hub, Linear, Notion and Tavily": r"(?:dckr_pat_|lin_api_|ntn_|tvly-)[\w-]{24,}",
    "PyPI": r"pypi-Ag[\w-]{30,}",
    "SendGrid": r"SG\.[\w-]{16,64}\.[\w-]{16,}",
    "Twilio and Mailgun": r"(?:SK|key-)[\da-f]{32}\b",
    "Vault": r"hv[sb]\.[\w-]{20,}",
    "age": r"AGE-SECRET-KEY-1\w{50,}",
    "Telegram": r"\d{8,10}:AA[\w-]{30,}",
    "JSON web token": r"eyJ[\w-]{8,}+\.[\w-]{8,}+\.[\w-]*",
    "password hash": r"\$(?:2[abxy]|argon2i?d?|[156y]|apr1)\$[\w$./+=,]{20,}",
}
_TOKEN = pattern(rf"(?a)(?<![^\W_]|-)(?=\S{{16}})(?:{'|'.join(_TOKENS.values())})")

# A key that is cut off goes too: tools often show only the head of a file.
_PRIVATE_KEY = pattern(
    r"-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----"
    r"(?:(?:[^-]|-(?!----)){20,8000}+-----END [A-Z ]{0,40}-----|(?:\s{1,40}[\w+/=]{16,}+)++)"
)
_IN_URL = pattern(r"""://[^\s/:@"']{0,64}:(?P<value>[^\s/"']{1,128})@(?=[\w\[])""")
_WEBHOOK = pattern(r"https://(?:hooks\.slack\.com/services|discord(?:app)?\.com/api/webhooks)/(?P<value>[\w/-]{20,})")
_IN_HEADER = pattern(r"(?:Bearer|bearer|Authorization\W{1,4}(?:Basic|[Tt]oken)) (?P<value>[\w.~+/=:-]{7,}[\w=])")
_IN_COMMAND = pattern(
    r"""(?:curl [^\n]{0,200}?(?:-u|--user) ["']?[\w.@-]{1,64}:"""
    r"""|mysql\w{0,8} [^\n]{0,200}?(?<= )-p"""
    r"""|(?:sshpass|login|mongo\w{0,8}) [^\n]{0,80}?(?<= )-p ["']?|redis-cli [^\n]{0,80}?(?<= )-a )"""
    r"""(?P<value>[^\s"';]+)"""
)
_SIGN_OF_A_COMMAND = pattern(r" -(?:[upa]|-user)")
_ANY_KEY = pattern(r"""(?:_(?:KEY|SK|PAT|SALT) ?[=:] ?["']?|[?&](?:key|sig|code)=)(?P<value>[\w+/=-]{16,})""")
"""Elsewhere a `key` is seldom a secret."""
_WITH_A_LOGIN = pattern(
    r"(?i:login|credentials|creds|zugang\w{0,6}|credenziali)(?: is| are| with)?:? [\w.@-]{2,40} ?/ ?"
    r"""(?P<value>[^\s"'/]{5,40}[^\s"'/.,;])(?![^\s.,;])"""
)

_TEMPLATE = pattern(
    r"\$[{(]|\$[A-Z_]+$|\$[a-z_]+$|%[sr(]|%\w+%|\{.*\}|<.*>|\[.*\]$"
    r"|PASS(?:WORD)?$|[~^]?\d\d?\.\d\d?\.\d|(?i:x+|\W+|your[_ -].*|none|null|true|false)$|.*\ufffc"
)


def is_literal(value: str) -> bool:
    """Whether this is a secret itself, and not `${PASSWORD}`, `<token>`, a row of stars or a package's version."""
    return not _TEMPLATE.match(value)


def looks_random(value: str) -> bool:
    has_digits = bool(re.search(r"\d", value) and re.search(r"[A-Za-z]", value))
    return has_digits or len(re.findall(r"[a-z][A-Z]", value)) >= max(4, len(value) / 6)


FINDERS: dict[str, Finder] = {
    "tokens": Rule(Kind.SECRET, _TOKEN, sign=pattern(r"[-_.:$AIK][\w$./+=,-]{15}")),
    "private keys": Rule(Kind.SECRET, _PRIVATE_KEY),
    "passwords in URLs": Rule(Kind.SECRET, _IN_URL, is_literal),
    "webhooks": Rule(Kind.SECRET, _WEBHOOK),
    "authorization headers": Rule(Kind.SECRET, _IN_HEADER, lambda value: ":" in value or looks_random(value)),
    "passwords in commands": Rule(Kind.SECRET, _IN_COMMAND, is_literal, sign=_SIGN_OF_A_COMMAND),
    "keys in variables and URLs": Rule(Kind.SECRET, _ANY_KEY, looks_random),
    "passwords beside user names": Rule(Kind.SECRET, _WITH_A_LOGIN, looks_random, sign=pattern(r"/ ?[^\s/]{6}")),
}
