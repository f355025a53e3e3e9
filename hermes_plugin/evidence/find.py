"""`find`: every place on this machine that holds a term."""

from collections.abc import Iterator

from .. import client
from . import export, stores
from .excerpts import excerpts
from .language import inert, say
from .terms import readable

SHOWN = 5
"""Snippets for each store. An export has them all."""
REACH = 50


def find(term: str, budget_s: float, *, exporting: bool) -> str:
    if sum(map(str.isalnum, readable(term))) < 2:
        raise client.Blocked(say("find.too_short"))
    found = stores.search([term], budget_s)
    lines = [*_listing(found), *found.gaps]
    if exporting:
        lines += ["", say("find.exported"), *map(str, export.write(term, found))]
    return "\n".join(lines)


def _listing(found: stores.Result) -> Iterator[str]:
    if count := len(found.by_store) + len(found.by_vault):
        yield say("find.found", count=count)
    else:
        yield say("find.nothing", stores=", ".join(found.searched) or "–")
    shown = [hit for hits in found.by_store.values() for hit in _shown(hits)]
    try:
        snippets = dict(zip(shown, excerpts(shown, REACH), strict=True))
    except client.Blocked as error:
        snippets = {}
        yield say("find.no_snippets", reason=error)
    for store, hits in found.by_store.items():
        yield f"\n{store}: {stores.summary(hits)}"
        for hit in _shown(hits):
            yield f"  {' · '.join(filter(None, [hit.place, hit.conversation, hit.time]))}"
            if hit in snippets:
                yield f"    {snippets[hit]}"
        if len(hits) > SHOWN:
            yield f"  {say('find.more', count=len(hits) - SHOWN)}"
    for vault, kept in found.by_vault.items():
        yield f"\n{say('stores.vault', name=vault)}: {inert(', '.join(each.placeholder for each in kept))}"


def _shown(hits: list[stores.Hit]) -> list[stores.Hit]:
    return sorted(hits, key=lambda hit: hit.by_placeholder)[:SHOWN]
