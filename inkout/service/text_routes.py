"""`/v1/redact` and `/v1/restore`. They run in this process, so a text never waits behind a document."""

from functools import lru_cache
from typing import Annotated

from fastapi import APIRouter, Depends, Request
from fastapi.concurrency import run_in_threadpool
from pydantic import BaseModel, ConfigDict

from inkout.service.context import CurrentService, read_body
from inkout.text import Session, redact
from pipeline.errors import UsageError
from pipeline.limits import Limits
from pipeline.masking.vault_file import existing_vault
from pipeline.policy import Policy

router = APIRouter(prefix="/v1")

JSON_GROWTH = 3
"""A character of two bytes can take six in JSON. The text's own limit is checked when it is masked."""
JSON_OVERHEAD_BYTES = 1024


class Text(BaseModel):
    text: str


class TextRequest(Text):
    model_config = ConfigDict(extra="forbid")

    vault: str | None = None
    policy: str | None = None
    limits: str | None = None


async def _text_request(request: Request, service: CurrentService) -> TextRequest:
    """FastAPI would read a body of any size."""
    most_bytes = JSON_GROWTH * service.defaults.limits.text_bytes + JSON_OVERHEAD_BYTES
    return TextRequest.model_validate_json(await read_body(request, most_bytes))


Asked = Annotated[TextRequest, Depends(_text_request)]
BODY = {"requestBody": {"required": True, "content": {"application/json": {"schema": TextRequest.model_json_schema()}}}}


@router.post("/redact", openapi_extra=BODY)
async def redact_text(asked: Asked, service: CurrentService) -> Text:
    """Mask `text`. With a `vault`, the placeholders can be restored. `policy` and `limits` are as for a job."""
    policy, limits = service.policy(asked.policy), service.limits(asked.limits)
    if asked.vault is None:
        masked = await run_in_threadpool(redact, asked.text, policy=policy, limits=limits)
    else:
        masked = await run_in_threadpool(_session(asked.vault, policy, limits).redact, asked.text)
    service.jobs.metrics.texts.labels("redact").inc()
    return Text(text=masked)


@router.post("/restore", openapi_extra=BODY)
async def restore_text(asked: Asked, service: CurrentService) -> Text:
    """Put the values of `vault` back into `text`."""
    if asked.vault is None:
        raise UsageError("Only a vault keeps values. Name the same `vault` when you redact and when you restore.")
    existing_vault(asked.vault)
    session = _session(asked.vault, service.policy(asked.policy), service.limits(asked.limits))
    restored = await run_in_threadpool(session.restore, asked.text)
    service.jobs.metrics.texts.labels("restore").inc()
    return Text(text=restored)


@lru_cache(maxsize=16)
def _session(vault: str, policy: Policy, limits: Limits) -> Session:
    """Kept, so that a request reads only what is new in its vault."""
    return Session(policy=policy, vault=vault, limits=limits)
