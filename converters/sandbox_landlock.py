"""Confine this process with Landlock and seccomp, then become a command. It needs no privilege or namespace.

Usage: sandbox_landlock.py SCRATCH LISTABLE READABLE... -- COMMAND...
"""

import errno
import os
import socket
import sys
from pathlib import Path

import pyseccomp
from landlock import FSAccess, Ruleset

DEVICES = ["/dev/null", "/dev/zero", "/dev/urandom"]
MACHINE_FACTS = ["/proc/self", "/proc/cpuinfo", "/proc/meminfo"]

DENIED_CALLS = [
    # Landlock does not guard sockets, and io_uring would get around this filter.
    *["connect", "io_uring_setup"],
    # The runner kills a process group, which nothing may leave.
    *["setsid", "setpgid"],
    *["ptrace", "process_vm_readv", "process_vm_writev", "keyctl", "add_key", "request_key"],
]
# LibreOffice will not start unless it believes that it listens for a second instance.
FEIGNED_CALLS = ["bind", "listen"]


def restrict_files(scratch: str, listable: str, readable: list[str]) -> None:
    read = FSAccess.READ_FILE | FSAccess.EXECUTE
    rules = Ruleset()
    rules.allow(scratch)
    rules.allow(*DEVICES, rules=FSAccess.READ_FILE | FSAccess.WRITE_FILE)
    # Python lists a folder before it imports from it.
    rules.allow(listable, rules=FSAccess.READ_DIR)
    for path in [*readable, *MACHINE_FACTS]:
        rules.allow(path, rules=read | FSAccess.READ_DIR if Path(path).is_dir() else read)
    rules.apply()


def restrict_calls() -> None:
    deny = pyseccomp.ERRNO(errno.EPERM)
    calls = pyseccomp.SyscallFilter(pyseccomp.ALLOW)
    calls.add_rule(deny, "socket", pyseccomp.Arg(0, pyseccomp.NE, socket.AF_UNIX))
    for name in ("socket", "socketpair"):
        # Datagrams reach an address without `connect`. Unix sockets take SOCK_RAW for SOCK_DGRAM.
        for kind in (socket.SOCK_DGRAM, socket.SOCK_RAW):
            calls.add_rule(deny, name, pyseccomp.Arg(1, pyseccomp.MASKED_EQ, 0xF, kind))
    for name in DENIED_CALLS:
        calls.add_rule(deny, name)
    for name in FEIGNED_CALLS:
        calls.add_rule(pyseccomp.ERRNO(0), name)
    calls.load()


def main(arguments: list[str]) -> None:
    split = arguments.index("--")
    (scratch, listable, *readable), command = arguments[:split], arguments[split + 1 :]
    restrict_files(scratch, listable, readable)
    restrict_calls()
    os.execvp(command[0], command)


if __name__ == "__main__":
    main(sys.argv[1:])
