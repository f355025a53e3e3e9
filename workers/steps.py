"""Derives a job's next steps from what is in the spool, and runs one. A driver does nothing else."""

import errno
import os
import shutil
import time
from enum import StrEnum
from typing import NamedTuple

from converters import office
from converters.formats import FORMATS, Family
from pipeline.errors import Failed, NotSanitized, Reason, internal_failure
from workers.spool import Job

FULL_BELOW_BYTES = 4 * 2**20
STEP_OVERHEAD_S = 300
"""On top of the converters' own deadlines, for a worker that hangs in our code."""


class Stage(StrEnum):
    CONVERT = "convert"
    RASTERIZE = "rasterize"
    OCR = "ocr"
    DETECT = "detect"
    PAINT = "paint"
    PUBLISH = "publish"

    @property
    def queue(self) -> str:
        return "redact" if self in (Stage.DETECT, Stage.PAINT, Stage.PUBLISH) else self.value


class Step(NamedTuple):
    stage: Stage
    page: int = 0


class Progress(NamedTuple):
    pages_read: int
    pages: int
    """0 until the document is converted."""


def next_steps(job: Job) -> list[Step]:
    """Every step that can run now, running or not. None once the job has ended."""
    if job.outcome():
        return []
    made = _made(job)
    pages = _pages(job, made)
    if not pages:
        return [Step(Stage.CONVERT)]
    if unread := [page for page in pages if f"found-{page}" not in made]:
        return [Step(Stage.OCR if f"unread-{page}" in made else Stage.RASTERIZE, page) for page in unread]
    if "detected" not in made:
        return [Step(Stage.DETECT)]
    return [Step(Stage.PAINT, page) for page in pages if f"painted-{page}" not in made] or [Step(Stage.PUBLISH)]


def progress(job: Job) -> Progress:
    made = _made(job)
    pages = _pages(job, made)
    return Progress(sum(f"found-{page}" in made for page in pages), len(pages))


def run_step(job: Job, step: Step) -> None:
    """Run a step, which may have run before. Any error ends the job, and nothing of it is published."""
    if error := try_step(job, step):
        job.fail(error)


def try_step(job: Job, step: Step) -> NotSanitized | None:
    """Return the error and leave the job open, for a driver that tries again."""
    if job.outcome():
        return None
    try:
        if step.stage is Stage.CONVERT and FORMATS[job.record.file_format].family is Family.OFFICE:
            # In a new worker, LibreOffice starts while the stages are imported.
            office.warm_up()
        from workers import stages

        started = time.perf_counter()
        stages.BY_NAME[step.stage](job, *([step.page] if step.page else []))
        if step.stage is not Stage.PUBLISH:
            stages.note_time(job, step.stage, time.perf_counter() - started)
    except OSError as error:
        return storage_failure(error)
    except Exception as error:
        if disk_is_full(job):
            # A parser that cannot write reports a crash or a damaged file.
            return storage_failure(OSError(errno.ENOSPC, os.strerror(errno.ENOSPC)))
        return error if isinstance(error, NotSanitized) else internal_failure(error)
    return None


def disk_is_full(job: Job) -> bool:
    return shutil.disk_usage(job.folder.parent).free < FULL_BELOW_BYTES


def step_deadline_s(job: Job) -> float:
    limits = job.options.limits
    return limits.convert_s + limits.rasterize_s + limits.ocr_s + STEP_OVERHEAD_S


def storage_failure(error: OSError) -> Failed:
    # `strerror` alone: the file names in the error may be personal.
    advice = "Check the free space and the permissions of the output folder and of INKOUT_HOME, then try again."
    return Failed(Reason.INTERNAL, f"A file could not be read or written ({error.strerror}). {advice}")


def _made(job: Job) -> set[str]:
    try:
        return set(os.listdir(job.work))  # noqa: PTH208  (thousands of names, after every step)
    except FileNotFoundError:
        return set()


def _pages(job: Job, made: set[str]) -> list[int]:
    try:
        return job.load("pages", list[int]) if "pages" in made else []
    except FileNotFoundError:
        return []
