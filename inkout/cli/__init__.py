"""The command line. Commands import what they need when they run, so `--help` waits for nothing."""

import atexit
import gc
import sys
from typing import Annotated

import typer

from inkout.cli import doctor, hermes, sanitize, scan, service, text, verify
from pipeline.errors import NotSanitized, UsageError

app = typer.Typer(
    help="Black out the people in documents, scans and text before you hand them over.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
app.add_typer(sanitize.commands)
app.add_typer(text.commands)
app.add_typer(scan.commands)
app.add_typer(verify.commands)
app.add_typer(service.commands)
app.add_typer(hermes.commands)
app.add_typer(doctor.commands)


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"inkout {version('inkout')}")
        raise typer.Exit


@app.callback()
def _options(
    _version: Annotated[bool, typer.Option("--version", callback=_show_version, help="Show the version.")] = False,
) -> None:
    pass


def main() -> None:
    # At exit Python would search every loaded module for garbage, a sixth of a short command.
    atexit.register(gc.freeze)
    try:
        app()
    except (NotSanitized, UsageError) as error:
        typer.echo(f"inkout: {error}", err=True)
        sys.exit(2 if isinstance(error, UsageError) else 1)
