"""The ledger added up, and `map`, which draws that in the chat."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass, field
from math import ceil
from typing import TypeVar

from . import audit, ledger
from .audit import Finding, Level
from .language import inert, moment, say, task_name
from .ledger import Fate, Line

BAR = 16
Key = TypeVar("Key", bound=Hashable)


@dataclass
class Total:
    requests: int = 0
    unmasked: int = 0
    size: int = 0
    masked: Counter[str] = field(default_factory=Counter)
    """By kind, the most values in one request. Each request repeats the history, so a sum would mean little."""
    let_through: Counter[str] = field(default_factory=Counter)
    models: set[str] = field(default_factory=set)


def totals(lines: Iterable[Line], key: Callable[[Line], Key]) -> dict[Key, Total]:
    """The busiest comes first."""
    groups: dict[Key, Total] = {}
    for line in lines:
        total = groups.setdefault(key(line), Total())
        total.requests += 1
        total.unmasked += line.fate is not Fate.MASKED
        total.size += line.size
        total.masked |= Counter(line.masked)
        total.let_through |= Counter(line.let_through)
        total.models.add(line.model)
    return dict(sorted(groups.items(), key=lambda group: -group[1].requests))


def verdict(lines: list[Line], findings: list[Finding]) -> str:
    """One sentence, on what has left and on what could."""
    red = sum(finding.level is Level.RED for finding in findings)
    settings = say("verdict.red", count=red) if red else say("verdict.no_red")
    if not lines:
        return say("verdict.nothing_sent", settings=settings)
    fates = Counter(line.fate for line in lines)
    worst = next(fate for fate in reversed(Fate) if fates[fate])
    return say(
        "verdict.sent",
        count=len(lines),
        recipients=say("verdict.recipients", count=len({line.host for line in lines})),
        masking=say(f"verdict.{worst}", count=fates[worst]),
        settings=settings,
    )


def draw() -> str:
    recorded, findings = ledger.read(), audit.findings()
    lines = [verdict(recorded.lines, findings), "", *_recorded(recorded.lines), *_unrecorded(findings)]
    return "\n".join([*lines, say("map.unreadable", count=recorded.unreadable)] if recorded.unreadable else lines)


def _recorded(lines: list[Line]) -> Iterator[str]:
    if not lines:
        return
    yield say("map.recorded", since=moment(lines[0].time))
    flows = totals(lines, lambda line: (line.recipient, inert(task_name(line.task)), line.fate))
    most, width = max(total.requests for total in flows.values()), max(len(task) for _, task, _ in flows)
    for recipient, stem, indent in _branches(list(totals(lines, lambda line: line.recipient))):
        yield f"{stem}▶ {recipient}{f' · {inert(recipient.host)}' if recipient.vendor else ''}"
        for (to, task, fate), total in flows.items():
            if to == recipient:
                bar = ("█" if fate is Fate.MASKED else "▒") * ceil(BAR * total.requests / most)
                count = f"{total.requests:>{len(str(most))}}"
                yield f"{indent}  {task:<{width}}  {bar:<{BAR}} {count}  {say(f'fate.{fate}')}"
    yield ""


def _unrecorded(findings: list[Finding]) -> Iterator[str]:
    exits = [finding for finding in findings if finding.is_unrecorded_exit]
    if exits:
        yield say("map.unrecorded")
    for finding, stem, _ in _branches(exits):
        yield f"{stem}▷ {finding.level.light} {finding.heading}"


def _branches(items: list[Key]) -> Iterator[tuple[Key, str, str]]:
    for number, item in enumerate(items, 1):
        yield (item, "└─", "  ") if number == len(items) else (item, "├─", "│ ")
