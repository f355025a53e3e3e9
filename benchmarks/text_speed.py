"""How fast text is read, how that grows with its length, and what the worst text can cost."""

import time
from collections.abc import Callable, Iterator
from functools import partial
from random import Random

from benchmarks.report import Row, speed_row
from benchmarks.text_accuracy import DEV, by_inkout, by_presidio, records_of
from fixtures.people import LANGUAGES, invent_person, phrases
from pipeline.detection import misread
from pipeline.detection.detector import NUMBER_FINDERS, STRICT_FINDERS, WORD_FINDERS
from pipeline.detection.forms import find_in_forms
from pipeline.detection.known import KnownValues
from pipeline.detection.plain import Plain
from pipeline.detection.scripts import find_unread
from pipeline.detection.spans import Stretches
from pipeline.detection.tables import find_tables
from pipeline.findings import Kind

MILLION = 1_000_000
PAGE = 3000

HOSTILE = (
    *["a", "A", "1", "я", "@", "\\", "%", '"', ",", "\t", "\n"],
    *("1 ", "1.", "1-", "12:", "+1", "01 ", "a.", "a@", "a@a.", "a-", "a\u200b", "%41", " ", "Aa ", "A. ", "Aa, ", "a,b\n"),
    *("DE11 ", "4111 ", "12345 Aa ", "1 Aa ", "Via ", "Dr. ", "tel ", "name: ", "password ", "http://a:", "eyJ", "curl "),
    "-----BEGIN PRIVATE KEY-----",
)  # fmt: skip
"""Each is repeated, since a pattern backtracks most where it can start everywhere and finish nowhere."""


def cpu_seconds(work: Callable[[], object]) -> float:
    started = time.process_time()
    work()
    return time.process_time() - started


def invented_prose(length: int) -> str:
    random, sentences = Random(length), []
    while length > 0:
        language = random.choice(LANGUAGES)
        words = phrases(language)
        sentences.append(" ".join(random.sample(words["plain"], 4)))
        sentences.append(random.choice(words["personal"]).format(**invent_person(language, random)))
        length -= len(sentences[-1]) + len(sentences[-2]) + 2
    return "\n".join(sentences)


def searches() -> dict[str, Callable[[str], object]]:
    """Everything that runs over a whole text, but the tagger."""
    nowhere, known = Stretches([]), KnownValues()
    known.add("Aaaa Aaab", Kind.PERSON)
    known.add("1111 1111 1112", Kind.ID)
    finders = (
        WORD_FINDERS
        | NUMBER_FINDERS
        | misread.FINDERS
        | {kind.lower(): finder for kind, finder in STRICT_FINDERS.items()}
    )
    finders |= {
        "scripts": partial(find_unread, scripts=("Latin",)),
        "labels": partial(find_in_forms, tagged=nowhere, headers=nowhere),
    }
    return {
        name: lambda text, finder=finder: list(finder(text))
        for name, finder in (finders | {"tables": find_tables}).items()
    } | {
        "decoding": Plain,
        "repairing": misread.repaired,
        "known values": known.find,
    }


def _beside_presidio(what: str, texts: list[str]) -> Row:
    rates = []
    for find in (by_inkout, by_presidio):
        find(texts[0])
        rates.append(sum(map(len, texts)) / cpu_seconds(lambda find=find: list(map(find, texts))))
    return speed_row(f"characters a CPU second, {what}", *rates, 2)


def _growth() -> Row:
    short, long = (cpu_seconds(partial(by_inkout, invented_prose(length))) for length in (MILLION, 10 * MILLION))
    return Row(
        "CPU seconds for 1 MB and 10 MB",
        f"{short:.1f} and {long:.1f} ({long / short:.1f}x)",
        "",
        "12x",
        long < 12 * short,
    )


def _worst_case() -> Row:
    """A short sample of every pair picks the slowest, which then get their full million."""
    named = searches()
    pairs = [(name, unit) for name in named for unit in HOSTILE]

    def seconds(pair: tuple[str, str], length: int) -> float:
        return cpu_seconds(partial(named[pair[0]], pair[1] * (length // len(pair[1]))))

    slowest = sorted(pairs, key=partial(seconds, length=MILLION // 20))[-10:]
    worst, (name, unit) = max((seconds(pair, MILLION), pair) for pair in slowest)
    return Row(
        "CPU seconds of the slowest search on a million hostile characters",
        f"{worst:.2f} ({name} on `{unit!r}`)",
        "",
        "1",
        worst <= 1,
    )


def measure() -> Iterator[Row]:
    if DEV.is_dir():
        sentences = [record["text"] for name in ("prompts-en", "social-en", "web-en") for record in records_of(name)]
        whole = "\n".join(sentences)
        yield _beside_presidio("English sentences", sentences)
        yield _beside_presidio("English pages", [whole[start : start + PAGE] for start in range(0, len(whole), PAGE)])
    yield _growth()
    yield _worst_case()
