"""The options that `sanitize`, `submit` and the drop folder share."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

Paths = Annotated[list[str], Argument(metavar="PATH...", help="Files, or folders of files.", show_default=False)]
Out = Annotated[Path, Option("--out", "-o", metavar="OUT", help="The folder that gets one artifact for each file.")]
PolicyName = Annotated[str, Option("--policy", metavar="NAME|FILE", help="default, strict or a TOML file.")]
LimitsName = Annotated[str, Option("--limits", metavar="document|attachment", help="How much work a file may cause.")]
Pages = Annotated[str | None, Option("--pages", metavar="A-B", help="Only these pages, counted from 1.")]
VaultName = Annotated[str | None, Option("--vault", metavar="NAME", help="Number placeholders from this vault.")]
KeepNames = Annotated[bool, Option("--keep-names", help="Name each artifact after its masked file name.")]
Pdf = Annotated[bool, Option("--pdf", help="Also write a searchable document.pdf.")]
Verify = Annotated[bool, Option("--verify", help="Read the result again, and cover what was missed.")]
Json = Annotated[bool, Option("--json", help="Print one line of JSON for each file.")]
