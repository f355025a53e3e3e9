"""Text as the service's detector would mask it."""

from collections.abc import Callable, Sequence
from itertools import chain
from typing import NamedTuple

from .. import client
from .language import inert
from .stores import Hit

TEXTS_AT_ONCE = 200


class Span(NamedTuple):
    start: int
    end: int
    label: str
    placeholder: str


def spans_in(texts: Sequence[str]) -> list[list[Span]]:
    """In order. Nothing is added to the vault."""
    batches = (texts[start : start + TEXTS_AT_ONCE] for start in range(0, len(texts), TEXTS_AT_ONCE))
    answers = (client.call("findings", "", {"texts": batch})["spans"] for batch in batches)
    return [[Span(*span) for span in spans] for spans in chain.from_iterable(answers)]


def excerpts(hits: Sequence[Hit], reach: int, may_stay: Callable[[str], object] = lambda _: False) -> list[str]:
    """Each hit with `reach` characters on either side. The cut comes after the detector, so it splits no value."""
    found = spans_in([hit.text for hit in hits])
    return [
        _excerpt(hit, [span for span in spans if not may_stay(hit.text[span.start : span.end])], reach)
        for hit, spans in zip(hits, found, strict=True)
    ]


def _excerpt(hit: Hit, spans: list[Span], reach: int) -> str:
    start, end = max(0, hit.start - reach), hit.end + reach
    parts, position = ["…" if start else ""], start
    for span in spans:
        if span.end > start and span.start < end:
            parts += [hit.text[position : max(position, span.start)], span.label]
            position = span.end
    return inert("".join([*parts, hit.text[position:end], "…" if end < len(hit.text) else ""]))
