"""`report`: one HTML page with no script, which loads nothing."""

import time
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from hermes_cli import __version__ as hermes_version

from .. import client
from . import audit, canaries, diagram, flows, ledger
from .audit import Level
from .excerpts import Span, spans_in
from .files import private_path, write_private
from .language import inert, language, moment, say, task_name


class Piece(NamedTuple):
    """Of a canary's sentence."""

    text: str
    placeholder: str = ""


class Sample(NamedTuple):
    language: str
    pieces: list[Piece]
    missed: list[str]
    """The kinds that would have left unmasked."""


def write() -> Path:
    return write_private(private_path("report.html"), page().encode(errors="replace"))


def page() -> str:
    import jinja2

    recorded, findings = ledger.read(), audit.findings()
    try:
        samples, fault = _samples(), ""
    except client.Blocked as error:
        samples, fault = [], str(error)
    lines = recorded.lines
    pages = jinja2.Environment(autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True)
    pages.globals.update(say=say, moment=moment, task_name=task_name, Level=Level, Fate=ledger.Fate, geometry=diagram)
    pages.filters["inert"] = inert
    return pages.from_string(Path(__file__).with_name("report.html").read_text(encoding="utf-8")).render(
        language=language(),
        made=time.time(),
        hermes_version=hermes_version,
        verdict=flows.verdict(lines, findings),
        ledger=recorded,
        diagram=diagram.lay_out(lines) if lines else None,
        flows=flows.totals(lines, lambda line: (line.task, line.recipient)),
        findings=findings,
        samples=samples,
        sample_fault=fault,
    )


def _samples() -> list[Sample]:
    """Two new canaries, which the vault has never seen, go through the detector."""
    invented = [canaries.invent(homeland) for homeland in sorted(canaries.HOMELANDS, key=language().__ne__)]
    samples = []
    for canary, spans in zip(invented, spans_in([canary.sentence for canary in invented]), strict=True):
        pieces = list(_pieces(canary.sentence, spans))
        after = "".join(piece.placeholder or piece.text for piece in pieces)
        samples.append(Sample(canary.language, pieces, canary.kinds_in(after, is_present=True)))
    return samples


def _pieces(text: str, spans: list[Span]) -> Iterator[Piece]:
    position = 0
    for span in spans:
        yield Piece(text[position : span.start])
        yield Piece(text[span.start : span.end], span.placeholder)
        position = span.end
    yield Piece(text[position:])
