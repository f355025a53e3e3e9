"""Makes one text or attachment of a conversation fit to leave."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from inkout.hermes import inline, protocols
from inkout.hermes.attachments import PAGES_MARK, Attachments, notice
from inkout.hermes.conversation import Conversation, Source
from inkout.hermes.protocols import Json
from pipeline.errors import Refused
from pipeline.masking.decoding import decode

REFERENCE = re.compile(r"""@(?<![\w/]@)(?<!📄 @)file:(?:`([^`\n]+)`|"([^"\n]+)"|'([^'\n]+)'|(\S+))""")
"""Hermes marks those that it has inlined as text with 📄."""
MOST_FILES = 4
"""For each text, so that one page of icons cannot fill the queue."""


@dataclass
class Content:
    text: str
    jobs: list[str] = field(default_factory=list)
    """Those whose pages belong to the text."""
    pages: list[str] = field(default_factory=list)
    """PNGs in base64, where the model can see."""


@dataclass
class Screen:
    conversation: Conversation
    attachments: Attachments
    outgoing: bool = True
    """Otherwise the text goes into Hermes' history, where even released values stay masked."""
    vision: bool = False
    trusted: bool = False
    files: Mapping[str, str] | None = None
    """What the plugin has read for each `@file:` reference. Without it, references stay as they are."""
    references: list[str] = field(default_factory=list)
    """Those that are still to be read."""
    masked: set[str] = field(default_factory=set)
    let_through: set[str] = field(default_factory=set)

    def text(self, text: str, source: Source, role: str = "") -> Content:
        """Only what the user and tools say can bring files along."""
        if role not in ("user", "tool"):
            return Content(self.data(text, source))
        jobs, text = _without_marks(text)
        # The text goes first: what is found in it is then known when its files are read.
        said = Content(self.data(text, source), jobs)
        if not self.trusted:
            self.add_encoded(said, text)
            if role == "user" and self.files is not None:
                self._add_referenced(said, text, self.files)
        return self._illustrated(said) if self.vision else said

    def data(self, text: str, source: Source) -> str:
        if not self.trusted:
            text = inline.without_files(_without_marks(text)[1])
        return self._released(self.conversation.mask(text, source))

    def attachment(self, part: Json) -> Content | None:
        """None where the part may stay. Hermes sends a picture only to a model that can see, so it gets the pages."""
        if self.trusted:
            return None
        if part.get("type") in protocols.RECORDINGS:
            return Content(notice("Audio and video cannot be checked."))
        if part.get("source", {}).get("type") == "text":
            return Content(self.data(part["source"]["data"], Source.FOREIGN))
        if not (file := inline.file_of(part)):
            return Content(notice("A remote URL or a file id cannot be checked. Attach the file itself."))
        if self.attachments.is_our_page(file.base64):
            return None
        self._add(said := Content(""), self._read(file))
        return self._illustrated(said) if self.vision or file.media_type.startswith("image") else said

    def add_encoded(self, said: Content, text: str) -> None:
        """Add the files that `data` takes out of this text."""
        files = inline.files_in(text)
        for file in files[:MOST_FILES]:
            self._add(said, self._read(file))
        if len(files) > MOST_FILES:
            self._add(said, notice(f"Only the first {MOST_FILES} in one text are read."))

    def _read(self, file: inline.Inline) -> str:
        try:
            content = file.content()
            text = decode(content).text if file.is_text else None
        except ValueError:
            return notice("Its base64 is damaged.")
        except Refused as refusal:
            return notice(f"({refusal.reason}) {refusal.message}")
        if text is None:
            return self.attachments.read(content)
        return self.conversation.mask(inline.without_files(text), Source.FOREIGN)

    def _add_referenced(self, said: Content, text: str, files: Mapping[str, str]) -> None:
        found = REFERENCE.findall(text)
        names = list(dict.fromkeys("".join(quoted) or bare.rstrip(",.;:!?)") for *quoted, bare in found))
        for name in names[:MOST_FILES]:
            if name not in files:
                self.references.append(name)
            elif files[name]:
                said.text += "\n\n" + self.data(f"The file {name}:", Source.USER)
                self._add(said, files[name])
        if len(names) > MOST_FILES:
            self._add(said, notice(f"A message can attach only {MOST_FILES}. Read the others with read_file."))

    def _add(self, said: Content, sanitized: str) -> None:
        jobs, text = _without_marks(sanitized)
        text = self._released(self.conversation.mask(text, Source.CLEAN))
        said.text = f"{said.text}\n\n{text}" if said.text else text
        said.jobs += jobs

    def _released(self, masked: str) -> str:
        grants = self.conversation.grants
        present = grants.seen.intersection(self.conversation.placeholders_in(masked))
        released = set() if not self.outgoing else present if self.trusted else grants.released(present)
        self.masked |= present - released
        self.let_through |= released
        return self.conversation.restore(masked, released)

    def _illustrated(self, said: Content) -> Content:
        """A page is held back if a value on it has been found since it was painted. Its text is masked anew."""
        pages = [page for job in said.jobs for page in self.attachments.pages(job)]
        said.pages = [page.png_base64 for page in pages if self.conversation.mask(page.text, Source.CLEAN) == page.text]
        return said


def _without_marks(text: str) -> tuple[list[str], str]:
    return PAGES_MARK.findall(text), PAGES_MARK.sub("", text)
