"""`inkout sanitize`."""

import typer

from inkout.cli import options as opt

commands = typer.Typer()


@commands.command()
def sanitize(
    paths: opt.Paths,
    out: opt.Out,
    policy: opt.PolicyName = "default",
    limits: opt.LimitsName = "document",
    pages: opt.Pages = None,
    vault: opt.VaultName = None,
    keep_names: opt.KeepNames = False,
    pdf: opt.Pdf = False,
    verify: opt.Verify = False,
    as_json: opt.Json = False,
) -> None:
    """Turn documents and pictures into blacked-out pages, on all cores."""
    from inkout.cli.results import exit_for, print_result, progress_bar
    from inkout.documents import sanitize_all
    from inkout.inputs import files_in
    from workers.options import parse_options
    from workers.spool import Job, Outcome
    from workers.steps import progress

    options = parse_options(
        policy=policy, limits=limits, pages=pages, vault=vault, keep_names=keep_names, pdf=pdf, verify=verify
    )
    files = files_in(paths, skip=[out])
    outcomes: list[Outcome] = []
    with progress_bar(len(files)) as show:

        def on_progress(jobs: list[Job]) -> None:
            if show:
                show(len(outcomes) + sum(0.9 * read / pages for read, pages in map(progress, jobs) if pages))

        for file, outcome in sanitize_all(files, out, options, on_progress):
            print_result(file, outcome, as_json=as_json)
            outcomes.append(outcome)
    raise exit_for(outcomes)
