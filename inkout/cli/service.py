"""`inkout serve`, `worker`, `submit` and `status`."""

import json
import logging
import signal
import sys
from collections.abc import Callable
from contextlib import closing
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from inkout.cli import options as opt
from pipeline.errors import UsageError
from workers.queue import QUEUES

if TYPE_CHECKING:
    from inkout.service.client import Client

commands = typer.Typer()

Workers = Annotated[int | None, typer.Option(min=0, metavar="N", help="Worker processes.", show_default="one a core")]
OPEN = ("queued", "running")


@commands.command()
def serve(
    port: Annotated[int, typer.Option(min=0, max=65535, metavar="N", show_default="a free one")] = 0,
    workers: Workers = None,
    watch: Annotated[Path | None, typer.Option(metavar="IN", help="Sanitize what is dropped in this folder.")] = None,
    out: Annotated[Path | None, typer.Option("--out", "-o", metavar="OUT", help="Where its artifacts go.")] = None,
    policy: opt.PolicyName = "default",
    limits: opt.LimitsName = "document",
    pages: opt.Pages = None,
    vault: opt.VaultName = None,
    keep_names: opt.KeepNames = False,
    pdf: opt.Pdf = False,
    verify: opt.Verify = False,
) -> None:
    """Run the workers, the HTTP API and the drop folder until stopped."""
    if (watch is None) != (out is None):
        raise UsageError("--watch and -o go together: `inkout serve --watch IN -o OUT`.")
    if not watch and (pages or vault or keep_names or pdf or verify):
        raise UsageError("--pages, --vault, --keep-names, --pdf and --verify are for the drop folder. Add --watch.")
    _run_until_stopped()
    from inkout.service import server
    from inkout.service.settings import load_settings
    from workers.options import parse_options
    from workers.queue.processes import workers_that_fit

    options = parse_options(
        policy=policy, limits=limits, pages=pages, vault=vault, keep_names=keep_names, pdf=pdf, verify=verify
    )
    count = workers_that_fit() if workers is None else workers
    server.serve(load_settings(), port, count, options, (watch, out) if watch and out else None)


@commands.command()
def worker(
    queues: Annotated[str, typer.Option(metavar="A,B", help="What to work on.")] = "convert,rasterize,ocr,redact",
    workers: Workers = None,
) -> None:
    """Add workers to a service that has the same INKOUT_HOME and INKOUT_REDIS_URL."""
    chosen = queues.replace(",", " ").split()
    if not chosen or not set(chosen) <= set(QUEUES):
        raise UsageError(f"The queues are {', '.join(reversed(QUEUES))}. Name one or more, with commas between.")
    _run_until_stopped()
    from workers.queue.broker import Broker
    from workers.queue.processes import redis_url, running_workers, workers_that_fit

    with closing(Broker(redis_url())) as broker:
        broker.wait_for_redis()
    with running_workers(workers or workers_that_fit(), chosen) as programs:
        logging.getLogger(__name__).info("Workers: %d. Queues: %s.", len(programs), queues)
        signal.pause()


@commands.command()
def submit(
    paths: opt.Paths,
    out: opt.Out,
    policy: opt.PolicyName = "",
    limits: opt.LimitsName = "document",
    pages: opt.Pages = None,
    vault: opt.VaultName = None,
    keep_names: opt.KeepNames = False,
    pdf: opt.Pdf = False,
    verify: opt.Verify = False,
    as_json: opt.Json = False,
    wait: Annotated[bool, typer.Option(help="Wait for the results, or only until the files are taken.")] = True,
) -> None:
    """As sanitize, through the running service."""
    from inkout.cli.results import print_result, progress_bar
    from inkout.documents import prepare_out
    from inkout.inputs import files_in
    from pipeline.policy import PRESETS
    from workers.spool import Outcome

    files, client = files_in(paths, skip=[out]), _client()
    prepare_out(out)
    if wait and client.health.get("workers") == 0:
        print("Waiting: The service has no workers. Start some with `inkout worker`.", file=sys.stderr)
    wishes = {"limits": limits, "pages": pages, "vault": vault, "keep_names": keep_names, "pdf": pdf, "verify": verify}
    if policy:
        wishes["policy"] = policy if policy in PRESETS else str(Path(policy).absolute())
    jobs, all_well = [_hand_in(client, file, out, wishes) for file in files], True
    with progress_bar(len(files)) as show:
        for done, (file, job) in enumerate(zip(files, jobs, strict=True)):
            while wait and job["status"] in OPEN:
                if show:
                    show(done + 0.9 * job["pages_read"] / (job["pages"] or 1))
                job = client.ask("GET", f"/v1/jobs/{job['id']}?wait={0.5 if show else 60}").body
            if job["status"] in OPEN:
                line = {"input": file, "status": "queued", "reason": None, "artifact": None, "job": job["id"]}
                print(
                    json.dumps(line) if as_json else f"{file if file.isprintable() else ascii(file)}: job {job['id']}"
                )
            else:
                outcome = Outcome(job["status"], job["reason"], job["message"], job.get("artifact"))
                print_result(file, outcome, as_json=as_json)
                all_well &= outcome.artifact is not None
    raise typer.Exit(0 if all_well else 1)


@commands.command()
def status(
    job: Annotated[str | None, typer.Argument(help="A job's id. Without it, the newest jobs.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print one line of JSON for each job.")] = False,
) -> None:
    """Show what the service is doing, or how far one job is."""
    from urllib.parse import quote

    client = _client()
    jobs = client.ask("GET", f"/v1/jobs/{quote(job, safe='')}").body if job else None
    shown = [jobs] if jobs else client.ask("GET", "/v1/jobs?count=20").body["jobs"]
    if not job and not as_json:
        state = client.health.get("message") or "Workers: {workers}. Open jobs: {open_jobs}.".format_map(client.health)
        print(f"The service runs at {client.url}. {state}")
    for view in shown:
        print(json.dumps(view) if as_json else f"{view['id']}  {view['status']:9}  {_details(view)}")
    raise typer.Exit(1 if job and shown[0]["reason"] else 0)


def _run_until_stopped() -> None:
    logging.basicConfig(format="%(asctime)s %(message)s", datefmt="%Y-%m-%d %H:%M:%S")
    logging.getLogger("inkout").setLevel(logging.INFO)
    under_nohup = signal.getsignal(signal.SIGHUP) is signal.SIG_IGN
    for stop in (signal.SIGINT, signal.SIGTERM, *([] if under_nohup else [signal.SIGHUP])):
        signal.signal(stop, lambda *_: sys.exit(0))


def _client() -> "Client":
    from inkout.service.client import Client

    say_once: Callable[[str], None] = cache(lambda why: print(f"Waiting: {why}", file=sys.stderr))
    return Client(on_wait=say_once)


def _hand_in(client: "Client", file: str, out: Path, wishes: dict[str, Any]) -> dict[str, Any]:
    from pipeline.errors import error_for
    from workers.spool import new_job_id

    request = {"path": str(Path(file).absolute()), "out": str(out.absolute()), "wishes": wishes}
    code, body = client.ask("PUT", f"/v1/jobs/{new_job_id()}", request)
    return body if code == 202 else {**body, "status": error_for(body["reason"], "").status}


def _details(job: dict[str, Any]) -> str:
    if job["reason"]:
        return f"({job['reason']}) {job['message']}"
    return job["artifact"] or (f"{job['pages_read']} of {job['pages']} pages read" if job["pages"] else "")
