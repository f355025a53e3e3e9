"""From a text's findings to alerts."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator

from inkout.gate.alerts import Alert, GateKind
from inkout.gate.generic import is_generic, is_generic_account
from pipeline.findings import Finding, Kind

HOME_FOLDER = re.compile(
    r"""
    (?: (?i: [a-z]: [\\/]{1,8} (?:users|documents\ and\ settings) ) [\\/]{1,8}
      | (?: (?<![\w.~)}>*-]) | (?<=\\[nt]) ) (?: /mnt/[a-z] | /[a-z] | /var | /usr | /export )? \\?/ (?:home|Users) \\?/
    ) (?P<account> \w+ (?:[.-]\w+)* )
    """,
    re.VERBOSE,
)
LINE_BREAK = re.compile(r"\r\n?|\n")


def alerts_in(path: str, text: str, findings: Iterable[Finding]) -> Iterator[Alert]:
    """Add personal paths, drop generic examples, and turn offsets into lines and columns."""
    line_starts = [0, *(line_break.end() for line_break in LINE_BREAK.finditer(text))]

    def place(offset: int) -> tuple[int, int]:
        line = bisect_right(line_starts, offset)
        return line, offset - line_starts[line - 1] + 1

    for start, end, kind in sorted(_spans(text, findings)):
        yield Alert(path, kind, None, *place(start), *place(end))


def _spans(text: str, findings: Iterable[Finding]) -> Iterator[tuple[int, int, str]]:
    homes = {home.span("account"): home for home in HOME_FOLDER.finditer(text)}
    for home in homes.values():
        if not is_generic_account(home["account"]):
            yield *home.span(), GateKind.PERSONAL_PATH
    for found in findings:
        is_account = found.kind is Kind.PERSON and (found.start, found.end) in homes
        if not is_account and not is_generic(text, found):
            yield found.start, found.end, found.kind
