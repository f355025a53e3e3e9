"""Serves the page, hides more in an artifact, and packs it for download."""

import tempfile
import zipfile
from pathlib import Path
from typing import Annotated

from fastapi import APIRouter, HTTPException
from fastapi.responses import FileResponse, Response, StreamingResponse
from pydantic import BaseModel, ConfigDict, Field
from starlette.background import BackgroundTask

from inkout.service.job_routes import FinishedArtifact, KnownJob
from pipeline.errors import UsageError
from pipeline.page import Box

router = APIRouter()

STATIC = Path(__file__).with_name("static")
FILES = {"/": STATIC / "index.html"} | {f"/static/{file.name}": file for file in STATIC.iterdir()}
"""By path. They hold nothing private, so they need no token."""
ONLY_OUR_FILES = {"Content-Security-Policy": "default-src 'self'; img-src 'self' blob:; form-action 'none'"}

Coordinate = Annotated[int, Field(ge=0)]


class MoreToHide(BaseModel):
    model_config = ConfigDict(extra="forbid")

    page: int | None = Field(None, description="The page of the box.")
    box: tuple[Coordinate, Coordinate, Coordinate, Coordinate] | None = Field(
        None, description="Left, top, right and bottom, in pixels."
    )
    words: str = Field("", max_length=200, description="Hidden as whole words, on every page.")


class Added(BaseModel):
    boxes: int


@router.get("/", include_in_schema=False)
@router.get("/static/{name}", include_in_schema=False)
async def get_static(name: str = "index.html") -> FileResponse:
    if not (file := FILES.get(f"/static/{name}")):
        raise HTTPException(404, "There is no such file.")
    return FileResponse(file, headers=ONLY_OUR_FILES)


@router.post("/v1/jobs/{job_id}/hide")
def hide(job: KnownJob, artifact: FinishedArtifact, more: MoreToHide) -> Added:
    """Hide a box or some words. Pixels, text, words and PDF are replaced together, and it cannot be undone."""
    from pipeline.additions import Addition, hide_more

    box = Box(*more.box) if more.box else None
    sizes = {page.number: Box(0, 0, page.width, page.height) for page in artifact.manifest.pages}
    if box and not (more.page in sizes and box.within(sizes[more.page]).area):
        raise UsageError("The box lies on no page of the artifact. Give its page, and left, top, right and bottom.")
    if not box and not more.words.strip():
        raise UsageError("Name a box or some words to hide.")
    return Added(boxes=hide_more(artifact.folder, [Addition(more.page, box, more.words)], job.options.policy))


@router.get("/v1/jobs/{job_id}/pdf", response_class=Response)
def get_pdf(artifact: FinishedArtifact) -> Response:
    """The searchable PDF. Where the job did not ask for one, it is built now."""
    from pipeline.searchable_pdf import searchable_pdf

    if artifact.pdf.exists():
        return FileResponse(artifact.pdf)
    return Response(searchable_pdf(artifact, artifact.manifest.pages), media_type="application/pdf")


@router.get("/v1/jobs/{job_id}/pages.zip", response_class=Response)
def get_pages(artifact: FinishedArtifact) -> Response:
    """All blacked-out pages."""
    packed = tempfile.TemporaryFile()  # noqa: SIM115  (it outlives this call)
    with zipfile.ZipFile(packed, "w") as archive:
        for page in artifact.pages:
            archive.write(page, page.name)
    packed.seek(0)
    chunks = iter(lambda: packed.read(2**20), b"")
    return StreamingResponse(chunks, media_type="application/zip", background=BackgroundTask(packed.close))
