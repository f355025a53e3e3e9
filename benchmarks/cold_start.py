"""From start to exit, with nothing warm but the disk cache and LibreOffice's profile."""

import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from statistics import median

from benchmarks.report import Row, seconds_of
from fixtures.content import letter
from fixtures.writers import write_docx

INKOUT = Path(sys.executable).with_name("inkout")
LINE = "Please call Marisol Thackwray on 020 7946 0123."
PRESIDIO_SCRIPT = f"from benchmarks.baseline import analyzer; print(analyzer(('en',)).analyze({LINE!r}, 'en'))"
EMPTY_TYPER_APP = "import typer; app = typer.Typer(); app.command()(lambda: None); app(['--help'])"
RUNS = 5


def measure() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        docx = write_docx(letter("en", 8_100), Path(folder, "letter.docx"))
        ours = _seconds(lambda _: [INKOUT, "sanitize", docx, "-o", Path(folder, "out")])
        theirs = _seconds(lambda run: [sys.executable, "-m", "benchmarks.baseline", docx, Path(folder, str(run))])
    yield _row("cold `sanitize`, one-page DOCX: seconds", ours, theirs, 3)
    ours, theirs = _seconds(lambda _: [INKOUT, "text"]), _seconds(lambda _: [sys.executable, "-c", PRESIDIO_SCRIPT])
    yield _row("cold `text`, one line: seconds", ours, theirs, 4)
    ours, empty = _seconds(lambda _: [INKOUT, "--help"]), _seconds(lambda _: [sys.executable, "-c", EMPTY_TYPER_APP])
    what = "`--help`, beside an empty Typer app: seconds"
    yield Row(what, f"{ours:.2f} ({ours / empty:.2f}x its time)", f"{empty:.2f}", "within 1.5x", ours <= 1.5 * empty)


def _seconds(command: Callable[[int], Sequence[str | Path]]) -> float:
    """The median of several runs, after one that does not count."""

    def time_run(run: int) -> float:
        return seconds_of(lambda: subprocess.run(command(run), input=LINE.encode(), capture_output=True, check=True))

    return median([time_run(run) for run in range(RUNS + 1)][1:])


def _row(what: str, ours: float, theirs: float, at_least: float) -> Row:
    return Row(what, f"{ours:.2f} ({theirs / ours:.1f}x)", f"{theirs:.2f}", f"{at_least}x", theirs >= at_least * ours)
