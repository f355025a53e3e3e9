"""Moves a finished artifact into the output folder: whole or not at all, and never over another."""

import errno
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import msgspec

from pipeline.artifact import Artifact


def publish_folder(draft: Path, out: Path, job_id: str, name: str = "") -> Path:
    """Return the artifact's folder, also where an earlier call has put it in place."""
    out.mkdir(parents=True, exist_ok=True)
    for folder in _places(out, job_id, name):
        if _belongs_to(folder, job_id) or (not folder.exists() and _move(draft, folder, job_id)):
            return folder
    raise FileExistsError(errno.EEXIST, "the artifact's name is taken")


def published_folder(out: Path, job_id: str, name: str = "") -> Path | None:
    return next((folder for folder in _places(out, job_id, name) if _belongs_to(folder, job_id)), None)


@contextmanager
def replace_folder(folder: Path) -> Iterator[Path]:
    """Yield an empty draft, which then takes the folder's place. No mix of old and new files ever shows."""
    draft, old = (folder.with_name(f".{folder.name}.{role}") for role in ("partial", "old"))
    for leftover in (draft, old):
        shutil.rmtree(leftover, ignore_errors=True)
    draft.mkdir(mode=0o700)
    try:
        yield draft
        _share_like(draft, folder.parent)
        folder.rename(old)
    except BaseException:
        shutil.rmtree(draft)
        raise
    draft.rename(folder)
    shutil.rmtree(old)


def _places(out: Path, job_id: str, name: str) -> list[Path]:
    return [out / name, out / f"{name}-{job_id}"] if name else [out / job_id]


def _share_like(folder: Path, parent: Path) -> None:
    """An artifact is as open as the folder that it lies in."""
    mode = parent.stat().st_mode & 0o775 | 0o700
    for file in folder.iterdir():
        file.chmod(mode & 0o666)
    folder.chmod(mode)


def _belongs_to(folder: Path, job_id: str) -> bool:
    try:
        return Artifact(folder).manifest.id == job_id
    except (OSError, msgspec.DecodeError):
        return False


def _move(draft: Path, folder: Path, job_id: str) -> bool:
    _share_like(draft, folder.parent)
    try:
        _rename_across_disks(draft, folder, nearby=folder.with_name(f".{job_id}.partial"))
    except OSError as error:
        if error.errno in (errno.ENOTEMPTY, errno.EEXIST):
            return False
        raise
    return True


def _rename_across_disks(draft: Path, folder: Path, nearby: Path) -> None:
    try:
        draft.rename(folder)
    except OSError as error:
        if error.errno != errno.EXDEV:
            raise
        try:
            shutil.copytree(draft, nearby, dirs_exist_ok=True)
            nearby.rename(folder)
        finally:
            shutil.rmtree(nearby, ignore_errors=True)
