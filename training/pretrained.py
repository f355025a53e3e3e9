"""What the model knows of words before it sees a label: public vectors, under the keys that the tagger looks up."""

import math
from dataclasses import dataclass
from itertools import chain, compress
from pathlib import Path

import msgspec
import numpy as np
import regex
import torch
from huggingface_hub import hf_hub_download
from safetensors import safe_open
from spacy.vocab import Vocab
from torch import Tensor
from torch.nn.functional import cross_entropy, normalize

from pipeline.detection.tagger_input import LEXICON_FILE, PIECES_FILE, UNKNOWN_PIECE, fold, word_hash

PIECE_SOURCE = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
WORD_SOURCES = {"en": "en_core_web_lg", "de": "de_core_news_lg"}
_SURE = 0.95

LATIN_WORD = regex.compile(r"\p{Latin}+")
_PIECE = regex.compile(r"\p{Latin}+|0+|[\p{P}\p{Sc}\p{ASCII}]")


@dataclass(frozen=True)
class WordVectors:
    """Words as they are written, commonest first."""

    words: list[str]
    vectors: Tensor

    @classmethod
    def load(cls, folder: Path, package: str) -> "WordVectors":
        vocab = Vocab().from_disk(next(folder.glob(f"**/{package}-*/vocab")))
        rows = {vocab.strings[key]: row for key, row in vocab.vectors.key2row.items()}
        words = [word for word in rows if LATIN_WORD.fullmatch(word)]
        return cls(words, _standardized(torch.from_numpy(vocab.vectors.data[[rows[word] for word in words]])))

    def like(self, examples: list[str], count: int) -> list[str]:
        """The words nearest to what these have in common."""
        wanted = set(examples)
        centre = self.vectors[[row for row, word in enumerate(self.words) if word in wanted]].mean(0)
        return [self.words[row] for row in (self.vectors @ centre).topk(count).indices.tolist()]

    def sorted_into(self, groups: list[set[str]]) -> list[list[str]]:
        """For each group, all the words that surely belong with it, by logistic regression."""
        members = [[row for row, word in enumerate(self.words) if word in group] for group in groups]
        known = self.vectors[list(chain.from_iterable(members))]
        answers = torch.arange(len(groups)).repeat_interleave(torch.tensor([len(rows) for rows in members]))
        judge = torch.nn.Linear(known.shape[1], len(groups))
        optimizer = torch.optim.Adam(judge.parameters(), 0.02)
        for _ in range(300):
            drawn = torch.randint(len(known), [1024])
            optimizer.zero_grad()
            cross_entropy(judge(known[drawn]), answers[drawn]).backward()  # type: ignore[no-untyped-call]
            optimizer.step()
        sure = judge(self.vectors).softmax(1) > _SURE
        return [list(compress(self.words, column)) for column in sure.T.tolist()]


def build_lexicon(sources: list[WordVectors], folder: Path) -> Tensor:
    """Write the lexicon's hashes, and return the features of its entries."""
    hashes = [np.array([word_hash(fold(word)) for word in source.words], np.uint32) for source in sources]
    lexicon = np.unique(np.concatenate([np.zeros(1, np.uint32), *hashes]))
    np.save(folder / LEXICON_FILE, lexicon)
    features = [
        _by_case(source.words, source.vectors, lexicon.searchsorted(keys).tolist(), len(lexicon))
        for source, keys in zip(sources, hashes, strict=True)
    ]
    return torch.cat(features, dim=1)


def build_pieces(folder: Path) -> Tensor:
    """Write the source's Latin pieces with their case folded, and return their features."""
    scored = msgspec.json.decode(Path(hf_hub_download(PIECE_SOURCE, "tokenizer.json")).read_bytes())["model"]["vocab"]
    with safe_open(hf_hub_download(PIECE_SOURCE, "model.safetensors"), "pt") as weights:
        vectors = weights.get_tensor("embeddings.word_embeddings.weight")
    ids = {"[PAD]": 0, "[UNK]": UNKNOWN_PIECE}
    spellings, rows, places = [], [], []
    for row, (piece, _) in sorted(enumerate(scored), key=lambda entry: -entry[1][1]):
        spelling = piece.removeprefix("▁")
        if _PIECE.fullmatch(key := fold(spelling)):
            spellings.append(spelling)
            rows.append(row)
            places.append(ids.setdefault(key if piece.startswith("▁") else f"##{key}", len(ids)))
    (folder / PIECES_FILE).write_bytes(msgspec.json.encode(list(ids)))
    return _by_case(spellings, _standardized(vectors[rows]), places, len(ids))


def _by_case(spellings: list[str], vectors: Tensor, places: list[int], size: int) -> Tensor:
    """For each place, the vector and the commonness of its lower-case spelling, and of its capitalised one.

    That `bill` is commoner than `Bill`, and `Mary` than `mary`, says much about which of them is a name.
    """
    halves = []
    for capitalised in (False, True):
        commonest: dict[int, int] = {}
        for rank, (spelling, place) in enumerate(zip(spellings, places, strict=True)):
            if spelling[0].isupper() == capitalised:
                commonest.setdefault(place, rank)
        ranks = torch.tensor(list(commonest.values()))
        commonness = 1 + math.log(len(spellings)) - torch.log(ranks + 100.0)
        half = torch.zeros(size, vectors.shape[1] + 1, dtype=torch.float16)
        half[list(commonest)] = torch.cat([vectors[ranks], commonness[:, None]], dim=1).half()
        halves.append(half)
    return torch.cat(halves, dim=1)


def _standardized(vectors: Tensor) -> Tensor:
    """Centred, and all of one length, at which a component is about a half."""
    directions = normalize(vectors)
    return normalize(directions.sub_(directions.mean(0))).mul_(math.sqrt(vectors.shape[1]) / 2)
