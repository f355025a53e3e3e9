"""Sends a conversation's files through the queue, and keeps track of their pages."""

import base64
import hashlib
import io
import re
import time
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from inkout.hermes.conversation import Conversation, Source
from inkout.service.jobs import Busy, Jobs
from pipeline.artifact import Artifact
from pipeline.errors import NotSanitized
from pipeline.findings import Kind
from pipeline.page import LeftOut, PageRange
from workers.options import Options
from workers.spool import JOB_ID, Outcome

PAGES_MARK = re.compile(rf"\n<inkout-pages ({JOB_ID.pattern})>")
"""Stands for a job's pages in Hermes' history, which holds text only. The model never sees it."""
PATIENCE_S = 240
RETRY_AFTER_S = 60
"""The history comes again after every tool call, and a file that failed should not hold up each of them."""
LONGEST_SIDE_PX = 2000
"""Anthropic rejects larger pictures in a request that has more than twenty."""


@dataclass(frozen=True)
class SanitizedPage:
    text: str
    png_base64: str


@dataclass
class Attempt:
    job_id: str = ""
    outcome: Outcome | None = None
    ended_at: float = 0


_our_pages: set[bytes] = set()


class Attachments:
    def __init__(self, jobs: Jobs, conversation: Conversation) -> None:
        self._jobs = jobs
        self._conversation = conversation

    def read(self, content: bytes, first_page: int = 1) -> str:
        """Return a heading, the sanitized text and a mark for the pages; or a notice that says why there are none."""
        profile, masker = self._conversation.profile, self._conversation.profile.masker
        pages = PageRange(first_page, first_page + masker.limits.pages - 1)
        options = Options(masker.policy, masker.limits, pages, profile.vault_name)
        attempt = _attempt(profile.vault_id, hashlib.sha256(content).digest(), options)
        if not (outcome := attempt.outcome) or self._is_outdated(attempt):
            attempt.job_id, outcome = self._run(content, options)
            attempt.outcome, attempt.ended_at = outcome, time.monotonic()
            profile.catch_up()
        if not outcome.artifact:
            return notice(f"({outcome.reason}) {outcome.message}")
        artifact = _artifact(outcome.artifact)
        return f"{_heading(artifact)}\n\n{self._adopted(artifact)}{pages_mark(attempt.job_id)}"

    def pages(self, job_id: str) -> list[SanitizedPage]:
        """None are left once the job has expired."""
        job = self._jobs.spool.job(job_id)
        outcome = job.outcome() if job else None
        return _pages(outcome.artifact) if outcome and outcome.artifact else []

    def is_our_page(self, png_base64: str) -> bool:
        return _digest(png_base64) in _our_pages

    def _adopted(self, artifact: Artifact) -> str:
        """The conversation has now seen the boxes' values. Other placeholders are the document's own text."""
        conversation, pattern = self._conversation, self._conversation.form.pattern
        boxes = {box.placeholder for page in artifact.manifest.pages for box in page.boxes}
        conversation.grants.add(seen=filter(pattern.fullmatch, boxes))

        def adopted(found: re.Match[str]) -> str:
            written = found["written"]
            is_ours = not written or (written in boxes and not found["escape"])
            return found[0] if is_ours else conversation.mask(written, Source.FOREIGN)

        return re.sub(rf"\\\\|(?P<escape>\\)?(?P<written>{pattern.pattern})", adopted, artifact.text)

    def _is_outdated(self, attempt: Attempt) -> bool:
        if attempt.outcome and attempt.outcome.artifact:
            return not Path(attempt.outcome.artifact).exists()
        return time.monotonic() > attempt.ended_at + RETRY_AFTER_S

    def _run(self, content: bytes, options: Options) -> tuple[str, Outcome]:
        try:
            job = self._jobs.admit_bytes(content, options, door="hermes", urgent=True)
        except NotSanitized as error:
            return "", Outcome.of_error(error)
        if not (outcome := self._jobs.wait_in_thread(job, PATIENCE_S)):
            self._jobs.forget(job)
            raise Busy("The workers did not get through an attachment in time. Look at `inkout status`.")
        return job.id, outcome


def notice(reason: str) -> str:
    return f"[inkout: a file was left out. {reason}]"


def pages_mark(job_id: str) -> str:
    return f"\n<inkout-pages {job_id}>"


@lru_cache(maxsize=4096)
def _attempt(vault_id: str, digest: bytes, options: Options) -> Attempt:
    return Attempt()


@lru_cache(maxsize=64)
def _artifact(folder: str) -> Artifact:
    return Artifact(Path(folder))


def _heading(artifact: Artifact) -> str:
    manifest = artifact.manifest
    first, last = manifest.pages[0].number, manifest.pages[-1].number
    sentences = [f"Pages {first}-{last} of {manifest.input_pages}, sanitized by inkout."]
    if left_out := [part for part in manifest.left_out if part is not LeftOut.METADATA]:
        sentences.append(f"Left out: {', '.join(left_out)}.")
    if unread := [str(page.number) for page in manifest.pages if any(box.kind is Kind.UNREAD for box in page.boxes)]:
        sentences.append(f"Writing that could not be read is covered on page {', '.join(unread)}.")
    if last < manifest.input_pages:
        sentences.append(f"For the next pages, call read_file with offset={last + 1}.")
    return f"[{' '.join(sentences)}]"


@lru_cache(maxsize=32)
def _pages(folder: str) -> list[SanitizedPage]:
    artifact = _artifact(folder)
    pngs = [base64.b64encode(_fitted(file)).decode() for file in artifact.pages]
    _our_pages.update(map(_digest, pngs))
    return [SanitizedPage(page.markdown, png) for page, png in zip(artifact.redacted_pages(), pngs, strict=True)]


def _fitted(file: Path) -> bytes:
    from PIL import Image

    with Image.open(file) as page:
        if max(page.size) <= LONGEST_SIDE_PX:
            return file.read_bytes()
        page.thumbnail((LONGEST_SIDE_PX, LONGEST_SIDE_PX))
        page.save(smaller := io.BytesIO(), "PNG", compress_level=3)
    return smaller.getvalue()


def _digest(png_base64: str) -> bytes:
    return hashlib.sha256(png_base64.encode()).digest()
