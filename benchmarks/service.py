"""The service: speed beside the baseline, scaling, memory, and how long small requests wait."""

import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import psutil

import inkout
from benchmarks import baseline
from benchmarks.documents import SEED, Batch, pdfs
from benchmarks.report import Row, memory_mb, seconds_of, speed_row
from fixtures.content import form, letter
from fixtures.documents import born_digital, scan
from fixtures.processes import processes_of
from inkout.service.launch import RunningService, running_service
from workers.local import CORES

PAGES_A_PDF = 6


def measure() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        batch = pdfs(folder)
        with baseline.warm_pool() as pool:
            files = [(document.path, language) for document, language in batch]
            baseline.redact_all(pool, files[:1], folder / "baseline-warm-up")
            their_seconds = seconds_of(lambda: baseline.redact_all(pool, files, folder / "baseline"))
            their_mb = memory_mb(psutil.Process().children(recursive=True))
        yield from measure_ours(folder, batch, their_seconds, their_mb)


def measure_ours(folder: Path, batch: Batch, their_seconds: float, their_mb: float) -> Iterator[Row]:
    pages = PAGES_A_PDF * len(batch)
    with running_service(folder / "home") as service:
        seconds = _warm_seconds(service, batch, folder)
        what = f"{len(batch)} PDFs of {PAGES_A_PDF} pages through `inkout submit`: pages a minute"
        yield speed_row(what, 60 * pages / seconds, 60 * pages / their_seconds, 10)
        yield _text_over_http(service)
        yield _attachment_behind_scans(service, folder)
        yield from _memory(service, folder, their_mb)
    if CORES >= 2:
        seconds = [_seconds_with(workers, batch, folder) for workers in (1, 2)]
        yield speed_row(
            "two workers against one: pages a minute", 60 * pages / seconds[1], 60 * pages / seconds[0], 1.8
        )


def _submit(service: RunningService, files: Sequence[Path], *options: str) -> subprocess.CompletedProcess[str]:
    run = service.inkout("submit", *files, "-o", service.home.with_name("out"), *options)
    if run.returncode:
        raise SystemExit(run.stderr)
    return run


def _warm_seconds(service: RunningService, batch: Batch, folder: Path) -> float:
    """From the start of the command to its exit, after other files have warmed the workers."""
    _submit(service, [document.path for document, _ in pdfs(folder, 2 * CORES, SEED - 100)])
    return seconds_of(lambda: _submit(service, [document.path for document, _ in batch]))


def _seconds_with(workers: int, batch: Batch, folder: Path) -> float:
    with running_service(folder / f"home-{workers}", "--workers", str(workers)) as service:
        return _warm_seconds(service, batch, folder)


def _median_ms(work: Callable[[int], object], times: int) -> float:
    return 1000 * statistics.median(seconds_of(lambda turn=turn: work(turn)) for turn in range(times))


def _text_over_http(service: RunningService) -> Row:
    lines = [[row[0] for block in letter("en", SEED + turn, 2).blocks for row in block.rows] for turn in range(101)]
    first, *texts = ("\n".join(text)[:2000] for text in lines)

    def over_http(text: str) -> None:
        service.http.post("/v1/redact", json={"text": text}).raise_for_status()

    inkout.redact(first)
    over_http(first)
    direct = _median_ms(lambda turn: inkout.redact(texts[turn]), len(texts))
    served = _median_ms(lambda turn: over_http(texts[turn]), len(texts))
    target = "1.5x the direct call + 3 ms"
    return Row("`/v1/redact` on 2 kB: ms", f"{served:.1f}", f"{direct:.1f} direct", target, served <= 1.5 * direct + 3)


def _attachment_behind_scans(service: RunningService, folder: Path) -> Row:
    attachment = born_digital(letter("en", SEED), folder / "attachment.pdf").path
    scanned = scan(letter("de", SEED), folder / "bulk.pdf", SEED).path

    def milliseconds(file: Path, **options: str) -> float:
        return 1000 * seconds_of(lambda: service.wait(service.post(file, **options)))

    idle = statistics.median(milliseconds(attachment, limits="attachment") for _ in range(5))
    ocr_page = statistics.median(milliseconds(scanned) for _ in range(3))
    bulk, waits = [service.post(scanned) for _ in range(50 * CORES)], []
    for turn in range(7):
        # At differing moments of the pages that are being read.
        time.sleep(0.5 + turn * ocr_page / 7000)
        waits.append(milliseconds(attachment, limits="attachment"))
    if not service.http.get("/healthz").json()["open_jobs"]:
        raise SystemExit("The backlog ran out before the last attachment.")
    for job_id in reversed(bulk):
        service.http.delete(f"/v1/jobs/{job_id}")
    what, beside = (
        "a one-page attachment behind scans, slowest of 7: ms",
        f"{idle:.0f} idle, {ocr_page:.0f} an OCR page",
    )
    return Row(what, f"{max(waits):.0f}", beside, "under 3x idle + an OCR page", max(waits) < 3 * idle + ocr_page)


def _memory(service: RunningService, folder: Path, their_mb: float) -> Iterator[Row]:
    """With every parser warm: one file in ten is a DOCX, and one in fifty a scan."""
    files = [
        scan(form("it", SEED + index), folder / f"small-{index}.jpg", index).path
        if index % 50 == 0
        else born_digital(form("en", SEED + index), folder / f"small-{index}.{'pdf' if index % 10 else 'docx'}").path
        for index in range(200)
    ]
    sizes = []
    for _ in range(5):
        _submit(service, files)
        sizes.append(memory_mb(processes_of(service)))
    first, last = sizes[0], sizes[-1]
    yield Row("memory of `serve`, all processes: MB", f"{last:,.0f}", f"{their_mb:,.0f}", "less", last < their_mb)
    what, target = "memory after 1,000 files: MB", "within 10%"
    yield Row(what, f"{last:,.0f}", f"{first:,.0f} after 200", target, last <= 1.1 * first)
