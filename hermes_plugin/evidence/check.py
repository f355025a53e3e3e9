"""`check`: the audit, for a terminal or a chat."""

from collections import Counter

from . import audit
from .audit import Finding, Level
from .language import inert, say


def check(*, everything: bool = False) -> str:
    findings = audit.findings()
    counts = Counter(finding.level for finding in findings)
    tally = say("check.tally", red=counts[Level.RED], amber=counts[Level.AMBER], green=counts[Level.GREEN])
    shown = [describe(finding) for finding in findings if everything or finding.level is not Level.GREEN]
    return "\n\n".join([tally if everything else f"{tally} {say('check.hint')}", *shown])


def describe(finding: Finding) -> str:
    lines = [f"{finding.detail} {finding.guard.words}"]
    if finding.level is not Level.GREEN:
        lines += [say("check.setting", change=change) for change in finding.changes]
        lines.append(finding.by_hand or say("check.apply", id=finding.id))
    heading = f"{finding.level.light} {finding.level.word}  {inert(finding.id)}  {finding.heading}"
    return "\n   ".join([heading, *map(inert, lines)])
