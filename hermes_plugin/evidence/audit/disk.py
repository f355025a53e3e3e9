"""What stays on this machine with its real values, and for how long."""

from collections.abc import Iterator

from hermes_cli.config import get_env_value
from utils import is_truthy_value

from ... import client
from ...profile import Json, hermes_home
from .. import canaries, ledger
from ..language import say
from .finding import Change, Finding, Guard, Level, unused


def dumps(config: Json) -> Iterator[Finding]:
    if is_truthy_value(get_env_value("HERMES_DUMP_REQUESTS")):
        yield _kept("dumps", Level.RED, say("finding.dumps"), Change("HERMES_DUMP_REQUESTS", "false"))
    else:
        yield unused("dumps")
    folder = hermes_home() / "sessions"
    if count := len(list(folder.glob("request_dump_*.json"))):
        by_hand = say("mend.delete", files=folder / "request_dump_*.json")
        yield _kept("dump-files", Level.AMBER, say("finding.dump_files", count=count), by_hand=by_hand)


def retention(config: Json) -> Iterator[Finding]:
    sessions = config.get("sessions") or {}
    days = sessions.get("retention_days")
    if sessions.get("auto_prune"):
        yield _kept("retention", Level.GREEN, say("finding.pruned", count=days))
    else:
        pruning = Change("sessions.auto_prune", True), Change("sessions.retention_days", days)
        yield _kept("retention", Level.AMBER, say("finding.kept_for_ever"), *pruning, by_hand=say("mend.deletes_chats"))
    if sessions.get("write_json_snapshots"):
        yield _kept("snapshots", Level.AMBER, say("finding.snapshots"), Change("sessions.write_json_snapshots", False))
    if str((config.get("logging") or {}).get("level")).upper() in ("WARNING", "ERROR", "CRITICAL"):
        yield _kept("logs", Level.GREEN, say("finding.quiet_logs"))
    else:
        yield _kept("logs", Level.AMBER, say("finding.logs"), Change("logging.level", "WARNING"))


def own_ledger(_: Json) -> Iterator[Finding]:
    """Masking goes on without it, so nothing else would tell the user."""
    title = say("route.ledger")
    try:
        with ledger.appending():
            canaries.watched()
    except OSError as error:
        detail, by_hand = say("finding.no_ledger", reason=error.strerror), say("mend.ledger", path=error.filename)
        yield Finding("ledger", Level.RED, Guard.NEEDLESS, title, detail, by_hand=by_hand)
    except client.Blocked as error:
        yield Finding("ledger", Level.AMBER, Guard.NEEDLESS, title, say("finding.no_canaries"), by_hand=str(error))
    else:
        yield Finding("ledger", Level.GREEN, Guard.NEEDLESS, title, say("finding.ledger"))


def _kept(name: str, level: Level, detail: str, *changes: Change, by_hand: str = "") -> Finding:
    return Finding(name, level, Guard.ON_DISK, say(f"route.{name}"), detail, changes=changes, by_hand=by_hand)
