"""`inkout verify`."""

from pathlib import Path
from typing import Annotated

import typer

from inkout.cli import options as opt

commands = typer.Typer()


@commands.command()
def verify(
    artifact: Annotated[Path, typer.Argument(metavar="ARTIFACT", help="A folder that `sanitize` made.")],
    policy: opt.PolicyName = "default",
    as_json: Annotated[bool, typer.Option("--json", help="Print one line of JSON for each fault.")] = False,
) -> None:
    """Read an artifact's pixels and text again, and report what was missed."""
    import msgspec

    from inkout import verification
    from pipeline.policy import load_policy

    faults = 0
    for fault in verification.verify(artifact, load_policy(policy)):
        print(msgspec.json.encode(fault).decode() if as_json else fault, flush=True)
        faults += 1
    typer.echo(f"{faults} to look at." if faults else "Nothing found. The files match the manifest.", err=True)
    raise typer.Exit(1 if faults else 0)
