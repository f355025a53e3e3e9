"""The six stages. Each reads from the spool and saves last the file that tells `next_steps` it is done."""

from collections import Counter
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import lz4.frame
import msgspec
import numpy as np

from converters import office, reader
from converters.formats import FORMATS, Family
from converters.second_opinion import read_again
from pipeline import artifact
from pipeline.additions import Addition, cover_more
from pipeline.detection.detector import detector_for
from pipeline.files import write_private
from pipeline.findings import Finding
from pipeline.layout import Block, lay_out, text_of
from pipeline.marks import Mark, mark_document
from pipeline.page import LeftOut, Method, Page, Pixels, Reading
from pipeline.publishing import publish_folder
from pipeline.redaction import redact_page, with_stand_ins
from workers.spool import Job, Outcome


class Converted(msgspec.Struct):
    survey: reader.Survey
    left_out: set[LeftOut]


class Raster(msgspec.Struct):
    """Pixels between stages: LZ4 takes a millisecond, where PNG would take ten each way."""

    shape: tuple[int, ...]
    packed: bytes

    @classmethod
    def of(cls, pixels: Pixels) -> "Raster":
        return cls(pixels.shape, lz4.frame.compress(np.ascontiguousarray(pixels).data.cast("B")))

    def pixels(self) -> Pixels:
        return np.frombuffer(lz4.frame.decompress(self.packed, return_bytearray=True), np.uint8).reshape(self.shape)


class UnreadPage(msgspec.Struct):
    raster: Raster
    reading: Reading
    unread: Raster | None
    """None where it is the whole page."""


class ReadPage(msgspec.Struct):
    raster: Raster
    reading: Reading
    blocks: list[Block]


class Found(msgspec.Struct):
    text: str
    candidates: list[Finding]
    by_ocr: bool


def warm_up(*, for_office: bool) -> None:
    """Start the children first, so that they get ready while the model loads."""
    if for_office:
        office.warm_up()
    reader.warm_up()


def convert(job: Job) -> None:
    options, file_format = job.options, FORMATS[job.record.file_format]
    ours = file_format.family is Family.OFFICE
    reader.warm_up()
    with ThreadPoolExecutor(1) as meanwhile:
        converting = meanwhile.submit(_convert_to_pdf, job) if ours else None
        detector_for(options.policy)
    left_out = converting.result() if converting else set()
    file_format = FORMATS["pdf"] if ours else file_format
    survey = reader.survey(_source(job), file_format, options.limits, options.pages, ours=ours)
    job.save("converted", Converted(survey, left_out | set(survey.left_out)))
    job.save("pages", list(options.pages.of(survey.page_count)))


def rasterize(job: Job, number: int) -> None:
    survey = job.load("converted", Converted).survey
    page = reader.rasterize(_source(job), survey, number, job.options.limits, job.options.policy)
    if page.unread is None:
        _find_candidates(job, number, page)
    else:
        unread = None if page.unread is page.pixels else Raster.of(page.unread)
        job.save(f"unread-{number}", UnreadPage(Raster.of(page.pixels), page.reading, unread))


def ocr(job: Job, number: int) -> None:
    saved = job.load(f"unread-{number}", UnreadPage)
    pixels = saved.raster.pixels()
    page = Page(pixels, saved.reading, saved.unread.pixels() if saved.unread else pixels)
    _find_candidates(job, number, reader.read_by_ocr(page, job.options.limits, job.options.policy))


def detect(job: Job) -> None:
    numbers = job.load("pages", list[int])
    found = [job.load(f"found-{number}", Found) for number in numbers]
    marks, masked_name = mark_document(
        [page.text for page in found],
        [page.candidates for page in found],
        [page.by_ocr for page in found],
        name=job.load("name", str),
        policy=job.options.policy,
        vault=job.options.vault,
    )
    for number, page_marks in zip(numbers, marks, strict=True):
        job.save(f"marks-{number}", page_marks)
    _draft(job).mkdir(mode=0o700, exist_ok=True)
    job.save("detected", masked_name)


def paint(job: Job, number: int) -> None:
    page = job.load(f"read-{number}", ReadPage)
    marks = job.load(f"marks-{number}", list[Mark])
    pixels = page.raster.pixels()
    redacted = redact_page(number, pixels, page.reading, page.blocks, marks, job.options.policy)
    write_private(job.work / f"png-{number}", artifact.encode_png(pixels))
    (job.work / f"png-{number}").replace(_draft(job) / redacted.entry.file)
    if job.options.verify:
        png, boxes = _draft(job) / redacted.entry.file, [cover.position for cover in redacted.entry.boxes]
        job.save(f"missed-{number}", read_again(png, number, boxes, job.options.policy, job.options.limits).missed)
    job.save(f"painted-{number}", redacted)


def publish(job: Job) -> None:
    with job.ending():
        if job.outcome():
            return
        # Without a draft, an earlier run was killed right after it moved the folder.
        if _draft(job).exists():
            _finish_draft(job)
        folder = publish_folder(_draft(job), Path(job.record.out), job.id, job.load("detected", str))
        job.end(Outcome("sanitized", artifact=str(folder)))


BY_NAME = {stage.__name__: stage for stage in (convert, rasterize, ocr, detect, paint, publish)}


def note_time(job: Job, stage: str, seconds: float) -> None:
    (job.work / "times").touch(mode=0o600)
    with (job.work / "times").open("a") as times:
        times.write(f"{stage} {seconds:.4f}\n")


def _seconds_by_stage(job: Job) -> dict[str, float]:
    seconds: Counter[str] = Counter()
    for stage, spent in map(str.split, (job.work / "times").read_text().splitlines()):
        seconds[stage] += float(spent)  # type: ignore[assignment]
    return {stage: round(spent, 3) for stage, spent in seconds.items()}


def _convert_to_pdf(job: Job) -> set[LeftOut]:
    options = job.options
    return office.convert(job.original, FORMATS[job.record.file_format], _source(job), options.limits, options.pages)


def _find_candidates(job: Job, number: int, page: Page) -> None:
    reading, policy = page.reading, job.options.policy
    covered = [region.box for region in reading.regions if region.kind in policy.kinds]
    blocks = lay_out(with_stand_ins(reading.words, covered), reading.rules)
    text, by_ocr = text_of(blocks), reading.method is not Method.TEXT_LAYER
    candidates = detector_for(policy).candidates(text, ocr=by_ocr)
    job.save(f"read-{number}", ReadPage(Raster.of(page.pixels), msgspec.structs.replace(reading, words=[]), blocks))
    job.save(f"found-{number}", Found(text, candidates, by_ocr))


def _finish_draft(job: Job) -> None:
    converted = job.load("converted", Converted)
    numbers, options = job.load("pages", list[int]), job.options
    pages: Iterable[artifact.RedactedPage] = (
        job.load(f"painted-{number}", artifact.RedactedPage) for number in numbers
    )
    if options.verify:
        missed = [miss for number in numbers for miss in job.load(f"missed-{number}", list[Addition])]
        pages = cover_more(_draft(job), pages, missed, options.policy)
    manifest = artifact.Manifest(
        job.id, converted.survey.page_count, sorted(converted.left_out), _seconds_by_stage(job)
    )
    artifact.write(_draft(job), pages, manifest, pdf=options.pdf)


def _source(job: Job) -> Path:
    return job.work / "document.pdf" if FORMATS[job.record.file_format].family is Family.OFFICE else job.original


def _draft(job: Job) -> Path:
    return job.work / "artifact"
