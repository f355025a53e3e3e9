"""`python -m training DATA VECTORS OUT` builds a model folder."""

import logging
from pathlib import Path
from random import Random
from typing import Annotated

import torch
import typer

from pipeline.detection.tagger_input import Vocabulary
from training.examples import Examples
from training.fitting import fit
from training.grammar import read_choices
from training.network import Network, export
from training.pools import gather_pools, widened_terms
from training.pretrained import WORD_SOURCES, WordVectors, build_lexicon, build_pieces


def train(
    data: Annotated[Path, typer.Argument(exists=True, help="Folder of sentences, as NAME-LANGUAGE.jsonl.")],
    vectors: Annotated[Path, typer.Argument(exists=True, help="Folder that holds the two spaCy packages.")],
    out: Annotated[Path, typer.Argument(help="The model folder to write.")],
    steps: int = 16_000,
    seed: int = 1,
) -> None:
    """Train the tagger for names and addresses."""
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s")
    torch.manual_seed(seed)
    torch.set_flush_denormal(True)
    random = Random(seed)
    out.mkdir(parents=True, exist_ok=True)

    words = {language: WordVectors.load(vectors, package) for language, package in WORD_SOURCES.items()}
    network = Network(build_pieces(out), build_lexicon(list(words.values()), out))
    vocabulary = Vocabulary(out)
    choices = read_choices() | gather_pools(random)
    choices |= widened_terms(choices, words)

    fit(network, Examples(data, choices, vocabulary, random), vocabulary, steps)
    export(network, out)


if __name__ == "__main__":
    typer.run(train)
