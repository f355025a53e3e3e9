"""A second opinion on a finished page, by another route than the one that made it."""

from functools import cache
from pathlib import Path

import msgspec

from converters.runner import WarmChild
from converters.tessdata import data_folder, model_names
from pipeline.additions import Addition
from pipeline.limits import Limits
from pipeline.page import Box
from pipeline.policy import Policy

LEAST_SCORE = 0.5
"""Beside a placeholder, the tagger has a faint doubt about many a plain word that it passed in the whole text."""


class Question(msgspec.Struct):
    """Comes with the PNG."""

    page: int
    boxes: list[Box]
    policy: Policy
    languages: str
    max_pixels: int


class Opinion(msgspec.Struct):
    missed: list[Addition]
    unpainted: list[Box]
    """Boxes that should be black, and are not."""


def read_again(png: Path, page: int, boxes: list[Box], policy: Policy, limits: Limits) -> Opinion:
    """`boxes` are our own. Those that really are black are passed over, with their labels."""
    question = Question(page, boxes, policy, model_names(policy.ocr_languages), limits.page_pixels)
    with png.open("rb") as file:
        answer = _child(policy.model).call(msgspec.msgpack.encode(question), [file], limits.ocr_s)
    return msgspec.msgpack.decode(answer, type=Opinion)


@cache
def _child(model: str | None) -> WarmChild:
    env = {"OMP_THREAD_LIMIT": "1", "TESSDATA_PREFIX": str(data_folder()), "TLDEXTRACT_PUBLIC_SUFFIX_LIST_URLS": ""}
    return WarmChild.for_module("converters.second_opinion_child", list(filter(None, [data_folder(), model])), env)
