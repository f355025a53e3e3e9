"""Real text: the data folder's sentences, and source code as examples of what to leave alone."""

import json
import re
from importlib.metadata import distribution
from pathlib import Path
from random import Random

from training.passages import Label, Passage, from_spans

_LABELS = {"PER": Label.PERSON, "ORG": Label.ORG, "LOC": Label.PLACE}
_DEBATABLE = {"PERpart", "PERderiv", "ORGpart", "LOCpart", "creative-work"}
_TITLE = re.compile(r"(?:(?:Mrs?|Ms|Dr|Sir|Prof|President|Pres|Sen|Gov|Rep|PM|Lord|Lady|Pope|King|Prince)\b\.? +)*")
# The sets disagree on whether a handle is a person.
_HANDLE = re.compile(r"@ ?\w+")
_LINK = re.compile(r"https?://\S+")

_CODE_PACKAGES = ("torch", "sympy", "networkx", "numpy", "jinja2", "fsspec", "spacy", "onnx", "typer", "setuptools")
_CODE_SUFFIXES = {".py", ".pyi", ".h", ".md", ".rst", ".txt", ".cmake", ".yaml", ".toml", ".cfg", ".js", ""}
_CODE_FILES_A_PACKAGE = 250
_CAPITALISED = re.compile(r"\b[A-Z][^\W\d_A-Z]+\b")
_MAY_NAME_PEOPLE = re.compile(r"(?i)author|copyright|contribut|thanks|maintain|et al\b|\w@\w+\.|\b(?:19|20)\d\d\b")


def labelled_sentences(path: Path) -> list[Passage]:
    sentences = []
    for line in path.read_text(encoding="utf-8").splitlines():
        record = json.loads(line)
        text = record["text"]
        spans = [(*found.span(), Label.EITHER) for found in _HANDLE.finditer(text)]
        spans += [(*found.span(), Label.PLAIN) for found in _LINK.finditer(text)]
        for start, end, kind in record["spans"]:
            if kind == "PER" and (title := _TITLE.match(text, start, end)):
                start = title.end()
            spans.append((start, end, _LABELS.get(kind, Label.EITHER if kind in _DEBATABLE else Label.PLAIN)))
        sentences.append(from_spans(text, spans))
    return sentences


def unlabelled_sentences(path: Path) -> list[Passage]:
    """Italian capitalises little but names, so all its other words are plain."""
    texts = [json.loads(line)["text"] for line in path.read_text(encoding="utf-8").splitlines()]
    maybe_name = re.compile(r"\b[A-ZÀ-Ý]\w*(?:(?:[ .'’-]+| (?:d[aeiu]\w{0,3}|v[ao]n|bin|al) )[A-ZÀ-Ý]\w*)*")
    return [from_spans(text, [(*run.span(), Label.EITHER) for run in maybe_name.finditer(text)]) for text in texts]


def code_excerpts(known_names: set[str], random: Random) -> list[Passage]:
    """From packages that training installs, never the standard library, on which false alarms are measured."""
    excerpts = []
    for package in _CODE_PACKAGES:
        files = sorted(file for file in distribution(package).files or [] if file.suffix in _CODE_SUFFIXES)
        files = [file for file in files if not {"lang", "bin", "tests"} & set(file.parts)]
        for file in random.sample(files, min(len(files), _CODE_FILES_A_PACKAGE)):
            lines = Path(file.locate()).read_text(encoding="utf-8", errors="replace").splitlines()
            starts = range(0, len(lines), 8)
            for start in random.sample(starts, min(len(starts), 25)):
                text = "\n".join(lines[start : start + random.randint(2, 8)])[:600]
                if text.strip() and not _MAY_NAME_PEOPLE.search(text):
                    doubtful = [word.span() for word in _CAPITALISED.finditer(text) if word[0] in known_names]
                    excerpts.append(from_spans(text, [(*span, Label.EITHER) for span in doubtful]))
    return excerpts
