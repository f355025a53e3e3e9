"""Shows where a Hermes profile's data goes: what was sent, what could be, and what stays on disk."""

from typing import Any


def register(ctx: Any) -> None:
    from .. import wire
    from . import commands, ledger

    if ledger.record not in wire.observers:
        wire.observers.append(ledger.record)
    commands.register(ctx)
