"""Speed, memory and leaks on documents, beside the baseline, with both sides warm."""

import tempfile
import time
from collections.abc import Iterator
from itertools import cycle, islice
from pathlib import Path

import psutil

from benchmarks import baseline
from benchmarks.report import Row, memory_mb, speed_row
from fixtures.answers import locate
from fixtures.content import form, letter, staff_list
from fixtures.documents import Document, born_digital, scan
from fixtures.judge import Verdict, judge
from fixtures.people import LANGUAGES
from fixtures.writers import FONTS
from inkout import Artifact
from inkout.documents import sanitize_all
from workers.options import Options

SEED = 8_000
"""No test, and no tuning, uses seeds from here on."""

Batch = list[tuple[Document, str]]


def pdfs(folder: Path, count: int = 20, seed: int = SEED) -> Batch:
    return [
        (born_digital(letter(language, seed + index, 6), folder / f"{seed + index}.pdf", font), language)
        for index, language, font in _varied(count)
    ]


def word_files(folder: Path, count: int = 24, seed: int = SEED) -> Batch:
    return [
        (born_digital(letter(language, seed + index, 3), folder / f"{seed + index}.docx"), language)
        for index, language, _ in _varied(count)
    ]


def sheets(folder: Path, count: int = 6, seed: int = SEED) -> Batch:
    return [
        (born_digital(staff_list(language, seed + index, 200), folder / f"{seed + index}.xlsx"), language)
        for index, language, _ in _varied(count)
    ]


def scans(folder: Path, count: int = 18, seed: int = SEED) -> Batch:
    kinds = [form if index % 4 == 3 else letter for index in range(count)]
    return [
        (scan(kinds[index](language, seed + index), folder / f"{seed + index}-scan.pdf", seed + index, font), language)
        for index, language, font in _varied(count)
    ]


WORK = [
    ("20 born-digital PDFs of 6 pages", pdfs, 10),
    ("24 DOCX of 3 pages", word_files, 10),
    ("6 XLSX of 200 rows", sheets, 10),
    ("18 scans at 200 dpi", scans, 2),
]


def measure() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as temporary, baseline.warm_pool() as pool:
        folder = Path(temporary)
        theirs_running = psutil.Process().children(recursive=True)
        for what, make, times in WORK:
            warm_up, batch = make(folder, 2, SEED - 10), make(folder)
            run_ours(warm_up, folder)
            run_baseline(pool, warm_up[:1], folder)
            artifacts, our_seconds = run_ours(batch, folder)
            redacted, their_seconds = run_baseline(pool, batch, folder)
            ours_running = [child for child in psutil.Process().children(recursive=True) if child not in theirs_running]
            # A sheet prints on a different number of pages on each side, so both count the baseline's.
            pages = sum(len(result.pages) for result in redacted)
            yield speed_row(f"{what}: pages a minute", 60 * pages / our_seconds, 60 * pages / their_seconds, times)
            yield Row(f"{what}: memory, MB", f"{memory_mb(ours_running):,.0f}", f"{memory_mb(theirs_running):,.0f}")
            yield from _accuracy(what, judge_ours(batch, artifacts), judge_baseline(batch, redacted), make is scans)


def _varied(count: int) -> Iterator[tuple[int, str, str]]:
    for index, language in enumerate(islice(cycle(LANGUAGES), count)):
        yield index, language, FONTS[index // len(LANGUAGES) % len(FONTS)]


def run_ours(batch: Batch, folder: Path) -> tuple[list[Artifact], float]:
    started = time.perf_counter()
    results = list(sanitize_all([document.path for document, _ in batch], folder / "ours", Options()))
    seconds = time.perf_counter() - started
    if errors := [outcome.message for _, outcome in results if not outcome.artifact]:
        raise SystemExit(errors[0])
    return [Artifact(str(outcome.artifact)) for _, outcome in results], seconds


def run_baseline(pool: baseline.Pool, batch: Batch, folder: Path) -> tuple[list[baseline.Redacted], float]:
    files, out = [(document.path, language) for document, language in batch], Path(tempfile.mkdtemp(dir=folder))
    started = time.perf_counter()
    return baseline.redact_all(pool, files, out), time.perf_counter() - started


def judge_ours(batch: Batch, artifacts: list[Artifact]) -> Verdict:
    pages = [page for artifact in artifacts for page in artifact.pages]
    return judge(pages, [known for document, _ in batch for known in document.known_pages()])


def judge_baseline(batch: Batch, redacted: list[baseline.Redacted]) -> Verdict:
    pairs = zip(batch, redacted, strict=True)
    known = [page for (file, _), result in pairs for page in file.laid_out or locate(result.source, file.values)]
    return judge([page for result in redacted for page in result.pages], known)


def _accuracy(what: str, ours: Verdict, theirs: Verdict, scanned: bool) -> Iterator[Row]:
    readable, kept, least_kept = ours.readable_percent, ours.kept_percent, 93 if scanned else 95
    what_readable = f"{what}: % of {ours.values:,} values readable"
    yield Row(what_readable, f"{readable:.1f}", f"{theirs.readable_percent:.1f}", "at most 2", readable <= 2)
    what_kept, target = f"{what}: % of plain words kept", f"at least {least_kept}"
    yield Row(what_kept, f"{kept:.1f}", f"{theirs.kept_percent:.1f}", target, kept >= least_kept)
