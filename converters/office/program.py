"""Finds LibreOffice, and starts it with our server inside."""

import configparser
import os
import shutil
from functools import cache
from pathlib import Path

from converters.runner import WarmChild
from converters.sandbox import CODE_ROOT
from pipeline.errors import Failed, Reason

SERVER = CODE_ROOT / "converters" / "libreoffice"
SEARCH_ALSO = "/Applications/LibreOffice.app/Contents/MacOS"
DEBIAN_FOLDERS = ["/etc/libreoffice", "/var/lib/libreoffice", "/var/spool/libreoffice"]
PARTS = {
    "libreoffice-writer": "libswlo.*",
    "libreoffice-calc": "libsclo.*",
    "libreoffice-impress": "libsdlo.*",
    "python3-uno": "libpythonloaderlo.*",
}

# A profile that does not name LibreOffice's build makes it start twice.
LAUNCHER = """
mkdir -p user/extensions && cp "$1" user && printf %s "$2" >user/extensions/buildid &&
exec "$3" "-env:UserInstallation=file://$PWD" --headless --norestore --nolockcheck --nologo service:inkout.Server
"""


def missing_programs() -> list[str]:
    """What converting needs and this machine lacks, by its Debian name."""
    home = _home()
    return [package for package, library in PARTS.items() if not (home and any(home.glob(f"*/{library}")))]


@cache
def libreoffice() -> WarmChild:
    home = _home()
    if not home or "python3-uno" in missing_programs():
        raise Failed(Reason.INTERNAL, "LibreOffice is not fully installed. Run `inkout doctor` to see what is missing.")
    version = configparser.ConfigParser(interpolation=None)
    version.read(home.glob("*/versionrc"))
    # `soffice` is a script that would start two more programs first, except on macOS.
    program = next(home.glob("program/soffice.bin"), home / "MacOS" / "soffice")
    arguments = [str(SERVER / "registrymodifications.xcu"), version["Version"]["buildid"], str(program)]
    environment = {
        # LibreOffice's Python would take the library of the first Python on the path for its own.
        "PATH": os.defpath,
        "PYTHONPATH": str(CODE_ROOT),
        "SAL_USE_VCLPLUGIN": "svp",
        "URE_MORE_SERVICES": f"${{.override:$URE_BOOTSTRAP:URE_MORE_SERVICES}} {(SERVER / 'server.rdb').as_uri()}",
    }
    return WarmChild(["/bin/sh", "-c", LAUNCHER, "inkout-office", *arguments], [home, *DEBIAN_FOLDERS], environment)


def _home() -> Path | None:
    found = shutil.which("soffice", path=SEARCH_ALSO) or shutil.which("soffice") or shutil.which("libreoffice")
    return Path(found).resolve().parents[1] if found else None
