"""Confine a command: capped memory, no network, and no files but the system's programs and those named."""

import os
import shutil
import subprocess
import sys
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path

from pipeline.errors import UsageError

Confiner = Callable[[Sequence[str], Sequence[Path], Path], list[str]]
"""From a command, what it may read, and its scratch folder, to the command that runs it confined."""

MEMORY_KIB = 2_500 * 1024

CODE_ROOT = Path(__file__).resolve().parents[1]
# In a checkout the root can hold anything, so only the packages are shown.
OUR_CODE = [CODE_ROOT / "converters", CODE_ROOT / "pipeline"]
SYSTEM = [
    *map(Path, ["/usr", "/bin", "/lib", "/lib32", "/lib64", "/var/cache/fontconfig", "/sys/devices/system/cpu"]),
    *(Path("/etc", name) for name in ["alternatives", "fonts", "ld.so.cache", "localtime", "passwd"]),
]

# A lower cap that is already in force stays. No core dump: it would hold the document.
CAPPED = ["/bin/sh", "-c", f'ulimit -c 0; ulimit -d {MEMORY_KIB}; exec "$@"', "inkout-child"]


def active() -> str:
    """Name the best sandbox that works here, or the one that `INKOUT_SANDBOX` demands."""
    wish = os.environ.get("INKOUT_SANDBOX")
    if not wish:
        return next(name for name in SANDBOXES if works(name))
    if wish not in SANDBOXES or not works(wish):
        choices = ", ".join(name for name in SANDBOXES if works(name))
        raise UsageError(
            f"INKOUT_SANDBOX names a sandbox that does not work here. Unset it, or choose from: {choices}."
        )
    return wish


def confiner() -> Confiner:
    confine = SANDBOXES[active()]
    return lambda command, readable, scratch: [*CAPPED, *confine(command, readable, scratch)]


@cache
def works(name: str) -> bool:
    """Try it: containers and some distributions deny what an installed sandbox needs."""
    if name == "none":
        return True
    if sys.platform != "linux":
        return False
    trial = SANDBOXES[name](["/bin/true"], [], Path("/tmp"))
    try:
        return subprocess.run(trial, stdin=subprocess.DEVNULL, capture_output=True, check=False).returncode == 0
    except OSError:
        return False


def _in_bubblewrap(command: Sequence[str], readable: Sequence[Path], scratch: Path) -> list[str]:
    # The scratch folder is in memory, so nothing outlives the child even if the machine loses power.
    options = ["--unshare-all", "--cap-drop", "ALL", "--proc", "/proc", "--dev", "/dev", "--tmpfs", "/tmp"]
    for path in _visible(readable):
        options += ["--ro-bind", str(path), str(path)]
    options += ["--tmpfs", str(scratch), "--chdir", str(scratch), "--remount-ro", "/"]
    return [shutil.which("bwrap") or "bwrap", *options, "--", *command]


def _in_landlock(command: Sequence[str], readable: Sequence[Path], scratch: Path) -> list[str]:
    launcher = [sys.executable, "-P", str(Path(__file__).with_name("sandbox_landlock.py"))]
    return [*launcher, str(scratch), str(CODE_ROOT), *map(str, _visible(readable)), "--", *command]


def _unconfined(command: Sequence[str], _readable: Sequence[Path], _scratch: Path) -> list[str]:
    return list(command)


def _visible(readable: Sequence[Path]) -> list[Path]:
    """The paths that exist, less those that lie inside another."""
    paths = {path for path in [*SYSTEM, *OUR_CODE, *readable] if path.exists()}
    paths |= {path.resolve() for path in paths}
    return sorted(path for path in paths if paths.isdisjoint(path.parents))


SANDBOXES: dict[str, Confiner] = {"bubblewrap": _in_bubblewrap, "landlock": _in_landlock, "none": _unconfined}
