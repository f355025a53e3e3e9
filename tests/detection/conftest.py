import re

import pytest

from pipeline.detection.detector import Detector, detector_for
from pipeline.policy import Policy


class Marker:
    """Shows what a detector hides as «value», so that a test states its text and the right result in one."""

    def __init__(self, detector):
        self.detector = detector

    def __call__(self, *marked, ocr=False, consecutive=False):
        texts = [re.sub("[«»]", "", text) for text in marked]
        candidates = [self.detector.candidates(text, ocr=ocr) for text in texts]
        settled = self.detector.settle(texts, candidates, ocr=[ocr] * len(texts), consecutive=consecutive)
        results = [self.marked(text, findings) for text, findings in zip(texts, settled, strict=True)]
        return results if len(results) > 1 else results[0]

    def kinds(self, marked):
        return {found.kind for found in self.detector.find(re.sub("[«»]", "", marked))}

    @staticmethod
    def marked(text, findings):
        for found in reversed(findings):
            text = f"{text[: found.start]}«{text[found.start : found.end]}»{text[found.end :]}"
        return text


class BlindTagger:
    def tag(self, texts, *_):
        return [[] for _ in texts]


@pytest.fixture(scope="session")
def rules_with():
    """The rules alone, so that the tagger cannot make up for a rule that is broken."""

    def build(**settings):
        detector = Detector(Policy(**settings))
        detector._tagger = BlindTagger()
        return Marker(detector)

    return build


@pytest.fixture(scope="session")
def by_rules(rules_with):
    return rules_with()


@pytest.fixture(scope="session")
def by_detector():
    return Marker(detector_for(Policy()))
