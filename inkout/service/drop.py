"""The drop folder. A file stays where it is until its job has ended, and then moves to `done/` or `failed/`.

A claim in `INKOUT_HOME/claims` ties one version of one file to a job id. It is written before the job and removed
after the move, so a restart finds the job again and starts no second one.
"""

import hashlib
import itertools
import logging
import os
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from inkout.documents import prepare_out
from inkout.service.arrivals import Arrival, version_of, versions_in
from inkout.service.jobs import CANCELLED, Busy, Jobs
from inkout.service.settings import Settings
from pipeline.errors import NotSanitized, Reason, UsageError
from pipeline.files import write_private
from pipeline.home import home_folder
from workers.options import Options
from workers.spool import Job, Outcome, new_job_id

MOST_JOBS = 64
"""The other files wait where they are, and leave the backlog and the disk to the API."""
PERHAPS_UNFINISHED = (Reason.EMPTY, Reason.CORRUPT)
LONGEST_NAME_BYTES = 251
LINK = Outcome("refused", Reason.UNSUPPORTED, "This is a link, which could lead anywhere. Drop the file itself.")

log = logging.getLogger(__name__)


class DropFolder:
    def __init__(self, folder: Path, out: Path, options: Options, jobs: Jobs, settings: Settings) -> None:
        self._folder, self._out = folder.resolve(), out.resolve()
        self._options = options
        self._jobs = jobs
        self._settings = settings
        self._claims = home_folder("claims")
        self._skip = {self._folder / "done", self._folder / "failed", self._out, home_folder().resolve()}
        self._arrivals: dict[Path, Arrival] = {}
        self._running: dict[Path, Job] = {}
        self._ended: dict[Path, Outcome] = {}
        self._troubles: set[str] = set()
        _prepare(self._folder, self._out)

    def resume(self) -> None:
        """Take up the jobs of an earlier run, before any of them can expire."""
        for claim in self._claims.iterdir():
            if not self._jobs.spool.job(claim.read_text()):
                claim.unlink()
        self.look()

    def look(self) -> None:
        now, troubles = time.monotonic(), set()
        self._note_changes(now)
        for arrival in list(self._arrivals.values()):
            try:
                self._move_on(arrival, now)
            except Busy as error:
                troubles.add(str(error))
            except OSError as error:
                troubles.add(f"A file could not be taken or moved ({error.strerror}).")
        for trouble in troubles - self._troubles:
            log.warning("The drop folder waits. %s", trouble)
        self._troubles = troubles

    def _note_changes(self, now: float) -> None:
        versions = dict(versions_in(self._folder, self._skip))
        for path in self._arrivals.keys() - versions.keys():
            self._let_go(path)
        for path, version in versions.items():
            if (known := self._arrivals.get(path)) and known.version == version:
                continue
            self._let_go(path)
            self._arrivals[path] = arrival = known.changed(version, now) if known else Arrival(path, version, now)
            with suppress(FileNotFoundError):
                if job := self._jobs.spool.job(self._claim(arrival).read_text()):
                    self._hold(path, job)

    def _move_on(self, arrival: Arrival, now: float) -> None:
        path, settings, has_room = arrival.path, self._settings, len(self._running) < MOST_JOBS
        if job := self._running.get(path):
            if job.id not in self._jobs.driver.open:
                self._ended[path] = job.outcome() or Outcome.of_error(CANCELLED)
                del self._running[path]
        elif path not in self._ended and has_room and arrival.is_complete(now, settings.settle_s, settings.patience_s):
            self._take(arrival)
        outcome = self._ended.get(path)
        if outcome and (outcome.reason not in PERHAPS_UNFINISHED or now - arrival.changed_at >= settings.patience_s):
            self._put_away(arrival, outcome)

    def _take(self, arrival: Arrival) -> None:
        path, job_id = arrival.path, new_job_id()
        if path.is_symlink():
            self._ended[path] = LINK
            return
        write_private(self._claim(arrival), job_id.encode())
        try:
            job = self._jobs.admit(path, self._options, door="drop", out=self._out, name=path.name, job_id=job_id)
        except NotSanitized as error:
            self._ended[path] = Outcome.of_error(error)
        else:
            self._hold(path, job)

    def _hold(self, path: Path, job: Job) -> None:
        self._running[path] = job
        self._jobs.held[path] = job.id

    def _let_go(self, path: Path) -> None:
        """The file has moved, or it has changed, and then what was taken of it must not be published."""
        self._arrivals.pop(path, None)
        self._ended.pop(path, None)
        self._jobs.held.pop(path, None)
        if job := self._running.pop(path, None):
            outcome = self._jobs.cancel(job)
            if not outcome or not outcome.artifact:
                self._jobs.forget(job)

    def _put_away(self, arrival: Arrival, outcome: Outcome) -> None:
        if version_of(arrival.path) == arrival.version:
            folder = self._folder / ("done" if outcome.artifact else "failed")
            _move_with_note(arrival.path, folder / arrival.path.relative_to(self._folder), _note(outcome))
            self._claim(arrival).unlink(missing_ok=True)
            self._let_go(arrival.path)

    def _claim(self, arrival: Arrival) -> Path:
        return self._claims / hashlib.sha256(ascii((str(arrival.path), *arrival.version)).encode()).hexdigest()


def _prepare(folder: Path, out: Path) -> None:
    if folder.is_relative_to(out):
        raise UsageError("The drop folder lies in the output folder, which must hold no originals. Choose another.")
    if any(out.is_relative_to(folder / name) for name in ("done", "failed")):
        raise UsageError("The output folder lies among the originals in done/ or failed/. Choose another.")
    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
    if not folder.is_dir() or not os.access(folder, os.R_OK | os.W_OK | os.X_OK):
        raise UsageError("The drop folder cannot be read and written. Check its permissions, or choose another.")
    prepare_out(out)


def _note(outcome: Outcome) -> bytes:
    if outcome.artifact:
        return os.fsencode(f"Sanitized. The result is in:\n{outcome.artifact}\n")
    advice = "Nothing of it was published. To try again, move it back to the drop folder."
    return f"{outcome.status.capitalize()} ({outcome.reason}). {outcome.message}\n{advice}\n".encode()


def _move_with_note(original: Path, wished: Path, note: bytes) -> None:
    """The note comes first, so no original is without one. After a crash, its own note marks its place."""
    wished.parent.mkdir(parents=True, exist_ok=True)
    for target in _names_like(wished):
        note_file = target.with_name(f"{target.name}.txt")
        if not os.path.lexists(target) and (not os.path.lexists(note_file) or note_file.read_bytes() == note):
            draft = target.with_name(".inkout-note")
            draft.unlink(missing_ok=True)
            with draft.open("xb") as file:
                file.write(note)
            draft.rename(note_file)
            original.rename(target)
            return


def _names_like(wished: Path) -> Iterator[Path]:
    """With room in each for the note's suffix."""
    if len(os.fsencode(wished.name)) <= LONGEST_NAME_BYTES:
        yield wished
    stem = os.fsencode(wished.stem)[:200].decode(errors="ignore")
    for number in itertools.count(2):
        yield wished.with_name(f"{stem} ({number}){wished.suffix[:10]}")
