"""Finds the everyday word that a doubtful reading most likely stands for."""

from functools import cache

import numpy as np

from converters.looking.raster import Raster
from pipeline.detection.words import COMMON_WORDS_FILE, fold

LEAST_ODDS = 0.002
BEAM, CHOICES_A_STEP = 8, 5


def likeliest_word(chances: Raster, alphabet: list[str]) -> tuple[str, float]:
    """`chances` has a row for each step of the network. Also returns the word's odds against the best reading."""
    words, beginnings = _lexicon()
    odds = chances / chances.max(axis=1, keepdims=True)
    paths = {("", ""): 1.0}
    for step, codes in zip(odds, np.argsort(-odds)[:, :CHOICES_A_STEP].tolist(), strict=True):
        choices = [(alphabet[code], float(step[code])) for code in codes if step[code] > LEAST_ODDS]
        following: dict[tuple[str, str], float] = {}
        for (text, last), so_far in paths.items():
            for sign, chance in choices:
                path = text if sign == last else text + sign.strip(), sign
                if so_far * chance > following.get(path, LEAST_ODDS) and fold(path[0]) in beginnings:
                    following[path] = so_far * chance
        paths = dict(sorted(following.items(), key=lambda path: -path[1])[:BEAM])
    return next(((text, chance) for (text, _), chance in paths.items() if fold(text) in words), ("", 0))


@cache
def _lexicon() -> tuple[frozenset[str], frozenset[str]]:
    words = frozenset(COMMON_WORDS_FILE.read_text(encoding="utf-8").split())
    return words, frozenset(word[:end] for word in words for end in range(len(word) + 1))
