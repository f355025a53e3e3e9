"""What happens to text on its way to us: line wrapping, case, OCR."""

import re
from random import Random

from pipeline.detection.tagger_input import without_accents
from training.passages import Label, Passage, Stretch, rewritten

_MISREADINGS = {
    "l": "1I|i", "i": "l1íj", "I": "l1|", "o": "0ac", "O": "0QD", "e": "coé", "a": "oeä", "s": "5z", "S": "5$",
    "B": "8R", "n": "umr", "u": "nv", "t": "fl", "c": "e", "h": "b", "g": "9q", "ü": "ui", "ß": "B", "0": "Oo",
    "1": "lI", "5": "S", "8": "B", ",": ".", ".": ",", ":": ";.",
}  # fmt: skip
_MISREAD_GROUPS = [("rn", "m"), ("m", "rn"), ("cl", "d"), ("w", "vv"), ("ü", "ii"), (". ", "."), (", ", ",")]


def distorted(passage: Passage, random: Random) -> Passage:
    if random.random() < 0.25:
        passage = _wrapped(passage, random.randint(35, 110))
    draw = random.random()
    if draw < 0.05:
        passage = rewritten(passage, str.upper)
    elif draw < 0.12:
        passage = rewritten(passage, str.lower)
    elif draw < 0.17:
        recase = random.choice([str.upper, str.lower])
        passage = [Stretch(recase(text) if label > Label.PLAIN else text, label) for text, label in passage]
    elif draw < 0.19:
        passage = rewritten(passage, lambda text: re.sub(r"\b[a-z](?=\w{3})", lambda first: first[0].upper(), text))
    if random.random() < 0.1:
        rate = random.uniform(0.005, 0.04)
        passage = rewritten(passage, lambda text: _misread(text, rate, random))
    if random.random() < 0.03:
        passage = rewritten(passage, without_accents)
    return passage


def _wrapped(passage: Passage, width: int) -> Passage:
    column = 0

    def wrap(word: re.Match[str]) -> str:
        nonlocal column
        column = 0 if word[0] == "\n" else column + len(word[0])
        if column > width and word[0].endswith(" "):
            column = 0
            return word[0][:-1] + "\n"
        return word[0]

    return rewritten(passage, lambda text: re.sub(r"\n|[^ \n]+ ?| ", wrap, text))


def _misread(text: str, rate: float, random: Random) -> str:
    if random.random() < rate * 5:
        text = text.replace(*random.choice(_MISREAD_GROUPS), 1)
    characters = list(text)
    for index, character in enumerate(characters):
        if random.random() < rate:
            lost_or_split = ["", character + " "] if character.isalpha() else [character]
            characters[index] = random.choice([*_MISREADINGS.get(character, character) * 3, *lost_or_split])
    return "".join(characters)
