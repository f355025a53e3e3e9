"""What the service says about itself: health, metrics and the OpenAPI page."""

from html import escape
from typing import Any

from fastapi import APIRouter, HTTPException, Request, Response
from fastapi.responses import HTMLResponse
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from pydantic import BaseModel

from inkout.service.context import CurrentService
from inkout.service.guard import DOCS_PAGE

router = APIRouter()

PAGE_HEAD = """<!doctype html><html lang="en"><meta charset="utf-8"><title>inkout API</title>
<style>body { font: 16px/1.5 system-ui; max-width: 50rem; margin: 2rem auto } h2 { font: bold 1rem monospace }</style>
<h1>inkout API</h1><p>The schema is at <code>/openapi.json</code>. Send <code>Authorization: Bearer TOKEN</code>."""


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


@router.get(DOCS_PAGE, include_in_schema=False)
def docs(request: Request) -> HTMLResponse:
    paths = request.app.openapi()["paths"]
    sections = (_section(method, path, route) for path, routes in paths.items() for method, route in routes.items())
    return HTMLResponse("\n".join([PAGE_HEAD, *sections]))


def _section(method: str, path: str, route: dict[str, Any]) -> str:
    options = [parameter for parameter in route.get("parameters", []) if parameter["in"] == "query"]
    items = "".join(f"<li><code>{option['name']}</code> {escape(option.get('description', ''))}" for option in options)
    return f"<h2>{method.upper()} {escape(path)}</h2><p>{escape(route.get('description', ''))}<ul>{items}</ul>"
