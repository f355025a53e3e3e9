"""Tells when a file in the drop folder is complete. It polls, since network shares send no events."""

import fcntl
import os
import signal
import stat
import sys
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from inkout.inputs import is_litter

LONGEST_EXTRA_WAIT_S = 15
EDGE_BYTES = 1024


class Version(NamedTuple):
    size: int
    modified_ns: int


@dataclass
class Arrival:
    path: Path
    version: Version
    changed_at: float
    longest_pause_s: float = 0

    def changed(self, version: Version, now: float) -> "Arrival":
        return Arrival(self.path, version, now, max(self.longest_pause_s, now - self.changed_at))

    def is_complete(self, now: float, settle_s: float, patience_s: float) -> bool:
        quiet_s = now - self.changed_at
        # A writer that has paused before will pause again, and a TIFF looks whole after each page.
        if quiet_s < max(settle_s, min(2 * self.longest_pause_s, LONGEST_EXTRA_WAIT_S, patience_s)):
            return False
        if self.path.is_symlink():
            return True
        try:
            with self.path.open("rb") as file:
                return not _has_writer(file.fileno()) and (quiet_s >= patience_s or _looks_whole(file.fileno()))
        except OSError:
            # Windows locks a file while it copies it.
            return quiet_s >= patience_s


def versions_in(folder: Path, skip: Collection[Path]) -> Iterator[tuple[Path, Version]]:
    """A folder that cannot be read just now does not hide the others."""
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(name for name in folders if not is_litter(name) and Path(parent, name) not in skip)
        for name in sorted(names):
            if not is_litter(name) and (version := version_of(path := Path(parent, name))):
                yield path, version


def version_of(path: Path) -> Version | None:
    with suppress(OSError):
        facts = path.lstat()
        if stat.S_ISREG(facts.st_mode) or stat.S_ISLNK(facts.st_mode):
            return Version(facts.st_size, facts.st_mtime_ns)
    return None


def _looks_whole(descriptor: int) -> bool:
    """Only PDF needs a look at its end: readers mend one that is cut short, and refuse the other formats."""
    head = os.pread(descriptor, EDGE_BYTES, 0)
    tail = os.pread(descriptor, EDGE_BYTES, max(0, os.fstat(descriptor).st_size - EDGE_BYTES))
    if b"%PDF" in head:
        return tail.rstrip(b"\0\t\n\f\r ").endswith(b"%%EOF")
    # Some writers first make a file of zeros, as long as it will be.
    return any(head) and any(tail)


def _has_writer(descriptor: int) -> bool:
    """Linux denies a read lease on a file that is open for writing. Where it cannot tell, time alone decides."""
    if sys.platform == "linux":
        try:
            # A writer that came during the lease would end this process with SIGIO.
            fcntl.fcntl(descriptor, fcntl.F_SETSIG, signal.SIGURG)
            fcntl.fcntl(descriptor, fcntl.F_SETLEASE, fcntl.F_RDLCK)
            fcntl.fcntl(descriptor, fcntl.F_SETLEASE, fcntl.F_UNLCK)
        except OSError as error:
            return isinstance(error, BlockingIOError) and _is_local(descriptor)
    return False


def _is_local(descriptor: int) -> bool:
    """NFS and SMB deny leases for other reasons too, and a file would wait for ever."""
    device = os.fstat(descriptor).st_dev
    mounts = (line.split() for line in Path("/proc/self/mountinfo").read_text(errors="replace").splitlines())
    kinds = (
        fields[fields.index("-") + 1] for fields in mounts if fields[2] == f"{os.major(device)}:{os.minor(device)}"
    )
    return not any(kind.startswith(("nfs", "cifs", "smb")) for kind in kinds)
