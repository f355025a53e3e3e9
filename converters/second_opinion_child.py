"""presidio-image-redactor reads a page through the Tesseract program, with our detector as its recognizer."""

from collections import defaultdict
from functools import cache, reduce
from itertools import accumulate
from statistics import median
from typing import Any, BinaryIO

import msgspec
import numpy as np
from PIL import Image
from presidio_analyzer import AnalyzerEngine, EntityRecognizer, RecognizerRegistry, RecognizerResult
from presidio_analyzer.nlp_engine import NoOpNlpEngine
from presidio_image_redactor import ImageAnalyzerEngine, TesseractOCR

from converters.child import serve
from converters.second_opinion import LEAST_SCORE, Opinion, Question
from pipeline.additions import Addition
from pipeline.detection.detector import detector_for
from pipeline.errors import Reason, Refused
from pipeline.findings import Kind
from pipeline.layout import lay_out, text_of
from pipeline.page import Box, Pixels, Word
from pipeline.policy import Policy
from pipeline.redaction import STAND_IN, with_stand_ins

Columns = dict[str, list[Any]]
"""Presidio's form of an OCR result: one list for each property of the words."""

LEGIBLE = 0.3
"""Below this confidence Tesseract is reading the edge of a box, or a picture."""


class OurRecognizer(EntityRecognizer):  # type: ignore[misc]
    def __init__(self, policy: Policy) -> None:
        self._detector = detector_for(policy)
        super().__init__([kind.value for kind in Kind])

    def load(self) -> None:
        pass

    def analyze(self, text: str, entities: list[str], nlp_artifacts: object = None) -> list[RecognizerResult]:
        return [
            RecognizerResult(found.kind, found.start, found.end, found.score) for found in self._detector.find(text)
        ]


class LaidOutOcr(TesseractOCR):  # type: ignore[misc]
    """Keeps lines and cells, which Presidio would flatten, and the places of our boxes."""

    def perform_ocr(self, image: object, *, lang: str, boxes: list[Box]) -> Columns:
        blocks = lay_out(with_stand_ins(_words(super().perform_ocr(image, lang=lang)), boxes), [])
        words = [word for block in blocks for row in block.rows for cell in row for word in cell]
        text, gaps, done = text_of(blocks), [], 0
        for word in words:
            gaps.append(text[done : text.index(word.text, done)])
            done += len(gaps[-1]) + len(word.text)
        return {"text": [word.text for word in words], "gap": gaps, "word": words}

    @staticmethod
    def get_text_from_ocr_dict(ocr_result: Columns, separator: str = "") -> str:
        return "".join(map(str.__add__, ocr_result["gap"], ocr_result["text"]))


class ByOverlap(ImageAnalyzerEngine):  # type: ignore[misc]
    """Presidio's own mapping gives no box to a value that is glued to a bracket or a label."""

    @staticmethod
    def map_analyzer_results_to_bounding_boxes(
        results: list[RecognizerResult], ocr_result: Columns, text: str, allow_list: list[str]
    ) -> list[Addition]:
        ends = accumulate(len(gap + word) for gap, word in zip(ocr_result["gap"], ocr_result["text"], strict=True))
        placed = [(end, word) for end, word in zip(ends, ocr_result["word"], strict=True) if word.text != STAND_IN]
        missed = []
        for found in results:
            lines: defaultdict[int, list[Box]] = defaultdict(list)
            for end, word in placed:
                if found.start < end and end - len(word.text) < found.end:
                    lines[word.level.top].append(word.box.grown(2, 2))
            value, kind = text[found.start : found.end], Kind(found.entity_type)
            missed += [Addition(box=reduce(Box.joined, boxes), words=value, kind=kind) for boxes in lines.values()]
        return missed


def answer(request: bytearray, files: list[BinaryIO]) -> bytes:
    question = msgspec.msgpack.decode(request, type=Question)
    grey = _decode(files[0], question.max_pixels)
    painted = [box for box in question.boxes if _is_black(grey[box.slices])]
    paper = np.median(grey[::8, ::8])
    for box in painted:
        grey[box.slices] = paper
    options = {"lang": question.languages, "boxes": painted}
    missed = _analyzer(question.policy).analyze(Image.fromarray(grey), options, score_threshold=LEAST_SCORE)
    for miss in missed:
        miss.page = question.page
    return msgspec.msgpack.encode(Opinion(missed, [box for box in question.boxes if box not in painted]))


@cache
def _analyzer(policy: Policy) -> ByOverlap:
    # Presidio wants a language. Our detector needs none.
    no_language_model = NoOpNlpEngine([{"lang_code": "en", "model_name": ""}])
    no_language_model.load()
    return ByOverlap(AnalyzerEngine(RecognizerRegistry([OurRecognizer(policy)]), no_language_model), LaidOutOcr())


def _decode(png: BinaryIO, max_pixels: int) -> Pixels:
    Image.MAX_IMAGE_PIXELS = None
    try:
        with Image.open(png, formats=["PNG", "JPEG", "TIFF"]) as picture:
            if picture.width * picture.height > max_pixels:
                raise Refused(Reason.TOO_MANY_PIXELS, "The page has more pixels than the limit.")
            return np.array(picture.convert("L"))
    except OSError:
        raise Refused(Reason.CORRUPT, "The page is not a readable picture.") from None


def _is_black(area: Pixels) -> bool:
    """Black, but for a label."""
    return area.size > 0 and bool(np.mean(area == 0) > 0.5)


def _words(tsv: Columns) -> list[Word]:
    lines: defaultdict[tuple[int, ...], list[Word]] = defaultdict(list)
    for row in (dict(zip(tsv, values, strict=True)) for values in zip(*tsv.values(), strict=True)):
        box = Box(row["left"], row["top"], row["left"] + row["width"], row["top"] + row["height"])
        if row["text"].strip() and row["conf"] >= 100 * LEGIBLE:
            lines[row["block_num"], row["par_num"], row["line_num"]].append(Word(row["text"].strip(), box, box))
    if not lines:
        return []
    height = round(1.3 * median(word.box.height for line in lines.values() for word in line))
    for line in lines.values():
        bottom = round(median(word.box.bottom for word in line))
        for word in line:
            word.level = Box(word.box.left, bottom - height, word.box.right, bottom)
    return [word for line in lines.values() for word in line]


if __name__ == "__main__":
    serve(answer)
