"""Lists for the grammar that come from real words: rare words that are not names are what a tagger must learn."""

from collections import Counter

from training.grammar import Choices
from training.passages import Label, Passage
from training.pretrained import WordVectors
from training.sentences import Sentences

_WIDENED_BY = 4000


def word_lists(choices: Choices, real: Sentences, vectors: dict[str, WordVectors]) -> Choices:
    lists = {f"{language}.word": _plain_words(sentences) for language, sentences in real.items()}
    listed = {kind: _listed(choices, kind) for kind in ("given", "surname", "town")}
    names = {word.lower() for words in listed.values() for word in words}
    for language, words in vectors.items():
        plain = set(lists[f"{language}.word"])
        for symbol, terms in choices.items():
            if symbol.startswith(f"{language}.") and symbol.endswith("_terms"):
                similar = [word for word in words.like(terms, _WIDENED_BY) if word.lower() not in names]
                lists[symbol] = terms * 10 + similar
                plain.update(similar)
        rare, given, surnames, _ = words.sorted_into([plain, *(group - plain for group in listed.values())])
        lists[f"{language}.rare_word"] = [word for word in rare if word.lower() not in names and len(word) > 4]
        lists[f"{language}.likely_given"], lists[f"{language}.likely_surname"] = given, surnames
    return lists


def _listed(choices: Choices, kind: str) -> set[str]:
    lists = [values for symbol, values in choices.items() if symbol.endswith(kind) and "spliced" not in symbol]
    return {word for values in lists for word in values}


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
