"""Documents to artifacts, on all cores, with no server."""

import os
import shutil
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from pipeline.artifact import Artifact
from pipeline.errors import NotSanitized, Reason, UsageError, error_for
from pipeline.policy import Policy
from workers.local import Driver, private_spool
from workers.options import Options, parse_options
from workers.spool import Job, Outcome, Spool
from workers.steps import storage_failure


class Result(NamedTuple):
    input: str
    outcome: Outcome


def sanitize(
    path: str | Path,
    out: str | Path,
    *,
    policy: Policy | str | Path | None = None,
    limits: str = "document",
    pages: str | None = None,
    vault: str | None = None,
    keep_names: bool = False,
    pdf: bool = False,
    verify: bool = False,
) -> Artifact:
    """Turn one file into a new folder of blacked-out pages under `out`. Raises `Refused` or `Failed`."""
    options = parse_options(
        policy=policy, limits=limits, pages=pages, vault=vault, keep_names=keep_names, pdf=pdf, verify=verify
    )
    if not Path(path).is_file():
        raise UsageError("The path to sanitize is not a file.")
    [(_, outcome)] = sanitize_all([Path(path)], Path(out), options)
    if outcome.artifact is None:
        raise error_for(outcome.reason or Reason.INTERNAL, outcome.message or "")
    return Artifact(outcome.artifact)


def sanitize_all(
    files: Iterable[str | Path], out: Path, options: Options, on_progress: Callable[[list[Job]], None] | None = None
) -> Iterator[Result]:
    """Yield one result for each file, in their order. A bad file does not stop the others."""
    prepare_out(out)
    with private_spool() as spool:
        driver, queued = Driver(), deque(map(str, files))
        taken: deque[tuple[str, Job | Outcome]] = deque()
        while queued or taken:
            if queued and driver.has_room:
                file = queued.popleft()
                taken.append((file, _start(file, spool, driver, options, out)))
            else:
                driver.advance()
            while taken and (outcome := _take_outcome(taken[0][1], driver)):
                yield Result(taken.popleft()[0], outcome)
            if on_progress:
                on_progress(driver.jobs)


def prepare_out(out: Path) -> None:
    try:
        out.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise UsageError(f"The output folder cannot be made ({error.strerror}). Choose another.") from None
    if not os.access(out, os.W_OK | os.X_OK):
        raise UsageError("The output folder cannot be written to. Choose another.")


def _start(file: str, spool: Spool, driver: Driver, options: Options, out: Path) -> Job | Outcome:
    try:
        job = spool.admit(Path(file), options, out, name=Path(file).name)
    except NotSanitized as error:
        return Outcome.of_error(error)
    except OSError as error:
        return Outcome.of_error(storage_failure(error))
    driver.add(job)
    return job


def _take_outcome(job: Job | Outcome, driver: Driver) -> Outcome | None:
    if isinstance(job, Outcome):
        return job
    if job in driver.jobs:
        return None
    outcome = job.outcome()
    shutil.rmtree(job.folder)
    return outcome
