"""Leaks and over-covering on scans, hard pages and real forms, judged on final pixels, beside the baseline."""

import tempfile
import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np

from benchmarks import baseline, real_forms
from benchmarks.documents import SEED, Batch, judge_baseline, judge_ours, run_baseline, run_ours
from benchmarks.report import Row, speed_row
from fixtures import hard_pages
from fixtures.judge import Verdict

UNSEEN_STOCK = hard_pages.Stock(
    ("Carlito-Regular", "Caladea-Regular", "NotoSans-Regular", "NotoSerif-Regular", "DejaVuSansMono"),
    tomllib.loads(Path(__file__).with_name("scan_sentences.toml").read_text(encoding="utf-8")),
)
SCANS, PAGES_A_KIND = 18, 4


class Result(NamedTuple):
    ours: Verdict
    theirs: Verdict
    pages: int
    our_seconds: float
    their_seconds: float


def measure() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as temporary, baseline.warm_pool() as pool:
        folder = Path(temporary)

        def generated(kind: str, count: int, first_seed: int) -> Result:
            seeds = range(first_seed, first_seed + count)
            batch = [hard_pages.make(kind, seed, folder, UNSEEN_STOCK) for seed in seeds]
            return _compare(batch, [hard_pages.quarter_turns(kind, seed) for seed in seeds], pool, folder)

        generated(hard_pages.PLAIN_SCAN, 2, SEED - 2)
        yield from _rows("200 dpi scans", [generated(hard_pages.PLAIN_SCAN, SCANS, SEED)], 2, 93, times=2)
        hard = {kind: generated(kind, PAGES_A_KIND, SEED + index) for index, kind in enumerate(hard_pages.KINDS)}
        yield from _rows("hard pages", list(hard.values()), 5, 88)
        for kind, result in hard.items():
            yield _brief_row(f"hard pages, {kind}", result, 5, 88)
        if real_forms.FOLDER.is_dir():
            forms = [(form, "en") for form in real_forms.real_forms()]
            halves = [_compare(forms[start::2], [0] * len(forms[start::2]), pool, folder) for start in (0, 1)]
            yield from _rows("real forms", halves, 8, 82)
            for name, half in zip(("used for tuning", "held out"), halves, strict=True):
                yield _brief_row(f"real forms, the half {name}", half, 8, 82)


def _compare(batch: Batch, turns: list[int], pool: baseline.Pool, folder: Path) -> Result:
    artifacts, our_seconds = run_ours(batch, folder)
    redacted, their_seconds = run_baseline(pool, batch, folder)
    # The baseline leaves a page as it lies, and the answers are those of the upright page.
    for result, quarters in zip(redacted, turns, strict=True):
        if quarters:
            cv2.imwrite(str(result.pages[0]), np.rot90(cv2.imread(str(result.pages[0])), -quarters))
    return Result(judge_ours(batch, artifacts), judge_baseline(batch, redacted), len(batch), our_seconds, their_seconds)


def _rows(what: str, results: list[Result], most_readable: int, least_kept: int, times: int = 1) -> Iterator[Row]:
    ours, theirs, pages, our_seconds, their_seconds = zip(*results, strict=True)
    our, their, count = _summed(ours), _summed(theirs), sum(pages)
    readable = (f"{verdict.readable_percent:.1f}" for verdict in (our, their))
    what_readable = f"{count} {what}: % of {our.values:,} values readable"
    yield Row(what_readable, *readable, f"at most {most_readable}", our.readable_percent <= most_readable)
    kept = (f"{verdict.kept_percent:.1f}" for verdict in (our, their))
    yield Row(f"{count} {what}: % of plain words kept", *kept, f"at least {least_kept}", our.kept_percent >= least_kept)
    rates = 60 * count / sum(our_seconds), 60 * count / sum(their_seconds)
    yield speed_row(f"{count} {what}: pages a minute", *rates, times)


def _brief_row(what: str, result: Result, most_readable: int, least_kept: int) -> Row:
    figures = (f"{verdict.readable_percent:.1f} / {verdict.kept_percent:.1f}" for verdict in result[:2])
    met = result.ours.readable_percent <= most_readable and result.ours.kept_percent >= least_kept
    return Row(f"{what}: % of {result.ours.values} readable / % kept", *figures, f"{most_readable} / {least_kept}", met)


def _summed(verdicts: tuple[Verdict, ...]) -> Verdict:
    return Verdict(
        sum(verdict.values for verdict in verdicts),
        [text for verdict in verdicts for text in verdict.readable],
        sum(verdict.plain_words for verdict in verdicts),
        sum(verdict.kept_words for verdict in verdicts),
    )
