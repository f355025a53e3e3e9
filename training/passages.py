"""Labelled text, kept as stretches so that it can be rewritten without tracking offsets."""

from collections.abc import Callable, Iterable, Iterator
from enum import IntEnum
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

from pipeline.detection.tagger_input import TOKEN, Token


class Label(IntEnum):
    """The network's classes: no value, then the tagger's `KINDS`. `EITHER` teaches nothing."""

    EITHER = -1
    PLAIN = 0
    PERSON = 1
    ADDRESS = 2
    ORG = 3
    PLACE = 4


class Stretch(NamedTuple):
    text: str
    label: Label = Label.PLAIN


Passage = list[Stretch]


def text_of(passage: Passage) -> str:
    return "".join([stretch.text for stretch in passage])


def labelled_tokens(passage: Passage) -> Iterator[tuple[Token, Label, bool]]:
    """Each token, its label, and whether it is the first of its stretch."""
    stretches = iter(passage)
    end, label = 0, Label.PLAIN
    for token in TOKEN.finditer(text_of(passage)):
        begins = token.start() >= end
        while token.start() >= end:
            text, label = next(stretches)
            end += len(text)
        yield token, label, begins


def from_spans(text: str, spans: Iterable[tuple[int, int, Label]]) -> Passage:
    """Of two spans that overlap, the first is kept."""
    passage, done = [], 0
    for start, end, label in sorted(spans, key=lambda span: (span[0], -span[1])):
        if start >= done:
            passage += [Stretch(text[done:start]), Stretch(text[start:end], label)]
            done = end
    return [*passage, Stretch(text[done:])]


def from_tokens(text: str, labels: Iterable[Label]) -> Passage:
    """One label for each token. Neighbours with the same label become one stretch."""
    runs = [list(run) for _, run in groupby(zip(TOKEN.finditer(text), labels, strict=True), key=itemgetter(1))]
    return from_spans(text, [(run[0][0].start(), run[-1][0].end(), run[0][1]) for run in runs])


def rewritten(passage: Passage, rewrite: Callable[[str], str]) -> Passage:
    return [Stretch(rewrite(text), label) for text, label in passage]


def joined(passages: Iterable[Passage], separator: str) -> Passage:
    return [stretch for passage in passages for stretch in (Stretch(separator), *passage)][1:]
