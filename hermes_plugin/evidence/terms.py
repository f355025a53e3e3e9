"""Finds a term however it was stored. The service uses this too, so it imports nothing of Hermes."""

import re
import unicodedata

ESCAPE = re.compile(r"""\\++(?:u([0-9a-fA-F]{4})|(["'/]))?""")
"""Of JSON or `repr`, nested to any depth."""
ESCAPED_SPACE = re.compile(r"\\[nrt]")
"""It stays until the search is done, since it could be the start of a name, as in a Windows path."""
PICTURE = re.compile(r";base64,[\w+/=]++", re.ASCII)
INVISIBLE = re.compile("[\u00ad\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufeff]")
NUMBER = re.compile(r"(?:[a-z]{2}|\+)?(?:[\s./()-]*+\d){6,}")
LONG_SPELLINGS = {"ä": "ae", "ö": "oe", "ü": "ue", "i\u0307": "i", "’": "'"}
EITHER_SPELLING = {"ae": "(?:ae|ä)", "oe": "(?:oe|ö)", "ue": "(?:ue|ü)", "ss": "(?:ss|ß)", "'": "['’]"}
SPACE = rf"(?:\s|{ESCAPED_SPACE.pattern})*+"


class Term:
    """Case, Unicode form and spacing do not count, nor `ü` for `ue`, `ß` for `ss`, or the separators in a number."""

    def __init__(self, text: str) -> None:
        self.text = text
        plain = " ".join(readable(text).casefold().split())
        for short, long in LONG_SPELLINGS.items():
            plain = plain.replace(short, long)
        if NUMBER.fullmatch(plain):
            pattern = r"[\s./()-]{0,3}".join(re.findall(r"\w", plain))
        else:
            words = (re.findall("[aou]e|ss|.", word) for word in plain.split())
            pattern = SPACE.join(
                "".join(EITHER_SPELLING.get(part) or re.escape(part) for part in word) for word in words
            )
        self.pattern = re.compile(pattern, re.IGNORECASE)
        """To be used on `readable` text."""


def readable(stored: str) -> str:
    """Without escapes, pictures and invisible characters, and in one Unicode form. Its lines are those of `stored`."""
    if "\\" in stored:
        stored = ESCAPE.sub(_unescaped, stored)
    stored = PICTURE.sub(";base64,", stored)
    if stored.isascii():
        return stored
    joined = stored.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return unicodedata.normalize("NFKC", INVISIBLE.sub("", joined))


def _unescaped(escape: re.Match[str]) -> str:
    code, literal = escape.groups()
    return chr(int(code, 16)).replace("\n", " ") if code else literal or "\\"
