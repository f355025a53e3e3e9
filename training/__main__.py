"""`python -m training DATA DOWNLOADS OUT` builds a model folder. `make model` runs it."""

import logging
from pathlib import Path
from random import Random
from typing import Annotated

import torch
import typer

from pipeline.detection.tagger_input import Vocabulary
from training.corpora import code_excerpts
from training.examples import Examples
from training.fitting import fit
from training.grammar import Grammar, read_choices
from training.network import Network, export
from training.pools import gather_pools
from training.pretrained import WORD_SOURCES, WordVectors, build_lexicon, build_pieces
from training.sentences import gather_sentences
from training.word_lists import word_lists


def train(
    data: Annotated[Path, typer.Argument(exists=True, help="Folder of sentences, as NAME-LANGUAGE.jsonl.")],
    downloads: Annotated[Path, typer.Argument(exists=True, help="Folder that holds the word vectors and MASC.")],
    out: Annotated[Path, typer.Argument(help="The model folder to write.")],
    steps: int = 21_000,
    seed: int = 1,
) -> None:
    """Train the tagger for names and addresses."""
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s")
    torch.manual_seed(seed)
    torch.set_flush_denormal(True)
    out.mkdir(parents=True, exist_ok=True)

    vectors = {language: WordVectors.load(downloads, package) for language, package in WORD_SOURCES.items()}
    examples = _examples(data, downloads, vectors, seed)
    network = Network(build_pieces(out), build_lexicon(list(vectors.values()), out))
    fit(network, examples.batches(Vocabulary(out)), steps, save=lambda: export(network, out))


def _examples(data: Path, downloads: Path, vectors: dict[str, WordVectors], seed: int) -> Examples:
    random = Random(seed)
    real = gather_sentences(data, downloads, seed)
    choices = read_choices() | gather_pools(random)
    choices |= word_lists(choices, real, vectors)
    names = {*choices["common.census_surname"], *choices["common.world_given"]}
    code = code_excerpts(names - {word.capitalize() for word in choices["en.word"]}, random)
    return Examples(real, code, Grammar(choices, random), random)


if __name__ == "__main__":
    typer.run(train)
