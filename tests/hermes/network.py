"""A Linux network with nothing but loopback. Hermes calls outside hosts by default, so it runs only in here.

Tests stay outside. They start programs inside, and hold sockets that were made there.
"""

import os
import shutil
import signal
import socket
import subprocess
import sys
from contextlib import contextmanager, suppress

KEEPER = """
import fcntl, socket, struct, sys
SET_FLAGS, UP = 0x8914, 1
fcntl.ioctl(socket.socket(), SET_FLAGS, struct.pack("16sH22x", b"lo", UP))
line = socket.socket(fileno=0)
while line.recv(1):
    with socket.socket() as made:
        socket.send_fds(line, [b"."], [made.fileno()])
"""
WAYS = [
    # How to make the network, and how to enter it. The second way needs no root.
    (["--net"], ["--net"]),
    (["--net", "--map-current-user", "--keep-caps"], ["--net", "--user", "--preserve-credentials"]),
]


class NoIsolation(Exception):
    pass


class Network:
    def __init__(self, line, entrance):
        self._line = line
        self.entrance = entrance

    def socket(self):
        """A TCP socket that belongs to this network, to listen on or to connect with."""
        self._line.send(b".")
        [descriptor] = socket.recv_fds(self._line, 1, 1)[1]
        return socket.socket(fileno=descriptor)

    @contextmanager
    def process(self, command, **options):
        """Run a program inside. On leaving, end it and its process group."""
        options = {"stdin": subprocess.DEVNULL, **options}
        with subprocess.Popen([*self.entrance, *map(str, command)], start_new_session=True, **options) as process:
            try:
                yield process
            finally:
                for signum in (signal.SIGTERM, signal.SIGKILL):
                    with suppress(ProcessLookupError, subprocess.TimeoutExpired):
                        os.killpg(process.pid, signum)
                        process.wait(20)

    def run(self, command, timeout_s=300, **options):
        """Run a program to its end. `stdout` has both of its streams."""
        with self.process(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, **options) as process:
            output = process.communicate(timeout=timeout_s)[0]
        return subprocess.CompletedProcess(command, process.returncode, output)


@contextmanager
def isolated_network():
    if not (way := next(filter(_works, WAYS), None)):
        raise NoIsolation("this system does not let this user make a network namespace")
    making, entering = way
    ours, theirs = socket.socketpair()
    with subprocess.Popen(["unshare", *making, sys.executable, "-c", KEEPER], stdin=theirs) as keeper, ours:
        theirs.close()
        network = Network(ours, ["nsenter", "--target", str(keeper.pid), *entering])
        # Its first answer shows that the keeper has left our network, so that entering its own is safe.
        network.socket().close()
        yield network


def _works(way):
    return shutil.which("unshare") and not subprocess.run(["unshare", *way[0], "true"], capture_output=True).returncode
