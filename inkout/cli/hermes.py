"""`inkout hermes`."""

from typing import Annotated

import typer

commands = typer.Typer(name="hermes", help="Guard Hermes Agent.", no_args_is_help=True)


@commands.command()
def install(
    profile: Annotated[str | None, typer.Option(metavar="NAME", show_default="the active one")] = None,
    hermes: Annotated[str, typer.Option(metavar="PROGRAM", help="Hermes, if it is not on the PATH.")] = "hermes",
) -> None:
    """Put the plugin into a Hermes profile, enable it, and prove with a canary that it works."""
    from inkout.hermes import install

    for change in install.install(hermes, profile):
        print(change, flush=True)
    print("The inkout service now runs in the background.")
    print("Restart any Hermes that is running, gateways too: it loads plugins only when it starts.")
