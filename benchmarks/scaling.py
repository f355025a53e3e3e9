"""Ten times the input should take ten times as long, in the same memory."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

import psutil

import inkout
from benchmarks.report import Row, peak_memory, seconds_of
from converters.runner import close_children
from fixtures.content import letter, staff_list
from fixtures.writers import write_pdf, write_xlsx


def measure() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        pdfs = [write_pdf(letter("en", 8_200, pages), folder / f"{pages}.pdf") for pages in (10, 50, 500)]
        yield _time_row("500 pages against 50", *pdfs)
        small, large = map(_peak_mb, pdfs[1:])
        ours = f"{large:,.0f} / {small:,.0f} ({large / small:.2f}x)"
        yield Row("500 pages against 50: peak MB", ours, target="within 1.5x", met=large <= 1.5 * small)
        sheets = [write_xlsx(staff_list("de", 8_200, rows), folder / f"{rows}.xlsx") for rows in (200, 2_000, 20_000)]
        yield _time_row("20,000 rows against 2,000", *sheets)


def _time_row(what: str, warm_up: Path, small_file: Path, large_file: Path) -> Row:
    for _ in range(2):
        _seconds(warm_up)
    small, large = _seconds(small_file), _seconds(large_file)
    ours = f"{large:.1f} / {small:.1f} ({large / small:.1f}x)"
    return Row(f"{what}: seconds", ours, target="within 11x", met=large <= 11 * small)


def _seconds(file: Path) -> float:
    return seconds_of(lambda: inkout.sanitize(file, file.with_name("out")))


def _peak_mb(file: Path) -> float:
    close_children()
    with peak_memory(psutil.Process(), with_root=False) as peak:
        _seconds(file)
    return peak.mb
