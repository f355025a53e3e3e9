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
DEBIAN_FOLDERS = ["/usr/share/libreoffice", "/etc/libreoffice", "/var/lib/libreoffice", "/var/spool/libreoffice"]
PARTS = {
    "libreoffice-writer": "libswlo.*",
    "libreoffice-calc": "libsclo.*",
    "libreoffice-impress": "libsdlo.*",
    "python3-uno": "libpythonloaderlo.*",
}
MOST_CONVERSIONS = 150
"""LibreOffice grows by about a third of a megabyte with each."""

LAUNCHER = """set -e
mkdir -p user/extensions user/temp
cp "$1" user
# A profile that does not name LibreOffice's build makes it start twice.
printf %s "$2" >user/extensions/buildid
# A file in its place keeps out embedded fonts, whose glyphs could spell other words than the text holds.
: >user/temp/embeddedfonts
# On a path it would find GnuPG, which it starts five times, and perhaps another Python to take the library from.
PATH=/nowhere exec "$3" "-env:UserInstallation=$TMPDIR_URL" --headless --norestore --nolockcheck service:inkout.Server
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
    folders = [str(home), *DEBIAN_FOLDERS]
    environment = {
        "INKOUT_OFFICE_FOLDERS": os.pathsep.join(folders),
        "PYTHONPATH": str(CODE_ROOT),
        # A sixth of its time goes into allocating. Jobs run side by side, so more threads would only add to it.
        "GLIBC_TUNABLES": "glibc.malloc.tcache_count=4000:glibc.malloc.mxfast=0",
        "MAX_CONCURRENCY": "1",
        "SAL_USE_VCLPLUGIN": "svp",
        "URE_MORE_SERVICES": f"${{.override:$URE_BOOTSTRAP:URE_MORE_SERVICES}} {(SERVER / 'server.rdb').as_uri()}",
    }
    command = ["/bin/sh", "-c", LAUNCHER, "inkout-office", *arguments]
    return WarmChild(command, folders, environment, most_calls=MOST_CONVERSIONS)


def _home() -> Path | None:
    found = shutil.which("soffice", path=SEARCH_ALSO) or shutil.which("soffice") or shutil.which("libreoffice")
    return Path(found).resolve().parents[1] if found else None
