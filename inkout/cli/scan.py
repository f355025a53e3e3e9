"""`inkout scan`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from inkout.cli import options as opt

commands = typer.Typer()


@commands.command()
def scan(
    paths: opt.Paths,
    output: Annotated[Literal["text", "json", "sarif"], typer.Option("--format", help="How to report.")] = "text",
    skill: Annotated[bool, typer.Option("--skill", help="Ask each SKILL.md for its sections on privacy.")] = False,
    policy: opt.PolicyName = "default",
    limits: opt.LimitsName = "document",
) -> None:
    """List the personal data in files by place and kind, without its values."""
    from inkout.gate.check import Gate
    from inkout.gate.output import FORMATS
    from pipeline.limits import load_limits
    from pipeline.policy import load_policy

    report = Gate(load_policy(policy), load_limits(limits), skill=skill).check([Path(path) for path in paths])
    print(FORMATS[output](report), end="", flush=True)
    typer.echo(f"Files: {report.files}. Findings: {len(report.findings)}. Accepted: {report.accepted}.", err=True)
    raise typer.Exit(1 if report.findings else 0)
