"""The line reader: Tesseract's Latin network, tuned by `training.ocr`, on onnxruntime."""

import json
import os
import re
import unicodedata
from functools import cache
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from converters.looking.raster import Raster
from converters.looking.spelling import likeliest_word
from pipeline.detection.words import is_common

LANGUAGES = ("Latin",)
MODEL = Path(__file__).parent / "model" / "latin.onnx"
STRIP_HEIGHT_PX, BASELINE_PX, CAPITAL_PX, MARGIN_PX = 36, 27, 21, 9
SQUEEZE = 0.96
"""Time goes by a strip's length."""
PIXELS_A_STEP = 3
SURE, FAIR = 0.85, 0.6
_NAME_WITH_L_FOR_I = re.compile(r"l(?:([bdglmnrstvz])|[aou][a-z])[a-z]{0,12}(?=\W*$)")
LOOK_ALIKES = str.maketrans("0i1|", "olll")


def toned(strength: Raster) -> Raster:
    """From 0 for paper to 1 for the strip's strongest ink, without the haze around the strokes."""
    ink: Raster = strength * np.float32(1.3 / max(int(strength.max()), 1)) - np.float32(0.15)
    return ink.clip(0, 1, out=ink)


class Guess(NamedTuple):
    text: str
    left: float
    right: float
    """Roughly, along the strip."""
    confidence: float
    strangeness: float = 0
    """The chance that it is handwriting, another script or upside down."""


class _Sign(NamedTuple):
    text: str
    step: int
    certainty: float


def read_strip(strip: Raster, *, literally: bool = False) -> list[Guess]:
    """Unless it reads `literally`, a doubtful word may turn into an everyday one."""
    session, alphabet, alike = _load()
    chances, strangeness = (output[:, 0] for output in session.run(None, {"strips": strip[None]}))
    best = chances.argmax(axis=1)
    # The network repeats a character over a few steps, and pauses between two.
    starts = np.flatnonzero(np.diff(best, prepend=-1))
    certainties = np.maximum.reduceat((chances * alike[best]).sum(axis=1), starts)
    signs = zip([alphabet[code] for code in best[starts].tolist()], starts.tolist(), certainties.tolist(), strict=True)
    runs = groupby((_Sign(*sign) for sign in signs if sign[0]), lambda sign: sign.text == " ")
    return [_guess(list(run), chances, strangeness, literally) for is_space, run in runs if not is_space]


def _guess(signs: list[_Sign], chances: Raster, strangeness: Raster, literally: bool) -> Guess:
    text, first, last = "".join(sign.text for sign in signs), signs[0].step, signs[-1].step
    inner = [index for index, sign in enumerate(signs) if sign.text.isalnum()]
    confidence = min(signs[index].certainty for index in inner or range(len(signs)))
    if not literally and confidence < SURE and sum(map(str.isalpha, text)) > max(len(inner) / 2, 1):
        start, end = inner[0], inner[-1] + 1
        steps = slice(signs[start].step, signs[end].step if end < len(signs) else last + 2)
        word, odds = likeliest_word(chances[steps], _load()[1])
        # Any two or three letters are close to some word, and a short name is best left as it was read.
        if odds > (0.3 if len(word) < (3 if word.islower() else 7) else 0.02 if len(word) < 5 else 0):
            text, confidence = text[:start] + word + text[end:], max(confidence, SURE if len(word) > 3 else FAIR)
    if not literally and (name := _NAME_WITH_L_FOR_I.match(text)) and (name[1] or not is_common(name[0])):
        # Many fonts draw both alike, and the detector looks for a name's capital.
        text = f"I{text[1:]}" if name[1] or chances[first, _load()[1].index("I")] > 0.002 else text
    left, right = (first + 0.5) * PIXELS_A_STEP, (last + 0.5) * PIXELS_A_STEP
    return Guess(text, left, right, confidence, float(strangeness[first : last + 1].mean()))


@cache
def _load() -> tuple[Any, list[str], Raster]:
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
