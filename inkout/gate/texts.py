"""From a text's findings to alerts."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator

from inkout.gate.alerts import Alert, GateKind
from inkout.gate.generic import is_generic_account, without_generic
from pipeline.detection.spans import Stretches
from pipeline.findings import Finding, Kind

HOME_FOLDER = re.compile(
    r"""
    (?: (?i: [a-z]: [\\/]{1,8} (?:users|documents\ and\ settings) ) [\\/]{1,8}
      | (?: (?<![\w.~)}>*-]) | (?<=\\[nt]) ) (?: /mnt/[a-z] | /[a-z] | /var | /usr | /export )? \\?/ (?:home|Users) \\?/
    ) (?P<account> \w+ (?:[.-]\w+)* )
    """,
    re.VERBOSE,
)
LEAST_SCORE_OF_ONE_WORD = 0.3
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
    homes = list(HOME_FOLDER.finditer(text))
    for home in homes:
        if not is_generic_account(home["account"]):
            yield *home.span(), GateKind.PERSONAL_PATH
    accounts = Stretches(home.span("account") for home in homes)
    for found in without_generic(text, findings):
        is_account = found.kind is Kind.PERSON and accounts.contain(found.start, found.end)
        if not is_account and not _is_a_long_shot(text, found):
            yield found.start, found.end, found.kind


def _is_a_long_shot(text: str, found: Finding) -> bool:
    """Masking loses a word by a false alarm, but a gate stops the commit."""
    return found.score < LEAST_SCORE_OF_ONE_WORD and len(text[found.start : found.end].split()) == 1
