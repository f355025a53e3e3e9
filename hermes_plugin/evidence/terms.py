"""Finds a term however it was stored. The service uses this too, so it imports nothing of Hermes."""

import re
import unicodedata

ESCAPE = re.compile(r"""\\++(?:u([0-9a-fA-F]{4})|([nrt])|(["'/]))|\\++""")
"""Of JSON or `repr`, nested to any depth."""
INVISIBLE = re.compile("[\u00ad\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufeff]")
NUMBER = re.compile(r"(?:[a-z]{2}|\+)?(?:[\s./()-]*+\d){6,}")
LONG_SPELLINGS = {"ä": "ae", "ö": "oe", "ü": "ue", "i\u0307": "i", "’": "'"}
EITHER_SPELLING = {"ae": "(?:ae|ä)", "oe": "(?:oe|ö)", "ue": "(?:ue|ü)", "ss": "(?:ss|ß)", "'": "['’]", " ": r"\s*+"}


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
            pattern = "".join(EITHER_SPELLING.get(part) or re.escape(part) for part in re.findall("[aou]e|ss|.", plain))
        self.pattern = re.compile(pattern, re.IGNORECASE)
        """To be used on `readable` text."""


def readable(stored: str) -> str:
    """Without escapes and invisible characters, and in one Unicode form. Its lines are those of `stored`."""
    if "\\" in stored:
        stored = ESCAPE.sub(_unescaped, stored)
    if stored.isascii():
        return stored
    joined = stored.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return unicodedata.normalize("NFKC", INVISIBLE.sub("", joined))


def _unescaped(escape: re.Match[str]) -> str:
    code, space, literal = escape.groups()
    if code:
        return chr(int(code, 16)).replace("\n", " ")
    return " " if space else literal or "\\"
