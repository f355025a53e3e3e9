"""Lays out the report's flows: tasks on the left, recipients on the right, and ribbons as wide as their requests."""

from dataclasses import dataclass

from .flows import totals
from .language import task_name
from .ledger import Fate, Line

WIDTH, LEFT, RIGHT = 880, 210, 570
ALL_RIBBONS = 200
"""Their widths add up to this."""
THINNEST = 1.5
LABEL, GAP = 36, 12
"""The height that a node takes at least, and that between two."""


@dataclass
class Node:
    title: str
    subtitle: str
    requests: int
    height: float = 0
    top: float = 0
    filled: float = 0

    def attach(self, width: float) -> float:
        """Return where the middle of the next ribbon meets it."""
        self.filled += width
        return self.top + self.filled - width / 2


@dataclass(frozen=True)
class Ribbon:
    path: str
    width: float
    fate: Fate
    source: Node
    target: Node
    requests: int


@dataclass(frozen=True)
class Diagram:
    tasks: list[Node]
    recipients: list[Node]
    ribbons: list[Ribbon]
    height: float


def lay_out(lines: list[Line]) -> Diagram:
    by_task, by_recipient = totals(lines, lambda line: line.task), totals(lines, lambda line: line.recipient)
    tasks = {task: Node(task_name(task), "", total.requests) for task, total in by_task.items()}
    recipients = {to: Node(to.title, to.host, total.requests) for to, total in by_recipient.items()}
    flows = totals(lines, lambda line: (line.task, line.recipient, line.fate))
    widths = {flow: max(THINNEST, ALL_RIBBONS * total.requests / len(lines)) for flow, total in flows.items()}
    for (task, to, _), width in widths.items():
        tasks[task].height += width
        recipients[to].height += width
    columns = list(tasks.values()), list(recipients.values())
    height = max(map(_room, columns))
    for column in columns:
        _stack(column, top=(height - _room(column)) / 2)
    ribbons, middle = [], (LEFT + RIGHT) / 2
    # In the nodes' own order, so that ribbons cross as little as they can.
    for flow in sorted(flows, key=lambda flow: (tasks[flow[0]].top, recipients[flow[1]].top, flow[2])):
        source, target, width = tasks[flow[0]], recipients[flow[1]], widths[flow]
        start, end = source.attach(width), target.attach(width)
        path = f"M{LEFT} {start:.1f}C{middle} {start:.1f} {middle} {end:.1f} {RIGHT} {end:.1f}"
        ribbons.append(Ribbon(path, width, flow[2], source, target, flows[flow].requests))
    return Diagram(*columns, ribbons, height)


def _room(column: list[Node]) -> float:
    return sum(max(node.height, LABEL) + GAP for node in column) - GAP


def _stack(column: list[Node], top: float) -> None:
    for node in column:
        slot = max(node.height, LABEL)
        node.top = top + (slot - node.height) / 2
        top += slot + GAP
