"""Which files would be published: all that Git does not ignore, hidden ones too."""

import os
import shutil
import subprocess
from collections.abc import Iterable, Iterator
from pathlib import Path

from pathspec import GitIgnoreSpec

from pipeline.errors import UsageError
from pipeline.masking.decoding import decode

IgnoreRules = list[tuple[Path, GitIgnoreSpec]]
"""Each with the folder that its patterns start from, outermost first."""


def published_files(paths: Iterable[Path]) -> Iterator[Path]:
    """A path that is named is checked even if it is ignored."""
    for path in paths:
        if path.is_dir():
            yield from _walk(path, _rules_above(path.resolve()))
            yield from _tracked_though_ignored(path)
        elif path.is_file() or path.is_symlink():
            yield path
        else:
            raise UsageError(f"There is no file or folder {str(path)!r}.")


def _walk(folder: Path, outer_rules: IgnoreRules) -> Iterator[Path]:
    real_folder = folder.resolve()
    rules = outer_rules + _rules_in(real_folder, ".gitignore")
    try:
        entries = sorted(folder.iterdir())
    except OSError as error:
        raise UsageError(f"The folder {str(folder)!r} cannot be read ({error.strerror}).") from None
    for entry in entries:
        is_folder = entry.is_dir() and not entry.is_symlink()
        if entry.name == ".git" or _is_ignored(real_folder / entry.name, is_folder, rules):
            continue
        if is_folder:
            yield from _walk(entry, rules)
        elif entry.is_file() or entry.is_symlink():
            yield entry


def _is_ignored(path: Path, is_folder: bool, rules: IgnoreRules) -> bool:
    verdicts = (spec.check_file(f"{path.relative_to(base)}{'/' * is_folder}").include for base, spec in reversed(rules))
    return next((verdict for verdict in verdicts if verdict is not None), False)


def _rules_above(folder: Path) -> IgnoreRules:
    root = next((parent for parent in (folder, *folder.parents) if (parent / ".git").exists()), None)
    if root is None:
        return []
    inside = [parent for parent in reversed(folder.parents) if parent.is_relative_to(root)]
    rules = _rules_in(root, ".git/info/exclude") + [rule for one in inside for rule in _rules_in(one, ".gitignore")]
    # Whoever names an ignored folder wants what is in it.
    return [] if folder != root and _is_ignored(folder, True, rules) else rules


def _rules_in(folder: Path, name: str) -> IgnoreRules:
    if not os.path.isfile(file := folder / name):  # noqa: PTH113  (false, not an error, where access is denied)
        return []
    return [(folder, GitIgnoreSpec.from_lines(decode(file.read_bytes()).text.splitlines()))]


def _tracked_though_ignored(folder: Path) -> Iterator[Path]:
    """Git goes on publishing a file that was added before, or in spite of, its line in `.gitignore`."""
    if not shutil.which("git"):
        return
    command = ["git", "-c", "core.fsmonitor=false", "ls-files", "-z", "--cached", "--ignored", "--exclude-standard"]
    names = subprocess.run(command, cwd=folder, capture_output=True, check=False).stdout.split(b"\0")
    yield from filter(Path.is_file, (folder / os.fsdecode(name) for name in names if name))
