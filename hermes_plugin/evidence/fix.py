"""`fix`: applies one finding's settings through Hermes' own writers, all of them or none."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path

from hermes_cli import config
from utils import atomic_roundtrip_yaml_update

from .. import client
from . import audit
from .audit import Change, Finding, Level
from .check import describe
from .files import private_path, write_private
from .language import inert, say


def fix(name: str, *, confirmed: bool) -> str:
    if not (finding := _finding(name)):
        open_ones = [finding.id for finding in audit.findings() if finding.level is not Level.GREEN]
        raise client.Blocked(say("fix.unknown", id=inert(name), known=inert(", ".join(open_ones)) or "–"))
    if finding.level is Level.GREEN:
        return f"{say('fix.nothing_to_do')}\n\n{describe(finding)}"
    if not confirmed:
        return f"{say('fix.preview')}\n\n{describe(finding)}"
    if not finding.is_applicable:
        raise client.Blocked(f"{say('fix.not_applied')}\n\n{describe(finding)}")
    if config.is_managed():
        raise client.Blocked(say("fix.managed"))
    with _all_or_nothing(finding.changes) as backup:
        for change in finding.changes:
            _apply(change)
        after = _finding(finding.id)
        # An administrator's settings, for one, outrank those that were just written.
        if after and set(map(str, after.changes)) & set(map(str, finding.changes)):
            raise client.Blocked(say("fix.no_effect"))
    done = [say("fix.done"), *(f"  {change}" for change in finding.changes), say("fix.backup", path=backup)]
    return "\n".join([*done, "", describe(after)] if after else done)


def _finding(name: str) -> Finding | None:
    return next((finding for finding in audit.findings() if finding.id.lower() == name.lower()), None)


def _apply(change: Change) -> None:
    if change.in_env:
        config.save_env_value(change.key, str(change.value))
    else:
        # Unlike `hermes config set`, this writer keeps the user's comments and can write a list.
        atomic_roundtrip_yaml_update(config.get_config_path(), change.key, change.value)


@contextmanager
def _all_or_nothing(changes: tuple[Change, ...]) -> Iterator[Path]:
    """Yield the folder with copies of the files as they were. They stay, since a fix can drop a key or an address."""
    files = {(config.get_env_path() if change.in_env else config.get_config_path()).resolve() for change in changes}
    before = {file: file.read_bytes() if file.exists() else None for file in files}
    variables = {change.key: os.environ.get(change.key) for change in changes if change.in_env}
    folder = f"before-fix-{datetime.now():%Y%m%d-%H%M%S-%f}"
    for file, content in before.items():
        write_private(private_path(folder, file.name), content or b"")
    try:
        yield private_path(folder)
    except BaseException as error:
        _roll_back(before, variables)
        if not isinstance(error, Exception):
            raise
        reason = str(error) if isinstance(error, client.Blocked) else say("fix.failed", error=type(error).__name__)
        raise client.Blocked(f"{reason} {say('fix.rolled_back')}") from None


def _roll_back(files: dict[Path, bytes | None], variables: dict[str, str | None]) -> None:
    for file, content in files.items():
        if content is None:
            file.unlink(missing_ok=True)
        elif file.read_bytes() != content:
            mode = file.stat().st_mode
            write_private(file, content).chmod(mode)
    for name, value in variables.items():
        os.environ.pop(name, None)
        os.environ.update({} if value is None else {name: value})
    config.invalidate_env_cache()
