"""The part of training that needs no torch: text and its labels."""

import json
import re
from random import Random

import pytest

from training.corpora import labelled_sentences
from training.distortions import distorted
from training.grammar import FOLDER, LANGUAGES, Grammar, read_choices
from training.passages import Label, Stretch, labelled_tokens, text_of
from training.records import Records

GATHERED = r"\b(?:(?:listed|faker|world|census|spliced|likely)_\w+|rare_word|word)\b"


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_grammar_fills_every_slot(language):
    written = "".join(path.read_text(encoding="utf-8") for path in FOLDER.iterdir())
    random = Random(1)
    grammar = Grammar(read_choices() | {f"common.{name}": ["Word"] for name in re.findall(GATHERED, written)}, random)
    records = Records(grammar, random)
    passages = [grammar.expand(start, language) for start in ("sentence", "block", "document") * 700]
    passages += [make(language) for make in (records.form, records.table, records.data) * 100]
    assert [text for text in map(text_of, passages) if re.search(r"\{[\w:.|#%?]+[|}]", text)] == []
    assert {label for passage in passages for _, label in passage} == set(Label)


def test_distortions_keep_each_label_on_its_words():
    passage = [Stretch("Write to "), Stretch("Zzz Zzz", Label.PERSON), Stretch(" about the rent. " * 9)]
    random = Random(1)
    results = [distorted(passage, random) for _ in range(200)]
    assert len(set(map(text_of, results))) > 20
    for result in results:
        assert all(label is Label.PERSON for token, label, _ in labelled_tokens(result) if "z" in token[0].lower()[1:2])


def test_titles_are_plain_and_handles_teach_nothing(tmp_path):
    record = {"text": "Dr. Ada Okoro met @bo in Rome", "spans": [[0, 13, "PER"], [19, 21, "PER"], [25, 29, "LOC"]]}
    (tmp_path / "some-en.jsonl").write_text(json.dumps(record))
    [sentence] = labelled_sentences(tmp_path / "some-en.jsonl")
    assert [stretch for stretch in sentence if stretch.label is not Label.PLAIN] == [
        ("Ada Okoro", Label.PERSON),
        ("@bo", Label.EITHER),
        ("Rome", Label.PLACE),
    ]
