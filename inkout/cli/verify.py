"""`inkout verify` and `inkout smoke`."""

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


@commands.command()
def smoke(
    paths: opt.Paths,
    out: Annotated[Path, typer.Option("--out", "-o", help="Gets junit.xml and contact-sheet.png.")],
    values: Annotated[
        typer.FileBinaryRead | None, typer.Option(metavar="FILE", help="Values that must not survive, one a line.")
    ] = None,
    policy: opt.PolicyName = "default",
) -> None:
    """Send files through a real queue and verify each result, for CI."""
    from inkout.inputs import files_in
    from inkout.smoke import run_smoke
    from pipeline.masking.decoding import decode

    lines = decode(values.read())[0].lstrip("\ufeff").splitlines() if values else []
    cases = run_smoke(files_in(paths, skip=[out]), [line.strip() for line in lines if line.strip()], policy, out)
    for case in cases:
        print(f"{'FAILED' if case.faults else 'ok':6} file {case.number}: {case.file!r}", *case.faults, sep="\n       ")
    failed = sum(bool(case.faults) for case in cases)
    typer.echo(f"{failed} of {len(cases)} files failed. The report is in {out}.", err=True)
    raise typer.Exit(1 if failed else 0)
