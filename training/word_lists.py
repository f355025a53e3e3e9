"""Lists for the grammar that come from real words: rare words that are not names are what a tagger must learn."""

from collections import Counter

from training.grammar import Choices
from training.passages import Label, Passage
from training.pretrained import WordVectors
from training.sentences import Sentences

_WIDENED_BY = 4000


def word_lists(choices: Choices, real: Sentences, vectors: dict[str, WordVectors]) -> Choices:
    lists = {f"{language}.word": _plain_words(sentences) for language, sentences in real.items()}
    people, towns = _listed(choices, "given") | _listed(choices, "surname"), _listed(choices, "town")
    names = {word.lower() for word in people | towns}
    for language, words in vectors.items():
        plain = set(lists[f"{language}.word"])
        for symbol, terms in choices.items():
            if symbol.startswith(f"{language}.") and symbol.endswith("_terms"):
                similar = _but_names(words.like(terms, _WIDENED_BY), names)
                lists[symbol] = terms * 10 + similar
                plain.update(similar)
        rare, likely_names, _ = words.sorted_into([plain, people - plain, towns - plain])
        lists[f"{language}.rare_word"] = _but_names(rare, names)
        lists[f"{language}.likely_name"] = [word for word in likely_names if word.istitle()]
    return lists


def _but_names(words: list[str], names: set[str]) -> list[str]:
    return [word for word in words if len(word) > 3 and not word.isupper() and word.lower() not in names]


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
