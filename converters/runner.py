"""The one runner of warm, sandboxed children. A child that hangs or crashes is killed and replaced."""

import atexit
import math
import os
import signal
import socket
import subprocess
import sys
import tempfile
import threading
import time
import weakref
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

import msgspec

from converters import sandbox
from converters.child import Message, Payload, Tag, receive, send
from pipeline.errors import Failed, NotSanitized, Reason, Refused, error_for

START_S = 120
SOCKET_BUFFER_BYTES = 2**22

# Waits for the end of its input, which comes however the parent ends. A parent-death signal would not do:
# it also fires when the thread that started the child ends, and it reaches no grandchild.
WATCHDOG = 'read _; kill -s KILL -- "-$1"; [ -z "$2" ] || rm -rf -- "$2"'


class WarmChild:
    """A program that calls `child.serve`. It sees the system's programs, `readable`, and a private `TMPDIR`.

    A child that is not `confined` is trusted like its parent, whose files, memory limit and environment it has.
    Either kind dies with its parent. Threads take turns. A forked process starts a child of its own.
    After `most_calls` a child is replaced, which bounds the memory that it can leak.
    """

    def __init__(
        self,
        command: Sequence[str],
        readable: Sequence[Path | str] = (),
        env: Mapping[str, str] | None = None,
        *,
        confined: bool = True,
        most_calls: float = math.inf,
    ) -> None:
        self._command = command
        self._readable = [Path(path) for path in readable]
        self._env = env or {}
        self._confined = confined
        self._most_calls = most_calls
        self._turn = threading.Lock()
        self._process: _Process | None = None
        _children.add(self)

    @classmethod
    def for_module(
        cls, module: str, readable: Sequence[Path | str] = (), env: Mapping[str, str] | None = None
    ) -> "WarmChild":
        """Run one of our modules with this Python and its libraries."""
        libraries = [entry for entry in sys.path if entry.endswith(("site-packages", "dist-packages"))]
        return cls(
            [sys.executable, "-P", "-m", module],
            [sys.prefix, sys.base_prefix, Path(sys.executable).resolve().parents[1], *libraries, *readable],
            {"PYTHONPATH": os.pathsep.join([str(sandbox.CODE_ROOT), *libraries]), **(env or {})},
        )

    def start(self) -> None:
        """Start the child unless it runs, without waiting for it."""
        if self._turn.acquire(blocking=False):
            try:
                self._running()
            finally:
                self._turn.release()

    def call(self, request: Payload, files: Sequence[BinaryIO], deadline_s: float) -> bytearray:
        """Return the child's reply. The child shares `files`, and their positions, with the caller."""
        with self._turn:
            process = self._running()
            try:
                answer = process.exchange(request, files, deadline_s)
            except BaseException:
                self.close()
                raise
            if answer.tag == Tag.REPLY:
                return answer.payload
            if answer.tag != Tag.REPORTED_ERROR:
                self.close()
            raise _error_in(answer)

    def close(self) -> None:
        """Kill the child and all that it started. The next call starts another."""
        process, self._process = self._process, None
        if process:
            process.kill()

    def _running(self) -> "_Process":
        if self._process and (self._process.has_ended() or self._process.calls >= self._most_calls):
            self.close()
        if not self._process:
            self._process = _Process(self._command, self._readable, self._env, self._confined)
        return self._process

    def _disown(self) -> None:
        if self._process:
            self._process.disown()
        self._process = None
        self._turn = threading.Lock()


