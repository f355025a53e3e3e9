"""Invented text with known labels, from the files in grammar/. common.txt explains their notation."""

import re
import string
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from random import Random

from pipeline.detection.tagger_input import without_accents
from training.passages import Label, Passage, Stretch, joined, rewritten, text_of

FOLDER = Path(__file__).parent / "grammar"
LANGUAGES = ("en", "de", "it")

Choices = dict[str, list[str]]
"""What each symbol can stand for, by `language.symbol`; `common.symbol` serves every language."""

_HEADING = re.compile(r"\[(\w+)\]")
_WEIGHT = re.compile(r"(\d+)\* ")
_SLOT = re.compile(r"\{([^{}]*\|[^{}]*|(?:\w+:)*(?:[#%?]+|[\w.]+))\}")
_CHARACTERS = {"#": string.digits, "%": "123456789", "?": string.ascii_uppercase}
_SEPARATORS = {"prose": " ", "lines": "\n", "list": ", ", "cells": "\t"}
_REWRITES: dict[str, Callable[[str], str]] = {
    "upper": str.upper,
    "lower": str.lower,
    "title": lambda text: re.sub(r"(?<![\w'])\w", lambda first: first[0].upper(), text),
    "cap": lambda text: text[:1].upper() + text[1:],
    "initial": lambda text: text[:1],
    "clipped": lambda text: re.sub(r"(?<=.{3}[^aeiou])[aeiou].*", "", text),
    "slug": lambda text: re.sub(r"\W", "", without_accents(text).lower()),
}


def read_choices() -> Choices:
    choices: Choices = defaultdict(list)
    for path in sorted(FOLDER.glob("*.txt")):
        language = path.stem.partition("-")[0]
        for line in path.read_text(encoding="utf-8").splitlines():
            if heading := _HEADING.fullmatch(line):
                options = choices[f"{language}.{heading[1]}"]
            elif line and not line.startswith(";"):
                for option in line.replace(r"\n", "\n").replace(r"\t", "\t").split(" | "):
                    weight = _WEIGHT.match(option)
                    options += [option[weight.end() :]] * int(weight[1]) if weight else [option]
    return dict(choices)


class Grammar:
    def __init__(self, choices: Choices, random: Random) -> None:
        self._choices = choices
        self._random = random

    def choose(self, symbol: str, language: str) -> str:
        """One of a symbol's templates, not yet filled."""
        return self._random.choice(self._choices.get(f"{language}.{symbol}") or self._choices[f"common.{symbol}"])

    def fill(self, template: str, language: str) -> Passage:
        passage = []
        for index, part in enumerate(_SLOT.split(template)):
            if index % 2:
                passage += self.expand(part, language)
            elif part:
                passage.append(Stretch(part))
        return passage

    def expand(self, slot: str, language: str) -> Passage:
        if "|" in slot:
            return [Stretch(self._random.choice(slot.split("|")))]
        if slot[0] in _CHARACTERS:
            return [Stretch("".join([self._random.choice(_CHARACTERS[mark]) for mark in slot]))]
        step, _, rest = slot.partition(":")
        if not rest:
            source, _, symbol = slot.rpartition(".")
            return self.fill(self.choose(symbol, source or language), source if source in LANGUAGES else language)
        if step in _SEPARATORS:
            return joined([self.expand(rest, language) for _ in range(self._random.randint(2, 4))], _SEPARATORS[step])
        if step in _REWRITES:
            return rewritten(self.expand(rest, language), _REWRITES[step])
        return [Stretch(text_of(self.expand(rest, language)), Label[step])]
