"""The network of Tesseract's Latin model on onnxruntime, which runs it in under a third of Tesseract's time.

It reads letter by letter, with no word list. `scripts/convert-ocr-network` made the file.
"""

import json
import os
import re
import unicodedata
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from converters.looking.raster import Raster
from converters.looking.strips import Guess

LANGUAGES = ("Latin",)
MODEL = Path(__file__).parent / "model" / "latin.onnx"
PIXELS_A_STEP = 3
LOOK_ALIKES = str.maketrans("0i1|", "olll")


def read_strip(strip: Raster) -> list[Guess]:
    session, alphabet, alike = load()
    chances = session.run(None, {"strips": strip[None, None] * np.float32(2 / 255) - 1})[0][:, 0]
    best = chances.argmax(axis=1)
    # The network repeats a character over a few steps, and pauses between two.
    starts = np.flatnonzero(np.diff(best, prepend=-1))
    certainties = np.maximum.reduceat((chances * alike[best]).sum(axis=1), starts)
    spoken = [index for index, code in enumerate(best[starts]) if alphabet[code]]
    text = "".join(alphabet[code] for code in best[starts[spoken]])
    places, certainties = (starts[spoken] + 0.5) * PIXELS_A_STEP, certainties[spoken]
    guesses = []
    for word in re.finditer(r"\S+", text):
        start, end = word.span()
        letters = [index for index in range(start, end) if text[index].isalnum()] or range(start, end)
        guesses.append(Guess(word[0], places[start], places[end - 1], float(certainties[letters].min())))
    return guesses


@cache
def load() -> tuple[Any, list[str], Raster]:
    """The session, the character of each output, and which outputs look so alike that doubt between them is none."""
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    # Each strip has another length, so a plan for the last one's memory is of no use.
    options.enable_mem_pattern = False
    session = onnxruntime.InferenceSession(MODEL, options, providers=["CPUExecutionProvider"])
    alphabet = json.loads(session.get_modelmeta().custom_metadata_map["alphabet"])
    shapes = np.array([unicodedata.normalize("NFD", name)[:1].lower().translate(LOOK_ALIKES) for name in alphabet])
    return session, alphabet, shapes[:, None] == shapes
