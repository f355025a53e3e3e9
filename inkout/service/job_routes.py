"""`/v1/jobs`."""

import secrets
import shutil
from collections.abc import AsyncGenerator
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
from fastapi import APIRouter, Depends, Header, HTTPException, Query, Request
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import FileResponse
from pydantic import BaseModel, ConfigDict, Field
from starlette.datastructures import UploadFile
from starlette.formparsers import MultiPartParser

from inkout.service.address import KEY_HEADER
from inkout.service.context import CurrentService, Service, body_chunks
from inkout.service.jobs import Jobs, largest_file
from pipeline.artifact import Artifact
from pipeline.errors import Reason, UsageError
from pipeline.policy import Policy, load_policy
from workers.options import Options, parse_options
from workers.spool import JOB_ID, Job, Outcome
from workers.steps import progress

router = APIRouter(prefix="/v1/jobs")

LONGEST_WAIT_S = 600
MULTIPART_OVERHEAD_BYTES = 2**16
BINARY = {"type": "string", "format": "binary"}
FILE_BODY = {
    "application/octet-stream": {"schema": BINARY},
    "multipart/form-data": {"schema": {"type": "object", "properties": {"file": BINARY}}},
}


class Wishes(BaseModel):
    """A misspelt option is an error: ignoring it could hide less than was asked for."""

    model_config = ConfigDict(extra="forbid")

    policy: str | None = Field(None, description="default, strict, or NAME for INKOUT_HOME/policies/NAME.toml.")
    limits: str | None = Field(None, description="document or attachment. An attachment goes ahead of other jobs.")
    limit: list[str] = Field([], description="Lowers one limit, such as pages=5. It can be repeated.")
    pages: str | None = Field(None, description="Only these pages, such as 3-7.")
    vault: str | None = Field(None, description="Number placeholders from this vault.")
    keep_names: bool = Field(False, description="Name the artifact after its masked file name.")
    name: str = Field("", description="The file's name, for keep_names.")
    pdf: bool = Field(False, description="Also write a searchable PDF.")
    verify: bool = Field(False, description="Read the result again, and cover what was missed.")

    def options(self, service: Service, policy: Policy | None = None) -> Options:
        plain = self.model_dump(include={"pages", "vault", "keep_names", "pdf", "verify"})
        options = parse_options(policy=policy or service.policy(self.policy), **plain)
        limits = service.limits(self.limits, dict(wish.partition("=")[::2] for wish in self.limit))
        return msgspec.structs.replace(options, limits=limits)

    @property
    def urgent(self) -> bool:
        return self.limits == "attachment"


class LocalFile(BaseModel):
    path: str
    out: str
    wishes: Wishes


class JobView(BaseModel):
    id: str
    status: Literal["queued", "running", "sanitized", "refused", "failed"]
    reason: Reason | None = None
    message: str | None = None
    artifact: str | None = None
    pages_read: int
    pages: int
    door: str
    admitted_at: float
    expires_at: float | None = Field(None, description="When the job is forgotten, and an upload's artifact deleted.")


class JobList(BaseModel):
    jobs: list[JobView]


def view_of(job: Job, jobs: Jobs) -> JobView:
    facts: dict[str, Any] = {"id": job.id, "door": job.record.door, "admitted_at": job.record.admitted_at}
    if outcome := jobs.outcome(job):
        pages = len(_page_files(outcome))
        facts |= msgspec.structs.asdict(outcome)
        return JobView(**facts, pages_read=pages, pages=pages, expires_at=jobs.expires_at(job))
    read, pages = progress(job)
    return JobView(**facts, status="running" if pages else "queued", pages_read=read, pages=pages)


async def _known_job(job_id: str, service: CurrentService) -> Job:
    if job := service.jobs.spool.job(job_id):
        return job
    raise HTTPException(404, "There is no such job. It may have expired; send the file again.")


KnownJob = Annotated[Job, Depends(_known_job)]


async def _finished_artifact(job: KnownJob) -> Artifact:
    outcome = job.outcome()
    if not outcome or not outcome.artifact:
        raise HTTPException(409, "The job has no artifact. Ask for its status.")
    if not Path(outcome.artifact).is_dir():
        raise HTTPException(410, "The artifact was moved or deleted. Send the file again.")
    return Artifact(Path(outcome.artifact))


FinishedArtifact = Annotated[Artifact, Depends(_finished_artifact)]


