"""Checks a finished artifact. No fault ends the check: every page and all text are read whatever the manifest says."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import msgspec

from converters.second_opinion import LEAST_SCORE, read_again
from inkout.inputs import is_litter
from pipeline.artifact import Artifact, Manifest, digest_of
from pipeline.detection.detector import detector_for
from pipeline.errors import NotSanitized, UsageError
from pipeline.findings import Kind
from pipeline.limits import load_limits
from pipeline.page import Box
from pipeline.policy import Policy


class Fault(msgspec.Struct, omit_defaults=True):
    """It never holds a value."""

    file: str
    problem: str
    kind: Kind | None = None
    page: int | None = None
    position: Box | None = None
    line: int | None = None

    def __str__(self) -> str:
        place = (
            f", line {self.line}" if self.line else f", at {','.join(map(str, self.position))}" if self.position else ""
        )
        return f"{self.file}{place}: {self.problem}"


def verify(folder: Path, policy: Policy) -> Iterator[Fault]:
    pages = sorted(folder.glob("*.png"))
    if not pages and not (folder / "manifest.json").exists():
        raise UsageError("That is not an artifact. Name a folder that holds page-001.png and manifest.json.")
    manifest = Manifest("", 0, [], {})
    try:
        manifest = Artifact(folder).manifest
        yield from _mismatches(folder, manifest)
    except (OSError, msgspec.DecodeError):
        yield Fault("manifest.json", "is missing or damaged")
    entries = {entry.file: entry for entry in manifest.pages}
    for index, png in enumerate(pages, 1):
        entry = entries.get(png.name)
        boxes = [cover.position for cover in entry.boxes] if entry else []
        yield from _page_faults(png, entry.number if entry else index, boxes, policy)
    with suppress(FileNotFoundError):
        yield from _text_faults((folder / "text.md").read_text("utf-8", "replace"), policy)


def _mismatches(folder: Path, manifest: Manifest) -> Iterator[Fault]:
    for name, digest in manifest.files.items():
        if not (folder / name).is_file():
            yield Fault(name, "is missing")
        elif digest_of(folder / name) != digest:
            yield Fault(name, "differs from the manifest")
    strangers = [path for path in folder.iterdir() if path.name not in (*manifest.files, "manifest.json")]
    if count := sum(not is_litter(path.name) for path in strangers):
        # Counted, since their names may be personal.
        yield Fault("manifest.json", f"does not list {count} of the folder's files")


def _page_faults(png: Path, number: int, boxes: list[Box], policy: Policy) -> Iterator[Fault]:
    name = f"page-{number:03}.png"
    try:
        opinion = read_again(png, number, boxes, policy, load_limits())
    except NotSanitized as error:
        yield Fault(name, f"could not be checked. {error}", page=number)
        return
    for box in opinion.unpainted:
        yield Fault(name, "a box of the manifest is not black", page=number, position=box)
    for miss in opinion.missed:
        yield Fault(name, f"{miss.kind} is readable", miss.kind, number, miss.box)


def _text_faults(markdown: str, policy: Policy) -> Iterator[Fault]:
    line, done = 1, 0
    for found in detector_for(policy).find(markdown):
        line, done = line + markdown.count("\n", done, found.start), found.start
        if found.score >= LEAST_SCORE:
            yield Fault("text.md", f"{found.kind} is readable", found.kind, line=line)
