"""Reads the weights and the alphabet out of one of Tesseract's `tessdata_fast` files."""

import io
import struct
from pathlib import Path

import numpy as np

NETWORK, CHARACTERS, CODES = 17, 21, 22
"""Their places in the file's table of contents."""
HAS_LEARNING_RATES = 64


def read_traineddata(path: Path) -> tuple[list[np.ndarray], list[str]]:
    """A matrix for each layer, with an LSTM's gates in PyTorch's order, and the character of each output."""
    data = path.read_bytes()
    starts = take(io.BytesIO(data), "i24q")[1:]
    parts = {index: io.BytesIO(data[starts[index] : starts[index + 1]]) for index in (NETWORK, CHARACTERS, CODES)}
    weights = list(layers(parts[NETWORK]))
    return weights, alphabet(parts[CHARACTERS], parts[CODES], len(weights[-1]))


def take(stream, layout):
    return struct.unpack(f"<{layout}", stream.read(struct.calcsize(f"<{layout}")))


def counted(stream, item_bytes=1):
    return stream.read(take(stream, "I")[0] * item_bytes)


def matrix(stream):
    """One row for each output, with its bias last. Stored as bytes, with a scale for each row."""
    _, rows, columns, _ = take(stream, "BiiB")
    weights = np.frombuffer(stream.read(rows * columns), np.int8).reshape(rows, columns)
    return weights * np.frombuffer(counted(stream, 8))[:, None]


def layers(stream):
    """The weights of a layer, or of all the layers in it."""
    stream.read(1)
    kind, (_, _, flags, *_), _ = counted(stream).decode(), take(stream, "BBiiii"), counted(stream)
    if kind in ("Series", "XYTranspose", "RTLReversed"):
        for _ in range(*take(stream, "I")):
            yield from layers(stream)
        if flags & HAS_LEARNING_RATES:
            counted(stream, 4)
    elif kind in ("LSTM", "SummLSTM"):
        take(stream, "i")
        cell, entry, forget, output = (matrix(stream) for _ in range(4))
        yield np.vstack([entry, forget, cell, output])
    elif kind in ("Tanh", "Softmax"):
        yield matrix(stream)
    else:
        take(stream, {"Input": "5i", "Convolve": "2i", "Maxpool": "2i"}[kind])


def alphabet(characters, codes, count):
    """The character that each output stands for. The last output is the pause between characters."""
    names = [" ", "", "", *(line.split()[0].decode() for line in characters.read().splitlines()[4:])]
    by_code = {}
    for name in names[: take(codes, "I")[0]]:
        codes.read(1)
        code = np.frombuffer(counted(codes, 4), np.int32)
        if len(code) == 1:
            by_code.setdefault(int(code[0]), name)
    return [by_code.get(code, "") for code in range(count)]