@router.post("", status_code=202, openapi_extra={"requestBody": {"required": True, "content": FILE_BODY}})
async def post_job(request: Request, service: CurrentService, wishes: Annotated[Wishes, Query()]) -> JobView:
    """Take a file: the request's body, or its multipart field `file`. Options can be form fields too."""
    jobs, options = service.jobs, wishes.options(service)
    chunks = body_chunks(request, largest_file(options.limits) + MULTIPART_OVERHEAD_BYTES)
    jobs.check_room(int(request.headers.get("content-length", 0)), options.limits, urgent=wishes.urgent)
    with jobs.upload() as path:
        if request.headers.get("content-type", "").lower().startswith("multipart/form-data"):
            wishes = await _receive_form(request, chunks, path, wishes)
            options = wishes.options(service)
        else:
            with path.open("wb") as file:
                async for chunk in chunks:
                    file.write(chunk)
        job = await run_in_threadpool(jobs.admit, path, options, door="api", urgent=wishes.urgent, name=wishes.name)
    return view_of(job, jobs)


@router.put("/{job_id}", status_code=202, include_in_schema=False)
def put_local_job(
    job_id: str, file: LocalFile, service: CurrentService, key: Annotated[str, Header(alias=KEY_HEADER)] = ""
) -> JobView:
    """For `inkout submit`, which chooses the id, so that it can ask again after a crash without doubling the job."""
    if not secrets.compare_digest(key.encode(), service.owner_key.encode()):
        raise HTTPException(403, "Only the owner of INKOUT_HOME can name files and folders. Upload the file instead.")
    if not JOB_ID.fullmatch(job_id):
        raise UsageError("That is not a job id.")
    options = file.wishes.options(service, load_policy(file.wishes.policy) if file.wishes.policy else None)
    path, out, urgent = Path(file.path), Path(file.out), file.wishes.urgent
    job = service.jobs.admit(path, options, door="submit", urgent=urgent, out=out, name=path.name, job_id=job_id)
    return view_of(job, service.jobs)


@router.get("")
def list_jobs(service: CurrentService, count: Annotated[int, Query(ge=1)] = 100) -> JobList:
    """The newest jobs first."""
    views = []
    for job in service.jobs.spool.jobs()[-count:]:
        with suppress(FileNotFoundError):
            views.append(view_of(job, service.jobs))
    return JobList(jobs=sorted(views, key=lambda view: -view.admitted_at))


@router.get("/{job_id}")
async def get_job(job: KnownJob, service: CurrentService, wait: Annotated[float, Query(ge=0)] = 0) -> JobView:
    """The job, as soon as it has ended or `wait` seconds have passed."""
    await service.jobs.wait(job, min(wait, LONGEST_WAIT_S))
    return view_of(await _known_job(job.id, service), service.jobs)


@router.delete("/{job_id}", status_code=204)
def delete_job(job: KnownJob, service: CurrentService) -> None:
    """Stop the job and forget it. An artifact in a user's own output folder stays."""
    service.jobs.forget(job)


@router.get("/{job_id}/pages/{number}", response_class=FileResponse)
def get_page(artifact: FinishedArtifact, number: int) -> FileResponse:
    """A blacked-out page as PNG, by its number in the manifest."""
    for page in artifact.manifest.pages:
        if page.number == number:
            return FileResponse(artifact.folder / page.file)
    raise HTTPException(404, "The artifact has no such page. Its manifest lists them.")


@router.get("/{job_id}/text", response_class=FileResponse)
async def get_text(artifact: FinishedArtifact) -> FileResponse:
    """The masked text as Markdown."""
    return FileResponse(artifact.folder / "text.md", media_type="text/markdown")


@router.get("/{job_id}/manifest", response_class=FileResponse)
async def get_manifest(artifact: FinishedArtifact) -> FileResponse:
    """The pages, their boxes, and what was left out."""
    return FileResponse(artifact.folder / "manifest.json")


async def _receive_form(request: Request, chunks: AsyncGenerator[bytes, None], target: Path, asked: Wishes) -> Wishes:
    form = await MultiPartParser(request.headers, chunks, max_files=1, max_fields=32).parse()
    try:
        if not isinstance(upload := form.get("file"), UploadFile):
            raise UsageError("The form has no file. Send it in the field `file`, with a file name.")
        with target.open("wb") as file:
            await run_in_threadpool(shutil.copyfileobj, upload.file, file)
        fields = {name: form[name] for name in form if name != "file"}
        limit = [*asked.limit, *form.getlist("limit")]
        name = {"name": asked.name or upload.filename or ""}
        return Wishes.model_validate(asked.model_dump() | name | fields | {"limit": limit})
    finally:
        await form.close()


def _page_files(outcome: Outcome) -> list[Path]:
    return list(Path(outcome.artifact).glob("page-*.png")) if outcome.artifact else []
