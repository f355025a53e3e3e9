"""Which files a user means by a list of paths."""

import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from pipeline.errors import UsageError

LITTER = re.compile(
    r"""
    \..* | ~\$.* | .*~ | \#.*\#                                                  # hidden files, locks, backups
    | .*\.(tmp|temp|part|partial|filepart|crdownload|download|swp|lock|!sync)    # still being written
    | thumbs\.db | ehthumbs\.db | desktop\.ini | icon\r | __macosx | @eadir | \$recycle\.bin | \#recycle
    | system\ volume\ information | lost\+found
    """,
    re.VERBOSE | re.IGNORECASE | re.DOTALL,
)


def is_litter(name: str) -> bool:
    """What editors, operating systems and sync tools leave behind."""
    return LITTER.fullmatch(name) is not None


def files_in(paths: Iterable[str | Path], *, skip: Iterable[Path] = ()) -> list[str]:
    """Files stay as they were given. Folders are walked in order of name, without litter and the `skip` folders."""
    skipped = {folder.resolve() for folder in skip}
    files: list[str] = []
    for path in map(str, paths):
        if not Path(path).exists():
            raise UsageError(f"There is no file or folder {path!r}.")
        files += _walk(path, skipped) if Path(path).is_dir() else [path]
    return files


def _walk(folder: str, skipped: set[Path]) -> Iterator[str]:
    try:
        entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
    except OSError as error:
        raise UsageError(f"The folder {folder!r} cannot be read ({error.strerror}).") from None
    for entry in entries:
        if is_litter(entry.name):
            continue
        if entry.is_file():
            yield entry.path
        elif entry.is_dir(follow_symlinks=False) and Path(entry.path).resolve() not in skipped:
            yield from _walk(entry.path, skipped)
