"""`trace`: where a canary went, and where it stayed. It names no value, so the model may read it too."""

from collections.abc import Iterator

from .. import client
from . import canaries, ledger, stores
from .language import inert, moment, say, task_name


def trace(number: int | None = None) -> str:
    """Of the newest canary, unless one is named."""
    watched = {canary.number: canary for canary in canaries.watched()}
    if not watched:
        raise client.Blocked(say("trace.no_canary"))
    if not (canary := watched.get(max(watched) if number is None else number)):
        raise client.Blocked(say("trace.not_watched", number=number, watched=", ".join(map(str, watched))))
    heading = say("trace.heading", number=canary.number, made=moment(canary.made))
    return "\n".join([heading, "", *_requests(str(canary.number)), "", *_stores(canary)])


def _requests(canary: str) -> Iterator[str]:
    recorded = ledger.read()
    lines = [line for line in recorded.lines if canary in line.canaries]
    if carried := sum(bool(line.canaries[canary]["carried"]) for line in lines):
        yield say("trace.carried", count=carried, total=len(lines))
    else:
        yield say("trace.masked", count=len(lines)) if lines else say("trace.no_request")
    for line in lines:
        seen = line.canaries[canary]
        light = "🔴" if seen["carried"] else "🟢"
        yield f"  {light} {moment(line.time)}  {inert(task_name(line.task))} → {line.recipient}"
        fates = [say(f"trace.kinds_{fate}", kinds=", ".join(kinds)) for fate, kinds in seen.items() if kinds]
        yield f"     {'; '.join(fates)}{say('trace.trusted') if line.trusted else ''}"
    if recorded.unreadable:
        yield say("map.unreadable", count=recorded.unreadable)


def _stores(canary: canaries.Canary) -> Iterator[str]:
    found = stores.search(list(canary.marks.values()))
    yield say("trace.stores" if found.hits or found.kept else "trace.no_store")
    for store, hits in found.by_store.items():
        yield f"  {store}: {stores.summary(hits)}"
    for vault, kept in found.by_vault.items():
        yield f"  {say('stores.vault', name=vault)}: {say('stores.values', count=len(kept))}"
    yield from found.gaps
