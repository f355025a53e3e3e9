"""Puts the plugin into a Hermes profile, and checks later that it is still at work there."""

import json
import os
import shlex
import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path
from typing import Literal

import msgspec

import hermes_plugin
from inkout.service.launch import INKOUT
from pipeline.errors import Failed, Reason, UsageError
from pipeline.files import write_private
from pipeline.home import home_folder

PLUGIN = Path(hermes_plugin.__file__).parent
HERMES_S = 300


class Installation(msgspec.Struct, frozen=True):
    program: str
    hermes_home: str

    @property
    def plugin(self) -> Path:
        return Path(self.hermes_home, "plugins", "inkout")

    @property
    def record(self) -> Path:
        return Path(self.hermes_home, "plugin-data", "inkout", "install.json")

    @property
    def options(self) -> list[str]:
        """Given only the root folder, Hermes would switch to the profile that `hermes profile use` has chosen."""
        return ["--profile", "default"] if Path(self.hermes_home, "active_profile").exists() else []

    def run(self, *arguments: str) -> subprocess.CompletedProcess[str]:
        return _run(self.program, *self.options, *arguments, HERMES_HOME=self.hermes_home)


class Installations(msgspec.Struct):
    by_home: dict[str, Installation] = {}
    format: Literal[1] = 1


def install(program: str, profile: str | None) -> Iterator[str]:
    """Yield a sentence for each change, and last the proof."""
    if not (found := shutil.which(program)):
        raise UsageError(f"There is no program {program!r}. Install Hermes Agent, or give its path with --hermes.")
    found = str(Path(found).absolute())
    config = _output(_run(found, *(["--profile", profile] if profile else []), "config", "path")).splitlines()[-1]
    hermes = Installation(found, str(Path(config).parent))

    _copy_plugin(hermes.plugin)
    yield f"Copied the plugin to {hermes.plugin}."
    record = hermes.record
    record.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    write_private(record, json.dumps({"format": 1, "home": str(home_folder()), "command": [*INKOUT, "serve"]}).encode())
    known = _installations()
    known.by_home[hermes.hermes_home] = hermes
    write_private(_installations_file(), msgspec.json.encode(known))
    yield f"Recorded in {record} how the plugin starts the service."
    _output(hermes.run("plugins", "enable", "inkout", "--no-allow-tool-override"))
    yield f"Added inkout to plugins.enabled in {config}."
    _output(hermes.run("config", "set", "display.streaming", "false"))
    yield "Set display.streaming to false, since a streamed answer would show placeholders."
    yield _output(hermes.run("inkout", "test"))


def diagnose() -> Iterator[tuple[str, bool, str]]:
    """For `inkout doctor`: subject, whether it passed, and detail, for each profile that the plugin was put into."""
    known = _installations().by_home
    if program := shutil.which("hermes"):
        usual = os.environ.get("HERMES_HOME") or str(Path.home() / ".hermes")
        known.setdefault(usual, Installation(program, usual))
    installations = [hermes for hermes in known.values() if hermes.plugin.exists() or hermes.record.exists()]
    if program and not installations:
        yield "Hermes", True, "found, and not guarded. To guard it, run: inkout hermes install"
    for hermes in installations:
        fault = _fault(hermes)
        remedy = " ".join(
            [f"Run: HERMES_HOME={shlex.quote(hermes.hermes_home)} inkout hermes install", *hermes.options]
        )
        yield f"Hermes plugin in {hermes.hermes_home}", not fault, f"{fault}. {remedy}" if fault else "active"


def _fault(hermes: Installation) -> str | None:
    if not shutil.which(hermes.program):
        return f"{hermes.program} is gone"
    if "inkout is active" not in hermes.run("inkout", "status").stdout:
        return "NOT active, so Hermes sends everything unmasked. Unset HERMES_SAFE_MODE if it is set"
    if _sources(hermes.plugin) != _sources(PLUGIN):
        return "it belongs to another version of inkout"
    return None


def _copy_plugin(target: Path) -> None:
    """The old copy goes only once the new one is whole."""
    draft = target.parents[1] / ".inkout-plugin"
    shutil.rmtree(draft, ignore_errors=True)
    shutil.copytree(PLUGIN, draft, ignore=shutil.ignore_patterns("__pycache__"))
    if target.is_symlink():
        target.unlink()
    shutil.rmtree(target, ignore_errors=True)
    target.parent.mkdir(exist_ok=True)
    draft.rename(target)


def _sources(plugin: Path) -> dict[Path, bytes]:
    files = (file for file in plugin.rglob("*") if file.is_file() and file.parent.name != "__pycache__")
    return {file.relative_to(plugin): file.read_bytes() for file in files}


def _installations_file() -> Path:
    return home_folder("hermes") / "installations.json"


def _installations() -> Installations:
    file = _installations_file()
    return msgspec.json.decode(file.read_bytes(), type=Installations) if file.exists() else Installations()


def _run(*command: str, **variables: str) -> subprocess.CompletedProcess[str]:
    try:
        return subprocess.run(
            command,
            env=os.environ | variables,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=HERMES_S,
        )
    except subprocess.TimeoutExpired:
        raise Failed(Reason.TIMEOUT, f"`{' '.join(command)}` hangs. Run it yourself to see why.") from None


def _output(result: subprocess.CompletedProcess[str]) -> str:
    if result.returncode:
        said = (result.stderr or result.stdout).strip().rpartition("\n")[2]
        raise UsageError(f"The plugin is NOT at work yet: `{' '.join(result.args)}` failed. {said}")
    return result.stdout.strip()
