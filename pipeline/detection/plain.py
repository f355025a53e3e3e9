"""A text as a reader would take it in: without escapes, encodings, invisible characters or hyphenation."""

import binascii
import html
import re
import unicodedata
from bisect import bisect_right
from collections.abc import Callable, Iterable
from operator import itemgetter

from pipeline.detection.rule import pattern
from pipeline.findings import Finding

STAND_IN = "\ufffc"
"""Takes the place of something that is hidden already."""

_SAME_LENGTH = (
    {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}
    | dict.fromkeys([0xA0, *range(0x2000, 0x200B), 0x202F, 0x205F, 0x3000], ord(" "))
    | dict.fromkeys([*range(0x2010, 0x2014), 0x2212], ord("-"))
    | dict.fromkeys([0x2019, 0x02BC], ord("'"))
    | dict.fromkeys([0x85, 0x2028, 0x2029], ord("\n"))
)
_INVISIBLE = (
    r"[\x00\xad\u034f\u061c\u180e\u200b-\u200f\u202a-\u202e\u2060-\u206f\ufe00-\ufe0f\ufeff\U000e0000-\U000e01ef]"
)
_UNUSUAL = pattern(r"[^\x01-\x7f\xb0-ÁÆ-\u02af€]")
_CONTROL_ESCAPES = {"n": "\n", "r": "", "t": "\t"}


def _from_hex(escapes: str) -> str:
    return bytes.fromhex(re.sub(r"%25(?=\w\w)|[%=\\x]", "", escapes)).decode()


def _from_mojibake(garbled: str) -> str:
    """UTF-8 that was read as Windows-1252, or as Latin-1."""
    return b"".join(part.encode("latin-1" if part < "\u0100" else "cp1252") for part in garbled).decode()


def _from_base64(encoded: str) -> str:
    decoded = binascii.a2b_base64(encoded + "==").decode()
    return decoded if "".join(decoded.split()).isprintable() else encoded


_STYLE = r"""(?: (?:class|style|v?align|scope|width)=["'][\w :;#%.,-]{0,200}["']){0,4}>"""
_NEW_CELL = rf"\s{{0,80}}<t[dh]{_STYLE}"

_DECODERS: dict[str, Callable[[str], str]] = {
    # A Windows path stays as it is: the `\n` of `C:\new` is no line break.
    r":(?<=\b[A-Za-z]:)(?:\\{1,2}(?!u[0-9a-f]{4})[\w.$~-]++(?: [\w.-]++(?=\\))?)++": str,
    r"\\\\{0,7}u[0-9a-fA-F]{4}": lambda escape: chr(int(escape[-4:], 16)),
    r"\\x[c-eC-E]\w(?:\\x[89abAB]\w){1,2}": _from_hex,
    r"\\\\{0,7}x[0-9a-fA-F]{2}": lambda escape: chr(int(escape[-2:], 16)),
    r"""\\\\{0,7}[nrt"'/]""": lambda escape: _CONTROL_ESCAPES.get(escape[-1], escape[-1]),
    r"%(?:25)?(?:[2-7][0-9a-fA-F]|0[9AD]|[c-eC-E]\w(?:%(?:25)?[89abAB]\w){1,2})": _from_hex,
    r"&(?:amp;)?#?\w{2,8};": lambda entity: html.unescape(html.unescape(entity)),
    # Quoted-printable mail: a letter beyond ASCII, and the soft break of a full line.
    r"=[C-E]\w(?:=[89AB]\w){1,2}": _from_hex,
    r"=(?<=.{70})\r?\n": lambda _: "",
    r"-(?<=[^\W\d_]{2}-)\r?\n(?=[a-zß-ÿ]{2})(?!und\b|oder\b|and\b|or\b)": lambda _: "",
    # An HTML table reads like any other.
    rf"</(?:t[dh]>{_NEW_CELL}|dt>\s{{0,80}}<dd{_STYLE})": lambda _: "\t",
    rf"<(?:/t[dh]>\s{{0,80}}</tr>(?:\s{{0,80}}</?t(?:head|body)>){{0,2}}(?:\s{{0,80}}<tr{_STYLE}{_NEW_CELL})?"
    rf"|tr{_STYLE}{_NEW_CELL}|br ?/?>\n?)": lambda _: "\n",
    r"</(?:b|strong|label|span)>(?:(?<=:</b>)|(?<=:</strong>)|(?<=:</label>)|(?<=:</span>)|(?=:))": lambda _: "",
    r"\r(?:\r?\n)?": lambda _: "\n",
    r"\x1b\[[\d;]{0,20}[mK]": lambda _: "",
}
_UNICODE_DECODERS: dict[str, Callable[[str], str]] = {
    r"(?:[Â-Å]|â€)[\x80-\xbfŒœŠšŸŽžƒˆ˜–-›€™]": _from_mojibake,
    rf"{_INVISIBLE}+(?:(?<=\xad)\r?\n)?": lambda _: "",
    r"[^\W\d_][\u0300-\u034e]{1,4}": lambda accented: unicodedata.normalize("NFC", accented),
    r"[\ufb00-\ufb06\U0001d400-\U0001d7ff]": lambda styled: unicodedata.normalize("NFKC", styled),
}
_BOXED: dict[str, Callable[[str], str]] = {
    # Forms give each character a box of its own.
    r"[A-Z\d](?<!\S.)(?: [A-Z\d]){5,40}+(?!\w)": lambda spaced: spaced[::2],
    r"[A-Z\d](?<=[^\W\d][\w:.]\t.)(?:\t[A-Z\d]){5,40}+(?![^\n])": lambda spaced: spaced[::2],
}
_BASE64: dict[str, Callable[[str], str]] = {r"(?<![\w+/.-])[A-Za-z0-9+/]{16,}+={0,2}(?![\w-]|\.\w)": _from_base64}


