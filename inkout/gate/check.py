"""Takes each file to the check that fits it."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path

from converters.admission import admit
from converters.formats import TEXT
from inkout.gate import skills
from inkout.gate.accepted import AcceptLists, without_commented
from inkout.gate.alerts import Alert, GateKind, Report
from inkout.gate.files import published_files
from inkout.gate.generic import is_generic
from inkout.gate.texts import alerts_in
from inkout.text import scan
from pipeline.errors import NotSanitized, Reason, Refused, UsageError
from pipeline.findings import Kind
from pipeline.limits import Limits
from pipeline.masking.decoding import read_text
from pipeline.policy import Policy

FONTS_AND_ICONS = {".ttf", ".otf", ".woff", ".woff2", ".eot", ".ico", ".icns"}


class Gate:
    def __init__(self, policy: Policy, limits: Limits, *, skill: bool = False) -> None:
        self._policy, self._limits, self._needs_sections = policy, limits, skill
        self._lists = AcceptLists()
        self._kinds_in_name = cache(self._find_kinds_in_name)

    def check(self, paths: Sequence[Path]) -> Report:
        files = skills.with_linked_files(published_files(paths), self._limits)
        if self._needs_sections and not any(map(skills.is_skill, files)):
            raise UsageError("There is no SKILL.md among these files. Name the skill's folder, or leave out --skill.")
        folders = [path for path in paths if path.is_dir()]
        report = Report(files=len(files))
        for file in files:
            alerts, text = self._check_content(file)
            alerts += self._check_names(file, folders)
            remaining = list(self._lists.without_listed(without_commented(alerts, text), file))
            report.accepted += len(alerts) - len(remaining)
            report.findings += remaining
        return report

    def _check_content(self, file: Path) -> tuple[list[Alert], str]:
        """Also return the text, where the file is one. A file that cannot be checked does not pass."""
        try:
            if file.is_symlink():
                # Git publishes where a link points, and an archive what is there.
                target = str(file.readlink())
                alerts, text = self._check_file(file) if file.is_file() else ([], "")
                return [*alerts_in(str(file), target, []), *alerts], text
            return self._check_file(file)
        except NotSanitized as error:
            return [Alert(str(file), GateKind.UNCHECKED, note=error.message)], ""
        except OSError as error:
            return [Alert(str(file), GateKind.UNCHECKED, note=f"It cannot be read ({error.strerror}).")], ""

    def _check_file(self, file: Path) -> tuple[list[Alert], str]:
        if self._is_document(file):
            from inkout.gate.documents import check_document

            return check_document(file, self._policy, self._limits), ""
        try:
            with file.open("rb") as source:
                text = read_text(source, self._limits).text
        except Refused as refusal:
            if refusal.reason is not Reason.UNSUPPORTED:
                raise
            if file.suffix.lower() in FONTS_AND_ICONS:
                return [], ""
            raise Refused(refusal.reason, "It is no text, document or picture. Remove it, or accept it.") from None
        alerts = list(alerts_in(str(file), text, scan(text, policy=self._policy, limits=self._limits)))
        if self._needs_sections and skills.is_skill(file):
            alerts += skills.missing_sections(str(file), text)
        return alerts, text

    def _is_document(self, file: Path) -> bool:
        try:
            return admit(file, self._limits) is not TEXT
        except Refused as refusal:
            # HTML, XML and e-mail cannot be drawn as pages, but their source is text.
            if refusal.reason in (Reason.EMPTY, Reason.UNSUPPORTED):
                return False
            raise

    def _check_names(self, file: Path, folders: list[Path]) -> Iterator[Alert]:
        below = next((file.relative_to(folder).parts for folder in folders if file.is_relative_to(folder)), [file.name])
        for kind in sorted({kind for name in below for kind in self._kinds_in_name(name)}):
            yield Alert(str(file), kind, note="It is in the name of the file or of a folder.")

    def _find_kinds_in_name(self, name: str) -> list[Kind]:
        """Files are named in odd words, so it takes two capitalized ones to make a person."""
        spoken = re.sub(r"_|(?<=[a-z])-(?=[A-Z])", " ", name)
        return [
            found.kind
            for found in scan(spoken, policy=self._policy)
            if not is_generic(spoken, found)
            and (found.kind is not Kind.PERSON or sum(map(str.istitle, spoken[found.start : found.end].split())) > 1)
        ]
