"""Makes one text or attachment of a conversation fit to leave."""

import base64
import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from inkout.hermes import protocols
from inkout.hermes.attachments import PAGES_MARK, Attachments, notice
from inkout.hermes.conversation import Conversation, Source
from inkout.hermes.protocols import Inline, Json

DATA_URL = re.compile(
    r"data:([\w.+\\/-]*+)(?:;(?!base64)[\w=.+-]++)*+;base64,"
    r"((?:[\w+/=-]++|\\/|(?:\r?\n|\\n)(?=[A-Za-z0-9+/]{40}))++)",
    re.ASCII,
)
TAKEN_OUT = "[inkout: a data URL was taken out here]"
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
        inline = [] if self.trusted else [Inline(*found) for found in DATA_URL.findall(text)]
        # The text goes first: what is found in it is then known when its files are read.
        said = Content(self.data(text, source), jobs)
        for file in inline[:MOST_FILES]:
            self._add(said, self._read(file))
        if role == "user" and self.files is not None and not self.trusted:
            self._add_referenced(said, text, self.files)
        return self._illustrated(said) if self.vision else said

    def data(self, text: str, source: Source) -> str:
        if not self.trusted:
            text = DATA_URL.sub(TAKEN_OUT, _without_marks(text)[1])
        return self._released(self.conversation.mask(text, source))

    def attachment(self, part: Json) -> Content | None:
        """None where the part may stay. Hermes sends a picture only to a model that can see, so it gets the pages."""
        if self.trusted:
            return None
        said = Content("")
        if part.get("type") in protocols.RECORDINGS:
            return Content(notice("Audio and video cannot be checked."))
        if part.get("source", {}).get("type") == "text":
            return Content(self.data(part["source"]["data"], Source.FOREIGN))
        if not (file := protocols.inline_file(part)):
            return Content(notice("A remote URL or a file id cannot be checked. Attach the file itself."))
        if self.attachments.is_our_page(file.base64):
            return None
        self._add(said, self._read(file))
        return self._illustrated(said) if self.vision or file.media_type.startswith("image") else said

    def _read(self, file: Inline) -> str:
        try:
            content = base64.b64decode(re.sub(r"\\n", "", file.base64).translate(str.maketrans("-_", "+/")) + "==")
        except ValueError:
            return notice("Its base64 is damaged.")
        if file.media_type.startswith(("text", "application/json")):
            text = DATA_URL.sub(TAKEN_OUT, content.decode(errors="replace"))
            return self.conversation.mask(text, Source.FOREIGN)
        return self.attachments.read(content)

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
        conversation = self.conversation
        present = conversation.grants.seen.intersection(
            found[0] for found in conversation.form.pattern.finditer(masked)
        )
        released = set()
        if self.outgoing and (self.trusted or conversation.grants.allowed):
            released = {placeholder for placeholder in present if self.trusted or conversation.is_allowed(placeholder)}
        self.masked |= present - released
        self.let_through |= released
        return conversation.restore(masked, released)

    def _illustrated(self, said: Content) -> Content:
        """A page is held back if a value on it has been found since it was painted. Its text is masked anew."""
        pages = [page for job in said.jobs for page in self.attachments.pages(job)]
        said.pages = [page.png_base64 for page in pages if self.conversation.mask(page.text, Source.CLEAN) == page.text]
        return said


def _without_marks(text: str) -> tuple[list[str], str]:
    return PAGES_MARK.findall(text), PAGES_MARK.sub("", text)
