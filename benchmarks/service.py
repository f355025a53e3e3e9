"""The service: speed beside the baseline, scaling, memory, how long small requests wait, and what each queue costs."""

import statistics
import tempfile
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from random import Random

import psutil
import pypdfium2

import inkout
from benchmarks import baseline
from benchmarks.documents import SEED, Batch, pdfs, scans, word_files
from benchmarks.report import Row, memory_mb, seconds_of, speed_row
from fixtures.content import form, letter
from fixtures.documents import born_digital, scan
from fixtures.processes import REDIS, processes_of
from inkout.service.launch import RunningService, running_service
from workers.local import CORES
from workers.queue import QUEUES
from workers.steps import Stage

PAGES_A_PDF = 6
BULK_PAGES = 500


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
    files, warm_up, pages = _paths(batch), _paths(pdfs(folder, 3 * CORES, SEED - 100)), PAGES_A_PDF * len(batch)
    with running_service(folder / "home") as service:
        _submit(service, warm_up)
        seconds = seconds_of(lambda: _submit(service, files))
        what = f"{len(files)} PDFs of {PAGES_A_PDF} pages through `inkout submit`, start to exit: pages a minute"
        yield speed_row(what, 60 * pages / seconds, 60 * pages / their_seconds, 10)
        yield _text_over_http(service)
        yield from _thousand_files(service, folder, their_mb)
        yield _queue_costs(service, "born-digital PDF", files[:6])
        yield _queue_costs(service, "DOCX", _paths(word_files(folder, 6)))
        yield _queue_costs(service, "scanned", _paths(scans(folder, 6)))
        yield _attachment_behind_scans(service, folder)
    if CORES >= 2:
        one, two = (60 * pages / _working_seconds(workers, warm_up, files, folder) for workers in (1, 2))
        yield speed_row("two workers against one, first admission to last end: pages a minute", two, one, 1.8)


def _paths(batch: Batch) -> list[Path]:
    return [document.path for document, _ in batch]


def _submit(service: RunningService, files: Sequence[Path]) -> None:
    run = service.inkout("submit", *files, "-o", service.home.with_name("out"))
    if run.returncode:
        raise SystemExit(run.stderr)


def _working_seconds(workers: int, warm_up: list[Path], files: list[Path], folder: Path) -> float:
    with running_service(folder / f"home-{workers}", "--workers", str(workers)) as service:
        _submit(service, warm_up)

        def run() -> None:
            for job_id in [service.post(file) for file in files]:
                _artifact(service, job_id)

        return seconds_of(run)


def _artifact(service: RunningService, job_id: str) -> inkout.Artifact:
    job = service.wait(job_id)
    if not job["artifact"]:
        raise SystemExit(job["message"])
    return inkout.Artifact(job["artifact"])


def _queue_costs(service: RunningService, kind: str, files: list[Path]) -> Row:
    seconds: Counter[str] = Counter()
    manifests = [_artifact(service, job_id).manifest for job_id in [service.post(file) for file in files]]
    for manifest in manifests:
        for stage, spent in manifest.seconds.items():
            seconds[Stage(stage).queue] += spent
    pages = sum(len(manifest.pages) for manifest in manifests)
    costs = ", ".join(f"{queue} {seconds[queue] / pages:.3f}" for queue in reversed(QUEUES))
    return Row(f"a {kind} page: seconds in each queue", costs)


def _text_over_http(service: RunningService) -> Row:
    lines = [[row[0] for block in letter("en", SEED + turn, 2).blocks for row in block.rows] for turn in range(101)]
    texts = ["\n".join(text)[:2000] for text in lines]

    def over_http(text: str) -> None:
        service.http.post("/v1/redact", json={"text": text}).raise_for_status()

    turns = [(seconds_of(lambda: inkout.redact(text)), seconds_of(lambda: over_http(text))) for text in texts]  # noqa: B023
    direct, served = (1000 * statistics.median(side) for side in zip(*turns, strict=True))
    target = "1.5x the direct call + 3 ms"
    return Row("`/v1/redact` on 2 kB: ms", f"{served:.1f}", f"{direct:.1f} direct", target, served <= 1.5 * direct + 3)


def _attachment_behind_scans(service: RunningService, folder: Path) -> Row:
    attachment = born_digital(letter("en", SEED), folder / "attachment.pdf").path
    scanned = scan(letter("de", SEED), folder / "scan.pdf", SEED).path
    with pypdfium2.PdfDocument(scanned) as page, pypdfium2.PdfDocument.new() as book:
        book.import_pages(page, [0] * BULK_PAGES)
        book.save(folder / "book.pdf")

    def attach() -> float:
        return 1000 * seconds_of(lambda: _artifact(service, service.post(attachment, limits="attachment")))

    idle = statistics.median(attach() for _ in range(5))
    ocr_page = 1000 * statistics.median(
        _artifact(service, service.post(scanned)).manifest.seconds["ocr"] for _ in range(3)
    )
    # The first attachments come while the single pages are read, the last while the book's are drawn.
    bulk = [service.post(file) for file in [*[scanned] * 5 * CORES, folder / "book.pdf"]]
    random, waits = Random(SEED), []
    for _ in range(12):
        time.sleep(random.uniform(0.3, 0.7))
        waits.append(attach())
    if not service.http.get("/healthz").json()["open_jobs"]:
        raise SystemExit("The backlog ran out before the last attachment.")
    service.http.delete(f"/v1/jobs/{bulk[-1]}")
    what = f"a one-page attachment behind a {BULK_PAGES}-page scan, slowest of {len(waits)}: ms"
    beside, target = f"{idle:.0f} idle, {ocr_page:.0f} an OCR page", "under 3x idle + an OCR page"
    return Row(what, f"{max(waits):.0f}", beside, target, max(waits) < 3 * idle + ocr_page)


def _thousand_files(service: RunningService, folder: Path, their_mb: float) -> Iterator[Row]:
    """With every parser warm: one file in ten is a DOCX, and one in fifty a scan."""
    files = [
        scan(form("it", SEED + index), folder / f"small-{index}.jpg", index).path
        if index % 50 == 0
        else born_digital(form("en", SEED + index), folder / f"small-{index}.{'pdf' if index % 10 else 'docx'}").path
        for index in range(200)
    ]
    sizes, cpu_before = [], _coordinating_cpu_s(service)
    for _ in range(5):
        _submit(service, files)
        sizes.append(memory_mb(processes_of(service)))
    first, last = sizes[0], sizes[-1]
    yield Row("memory of `serve`, all processes: MB", f"{last:,.0f}", f"{their_mb:,.0f}", "less", last < their_mb)
    what, target = "memory after 1,000 files: MB", "within 10%"
    yield Row(what, f"{last:,.0f}", f"{first:,.0f} after 200", target, last <= 1.1 * first)
    milliseconds = 1000 * (_coordinating_cpu_s(service) - cpu_before) / (len(sizes) * len(files))
    yield Row("CPU of `serve` itself and Redis: ms a file", f"{milliseconds:.1f}")


def _coordinating_cpu_s(service: RunningService) -> float:
    processes = [psutil.Process(service.process.pid), *processes_of(service, REDIS)]
    return sum(sum(process.cpu_times()[:2]) for process in processes)