class _Pass:
    """One round of replacements, which remembers where each came from."""

    def __init__(self, text: str, sought: re.Pattern[str], decode: Callable[[re.Match[str]], str]) -> None:
        self._changes: list[tuple[int, int, int, int]] = []
        self._growth = 0
        self._decode = decode
        self.text = sought.sub(self._replace, text)

    def source_of(self, offset: int) -> tuple[int, int]:
        """The stretch of the input that gave the character at this offset."""
        if index := bisect_right(self._changes, offset, key=itemgetter(0)):
            _, end, source_start, source_end = self._changes[index - 1]
            if offset < end:
                return source_start, source_end
            offset += source_end - end
        return offset, offset + 1

    def _replace(self, match: re.Match[str]) -> str:
        decoded = self._decode(match)
        if decoded != match[0]:
            start, end = match.span()
            self._changes.append((start + self._growth, start + self._growth + len(decoded), start, end))
            self._growth += len(decoded) - (end - start)
        return decoded


def _as_step(table: dict[str, Callable[[str], str]]) -> tuple[re.Pattern[str], Callable[[re.Match[str]], str]]:
    decoders = list(table.values())

    def decode(match: re.Match[str]) -> str:
        try:
            decoded = decoders[(match.lastindex or 0) - 1](match[0])
        except ValueError:
            return match[0]
        # Half of an escaped surrogate pair is no character.
        return " " if "\ud800" <= decoded < "\ue000" else decoded

    # The empty group tells which entry matched. It stands last, so that `re` can skip ahead to a first character.
    return pattern("|".join(f"{source}()" for source in table)), decode


_ENCODINGS = [_as_step(_DECODERS), _as_step(_BASE64), _as_step(_BOXED)]
_UNICODE_FORMS = _as_step(_UNICODE_DECODERS)


class Plain:
    """`text` is what the rules and the tagger read. `in_source` maps their findings back."""

    def __init__(self, source: str, placeholders: re.Pattern[str] | None = None) -> None:
        self.text = source
        self._passes: list[_Pass] = []
        if placeholders:
            self.apply(placeholders, lambda _: STAND_IN)
        for step in _ENCODINGS:
            self.apply(*step)
        if _UNUSUAL.search(self.text):
            self.apply(*_UNICODE_FORMS)
            self.text = self.text.translate(_SAME_LENGTH)

    def in_source(self, findings: Iterable[Finding]) -> list[Finding]:
        for step in reversed(self._passes):
            findings = [
                Finding(step.source_of(found.start)[0], step.source_of(found.end - 1)[1], found.kind, found.score)
                for found in findings
            ]
        return list(findings)

    def apply(self, sought: re.Pattern[str], decode: Callable[[re.Match[str]], str]) -> None:
        step = _Pass(self.text, sought, decode)
        if step.text != self.text:
            self.text = step.text
            self._passes.append(step)
