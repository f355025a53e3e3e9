"""Names, addresses, companies and places, found by a small neural network (docs/model-card.md)."""

import os
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import islice, pairwise
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from pipeline.detection.tagger_input import GAP, LEXICON_FILE, PIECES_FILE, TAB, TOKEN, Token, Vocabulary
from pipeline.errors import UsageError
from pipeline.findings import Finding, Kind

if TYPE_CHECKING:
    from onnxruntime import InferenceSession

BUILT_IN_MODEL = Path(__file__).parent / "model"
NETWORK_FILE = "network.onnx"
MODEL_FORMAT = "1"

KINDS = (Kind.PERSON, Kind.ADDRESS, Kind.ORG, Kind.PLACE)
"""For each token the network gives the chance of each of these, then the chance that a value begins there."""

DEFAULT_THRESHOLD = 0.018
"""Well under a half, since a missed name costs more than a hidden word."""
MOST_WEIGHT = 16
_SURELY_ORG_OR_PLACE = 0.95
_ORG_AND_PLACE_THRESHOLD = 0.4
_LINE_OR_SENTENCE = re.compile(r"\n(?=.)|\. ")
_OPENINGS_A_WINDOW = 16
_SHORTEST_WINDOW_CHARACTERS = 200
_WINDOW_TOKENS = 600
_CONTEXT_TOKENS = 24

Weight = Callable[[Token], float]


class _Marked(NamedTuple):
    token: Token
    chances: list[float]
    begins: bool


class Tagger:
    """Loads its model when first used, so that it can be made before a fork."""

    def __init__(self, folder: Path | None = None) -> None:
        self._folder = folder or BUILT_IN_MODEL
        for name in (NETWORK_FILE, PIECES_FILE, LEXICON_FILE):
            if not (self._folder / name).is_file():
                raise UsageError(f"The model folder {self._folder} lacks {name}. Name a folder that training wrote.")

    def tag(
        self, texts: Sequence[str], threshold: float | None = None, weight: Weight = lambda _: 1
    ) -> list[list[Finding]]:
        """Sorted, disjoint findings for each text.

        A word belongs to a person or an address if its chance, times its `weight`, reaches `threshold`.
        """
        threshold = DEFAULT_THRESHOLD if threshold is None else threshold
        return [list(_findings(self._marked(text, threshold, weight))) for text in texts]

    def _marked(self, text: str, threshold: float, weight: Weight) -> Iterator[_Marked]:
        """The tokens that belong to some value."""
        previous = 0
        for tokens, judged in _windows(text):
            # One window a run: a batch would share its quantisation scale, and so change each other's results.
            rows = self._vocabulary.rows(tokens)
            output = self._network.run(None, {"rows": rows[None]})[0][0]
            families = _families(output, tokens, threshold, weight)
            for index in (families[judged].nonzero()[0] + judged.start).tolist():
                *chances, begins = output[index].tolist()
                if families[index] == 1:
                    chances[:2] = 0.0, 0.0
                else:
                    chances[2:] = 0.0, 0.0
                before = previous if index == judged.start else families[index - 1]
                apart = before != families[index] or rows[index, GAP] == TAB
                yield _Marked(tokens[index], chances, apart or begins > 0.5)
            previous = families[judged.stop - 1]

    @cached_property
    def _vocabulary(self) -> Vocabulary:
        return Vocabulary(self._folder)

    @cached_property
    def _network(self) -> "InferenceSession":
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # read on import
        import onnxruntime

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        network = onnxruntime.InferenceSession(self._folder / NETWORK_FILE, options, ["CPUExecutionProvider"])
        if network.get_modelmeta().custom_metadata_map.get("format") != MODEL_FORMAT:
            raise UsageError(f"The model in {self._folder} is for another version of inkout. Train it again.")
        return network


def _windows(text: str) -> Iterator[tuple[list[Token], slice]]:
    """Overlapping stretches of tokens, each with the part to judge. The rest is its context."""
    before: list[Token] = []
    for start, end in pairwise([0, *_cuts(text), len(text)]):
        upcoming = TOKEN.finditer(text, start, end)
        while judged := list(islice(upcoming, _WINDOW_TOKENS)):
            after = islice(TOKEN.finditer(text, judged[-1].end()), _CONTEXT_TOKENS)
            yield [*before, *judged, *after], slice(len(before), len(before) + len(judged))
            before = (before + judged)[-_CONTEXT_TOKENS:]


def _cuts(text: str) -> Iterator[int]:
    """Places chosen by the words there, so that masking one name does not shift every later window."""
    last_chosen = 0
    for opening in _LINE_OR_SENTENCE.finditer(text):
        at = opening.end()
        if crc32(text[at : at + 40].encode(errors="replace")) % _OPENINGS_A_WINDOW == 0:
            if at - last_chosen >= _SHORTEST_WINDOW_CHARACTERS:
                yield at
            last_chosen = at


def _families(output: NDArray[np.float32], tokens: list[Token], threshold: float, weight: Weight) -> NDArray[np.int64]:
    """2 for a person or an address, 1 for a company or a place, else 0."""
    chances = output[:, 0] + output[:, 1]
    for index in (chances * MOST_WEIGHT >= threshold).nonzero()[0].tolist():
        is_something_else = output[index, 2] + output[index, 3] >= _SURELY_ORG_OR_PLACE
        chances[index] *= min(weight(tokens[index]), 0.5 if is_something_else else MOST_WEIGHT)
    personal = chances >= threshold
    return np.where(personal, 2, output[:, 2] + output[:, 3] >= _ORG_AND_PLACE_THRESHOLD)


def _findings(marked: Iterable[_Marked]) -> Iterator[Finding]:
    run: list[_Marked] = []
    for mark in marked:
        if mark.begins:
            yield from _finding(run)
            run = []
        if mark.token[0][0].isalnum():
            run.append(mark)
    yield from _finding(run)


def _finding(words: list[_Marked]) -> Iterator[Finding]:
    """The words of one value vote on its kind, and the surest gives the score."""
    if words:
        votes = [sum(column) for column in zip(*(word.chances for word in words), strict=True)]
        score = min(1.0, max(sum(word.chances) for word in words))
        yield Finding(words[0].token.start(), words[-1].token.end(), KINDS[votes.index(max(votes))], score)
