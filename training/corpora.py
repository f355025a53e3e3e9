"""Real text: the data folder's sentences, and source code as examples of what to leave alone."""

import json
import re
from importlib.metadata import distribution
from pathlib import Path
from random import Random

from training.passages import Label, Passage, Stretch, from_spans, text_of

_LABELS = {"PER": Label.PERSON, "ORG": Label.ORG, "LOC": Label.PLACE}
_DEBATABLE = {"PERpart", "PERderiv", "ORGpart", "LOCpart", "creative-work"}
_TITLE = re.compile(r"(?:(?:Mrs?|Ms|Dr|Sir|Prof|President|Pres|Sen|Gov|Rep|PM|Lord|Lady|Pope|King|Prince)\b\.? +)*")
# The sets disagree on whether a handle is a person.
_HANDLE = re.compile(r"@ ?\w+")
_LINK = re.compile(r"https?://\S+")

_MASC_LEFT_OUT = {"email", "face-to-face", "telephone", "travel-guides", "debate-transcript"}
_MASC_LONGEST = 120
_SPACE_OF_A_TOKENIZER = re.compile(r" (?=[,.;:!?)\]%]|n['’]t\b|['’](?:s|m|d|re|ve|ll)\b)|(?<=[(\[$]) ")

_CODE_PACKAGES = [
    "torch", "sympy", "networkx", "numpy", "jinja2", "fsspec", "spacy", "onnx", "typer", "setuptools", "rich",
    "urllib3", "pygments",
]  # fmt: skip
_CODE_SUFFIXES = {
    ".py",
    ".pyi",
    ".h",
    ".md",
    ".rst",
    ".txt",
    ".cmake",
    ".yaml",
    ".toml",
    ".cfg",
    ".js",
    ".css",
    ".html",
    "",
}
_CODE_FILES_A_PACKAGE = 250
_CAPITALISED = re.compile(r"\b[A-Z][^\W\d_A-Z]+\b")
_MAY_NAME_PEOPLE = re.compile(r"(?i)author|copyright|contribut|thanks|maintain|et al\b|\w@\w+\.|\b(?:19|20)\d\d\b")


def labelled_sentences(path: Path) -> list[Passage]:
    records = map(json.loads, path.read_text(encoding="utf-8").splitlines())
    return [
        with_own_conventions(from_spans(record["text"], [(a, b, _label(kind)) for a, b, kind in record["spans"]]))
        for record in records
    ]


def _label(kind: str) -> Label:
    return _LABELS.get(kind, Label.EITHER if kind in _DEBATABLE else Label.PLAIN)


def unlabelled_sentences(path: Path) -> list[str]:
    return [json.loads(line)["text"] for line in path.read_text(encoding="utf-8").splitlines()]


def masc_sentences(folder: Path) -> tuple[list[str], list[Passage]]:
    """The short sentences: those with a proper noun, for the teacher to label, and the plain ones.

    The e-mail of companies is left out, because the web-en dev set draws on the same Enron archive.
    """
    to_label, plain = [], []
    for name, genre in map(str.split, (folder / "categories.txt").read_text().splitlines()):
        if genre in _MASC_LEFT_OUT and "/lists-" not in name:
            continue
        for line in (folder / name).read_text(encoding="utf-8").splitlines():
            words = [tagged.rpartition("_")[0] for tagged in line.split()]
            text = _SPACE_OF_A_TOKENIZER.sub("", " ".join(filter(None, words)))
            if len(text) > _MASC_LONGEST:
                continue
            if "_NNP" in line or _CAPITALISED.search(text, 1) or "@" in text:
                to_label.append(text)
            elif text:
                plain.append([Stretch(text)])
    return to_label, plain


def with_own_conventions(sentence: Passage) -> Passage:
    """Titles and links are plain, and a handle may be either."""
    text = text_of(sentence)
    spans = [(*found.span(), Label.EITHER) for found in _HANDLE.finditer(text)]
    spans += [(*found.span(), Label.PLAIN) for found in _LINK.finditer(text)]
    end = 0
    for part, label in sentence:
        start, end = end, end + len(part)
        if label is Label.PERSON and (title := _TITLE.match(text, start, end)):
            start = title.end()
        if label is not Label.PLAIN:
            spans.append((start, end, label))
    return from_spans(text, spans)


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
