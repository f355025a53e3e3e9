"""All real sentences, by language: labelled by their authors, or model-labelled by the teacher."""

from functools import cache
from pathlib import Path
from random import Random

import msgspec

from training import corpora
from training.grammar import LANGUAGES
from training.passages import Passage
from training.teacher import Teacher

Sentences = dict[str, list[Passage]]


def gather_sentences(data: Path, downloads: Path, seed: int) -> Sentences:
    """From the files named `*-<language>.jsonl`, and MASC. The teacher's labels are kept among the downloads."""
    sentences: Sentences = {language: [] for language in LANGUAGES}
    masc, plain = corpora.masc_sentences(next(downloads.glob("**/masc_tagged")))
    unlabelled = {"masc-en": masc}
    for path in sorted(data.glob("*.jsonl")):
        if path.stem.startswith("unlabelled"):
            unlabelled[path.stem] = corpora.unlabelled_sentences(path)
        else:
            sentences[_language(path.stem)] += corpora.labelled_sentences(path)
    by_authors = [sentence for language in LANGUAGES for sentence in sentences[language]]
    teacher = cache(lambda: Teacher().learn(by_authors, Random(seed)))
    for name, texts in unlabelled.items():
        kept = downloads / f"model-labelled-{name}.json"
        if not kept.exists():
            kept.write_bytes(msgspec.json.encode(list(teacher().label(texts))))
        labelled = msgspec.json.decode(kept.read_bytes(), type=list[Passage])
        sentences[_language(name)] += map(corpora.with_own_conventions, labelled)
    sentences["en"] += plain
    return sentences


def _language(name: str) -> str:
    return name.rpartition("-")[2]
