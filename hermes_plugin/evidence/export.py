"""A subject access report: what this profile holds on one person, with everyone else masked."""

import json
import re
import secrets
from collections.abc import Iterator
from dataclasses import asdict
from datetime import UTC, datetime
from pathlib import Path

from ..profile import Json, vault_name
from . import flows, ledger, stores
from .excerpts import excerpts
from .files import private_path, write_private
from .language import inert, moment, say
from .terms import Term


def write(term: str, found: stores.Result) -> list[Path]:
    """Return the Markdown and the JSON file. Their names do not give the person away."""
    report = _report(term, found)
    name = f"access-{datetime.now():%Y%m%d-%H%M%S}-{secrets.token_hex(2)}"
    contents = {"md": "\n".join(_markdown(report)) + "\n", "json": json.dumps(report, indent=2, ensure_ascii=False)}
    return [
        write_private(private_path("exports", f"{name}.{suffix}"), content.encode(errors="replace"))
        for suffix, content in contents.items()
    ]


def _report(term: str, found: stores.Result) -> Json:
    # An earlier export is listed, but not quoted.
    hits = [hit for hit in found.hits if not hit.store.startswith(stores.EXPORTS)]
    texts = excerpts(hits, stores.NEAR, may_stay=Term(term).pattern.search)
    values = {kept.placeholder: kept.value for kept in found.by_vault.get(vault_name(), [])}
    placeholder = re.compile("|".join(map(re.escape, values)) or r"\A(?!)")
    conversations = {hit.conversation for hit in hits} - {""}
    requests = [line for line in ledger.read().lines if line.conversation in conversations]
    return {
        "format": 1,
        "made": datetime.now(UTC).isoformat(timespec="seconds"),
        "term": term,
        "complete": not found.gaps,
        "gaps": found.gaps,
        "searched": found.searched,
        "places": [
            {
                "store": hit.store,
                "place": hit.place,
                "conversation": hit.conversation,
                "time": hit.time,
                "as_placeholder": hit.by_placeholder,
                "excerpt": placeholder.sub(lambda match: values[match[0]], text),
            }
            for hit, text in zip(hits, texts, strict=True)
        ],
        "earlier_exports": [store for store in found.by_store if store.startswith(stores.EXPORTS)],
        "vaults": [asdict(kept) for kept in found.kept],
        "recipients": [
            {"host": to.host, "vendor": to.title, "requests": total.requests, "unmasked_requests": total.unmasked}
            for to, total in flows.totals(requests, lambda line: line.recipient).items()
        ],
    }


def _markdown(report: Json) -> Iterator[str]:
    yield f"# {say('export.title')}\n"
    yield say("export.introduction", term=_code(report["term"]), made=moment(report["made"]))
    yield f"\n## {say('export.places')}\n"
    for place in report["places"]:
        where = ", ".join(_code(place[key]) for key in ("store", "place", "conversation", "time") if place[key])
        yield f"- {where}{say('export.as_placeholder') if place['as_placeholder'] else ''}\n"
        yield f"  {_code(place['excerpt'])}\n"
    yield from [f"- {_code(store)}\n" for store in report["earlier_exports"]]
    yield from [] if report["places"] else [f"{say('export.none')}\n"]
    vaults = [
        f"{_code(each['value'])} → {_code(each['placeholder'])}, {_code(each['vault'])}" for each in report["vaults"]
    ]
    yield from _section("vaults", vaults)
    recipients = [
        say("export.recipient", count=each["requests"], **each | {"host": _code(each["host"])})
        for each in report["recipients"]
    ]
    yield from _section("recipients", recipients)
    searched = say("export.searched", stores=", ".join(map(_code, report["searched"])) or "–")
    yield from _section("scope", [searched, *map(_code, report["gaps"])])


def _section(name: str, items: list[str]) -> Iterator[str]:
    yield f"## {say(f'export.{name}')}\n\n{say(f'export.{name}_note')}\n"
    yield "\n".join(f"- {item}" for item in items or [say("export.none")]) + "\n"


def _code(text: str) -> str:
    """Markdown shows this as it is, with no link, picture or HTML."""
    return f"`{inert(text)}`"
