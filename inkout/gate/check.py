"""From paths to a report."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

from inkout.gate import skills
from inkout.gate.accepted import AcceptLists
from inkout.gate.alerts import Alert, Report
from inkout.gate.contents import Checked, ContentCheck
from inkout.gate.files import published_files
from inkout.gate.names import kinds_in_name
from inkout.gate.texts import alerts_in
from pipeline.errors import UsageError, internal_failure
from pipeline.limits import Limits
from pipeline.policy import Policy

FEW_TEXTS = 30
"""Up to here, one process is done before others have loaded the model."""


class Gate:
    def __init__(self, policy: Policy, limits: Limits, *, skill: bool = False) -> None:
        self._policy, self._limits, self._needs_sections = policy, limits, skill

    def check(self, paths: Sequence[Path]) -> Report:
        files = skills.with_linked_files(published_files(paths), self._limits)
        if self._needs_sections and not any(map(skills.is_skill, files)):
            raise UsageError("There is no SKILL.md among these files. Name the skill's folder, or leave out --skill.")
        folders = [path for path in paths if path.is_dir()]
        lists, contents, report = AcceptLists(), self._check_contents(files), Report(files=len(files))
        for file in files:
            alerts = [*contents[file].alerts, *_check_link(file), *self._check_names(file, folders)]
            remaining = list(lists.without_listed(alerts, file))
            report.accepted += contents[file].accepted + len(alerts) - len(remaining)
            report.findings += remaining
        return report

    def _check_contents(self, files: list[Path]) -> dict[Path, Checked]:
        """Texts go to all cores. Documents stay in this process, which keeps their converters warm."""
        check = ContentCheck(self._policy, self._limits, self._needs_sections)
        documents = dict.fromkeys(filter(check.is_document, files))
        texts = [file for file in files if file not in documents]
        checked = dict(zip(texts, _on_all_cores(check.of_text, texts), strict=True))
        return checked | {file: check.of_document(file) for file in documents}

    def _check_names(self, file: Path, folders: list[Path]) -> Iterator[Alert]:
        below = next((file.relative_to(folder).parts for folder in folders if file.is_relative_to(folder)), [file.name])
        for kind in sorted({kind for name in below for kind in kinds_in_name(name, self._policy)}):
            yield Alert(str(file), kind, note="It is in the name of the file or of a folder.")


def _on_all_cores(check: Callable[[Path], Checked], files: list[Path]) -> list[Checked]:
    if len(files) <= FEW_TEXTS:
        return list(map(check, files))
    from workers.local import CORES

    try:
        with ProcessPoolExecutor(min(CORES, len(files) // FEW_TEXTS + 1), get_context("spawn")) as pool:
            return list(pool.map(check, files))
    except BrokenExecutor as error:
        raise internal_failure(error) from None


def _check_link(file: Path) -> Iterator[Alert]:
    """Git publishes where a link points, and an archive what is there."""
    if file.is_symlink():
        yield from alerts_in(str(file), str(file.readlink()), [])
