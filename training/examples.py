"""An endless mix of real and invented examples, in batches."""

import re
from collections import defaultdict
from collections.abc import Iterator
from random import Random

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from pipeline.detection.tagger_input import Vocabulary
from training.distortions import distorted
from training.grammar import LANGUAGES, Grammar
from training.passages import Label, Passage, Stretch, joined, labelled_tokens, text_of
from training.records import Records
from training.sentences import Sentences

BATCH_TOKENS = 1200
_BATCH_EXAMPLES = 100
_LENGTHS = [*range(1, 32), *range(32, 64, 4), *range(64, 128, 16), 128, 160, 200, 300]
_SOURCE_SHARES = {"real": 52, "sentence": 19, "block": 13, "document": 1, "form": 4, "table": 3, "data": 2, "code": 6}
_LANGUAGE_SHARES = (46, 30, 24)
_SWAP_CHANCE = 0.55
_LAST_WORD_CHANCE = 0.2
_RARE_WORD_CHANCE = 0.12
_LONG_WORD = re.compile(r"(?<= )[^\W\d_]{6,}\b")


class Examples:
    def __init__(self, real: Sentences, code: list[Passage], grammar: Grammar, random: Random) -> None:
        self._real = {language: _with_people_twice(sentences) for language, sentences in real.items()}
        self._code = code
        self._grammar = grammar
        self._records = Records(grammar, random)
        self._random = random

    def batches(self, vocabulary: Vocabulary) -> Iterator[Tensor]:
        """Examples cut to a few lengths: the backward LSTM would read padding, and each new shape is compiled."""
        waiting: dict[int, list[NDArray[np.int64]]] = defaultdict(list)
        while True:
            if tokens := list(labelled_tokens(self.passage())):
                words, labels, begins = zip(*tokens, strict=True)
                rows = np.column_stack([vocabulary.rows(words), labels, begins])
                length = max(length for length in _LENGTHS if length <= len(rows))
                waiting[length].append(self._random.choice([rows[:length], rows[-length:]]))
                if len(waiting[length]) == min(BATCH_TOKENS // length, _BATCH_EXAMPLES):
                    yield torch.from_numpy(np.stack(waiting.pop(length)))

    def passage(self) -> Passage:
        (language,) = self._random.choices(LANGUAGES, _LANGUAGE_SHARES)
        (count,) = self._random.choices([1, 2, 3, 6], [58, 23, 13, 6])
        sources = self._random.choices(list(_SOURCE_SHARES), list(_SOURCE_SHARES.values()), k=count)
        running_text = set(sources) <= {"real", "sentence"}
        separator = self._random.choice([" ", " ", " ", "\n", "\n\n"] if running_text else ["\n", "\n\n"])
        return distorted(joined([self._part(source, language) for source in sources], separator), self._random)

    def _part(self, source: str, language: str) -> Passage:
        match source:
            case "real":
                return self._varied(self._random.choice(self._real[language]), language)
            case "code":
                return self._random.choice(self._code)
            case "form":
                return self._records.form(language)
            case "table":
                return self._records.table(language)
            case "data":
                return self._records.data(language)
        return self._grammar.expand(source, language)

    def _varied(self, sentence: Passage, language: str) -> Passage:
        """With other names and rarer words, so that the model learns where names stand, not who was in the news."""
        if self._random.random() > _SWAP_CHANCE:
            return sentence
        varied: Passage = []
        for text, label in sentence:
            case = "lower:" if text.islower() else ""
            if label is Label.PERSON and self._random.random() < _LAST_WORD_CHANCE:
                varied.append(Stretch(text.rpartition(" ")[2], label))
            elif label is Label.PERSON:
                varied += self._grammar.expand(case + ("N" if " " in text else "one_name"), language)
            elif label in (Label.ORG, Label.PLACE) and self._random.random() < 0.3:
                varied += self._grammar.expand(case + ("O" if label is Label.ORG else "T"), language)
            else:
                varied.append(Stretch(_LONG_WORD.sub(lambda word: self._rarer(word[0], language), text), label))
        return varied

    def _rarer(self, word: str, language: str) -> str:
        if self._random.random() > _RARE_WORD_CHANCE:
            return word
        return text_of(self._grammar.expand("lower:rare" if word.islower() else "cap:rare", language))


def _with_people_twice(sentences: list[Passage]) -> list[Passage]:
    return sentences + [sentence for sentence in sentences if any(label is Label.PERSON for _, label in sentence)]
