"""An endless mix of real and invented examples, in batches."""

from collections import Counter
from collections.abc import Iterator
from itertools import accumulate
from pathlib import Path
from random import Random

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from pipeline.detection.tagger_input import TOKEN, Vocabulary
from training import corpora
from training.distortions import distorted
from training.grammar import LANGUAGES, Choices, Grammar
from training.passages import Label, Passage, Stretch, joined, text_of
from training.records import Records

BATCH_TOKENS = 1200
_LONGEST_EXAMPLE = 240
_EXAMPLES_SORTED_TOGETHER = 6000
_SOURCE_SHARES = {"real": 46, "sentence": 20, "block": 13, "document": 2, "form": 5, "table": 4, "data": 2, "code": 5}
_LANGUAGE_SHARES = (42, 32, 26)
_SWAP_CHANCE = 0.5


class Examples:
    def __init__(self, data: Path, choices: Choices, vocabulary: Vocabulary, random: Random) -> None:
        self.real: dict[str, list[Passage]] = {language: [] for language in LANGUAGES}
        """Sentences by language, from the files named `*-<language>.jsonl`."""
        for path in sorted(data.glob("*.jsonl")):
            read = corpora.unlabelled_sentences if path.stem.startswith("unlabelled") else corpora.labelled_sentences
            self.real[path.stem.rpartition("-")[2]] += read(path)
        words = {language: _plain_words(sentences) for language, sentences in self.real.items()}
        known_names = {*choices["common.census_surname"], *choices["common.world_given"]}
        self._code = corpora.code_excerpts(known_names - {word.capitalize() for word in words["en"]}, random)
        self._grammar = Grammar(choices | {f"{language}.word": words[language] for language in words}, random)
        self._records = Records(self._grammar, random)
        self._vocabulary = vocabulary
        self._random = random

    def batches(self) -> Iterator[Tensor]:
        """Examples of like length, cut to the shortest: padding would be read by the backward LSTM."""
        while True:
            encoded = [encode(self.passage(), self._vocabulary) for _ in range(_EXAMPLES_SORTED_TOGETHER)]
            waiting = sorted((rows[:_LONGEST_EXAMPLE] for rows in encoded if len(rows)), key=len)
            batches = []
            while waiting:
                count = min(BATCH_TOKENS // len(waiting[-1]), 100)
                batch, waiting = waiting[-count:], waiting[:-count]
                batches.append(torch.from_numpy(np.stack([rows[: len(batch[0])] for rows in batch])))
            self._random.shuffle(batches)
            yield from batches

    def passage(self) -> Passage:
        (language,) = self._random.choices(LANGUAGES, _LANGUAGE_SHARES)
        (count,) = self._random.choices([1, 2, 3, 6], [60, 22, 13, 5])
        sources = self._random.choices(list(_SOURCE_SHARES), list(_SOURCE_SHARES.values()), k=count)
        running_text = set(sources) <= {"real", "sentence"}
        separator = self._random.choice([" ", " ", " ", "\n", "\n\n"] if running_text else ["\n", "\n\n"])
        return distorted(joined([self._part(source, language) for source in sources], separator), self._random)

    def _part(self, source: str, language: str) -> Passage:
        match source:
            case "real":
                return self._with_other_names(self._random.choice(self.real[language]), language)
            case "code":
                return self._random.choice(self._code)
            case "form":
                return self._records.form(language)
            case "table":
                return self._records.table(language)
            case "data":
                return self._records.data(language)
        return self._grammar.expand(source, language)

    def _with_other_names(self, sentence: Passage, language: str) -> Passage:
        """So that the model learns where names stand, not who was in the news."""
        if self._random.random() > _SWAP_CHANCE:
            return sentence
        swapped: Passage = []
        for text, label in sentence:
            if label is Label.PERSON:
                swapped += self._grammar.expand("P" if " " in text else "one_name", language)
            elif label in (Label.ORG, Label.PLACE) and self._random.random() < 0.3:
                swapped += self._grammar.expand("O" if label is Label.ORG else "T", language)
            else:
                swapped.append(Stretch(text, label))
        return swapped


def encode(passage: Passage, vocabulary: Vocabulary) -> NDArray[np.int64]:
    """The tagger's rows with two more columns: the label, and whether a stretch begins."""
    tokens = list(TOKEN.finditer(text_of(passage)))
    if not tokens:
        return np.empty(0, np.int64)
    ends = list(accumulate(len(stretch.text) for stretch in passage))
    stretches = np.searchsorted(ends, [token.start() for token in tokens], side="right")
    labels = np.array([stretch.label for stretch in passage])[stretches]
    return np.column_stack([vocabulary.rows(tokens), labels, np.diff(stretches, prepend=-1) > 0])


def _plain_words(sentences: list[Passage]) -> list[str]:
    """Words that are seldom names here. Only German keeps its capitalised ones, which are its nouns."""
    plain: Counter[str] = Counter()
    named: Counter[str] = Counter()
    for sentence in sentences:
        for text, label in sentence:
            words = [word for word in text.replace(",", " ").split() if word.isalpha() and len(word) > 3]
            (plain if label is Label.PLAIN else named).update(words)
    has_nouns_in_capitals = sum(map(str.istitle, plain)) > len(plain) / 2
    return [
        word
        for word, count in plain.items()
        if (word.islower() or (has_nouns_in_capitals and word.istitle())) and named[word.capitalize()] < count
    ]
