"""`inkout doctor`."""

import typer

from inkout.cli import options as opt

commands = typer.Typer()


@commands.command()
def doctor(policy: opt.PolicyName = "default") -> None:
    """Name missing programs and how to install them."""
    from inkout.checkup import checks
    from pipeline.policy import load_policy

    all_passed = True
    for subject, passed, detail in checks(load_policy(policy)):
        print(f"{'ok' if passed else 'FIX':4} {subject}{': ' if detail else ''}{detail}", flush=True)
        all_passed &= passed
    raise typer.Exit(0 if all_passed else 2)
