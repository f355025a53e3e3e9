"""The artifact: page PNGs, `text.md`, `words.json` and `manifest.json`. None of them holds a hidden value."""

import hashlib
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Literal

import msgspec

from pipeline.files import write_private
from pipeline.findings import Kind
from pipeline.page import Box, LeftOut, Method, Pixels

PDF_NAME = "document.pdf"
PAGE_HEAD = re.compile(r"^<!-- page \d+ -->\n\n", re.MULTILINE)


class Cover(msgspec.Struct):
    """A black box."""

    kind: Kind
    placeholder: str
    position: Box


class PageEntry(msgspec.Struct):
    number: int
    """As in the input, also where only a range was asked for."""
    file: str
    width: int
    height: int
    read: Method
    mostly_covered: bool
    boxes: list[Cover]


class Manifest(msgspec.Struct):
    id: str
    input_pages: int
    left_out: list[LeftOut]
    seconds: dict[str, float]
    pages: list[PageEntry] = []
    files: dict[str, str] = {}
    """The SHA-256 of every other file in the folder."""
    format: Literal[1] = 1


class KeptWord(msgspec.Struct, gc=False):
    text: str
    box: Box
    at: tuple[int, int]
    """Where it stands in its page's part of `text.md`, so that it can be hidden later."""


class PageWords(msgspec.Struct):
    number: int
    words: list[KeptWord]


class RedactedPage(msgspec.Struct):
    """One page's share of each file."""

    entry: PageEntry
    markdown: str
    words: list[KeptWord]
    left_out: set[LeftOut] = set()


class _WordsFile(msgspec.Struct):
    pages: list[PageWords]
    format: Literal[1] = 1


class Artifact:
    """It reads its folder afresh each time, since more can be hidden later."""

    def __init__(self, folder: str | Path) -> None:
        self.folder = Path(folder)

    def __repr__(self) -> str:
        return f"Artifact({str(self.folder)!r})"

    def __fspath__(self) -> str:
        return str(self.folder)

    @property
    def manifest(self) -> Manifest:
        return msgspec.json.decode((self.folder / "manifest.json").read_bytes(), type=Manifest)

    @property
    def pages(self) -> list[Path]:
        return [self.folder / page.file for page in self.manifest.pages]

    @property
    def text(self) -> str:
        return (self.folder / "text.md").read_text(encoding="utf-8")

    @property
    def words(self) -> list[PageWords]:
        return msgspec.json.decode((self.folder / "words.json").read_bytes(), type=_WordsFile).pages

    @property
    def pdf(self) -> Path:
        """It exists only where it was asked for."""
        return self.folder / PDF_NAME

    def redacted_pages(self) -> list[RedactedPage]:
        """The pages as `write` took them."""
        parts = zip(self.manifest.pages, PAGE_HEAD.split(self.text)[1:], self.words, strict=True)
        return [RedactedPage(entry, markdown.rstrip("\n"), kept.words) for entry, markdown, kept in parts]


def write(folder: Path, pages: Iterable[RedactedPage], manifest: Manifest, *, pdf: bool) -> None:
    """Write all but the PNGs, which are there already. The manifest's pages and files are filled in here."""
    entries, sections, words, left_out = [], [], [], set(manifest.left_out)
    for page in pages:
        entries.append(page.entry)
        sections.append(f"<!-- page {page.entry.number} -->\n\n{page.markdown}\n")
        # Encoded at once, since the words of 500 pages would be large as objects.
        words.append(msgspec.Raw(msgspec.json.encode(PageWords(page.entry.number, page.words))))
        left_out |= page.left_out
    write_private(folder / "text.md", "\n".join(sections).encode())
    write_private(folder / "words.json", msgspec.json.encode({"format": 1, "pages": words}))
    names = [*(entry.file for entry in entries), "text.md", "words.json"]
    if pdf:
        write_private(folder / PDF_NAME, _searchable_pdf(folder, entries))
        names.append(PDF_NAME)
    files = {name: digest_of(folder / name) for name in names}
    manifest = msgspec.structs.replace(manifest, pages=entries, files=files, left_out=sorted(left_out))
    write_private(folder / "manifest.json", msgspec.json.encode(manifest))


def digest_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _searchable_pdf(folder: Path, entries: list[PageEntry]) -> bytes:
    from pipeline.searchable_pdf import searchable_pdf

    return searchable_pdf(Artifact(folder), entries)


def encode_png(pixels: Pixels) -> bytes:
    """From bare pixels, so no metadata can come along."""
    import cv2

    bgr = pixels if pixels.ndim == 2 else cv2.cvtColor(pixels, cv2.COLOR_RGB2BGR)
    # Type on plain paper packs smallest and fastest with no filter.
    options = [cv2.IMWRITE_PNG_COMPRESSION, 1, cv2.IMWRITE_PNG_FILTER, cv2.IMWRITE_PNG_FILTER_NONE]
    return cv2.imencode(".png", bgr, options)[1].tobytes()
