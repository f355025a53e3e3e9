"""Leak and collateral on labelled text beside stock Presidio, and false alarms in source code."""

import json
import re
import sysconfig
import tokenize
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import inkout
from benchmarks import baseline
from benchmarks.report import SHARED_DATA, Row
from pipeline.findings import Finding, Kind

DEV = SHARED_DATA / "text" / "dev"
MOST_LEAK = {"prompts-en": 3, "letters-de": 8, "news-de": 4, "news-it": 3, "social-en": 10, "web-en": 3}
MOST_COLLATERAL = 2.5
FULL_NAME = re.compile(r"[A-Z](?:[a-z]+|\.)\s.*[A-Z][a-z]", re.DOTALL)

Spans = Sequence[Sequence[int]]


class Score(NamedTuple):
    leak: float
    """Percent of the spans to hide in which a letter or digit stays visible."""
    collateral: float
    """Percent of the words outside all labelled spans of which anything was hidden."""

    def __str__(self) -> str:
        return f"{self.leak:.1f} / {self.collateral:.1f}"


def records_of(name: str) -> list[dict[str, Any]]:
    with (DEV / f"{name}.jsonl").open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def by_inkout(text: str) -> Spans:
    return [(found.start, found.end) for found in inkout.scan(text)]


def by_presidio(text: str, language: str = "en") -> Spans:
    return [(found.start, found.end) for found in baseline.analyzer().analyze(text, language)]


def score(records: list[dict[str, Any]], find: Callable[[str], Spans]) -> Score:
    leaked, lost = [], []
    for record in records:
        text, hidden, labelled = (
            record["text"],
            _offsets(find(record["text"])),
            _offsets(record["hide"] + record["either"]),
        )
        leaked += [any(text[at].isalnum() and at not in hidden for at in range(*span)) for span in record["hide"]]
        words = [range(*word.span()) for word in re.finditer(r"\w+", text)]
        lost += [not hidden.isdisjoint(word) for word in words if labelled.isdisjoint(word)]
    return Score(100 * sum(leaked) / len(leaked), 100 * sum(lost) / len(lost))


def _offsets(spans: Spans) -> set[int]:
    return {offset for span in spans for offset in range(*span)}


def standard_library() -> Iterator[str]:
    """The modules at its top level."""
    for path in sorted(Path(sysconfig.get_path("stdlib")).glob("*.py")):
        with tokenize.open(path) as source:
            yield source.read()


def false_alarms(source: str) -> list[Finding]:
    """Real authors aside: e-mail addresses, and the names of those whom the file names in full."""
    findings = [(found, source[found.start : found.end]) for found in inkout.scan(source)]
    full_names = [value for found, value in findings if found.kind is Kind.PERSON and FULL_NAME.search(value)]
    authors = set(re.findall(r"\w+", " ".join(full_names)))
    return [
        found
        for found, value in findings
        if found.kind is not Kind.EMAIL and not authors.issuperset(re.findall(r"\w+", value))
    ]


def _in_source_code() -> Row:
    sources = list(standard_library())
    lines, alarms = sum(source.count("\n") for source in sources), sum(len(false_alarms(one)) for one in sources)
    what = f"findings in 1,000 lines of Python's standard library, full names and e-mail aside ({lines:,} lines)"
    return Row(what, f"{1000 * alarms / lines:.2f}", "", "1", 1000 * alarms <= lines)


def measure() -> Iterator[Row]:
    for name, most_leak in MOST_LEAK.items() if DEV.is_dir() else ():
        records = records_of(name)
        ours = score(records, by_inkout)
        stock = score(records, partial(by_presidio, language="de" if name.endswith("-de") else "en"))
        met = ours.leak <= most_leak and ours.collateral <= MOST_COLLATERAL
        yield Row(f"{name}, leak / collateral %", str(ours), str(stock), f"{most_leak} / {MOST_COLLATERAL}", met)
    yield _in_source_code()
