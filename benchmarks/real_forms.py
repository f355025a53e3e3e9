"""FUNSD's scanned forms, with model-labelled name and phone words, as documents with known answers."""

import json
from pathlib import Path

import cv2
import numpy as np

from benchmarks.report import SHARED_DATA
from fixtures.answers import KnownPage, KnownValue
from fixtures.documents import Document

FOLDER = SHARED_DATA / "scans"


def real_forms() -> list[Document]:
    """Those at even places were looked at while the reader was tuned."""
    personal = json.loads((FOLDER / "personal.json").read_text())
    return [_form(FOLDER / "images" / f"{name}.png", personal[name]) for name in sorted(personal)]


def _form(path: Path, personal: list[list[int]]) -> Document:
    grey = cv2.imread(str(path), cv2.IMREAD_GRAYSCALE)
    fields = json.loads((FOLDER / "annotations" / f"{path.stem}.json").read_text())["form"]
    words = [word for field in fields for word in field["words"] if any(map(str.isalnum, word["text"]))]
    # The boxes were drawn loosely, and take in paper and bits of rules. What counts is the word's own ink.
    ink = (grey < 160).astype(np.uint8)
    ink &= ~cv2.morphologyEx(ink, cv2.MORPH_OPEN, np.ones((1, 25), np.uint8))

    def around_ink(left: int, top: int, right: int, bottom: int) -> list[float]:
        y, x = np.nonzero(ink[top:bottom, left:right])
        if not len(x):
            return [left, top, right, bottom]
        (x0, y0), (x1, y1) = np.quantile([x + left, y + top], (0.02, 0.98), axis=1)
        return [x0, y0, x1 + 1, y1 + 1]

    values = [
        KnownValue(word["text"], np.array([around_ink(*word["box"])])) for word in words if word["box"] in personal
    ]
    plain = np.array([around_ink(*word["box"]) for word in words if word["box"] not in personal], float)
    return Document(path, {value.text for value in values}, [KnownPage(*grey.shape[::-1], values, plain)])
