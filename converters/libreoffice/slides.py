"""Presentations. The export itself leaves out what the audience never sees."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from converters.libreoffice.orders import Order, TurnedDown


def prepare(document: Any, order: Order) -> Iterator[str]:
    slides = list(document.DrawPages)
    shown = sum(slide.Visible for slide in slides)
    if not shown:
        raise TurnedDown("empty")
    order.check_length(shown)
    if shown < len(slides):
        yield "hidden slides"
    for slide in slides:
        if slide.createAnnotationEnumeration().hasMoreElements():
            yield "comments"
        if any(shape.ShapeType.endswith(".NotesShape") and shape.String for shape in slide.NotesPage):
            yield "speaker notes"
