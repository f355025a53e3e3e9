"""Documents and screenshots are read by the stages that sanitize them, up to where painting would begin."""

from collections.abc import Iterator
from pathlib import Path

from inkout.gate.alerts import Alert, GateKind
from inkout.gate.authors import authors_of
from inkout.gate.names import kinds_in_name
from inkout.gate.texts import alerts_in
from pipeline.detection.detector import detector_for
from pipeline.errors import Reason, error_for
from pipeline.limits import Limits
from pipeline.page import LeftOut
from pipeline.policy import Policy
from workers.local import private_spool
from workers.options import Options
from workers.spool import Job
from workers.stages import Converted, Found, ReadPage
from workers.steps import Stage, next_steps, run_step

IN_ALMOST_EVERY_FILE = {LeftOut.METADATA, LeftOut.LINKED_CONTENT}


def check_document(file: Path, policy: Policy, limits: Limits) -> list[Alert]:
    """Raises `Refused` or `Failed`."""
    with private_spool() as spool:
        job = spool.admit(file, Options(policy, limits), spool.folder)
        while (steps := next_steps(job)) and steps[0].stage is not Stage.DETECT:
            run_step(job, steps[0])
        if outcome := job.outcome():
            raise error_for(outcome.reason or Reason.INTERNAL, outcome.message or "")
        return [*_alerts(str(file), job, policy), *_check_authors(file, policy)]


def _check_authors(file: Path, policy: Policy) -> Iterator[Alert]:
    for kind in sorted({kind for author in authors_of(file) for kind in kinds_in_name(author, policy)}):
        yield Alert(str(file), kind, note="It is in the document's properties, as its author.")


def _alerts(path: str, job: Job, policy: Policy) -> Iterator[Alert]:
    numbers, left_out = job.load("pages", list[int]), job.load("converted", Converted).left_out
    pages = [job.load(f"found-{number}", Found) for number in numbers]
    findings = detector_for(policy).settle(
        [page.text for page in pages],
        [page.candidates for page in pages],
        ocr=[page.by_ocr for page in pages],
        consecutive=True,
    )
    for number, page, found in zip(numbers, pages, findings, strict=True):
        reading = job.load(f"read-{number}", ReadPage).reading
        left_out |= reading.left_out
        yield from (Alert(path, alert.kind, number, alert.line) for alert in alerts_in(path, page.text, found))
        yield from (Alert(path, kind, number) for kind in sorted({one.kind for one in reading.regions} & policy.kinds))
    # It is the original that gets published, with all that its pages do not show.
    if unseen := sorted(left_out - IN_ALMOST_EVERY_FILE):
        yield Alert(path, GateKind.UNCHECKED, note=f"No page shows its {', '.join(unseen)}. Remove them.")
