"""Applies a page's marks to its pixels and to its words in one pass, so that the two always agree."""

from collections import deque
from collections.abc import Iterator
from itertools import groupby

from pipeline.artifact import Cover, PageEntry, RedactedPage
from pipeline.findings import Kind
from pipeline.layout import Block
from pipeline.markdown import MaskedBlock, Piece, to_markdown
from pipeline.marks import Mark
from pipeline.masking.placeholders import bare_label
from pipeline.page import Box, Pixels, Reading, Region, Word
from pipeline.painting import boxes_over, paint
from pipeline.policy import Policy

STAND_IN = "\ufffc"
"""Keeps a covered region's place in the text, so that a label beside it does not claim the next word."""

MOSTLY = 0.5


def with_stand_ins(words: list[Word], covered: list[Box]) -> list[Word]:
    """A covered word for which OCR has a guess keeps its own place, and may be part of a value."""
    main = [word for word in words if word.flow == 0]
    guessed = [word.box for word in words if word.confidence is not None]
    return words + [_stand_in(box, main) for box in covered if not any(_coincide(word, box) for word in guessed)]


def redact_page(
    number: int, pixels: Pixels, reading: Reading, blocks: list[Block], marks: list[Mark], policy: Policy
) -> RedactedPage:
    """Paint `pixels` in place, and return the rest of what the artifact says of this page."""
    regions = [region for region in reading.regions if region.kind in policy.kinds]
    masker = _Masker(marks, regions, policy)
    markdown, kept = to_markdown([masker.mask(block) for block in blocks])

    height, width = pixels.shape[:2]
    covers = [Cover(region.kind, bare_label(region.kind, policy), region.box) for region in regions]
    for mark, parts in groupby(masker.hidden, key=lambda part: part[0]):
        covers += [Cover(mark.kind, mark.placeholder, box) for box in boxes_over([word for _, word in parts])]
    for cover in covers:
        cover.position = cover.position.within(Box(0, 0, width, height))
    paint(pixels, covers)

    unread = sum(cover.position.area for cover in covers if cover.kind is Kind.UNREAD)
    mostly_covered = unread > MOSTLY * (sum(cover.position.area for cover in covers) + sum(w.box.area for w in kept))
    entry = PageEntry(number, f"page-{number:03}.png", width, height, reading.method, mostly_covered, covers)
    return RedactedPage(entry, markdown, kept, reading.left_out)


def _coincide(one: Box, other: Box) -> bool:
    return one[0] < other[2] and other[0] < one[2] and one.within(other).area > 0.4 * max(one.area, other.area)


def _stand_in(box: Box, words: list[Word]) -> Word:
    """It takes the tilt and the type size of the nearest word."""
    middle = (box.top + box.bottom) // 2
    near = min(words, key=lambda word: abs(word.box.left - box.left) + 3 * abs(word.box.bottom - middle), default=None)
    if near is None:
        return Word(STAND_IN, box, Box(box.left, middle - 10, box.right, middle + 10))
    across, top = near.level.left - near.box.left, near.level.top + middle - (near.box.top + near.box.bottom) // 2
    return Word(STAND_IN, box, Box(box.left + across, top, box.right + across, top + near.level.height))


class _Masker:
    """Walks the words in the order of `layout.text_of`, whose offsets the marks count."""

    def __init__(self, marks: list[Mark], regions: list[Region], policy: Policy) -> None:
        self.hidden: list[tuple[Mark, Word]] = []
        self._marks = deque(marks)
        self._regions = regions
        self._labels = {region.box: bare_label(region.kind, policy) for region in regions}
        self._offset = 0

    def mask(self, block: Block) -> MaskedBlock:
        rows = [[self._mask_cell(cell) for cell in row] for row in block.rows]
        self._offset += 1
        return MaskedBlock(block.kind, rows)

    def _mask_cell(self, cell: list[Word]) -> list[Piece]:
        pieces: list[Piece] = []
        for word in cell:
            if word.text == STAND_IN:
                pieces.append(Piece(self._labels.get(word.box, "")))
            elif self._marks and self._marks[0].start < self._offset + len(word.text):
                pieces += self._split(word)
            elif not self._is_under_region(word):
                pieces.append(Piece(word.text, word.box))
            elif word.confidence is not None:
                pieces += [Piece(label) for box, label in self._labels.items() if _coincide(word.box, box)][:1]
            self._offset += len(word.text) + 1
        self._offset += not cell
        return pieces

    def _split(self, word: Word) -> Iterator[Piece]:
        done = 0
        while self._marks and (mark := self._marks[0]).start < self._offset + len(word.text):
            start, end = max(mark.start - self._offset, 0), min(mark.end - self._offset, len(word.text))
            if start < end:
                yield from self._remainder(word, done, start)
                if not self.hidden or self.hidden[-1][0] is not mark:
                    yield Piece(mark.placeholder, glued=start > 0)
                self.hidden.append((mark, _part(word, start, end)))
                done = end
            if mark.end > self._offset + len(word.text):
                break
            self._marks.popleft()
        yield from self._remainder(word, done, len(word.text))

    def _remainder(self, word: Word, start: int, end: int) -> Iterator[Piece]:
        """What a mark leaves of a word. Where the word is painted whole, only its punctuation is left."""
        if start == end or self._is_under_region(word):
            return
        part = _part(word, start, end)
        if word.spans or part.text == word.text:
            yield Piece(part.text, part.box, glued=start > 0)
        elif not part.text.strip(".,;:!?()\"'"):
            yield Piece(part.text, glued=start > 0)

    def _is_under_region(self, word: Word) -> bool:
        return any(word.box.within(region.box).area > 0.4 * word.box.area for region in self._regions)


def _part(word: Word, start: int, end: int) -> Word:
    box = word.box
    if word.spans and end - start < len(word.text):
        lefts, rights = zip(*word.spans[start:end], strict=True)
        box = Box(min(lefts), box.top, max(rights), box.bottom)
    return Word(word.text[start:end], box, word.level, word.flow, word.confidence, steps=word.steps)
