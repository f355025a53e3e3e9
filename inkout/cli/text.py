"""`inkout text`, `inkout restore` and `inkout vault`."""

import io
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Annotated

import typer

from inkout.cli import options as opt
from pipeline.errors import Failed, Reason, Refused, UsageError

commands = typer.Typer()
vaults = typer.Typer(help="List and forget the vaults that keep masked values.", no_args_is_help=True)
commands.add_typer(vaults, name="vault")

File = Annotated[str, typer.Argument(metavar="FILE", help="Standard input if left out.", show_default=False)]


@commands.command()
def text(
    file: File = "-",
    policy: opt.PolicyName = "default",
    vault: Annotated[str | None, typer.Option(metavar="NAME", help="Keep the values, for `inkout restore`.")] = None,
    limits: opt.LimitsName = "document",
) -> None:
    """Mask the personal data in text, JSON or CSV."""
    from inkout.text import Session, redact
    from pipeline.policy import load_policy

    rules = load_policy(policy)
    if vault is None:
        _filter(file, limits, lambda content: redact(content, policy=rules, limits=limits))
    else:
        _filter(file, limits, Session(policy=rules, vault=vault, limits=limits).redact)


@commands.command()
def restore(
    vault: Annotated[str, typer.Option(metavar="NAME", help="The vault that the text was masked with.")],
    file: File = "-",
    limits: opt.LimitsName = "document",
) -> None:
    """Put the values back into a masked text."""
    from inkout.text import Session
    from pipeline.masking.vault_file import existing_vault

    existing_vault(vault)
    _filter(file, limits, Session(vault=vault, limits=limits).restore)


@vaults.command("list")
def list_vaults() -> None:
    """Show each vault's name and how many values it keeps."""
    from pipeline.masking.vault_file import count_values, vault_names

    for name in vault_names():
        print(f"{name}\t{count_values(name)}")


@vaults.command()
def forget(name: str) -> None:
    """Delete a vault. What was masked with it can never be restored."""
    from pipeline.masking.vault_file import forget_vault

    forget_vault(name)


def _filter(file: str, limits_name: str, change: Callable[[str], str]) -> None:
    """Write nothing until all is done, and then in the input's encoding."""
    from pipeline.limits import load_limits
    from pipeline.masking.decoding import read_text

    limits = load_limits(limits_name)
    try:
        with sys.stdin.buffer if file == "-" else Path(file).open("rb") as source:
            content = read_text(source, limits)
    except OSError as error:
        raise UsageError(f"The input cannot be read ({error.strerror}). Give a text file, or pipe text in.") from None
    try:
        _write(content.encode(change(content.text)))
    except UnicodeEncodeError:
        cause = f"The result has characters that {content.encoding} lacks."
        raise Refused(Reason.UNSUPPORTED, f"{cause} Save the input as UTF-8.") from None


def _write(content: bytes) -> None:
    # Under `python -u`, standard output alone would take a part and say nothing.
    output = io.BufferedWriter(sys.stdout.buffer)
    try:
        output.write(content)
        output.flush()
        sys.stdout.flush()
        output.detach()
    except BrokenPipeError:
        raise
    except OSError as error:
        raise Failed(Reason.INTERNAL, f"The output is not complete ({error.strerror}). Write it elsewhere.") from None
