"""Takes each file's content to the check that fits it."""

from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from converters.admission import admit
from converters.formats import TEXT
from inkout.gate import skills
from inkout.gate.accepted import without_commented
from inkout.gate.alerts import Alert, GateKind
from inkout.gate.texts import alerts_in
from inkout.text import scan
from pipeline.errors import NotSanitized, Reason, Refused
from pipeline.limits import Limits
from pipeline.masking.decoding import read_text
from pipeline.policy import Policy

FONTS_AND_ICONS = {".ttf", ".otf", ".woff", ".woff2", ".eot", ".ico", ".icns"}


class Checked(NamedTuple):
    alerts: list[Alert]
    accepted: int = 0
    """How many more there were, which comments accept."""


@dataclass(frozen=True)
class ContentCheck:
    policy: Policy
    limits: Limits
    needs_sections: bool

    def is_document(self, file: Path) -> bool:
        try:
            return file.is_file() and admit(file, self.limits) is not TEXT
        except Refused as refusal:
            # HTML, XML and e-mail cannot be drawn as pages, but their source is text.
            return refusal.reason not in (Reason.EMPTY, Reason.UNSUPPORTED)
        except OSError:
            return False

    def of_text(self, file: Path) -> Checked:
        return self._checked(file, is_document=False)

    def of_document(self, file: Path) -> Checked:
        return self._checked(file, is_document=True)

    def _checked(self, file: Path, *, is_document: bool) -> Checked:
        """A file that cannot be checked does not pass."""
        try:
            if file.is_symlink() and not file.is_file():
                return Checked([])
            return self._document(file) if is_document else self._text(file)
        except NotSanitized as error:
            note = error.message
        except OSError as error:
            note = f"It cannot be read ({error.strerror})."
        return Checked([Alert(str(file), GateKind.UNCHECKED, note=note)])

    def _document(self, file: Path) -> Checked:
        from inkout.gate.documents import check_document

        return Checked(check_document(file, self.policy, self.limits))

    def _text(self, file: Path) -> Checked:
        try:
            with file.open("rb") as source:
                text = read_text(source, self.limits).text
        except Refused as refusal:
            if refusal.reason is not Reason.UNSUPPORTED:
                raise
            if file.suffix.lower() in FONTS_AND_ICONS:
                return Checked([])
            raise Refused(refusal.reason, "It is no text, document or picture. Remove it, or accept it.") from None
        alerts = list(alerts_in(str(file), text, scan(text, policy=self.policy, limits=self.limits)))
        if self.needs_sections and skills.is_skill(file):
            alerts += skills.missing_sections(str(file), text)
        remaining = list(without_commented(alerts, text))
        return Checked(remaining, len(alerts) - len(remaining))
