"""Rows of figures, and the clocks and gauges behind them."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import psutil

SHARED_DATA = Path(__file__).parents[2] / "shared" / "data"
"""Public data that only measures. Rows that need it are left out where it is absent."""


class Row(NamedTuple):
    what: str
    ours: str
    baseline: str = ""
    target: str = ""
    met: bool | None = None

    def as_markdown(self) -> str:
        verdict = {True: "yes", False: "**no**", None: ""}[self.met]
        return f"| {self.what} | {self.ours} | {self.baseline} | {self.target} | {verdict} |"


TABLE_HEAD = "| measure | inkout | baseline | target | met |\n|---|---|---|---|---|"


def speed_row(what: str, ours: float, baseline: float, at_least: float) -> Row:
    """For rates, where more is better."""
    ratio = ours / baseline
    return Row(what, f"{ours:,.0f} ({ratio:.1f}x)", f"{baseline:,.0f}", f"{at_least:g}x", ratio >= at_least)


def seconds_of(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def memory_mb(processes: list[psutil.Process]) -> float:
    """Proportional set size, so that shared pages count once."""
    total = 0
    for process in processes:
        with suppress(psutil.Error):
            memory = process.memory_full_info()
            total += getattr(memory, "pss", memory.uss)
    return total / 1e6


@dataclass
class Peak:
    mb: float = 0


@contextmanager
def peak_memory(root: psutil.Process, *, with_root: bool = True) -> Iterator[Peak]:
    """Watch a process and all below it. Watching costs time, so it does not belong in a timed run."""
    peak, done = Peak(), threading.Event()

    def watch() -> None:
        with suppress(psutil.NoSuchProcess):
            while not done.wait(0.2):
                peak.mb = max(peak.mb, memory_mb([root] * with_root + root.children(recursive=True)))

    watcher = threading.Thread(target=watch)
    watcher.start()
    try:
        yield peak
    finally:
        done.set()
        watcher.join()
