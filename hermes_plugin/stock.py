"""Tells which passages of a request are Hermes' own wording, by looking them up in its code.

They are public, and must stay as they are: masked, they would lose their sense, and a provider that knows the original
could read off what a placeholder stands for (`[PERSON_1] items as completed`).
"""

import re
import sys
import threading
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import groupby
from types import CodeType

PACKAGES = ("agent.", "tools.", f"{__package__}.")
SENTENCE = re.compile(r"\S[^\n.!?]*+(?:[.!?](?! )[^\n.!?]*+)*[.!?]?")
TELLING_LENGTH = 20
"""A shorter sentence could be anyone's, so it counts only between two longer ones."""
OPENING = 60
"""A sentence that Hermes fills in, with a date say, counts up to that place if it agrees for so long."""
FOOTER = re.compile(r"Conversation started: \w+, \w+ \d+, \d+(?:\n(?:Session ID|Model|Provider): \S+$)*", re.MULTILINE)
"""The end of the system prompt, where a model called Claude is no person."""
LONGEST_TEXT = 200_000
"""What is longer is a picture or a file."""

_sentences: set[str] = set()
_by_opening: dict[str, str] = {}
_modules: set[str] = set()
_learning = threading.Lock()


def passages_in(request: object) -> list[str]:
    with _learning:
        # Hermes imports a module before it says what is in it.
        imported = sys.modules.copy().keys() - _modules
        _modules.update(imported)
        for name in imported:
            if name.startswith(PACKAGES):
                _learn(name)
    return list(dict.fromkeys(passage for text in _texts(request) for passage in _passages(text)))


def _learn(module: str) -> None:
    with suppress(AttributeError, ImportError, OSError):
        code = sys.modules[module].__loader__.get_code(module)  # type: ignore[union-attr]
        sentences = [sentence.rstrip() for text in _texts(code) for sentence in SENTENCE.findall(text)]
        _sentences.update(sentences)
        _by_opening.update({sentence[:OPENING]: sentence for sentence in sentences if len(sentence) >= OPENING})


def _texts(holder: object) -> Iterator[str]:
    if isinstance(holder, str):
        if TELLING_LENGTH <= len(holder) <= LONGEST_TEXT:
            yield holder
    elif isinstance(holder, CodeType):
        yield from _texts(holder.co_consts)
    elif isinstance(holder, dict) and holder.get("role") not in ("assistant", "tool"):
        # A tool's schema is never masked.
        yield from _texts([value for key, value in holder.items() if key not in ("parameters", "input_schema")])
    elif isinstance(holder, list | tuple):
        for item in holder:
            yield from _texts(item)


@lru_cache(maxsize=1024)
def _passages(text: str) -> list[str]:
    passages = FOOTER.findall(text)
    for is_own, run in groupby(SENTENCE.finditer(text), lambda sentence: sentence[0].rstrip() in _sentences):
        if not is_own:
            passages += [own for said in run if (own := _by_opening.get(said[0][:OPENING])) and own in said[0]]
        elif telling := [sentence for sentence in run if len(sentence[0]) >= TELLING_LENGTH]:
            passages.append(text[telling[0].start() : telling[-1].end()])
    return passages
