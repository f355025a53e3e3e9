"""What the service says about itself: health and metrics."""

from fastapi import APIRouter, HTTPException, Response
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from pydantic import BaseModel

from inkout.service.context import CurrentService

router = APIRouter()


class Health(BaseModel):
    status: str = "ok"
    workers: int
    open_jobs: int


@router.get("/healthz")
def health(service: CurrentService) -> Health:
    """200 while the queue is in reach, else 503. It needs no token."""
    if (workers := service.jobs.metrics.workers()) is None:
        raise HTTPException(503, "Redis does not answer. Jobs wait until it is back.")
    return Health(workers=workers, open_jobs=len(service.jobs.driver.open))


@router.get("/metrics", response_class=Response)
def metrics(service: CurrentService) -> Response:
    """Metrics for Prometheus."""
    return Response(generate_latest(service.jobs.metrics.registry), media_type=CONTENT_TYPE_LATEST)
