"""All real sentences, by language: labelled by their authors, or model-labelled by the teacher."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from itertools import chain
from pathlib import Path
from random import Random
from zlib import crc32

import msgspec

from training import corpora
from training.grammar import LANGUAGES
from training.passages import Label, Passage, from_tokens, labelled_tokens, text_of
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
        kept = downloads / f"model-labelled-{name}-{crc32(msgspec.json.encode(texts)):08x}.json"
        if not kept.exists():
            kept.write_bytes(msgspec.json.encode(list(teacher().label(texts))))
        labelled = msgspec.json.decode(kept.read_bytes(), type=list[Passage])
        sentences[_language(name)] += map(corpora.with_own_conventions, _with_doubts_settled(labelled))
    sentences["en"] += plain
    return sentences


def _with_doubts_settled(sentences: list[Passage]) -> Iterator[Passage]:
    """Where the teacher is unsure of a word, what it says of that word everywhere else decides."""
    tokens = [[(token[0], label) for token, label, _ in labelled_tokens(sentence)] for sentence in sentences]
    verdicts = defaultdict(set)
    for word, label in chain.from_iterable(tokens):
        if label is not Label.EITHER:
            verdicts[word].add(label)

    def settled(word: str) -> Label:
        elsewhere = verdicts[word.capitalize() if word.isupper() else word] or verdicts[word]
        is_disputed = len(elsewhere) > 1 and (Label.PERSON in elsewhere or not word[0].isupper())
        return Label.EITHER if is_disputed else max(elsewhere, default=Label.EITHER)

    for sentence, words in zip(sentences, tokens, strict=True):
        yield from_tokens(text_of(sentence), [settled(word) if its is Label.EITHER else its for word, its in words])


def _language(name: str) -> str:
    return name.rpartition("-")[2]
