"""The child's side of `runner`, and the messages that both sides exchange.

LibreOffice's own Python imports this too, so it keeps to the standard library of Python 3.9.
"""

from __future__ import annotations

import json
import os
import socket
import struct
import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from enum import IntEnum
from typing import BinaryIO, NamedTuple, Union

Chunk = Union[bytes, bytearray, memoryview]  # noqa: UP007
Payload = Union[Chunk, Sequence[Chunk]]  # noqa: UP007
"""Several contiguous chunks arrive as one, so that pixels need not be copied to put a header before them."""

MAX_FILES = 8
MAX_PAYLOAD_BYTES = 2**31
HEADER = struct.Struct("!BQ")


class Tag(IntEnum):
    READY = 1
    REQUEST = 2
    REPLY = 3
    REPORTED_ERROR = 4
    UNEXPECTED_ERROR = 5


class Message(NamedTuple):
    tag: int
    payload: bytearray
    descriptors: list[int]


def serve(handler: Callable[[bytearray, list[BinaryIO]], Payload]) -> None:
    """Answer requests until the parent hangs up. The files of a request are closed before it is answered."""
    with _take_channel() as channel:
        send(channel, Tag.READY, b"")
        while True:
            try:
                # No name holds the request or the reply, so an idle child holds no pixels.
                send(channel, *_answer(handler, receive(channel, max_files=MAX_FILES)))
            except ConnectionError:
                return


def send(
    channel: socket.socket, tag: Tag, payload: Payload, descriptors: Sequence[int] = (), until: float | None = None
) -> None:
    chunks = [payload] if isinstance(payload, (bytes, bytearray, memoryview)) else payload
    header = HEADER.pack(tag, sum(memoryview(chunk).nbytes for chunk in chunks))
    _wait_at_most(channel, until)
    socket.send_fds(channel, [header], descriptors)
    for chunk in chunks:
        if memoryview(chunk).nbytes:
            _wait_at_most(channel, until)
            channel.sendall(chunk)


def receive(channel: socket.socket, until: float | None = None, max_files: int = 0) -> Message:
    """Raise ConnectionError if the other side is gone or talks nonsense, and TimeoutError at `until`."""
    _wait_at_most(channel, until)
    header, descriptors, _, _ = socket.recv_fds(channel, HEADER.size, max_files)
    if len(header) != HEADER.size:
        raise ConnectionError
    tag, size = HEADER.unpack(header)
    if size > MAX_PAYLOAD_BYTES:
        raise ConnectionError
    payload = bytearray(size)
    missing = memoryview(payload)
    while missing:
        _wait_at_most(channel, until)
        count = channel.recv_into(missing)
        if not count:
            raise ConnectionError
        missing = missing[count:]
    return Message(tag, payload, descriptors)


def _wait_at_most(channel: socket.socket, until: float | None) -> None:
    if until is not None:
        left = until - time.monotonic()
        if left <= 0:
            raise TimeoutError
        channel.settimeout(left)


def _take_channel() -> socket.socket:
    """Move the channel off standard input, where the programs that a handler starts would inherit it."""
    channel = socket.socket(fileno=os.dup(0))
    with open(os.devnull, "rb") as nothing:  # noqa: PTH123
        os.dup2(nothing.fileno(), 0)
    return channel


def _answer(handler: Callable[[bytearray, list[BinaryIO]], Payload], request: Message) -> tuple[Tag, Payload]:
    try:
        with ExitStack() as stack:
            # What a file allows was settled when the parent opened it.
            files: list[BinaryIO] = [stack.enter_context(os.fdopen(fd, "r+b")) for fd in request.descriptors]
            return Tag.REPLY, handler(request.payload, files)
    except Exception as error:
        details = vars(error)
        if "reason" in details and "message" in details:
            return Tag.REPORTED_ERROR, json.dumps([details["reason"], details["message"]]).encode()
        # Only the type: the text could quote the document.
        return Tag.UNEXPECTED_ERROR, type(error).__name__.encode()
