"""A child that does what a test asks of it."""

import json
import os
import socket
import subprocess
import tempfile
import time
from pathlib import Path

from converters.child import serve
from pipeline.errors import Reason, Refused


def refuse():
    raise Refused(Reason.CORRUPT, "Save it again.")


def stumble():
    raise KeyError("Ilka Rautenstrauch")


def hang(marker):
    Path(tempfile.gettempdir(), "page.txt").write_text("Ilka Rautenstrauch")
    subprocess.Popen(["/bin/sh", "-c", "sleep 600; :", marker])
    time.sleep(600)


def connect(address):
    family, address = (socket.AF_UNIX, address) if isinstance(address, str) else (socket.AF_INET, tuple(address))
    socket.socket(family).connect(address)


ACTIONS = {
    "scratch": tempfile.gettempdir,
    "environment": lambda: dict(os.environ),
    "read": lambda path: Path(path).read_text(),
    "write": lambda path: Path(path).write_text("changed"),
    "allocate": lambda size: len(bytes(size)),
    "crash": os.abort,
    "refuse": refuse,
    "stumble": stumble,
    "hang": hang,
    "connect": connect,
}


def handle(request, files):
    if files:
        files[1].write(files[0].read().upper())
        return [b"echo:", memoryview(request)]
    action, *arguments = json.loads(request)
    return json.dumps(ACTIONS[action](*arguments)).encode()


if __name__ == "__main__":
    serve(handle)
