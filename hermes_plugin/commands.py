"""One table of commands, which serves both `/inkout NAME` and `hermes inkout NAME`."""

import argparse
import os
import shlex
import sys
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from typing import Any

from . import client


@dataclass(frozen=True)
class Caller:
    local: bool
    """Whether this is the user at their own machine: not a chat gateway, the agent's shell or anyone unknown."""
    session: str = ""

    def require_local(self, action: str) -> None:
        if not self.local:
            raise client.Blocked(f"Only the user can do this, at their own machine: `hermes inkout {action}`.")

    @property
    def conversation(self) -> str:
        """That of the chat in which the command was typed; in a terminal, the user's latest. Else empty."""
        from hermes_state import SessionDB

        if not self.local:
            return ""
        with closing(SessionDB()) as store:
            if self.session:
                return str(store.get_conversation_root(self.session))
            own = [row for source in ("cli", "tui") for row in store.search_sessions(source=source, limit=1)]
            latest = max(own, key=lambda row: row["last_active"], default=None)
            return str(store.get_conversation_root(latest["id"])) if latest else ""


@dataclass(frozen=True)
class Command:
    usage: str
    """What follows the name."""
    summary: str
    run: Callable[[Caller, list[str]], str]
    """Takes the words after the name and returns what to show. It refuses by raising `client.Blocked`."""


COMMANDS: dict[str, Command] = {}


def register(ctx: Any) -> None:
    from . import controls

    COMMANDS.update(controls.COMMANDS)
    summary = "Show and steer what inkout hides from model providers"
    ctx.register_command("inkout", _from_chat, description=summary, args_hint="[command]")
    ctx.register_cli_command("inkout", summary, _add_arguments, _from_terminal)


def run(caller: Caller, words: list[str]) -> str:
    name, *rest = words or ["status"]
    if name not in COMMANDS:
        raise client.Blocked(_overview())
    return COMMANDS[name].run(caller, rest)


def _from_chat(line: str) -> str:
    from hermes_cli.plugins import get_plugin_manager

    # Only the classic terminal chat sets this. The other front ends can all be reached from afar.
    chat = get_plugin_manager()._cli_ref
    try:
        return run(Caller(local=True, session=chat.session_id) if chat else Caller(local=False), _words(line))
    except Exception as error:
        return client.explain(error)


def _from_terminal(arguments: argparse.Namespace) -> None:
    # Hermes gives this variable to every command that the model runs.
    caller = Caller(local="HERMES_SESSION_ID" not in os.environ)
    try:
        print(run(caller, arguments.words))
    except Exception as error:
        sys.exit(client.explain(error))


def _add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = _overview()
    parser.add_argument("words", nargs=argparse.REMAINDER, metavar="COMMAND ...")


def _words(line: str) -> list[str]:
    """Only double quotes group words, since names and reasons hold apostrophes."""
    lexer = shlex.shlex(line.translate(str.maketrans("“”„", '"""')), posix=True)
    lexer.quotes, lexer.commenters, lexer.escape, lexer.whitespace_split = '"', "", "", True
    try:
        return list(lexer)
    except ValueError:
        raise client.Blocked("A quotation mark is not closed.") from None


def _overview() -> str:
    lines = [f"  {f'{name} {command.usage}':<34} {command.summary}" for name, command in COMMANDS.items()]
    return "\n".join(["Commands, as /inkout NAME or hermes inkout NAME:", *lines])
