"""Audits a profile's settings for every way out. Their meanings are those of Hermes Agent 0.19.0."""

from collections.abc import Callable, Iterable

from hermes_cli.config import load_config

from ...profile import Json
from ..language import say
from . import disk, gateways, models, region, services, tools
from .finding import Change, Finding, Guard, Level

__all__ = ["Change", "Finding", "Level", "findings"]

AUDITS: dict[str, Callable[[Json], Iterable[Finding]]] = {
    "main": models.main,
    "fallbacks": models.fallbacks,
    "side": models.side_tasks,
    "subagents": models.subagents,
    "spare-keys": models.spare_keys,
    "memory": services.memory,
    "tracing": services.tracing,
    "speech": services.speech,
    "dictation": services.dictation,
    "web": tools.web,
    "browser": tools.browser,
    "media": tools.media,
    "mcp": tools.mcp_servers,
    "shell": tools.shell,
    "gateways": gateways.gateways,
    "dumps": disk.dumps,
    "retention": disk.retention,
    "ledger": disk.own_ledger,
}


def findings() -> list[Finding]:
    """The worst come first."""
    config, found = load_config(), list[Finding]()
    for name, audit in AUDITS.items():
        try:
            found.extend(audit(config))
        except Exception as error:
            # An odd setting or another version of Hermes must neither hide the rest nor pass for green.
            detail = say("finding.failed", error=type(error).__name__)
            title, by_hand = say(f"route.{name}"), say("mend.doctor")
            found.append(Finding(name, Level.RED, Guard.UNKNOWN, title, detail, by_hand=by_hand))
    return sorted(region.flagged(found), key=lambda finding: -finding.level)
