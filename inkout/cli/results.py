"""Shows a batch: a progress bar on a terminal, and one line for each file."""

import json
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import typer

from pipeline.artifact import Artifact
from workers.spool import Outcome


def print_result(file: str, outcome: Outcome, *, as_json: bool) -> None:
    # A file name can hold line breaks and terminal codes.
    name = file if file.isprintable() else ascii(file)
    if as_json:
        line = {"input": file, "status": outcome.status, "reason": outcome.reason, "artifact": outcome.artifact}
        print(json.dumps(line), flush=True)
    elif outcome.artifact:
        print(f"{name} -> {outcome.artifact}", flush=True)
    if outcome.artifact is None:
        print(f"{name}: {outcome.status} ({outcome.reason}). {outcome.message}", file=sys.stderr)
    elif covered := [page.number for page in Artifact(outcome.artifact).manifest.pages if page.mostly_covered]:
        numbers = ", ".join(map(str, covered))
        print(f"{name}: mostly covered, since little of it could be read: page {numbers}.", file=sys.stderr)


def exit_for(outcomes: list[Outcome]) -> typer.Exit:
    if not outcomes:
        print("There are no files in that folder, apart from hidden ones.", file=sys.stderr)
    return typer.Exit(0 if all(outcome.artifact for outcome in outcomes) else 1)


@contextmanager
def progress_bar(files: int) -> Iterator[Callable[[float], None] | None]:
    """Yield a function that takes the number of files done, fractions included; None where nobody watches."""
    if not sys.stderr.isatty():
        yield None
        return
    from rich.console import Console
    from rich.progress import Progress, TimeElapsedColumn

    columns = *Progress.get_default_columns()[:3], TimeElapsedColumn()
    console = Console(stderr=True, soft_wrap=True)
    with Progress(*columns, console=console, transient=True, redirect_stdout=sys.stdout.isatty()) as bar:
        task = bar.add_task(f"Sanitizing {files} file{'s' * (files != 1)}", total=files)
        yield lambda done: bar.update(task, completed=done)
