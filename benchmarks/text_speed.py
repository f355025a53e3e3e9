"""How fast text is read, how that grows with its length, and what the worst text can cost."""

import time
from collections.abc import Callable, Iterator
from functools import partial
from random import Random

import inkout
from benchmarks.report import Row, speed_row
from benchmarks.text_accuracy import DEV, by_inkout, by_presidio, records_of
from fixtures.people import LANGUAGES, invent_person, phrases
from pipeline.detection import misread
from pipeline.detection.detector import NUMBER_FINDERS, STRICT_FINDERS, WORD_FINDERS, detector_for
from pipeline.detection.known import KnownValues
from pipeline.detection.plain import Plain
from pipeline.detection.rule import Finder
from pipeline.detection.scripts import find_unread
from pipeline.detection.structure import Structure
from pipeline.findings import Kind
from pipeline.policy import Policy

MILLION = 1_000_000
PAGE = 3000

HOSTILE = (
    *'aA1я@\\%", \t\n(<',
    *("1 ", "1.", "1-", "12:", "+1", "01 ", "a.", "a@", "a@a.", "a-", "a\u200b", "%41", "Aa ", "A. ", "Aa, "),
    *("a,b\n", "DE11 ", "4111 ", "12345 Aa ", "1 Aa ", "Via ", "Dr. ", "tel ", "name: ", "password ", "http://a:"),
    *("eyJ", "curl ", "Weg 1 ", "name\n", "tel,a\n", "-----BEGIN PRIVATE KEY-----"),
)
"""Each is repeated, since a pattern backtracks most where it can start everywhere and finish nowhere."""

Search = Callable[[str], object]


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


def _patterns() -> dict[str, Search]:
    finders = WORD_FINDERS | NUMBER_FINDERS | misread.FINDERS
    finders |= {kind.lower(): finder for kind, finder in STRICT_FINDERS.items()}
    finders["scripts"] = partial(find_unread, scripts=("Latin",))
    patterns: dict[str, Search] = {name: partial(_exhaust, finder) for name, finder in finders.items()}
    return patterns | {"repairing": misread.repaired}


def _steps() -> dict[str, Search]:
    """They do work for each escape, label, cell or recurrence, beyond matching patterns."""
    known = KnownValues()
    known.add("Aaaa Aaab", Kind.PERSON)
    known.add("1111 1111 1112", Kind.ID)
    return {"decoding": Plain, "structure": lambda text: Structure(text, None).weigh([]), "known values": known.find}


def _exhaust(finder: Finder, text: str) -> object:
    return list(finder(text))


def _rate(find: Search, texts: list[str]) -> float:
    for text in texts[:20]:
        find(text)
    return sum(map(len, texts)) / cpu_seconds(lambda: list(map(find, texts)))


def _beside_presidio(what: str, texts: list[str]) -> Row:
    return speed_row(f"characters a CPU second, {what}", _rate(by_inkout, texts), _rate(by_presidio, texts), 2)


def _pages(text: str) -> list[str]:
    return [text[start : start + PAGE] for start in range(0, len(text), PAGE)]


def _rules_alone() -> Row:
    milliseconds = 1000 * PAGE / _rate(detector_for(Policy()).by_rules, _pages(invented_prose(100 * PAGE)))
    return Row("CPU ms of the rules for a page of 3,000 characters", f"{milliseconds:.1f}")


def _growth() -> Row:
    inkout.redact(invented_prose(10 * PAGE))
    short, long = (cpu_seconds(partial(inkout.redact, invented_prose(length))) for length in (MILLION, 10 * MILLION))
    ours = f"{short:.1f} and {long:.1f} ({long / short:.1f}x)"
    return Row("CPU seconds of `redact` for 1 MB and 10 MB", ours, "", "within 11x", long <= 11 * short)


def _worst_case(what: str, named: dict[str, Search], most: float | None) -> Row:
    """A short sample of every pair picks the slowest, which then get their full million."""
    pairs = [(name, unit) for name in named for unit in HOSTILE]
    for search in named.values():
        search("".join(HOSTILE))  # Compiles it.

    def seconds(pair: tuple[str, str], length: int) -> float:
        return cpu_seconds(partial(named[pair[0]], pair[1] * (length // len(pair[1]))))

    slowest = sorted(pairs, key=partial(seconds, length=MILLION // 50))[-5:]
    worst, (name, unit) = max((seconds(pair, MILLION), pair) for pair in slowest)
    row = Row(f"CPU seconds of {what} on a million hostile characters", f"{worst:.2f} ({name} on `{unit!r}`)")
    return row._replace(target=f"{most:g}", met=worst <= most) if most else row


def measure() -> Iterator[Row]:
    if DEV.is_dir():
        sentences = [record["text"] for name in ("prompts-en", "social-en", "web-en") for record in records_of(name)]
        yield _beside_presidio("English sentences", sentences[::2])
        yield _beside_presidio("English pages", _pages("\n".join(sentences)))
    yield _rules_alone()
    yield _growth()
    yield _worst_case("the slowest pattern", _patterns(), 1)
    yield _worst_case("the slowest other step", _steps(), None)
