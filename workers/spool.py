"""The spool is the only state a job has. Drivers can lose anything else, and derive it from here again.

<id>/job.json       what was asked, fixed on admission
<id>/work/          the original and all that is made from it; deleted when the job ends
<id>/outcome.json   written once, when the job ends
"""

import re
import secrets
import shutil
import time
from contextlib import AbstractContextManager, suppress
from functools import cached_property
from pathlib import Path
from typing import Literal, TypeVar

import msgspec

from converters.admission import admit
from pipeline.errors import NotSanitized, Reason, UsageError
from pipeline.files import locked, write_private
from pipeline.publishing import published_folder
from workers.options import Options

T = TypeVar("T")

JOB_ID = re.compile(r"\d{8}-\d{6}-[0-9a-f]{12}")


class Record(msgspec.Struct, frozen=True):
    file_format: str
    options: Options
    out: str
    admitted_at: float
    door: str = ""
    """How it came to the service, such as "api", "submit" or "drop"."""
    urgent: bool = False
    format: Literal[1] = 1


class Outcome(msgspec.Struct, frozen=True):
    status: Literal["sanitized", "refused", "failed"]
    reason: Reason | None = None
    message: str | None = None
    artifact: str | None = None

    @classmethod
    def of_error(cls, error: NotSanitized) -> "Outcome":
        return cls(error.status, error.reason, error.message)


def new_job_id() -> str:
    """Also the artifact's name, so it says nothing of the input."""
    return f"{time.strftime('%Y%m%d-%H%M%S')}-{secrets.token_hex(6)}"


class Job:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.id = folder.name
        self.work = folder / "work"
        self.original = self.work / "original"

    @cached_property
    def record(self) -> Record:
        return msgspec.json.decode((self.folder / "job.json").read_bytes(), type=Record)

    @property
    def options(self) -> Options:
        return self.record.options

    def save(self, name: str, value: object) -> None:
        write_private(self.work / name, msgspec.msgpack.encode(value))

    def load(self, name: str, value_type: type[T]) -> T:
        return msgspec.msgpack.decode((self.work / name).read_bytes(), type=value_type)

    def outcome(self) -> Outcome | None:
        try:
            return msgspec.json.decode((self.folder / "outcome.json").read_bytes(), type=Outcome)
        except FileNotFoundError:
            return None

    def ended_at(self) -> float | None:
        try:
            return (self.folder / "outcome.json").stat().st_mtime
        except FileNotFoundError:
            return None

    def ending(self) -> AbstractContextManager[None]:
        """Held while a job ends, so that it cannot be published and failed at once."""
        return locked(self.folder / "job.json")

    def fail(self, error: NotSanitized) -> None:
        """End the job with this error, unless it has ended already or its artifact is out."""
        with self.ending():
            if self.outcome() is None:
                name = self.load("detected", str) if (self.work / "detected").exists() else ""
                folder = published_folder(Path(self.record.out), self.id, name)
                self.end(Outcome("sanitized", artifact=str(folder)) if folder else Outcome.of_error(error))

    def end(self, outcome: Outcome) -> None:
        file, content = self.folder / "outcome.json", msgspec.json.encode(outcome)
        try:
            write_private(file, content)
        except OSError:
            # On a full disk, this makes room.
            self.delete_work()
            write_private(file, content)
        self.delete_work()

    def delete_work(self) -> None:
        # Renamed first, so that a step which is still running cannot add to it.
        trash = self.folder / "trash"
        with suppress(FileNotFoundError):
            self.work.rename(trash)
        shutil.rmtree(trash, ignore_errors=True)


class Spool:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def admit(
        self,
        source: Path,
        options: Options,
        out: Path,
        *,
        name: str = "",
        move: bool = False,
        job_id: str = "",
        door: str = "",
        urgent: bool = False,
    ) -> Job:
        """Check a file and take it in, whole or not at all. Raises `Refused`.

        `move` is for our own uploads; a user's file is always copied. `name` is kept only for `keep_names`.
        """
        file_format = admit(source, options.limits)
        job = Job(self.folder / (job_id or new_job_id()))
        draft = Job(self.folder / f".{job.id}")
        try:
            draft.folder.mkdir(mode=0o700)
            draft.work.mkdir(mode=0o700)
            (shutil.move if move else shutil.copyfile)(source, draft.original)
            draft.original.chmod(0o600)
            draft.save("name", Path(name).stem.encode(errors="replace").decode() if options.keep_names else "")
            record = Record(file_format.name, options, str(out.absolute()), time.time(), door, urgent)
            write_private(draft.folder / "job.json", msgspec.json.encode(record))
            draft.folder.rename(job.folder)
        finally:
            shutil.rmtree(draft.folder, ignore_errors=True)
        return job

    def job(self, job_id: str) -> Job | None:
        known = JOB_ID.fullmatch(job_id) and (self.folder / job_id / "job.json").exists()
        return Job(self.folder / job_id) if known else None

    def jobs(self) -> list[Job]:
        """Oldest first."""
        return [Job(folder) for folder in sorted(self.folder.iterdir()) if JOB_ID.fullmatch(folder.name)]

    def remove(self, job: Job) -> None:
        shutil.rmtree(job.folder.rename(self.folder / f".{job.id}"), ignore_errors=True)

    def sweep(self) -> None:
        """Delete what a crash left half made or half deleted. Only while nothing is being admitted."""
        for leftover in self.folder.glob(".*"):
            (shutil.rmtree if leftover.is_dir() else Path.unlink)(leftover)
        for job in self.jobs():
            try:
                if job.record and job.outcome():
                    job.delete_work()
            except msgspec.ValidationError:
                raise UsageError("The spool holds jobs of another inkout version. Let that one finish them.") from None
            except msgspec.DecodeError:
                # A power cut can leave an empty file.
                self.remove(job)
