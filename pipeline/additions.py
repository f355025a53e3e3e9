"""Hides more in a finished artifact, without its original: what a second opinion or a person found."""

import re
import shutil
import unicodedata
from bisect import bisect
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate
from pathlib import Path

import cv2
import msgspec
import numpy as np

from pipeline import artifact
from pipeline.artifact import Artifact, Cover, KeptWord, RedactedPage
from pipeline.files import locked, write_private
from pipeline.findings import Kind
from pipeline.masking.placeholders import bare_label
from pipeline.page import Box
from pipeline.painting import paint
from pipeline.policy import Policy
from pipeline.publishing import replace_folder

TOUCHED = 0.1
"""A word of which a box takes this share goes whole, from the pixels and from the text."""
PAD_PX = 2


class Addition(msgspec.Struct, forbid_unknown_fields=True):
    """A box on one page, words wherever they stand, or both."""

    page: int | None = None
    box: Box | None = None
    words: str = ""
    kind: Kind = Kind.TERM


def hide_more(folder: Path, additions: Sequence[Addition], policy: Policy) -> int:
    """Replace a published artifact with one that hides more, and return the number of new boxes."""
    with locked(folder.parent), replace_folder(folder) as draft:
        old = Artifact(folder)
        for page in old.pages:
            shutil.copyfile(page, draft / page.name)
        pages = cover_more(draft, old.redacted_pages(), additions, policy)
        artifact.write(draft, pages, old.manifest, pdf=old.pdf.exists())
        return _box_count(Artifact(draft)) - _box_count(old)


def cover_more(
    folder: Path, pages: Iterable[RedactedPage], additions: Sequence[Addition], policy: Policy
) -> Iterator[RedactedPage]:
    """Paint the PNGs in `folder`, and yield the pages as they are now."""
    phrases = {_phrase(addition.words): addition.kind for addition in additions if _folded(addition.words).strip()}
    for page in pages:
        whole = Box(0, 0, page.entry.width, page.entry.height)
        boxes = [(add.box, add.kind) for add in additions if add.box and add.page == page.entry.number]
        hidden = _words_under(boxes, page.words) | _words_saying(phrases, page.words)
        boxes += [
            (box, kind)
            for index, kind in hidden.items()
            if (box := page.words[index].box.grown(PAD_PX, PAD_PX)) and not _is_inside_any(box, boxes)
        ]
        covers = [
            Cover(kind, bare_label(kind, policy), inside) for box, kind in boxes if (inside := box.within(whole)).area
        ]
        if covers:
            _paint_file(folder / page.entry.file, covers)
            page.entry.boxes += covers
            page.markdown, page.words = _without(
                page, {index: bare_label(kind, policy) for index, kind in hidden.items()}
            )
        yield page


def _box_count(of: Artifact) -> int:
    return sum(len(page.boxes) for page in of.manifest.pages)


def _folded(text: str) -> str:
    return unicodedata.normalize("NFKC", text).replace("’", "'").casefold()


def _phrase(words: str) -> re.Pattern[str]:
    """Whole words, however they are spaced or hyphenated at the end of a line."""
    letters = map(re.escape, "".join(_folded(words).split()))
    return re.compile(r"(?<![^\W_])" + "(?:-? )?".join(letters) + r"(?![^\W_])")


def _words_under(boxes: list[tuple[Box, Kind]], words: list[KeptWord]) -> dict[int, Kind]:
    return {
        index: kind
        for box, kind in boxes
        for index, word in enumerate(words)
        if word.box.within(box).area > TOUCHED * min(word.box.area, box.area)
    }


def _words_saying(phrases: dict[re.Pattern[str], Kind], words: list[KeptWord]) -> dict[int, Kind]:
    texts = [_folded(word.text) for word in words]
    line, ends = " ".join(texts), list(accumulate(len(text) + 1 for text in texts))
    return {
        index: kind
        for phrase, kind in phrases.items()
        for match in phrase.finditer(line)
        for index in range(bisect(ends, match.start()), bisect(ends, match.end() - 1) + 1)
    }


def _is_inside_any(box: Box, boxes: list[tuple[Box, Kind]]) -> bool:
    return any(box.within(other) == box for other, _ in boxes)


def _paint_file(path: Path, covers: list[Cover]) -> None:
    pixels = np.asarray(cv2.imdecode(np.fromfile(path, np.uint8), cv2.IMREAD_UNCHANGED), np.uint8)
    paint(pixels, covers)
    write_private(path, artifact.encode_png(pixels if pixels.ndim == 2 else pixels[..., ::-1]))


def _without(page: RedactedPage, labels: dict[int, str]) -> tuple[str, list[KeptWord]]:
    """The page's Markdown and words, with a label for each hidden word."""
    parts, kept, done, shift = [], [], 0, 0
    for index, word in enumerate(page.words):
        start, end = word.at
        if index in labels:
            parts += [page.markdown[done:start], labels[index]]
            done, shift = end, shift + len(labels[index]) - (end - start)
        else:
            kept.append(KeptWord(word.text, word.box, (start + shift, end + shift)))
    return "".join([*parts, page.markdown[done:]]), kept