class _Process:
    """One life of a child, in a process group of its own."""

    def __init__(
        self, command: Sequence[str], readable: Sequence[Path], env: Mapping[str, str], confined: bool
    ) -> None:
        if confined:
            confine = sandbox.confiner()
            scratch = tempfile.mkdtemp(prefix="inkout-child-")
            command = confine(command, readable, Path(scratch))
            path = os.environ.get("PATH", os.defpath)
            own = {"HOME": scratch, "TMPDIR": scratch, "TMPDIR_URL": Path(scratch).as_uri()}
            # Nothing else is inherited: the parent's environment can hold keys.
            env = {"PATH": path, "LC_ALL": "C.UTF-8", **own, **env}
        else:
            scratch, env = "", {**os.environ, **env}
        self.calls = 0
        self._ready = False
        self._channel, child_end = _socket_pair()
        self._lifeline, watchdog_end = socket.socketpair()
        with child_end, watchdog_end:
            self._child = _spawn(command, child_end, env, scratch or None)
            watchdog = ["/bin/sh", "-c", WATCHDOG, "inkout-watchdog", str(self._child.pid), scratch]
            self._watchdog = _spawn(watchdog, watchdog_end, {"PATH": os.defpath}, "/")

    def exchange(self, request: Payload, files: Sequence[BinaryIO], deadline_s: float) -> Message:
        self._wait_until_ready()
        self.calls += 1
        until = time.monotonic() + deadline_s
        try:
            send(self._channel, Tag.REQUEST, request, [file.fileno() for file in files], until)
            return receive(self._channel, until)
        except TimeoutError:
            advice = "Split or simplify the file, or raise the time limit."
            raise Failed(Reason.TIMEOUT, f"Reading the file took more than {deadline_s:g} s. {advice}") from None
        except OSError:
            advice = "Save a fresh copy of it, or split it if it is large."
            raise Failed(Reason.INTERNAL, f"The program that read the file crashed. {advice}") from None

    def has_ended(self) -> bool:
        return self._child.poll() is not None

    def kill(self) -> None:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self._child.pid, signal.SIGKILL)
        self._lifeline.shutdown(socket.SHUT_WR)
        self._watchdog.wait()
        self._child.wait()
        self.disown()

    def disown(self) -> None:
        self._channel.close()
        self._lifeline.close()
        # In a forked process this learns that they are not its children, and stops Popen from warning about them.
        self._child.poll()
        self._watchdog.poll()

    def _wait_until_ready(self) -> None:
        if not self._ready:
            try:
                receive(self._channel, time.monotonic() + START_S)
            except OSError:
                message = "A program that reads files did not start. Run `inkout doctor` to see what is missing."
                raise Failed(Reason.INTERNAL, message) from None
            self._ready = True


def _socket_pair() -> tuple[socket.socket, socket.socket]:
    pair = socket.socketpair()
    for end in pair:
        # Linux lowers a wish that is over its limit. Other systems refuse it.
        with suppress(OSError):
            end.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, SOCKET_BUFFER_BYTES)
    return pair


def _spawn(
    command: Sequence[str], stdin: socket.socket, env: Mapping[str, str], cwd: str | None
) -> subprocess.Popen[bytes]:
    # What a parser prints can quote the document, so nobody hears it.
    silent = subprocess.DEVNULL
    return subprocess.Popen(
        command, stdin=stdin.fileno(), stdout=silent, stderr=silent, env=env, cwd=cwd, start_new_session=True
    )


def _error_in(answer: Message) -> NotSanitized:
    if answer.tag == Tag.REPORTED_ERROR:
        return error_for(*msgspec.json.decode(answer.payload, type=tuple[Reason, str]))
    name = answer.payload[:60].decode("ascii", "replace")
    if name == MemoryError.__name__:
        return Refused(
            Reason.TOO_LARGE, "Reading the file takes too much memory. Split it, or scale its pictures down."
        )
    advice = "Save a fresh copy of it, or run `inkout doctor`."
    return Failed(Reason.INTERNAL, f"The program that read the file met an unexpected {name}. {advice}")


def active_sandbox() -> str:
    """Return "bubblewrap", "landlock" or "none"."""
    return sandbox.active()


def close_children() -> None:
    for child in list(_children):
        child.close()


def _disown_children() -> None:
    for child in list(_children):
        child._disown()


_children: weakref.WeakSet[WarmChild] = weakref.WeakSet()
atexit.register(close_children)
os.register_at_fork(after_in_child=_disown_children)
