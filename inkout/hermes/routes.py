"""`/v1/hermes`: what the plugin asks of the service. Each route names its `vault` and `conversation` in the query."""

import json
import secrets
from collections.abc import Sequence
from typing import Annotated

from fastapi import APIRouter, Depends, Header, Query, Request, Response

from inkout.hermes import allowances
from inkout.hermes.attachments import PAGES_MARK, Attachments
from inkout.hermes.content import Screen
from inkout.hermes.conversation import Conversation, Source
from inkout.hermes.profiles import open_profile
from inkout.hermes.protocols import Json, Protocol
from inkout.hermes.results import masked_result
from inkout.hermes.walker import Walker
from inkout.service.address import KEY_HEADER
from inkout.service.context import CurrentService, read_body
from pipeline.findings import Kind
from pipeline.masking.data import changed_data
from pipeline.masking.fields import Field
from pipeline.policy import Policy, load_policy

router = APIRouter(prefix="/v1/hermes")

MOST_BYTES = 256 * 2**20
"""A request carries all of a conversation's pictures. Each text and each file has its own, lower limit."""
NOTE = (
    "Personal data appears as placeholders such as {0} or {1}. Each stands for one real value, which the user, local "
    "files and file tools get in its place.\n"
    "Copy placeholders exactly, never invent or guess one, and open PDFs, Office files and pictures with read_file."
)


async def _body(request: Request) -> bytes:
    return await read_body(request, MOST_BYTES)


Body = Annotated[bytes, Depends(_body)]


def _policy(
    service: CurrentService, policy: str | None = None, key: Annotated[str, Header(alias=KEY_HEADER)] = ""
) -> Policy:
    """Only the owner of INKOUT_HOME can name a file."""
    is_owner = secrets.compare_digest(key.encode(), service.owner_key.encode())
    return load_policy(policy) if is_owner and policy and policy.endswith(".toml") else service.policy(policy)


def _screen(
    service: CurrentService, policy: Annotated[Policy, Depends(_policy)], vault: str, conversation: str = ""
) -> Screen:
    current = Conversation(open_profile(vault, policy, service.limits("attachment")), conversation)
    return Screen(current, Attachments(service.jobs, current))


CurrentScreen = Annotated[Screen, Depends(_screen)]


@router.post("/request")
def mask_request(body: Body, screen: CurrentScreen) -> Response:
    """Mask a request to a model. If `references` lists files, send it again with what `/document` made of them."""
    order = json.loads(body)
    request, is_main = order["request"], order.get("main", False)
    screen.vision, screen.trusted = order.get("vision", False), order.get("trusted", False)
    screen.files = order.get("files", {}) if is_main else None
    protocol, conversation = Protocol.of(request, order.get("protocol", "")), screen.conversation
    conversation.stock = order.get("stock", [])
    masked = Walker(screen, protocol).masked(request)
    if screen.references:
        return _answer({"references": list(dict.fromkeys(screen.references))})
    if conversation.has_learnt_too_late():
        masked = Walker(screen, protocol).masked(request)
    if is_main and not screen.trusted:
        template, label = conversation.form.template.replace("{number}", "n"), conversation.form.label
        examples = (template.replace("{kind}", label(kind)) for kind in (Kind.PERSON, Kind.EMAIL))
        masked = protocol.with_instruction(masked, NOTE.format(*examples))
    count = conversation.grants.count
    counts = {"masked": count(screen.masked), "let_through": count(screen.let_through)}
    return _answer({"request": masked, "references": [], **counts})


@router.post("/content")
def mask_content(body: Body, screen: CurrentScreen) -> Response:
    """Mask a tool's result, a text or parts, for Hermes' history. No placeholder in `foreign` text is ours."""
    order = json.loads(body)
    screen.outgoing = False
    source = Source.FOREIGN if order.get("foreign") else Source.AGENT
    return _answer({"text": masked_result(screen, order["content"], source)})


@router.post("/document")
def read_document(body: Body, screen: CurrentScreen, first_page: Annotated[int, Query(ge=1)] = 1) -> Response:
    """Sanitize the file in the body, as many pages as the `attachment` limits allow."""
    text = screen.attachments.read(body, first_page)
    screen.conversation.expect(PAGES_MARK.sub("", text))
    return _answer({"text": text})


@router.post("/restore")
def restore(body: Body, screen: CurrentScreen) -> Response:
    """Restore any JSON `value`. `values` has its placeholders' values, and `unknown` those that have none here."""
    conversation, values = screen.conversation, dict[str, str | None]()

    def restored(fields: Sequence[Field]) -> list[str]:
        for field in fields:
            values.update(conversation.values_in(field.text))
        return [conversation.restore(field.text) for field in fields]

    value = changed_data(json.loads(body)["value"], restored, None, conversation.profile.masker.limits)
    unknown = [placeholder for placeholder, its in values.items() if its is None]
    known = {placeholder: its for placeholder, its in values.items() if its is not None}
    return _answer({"value": value, "values": known, "unknown": unknown})


@router.post("/allow")
def allow(body: Body, screen: CurrentScreen) -> Response:
    """Release `what` in this conversation, and record `user` and `reason` in the audit log."""
    wish = json.loads(body)
    return _answer({"allowed": allowances.allow(screen.conversation, wish["what"], wish["reason"], wish["user"])})


@router.post("/state")
def state(screen: CurrentScreen) -> Response:
    """How many values of each kind the conversation has seen, and what the user has released."""
    grants = screen.conversation.grants
    return _answer({"seen": grants.count(grants.seen), "allowed": sorted(grants.allowed)})


def _answer(content: Json) -> Response:
    """FastAPI's own encoder is slow on a long history, and fails on half a surrogate pair."""
    return Response(json.dumps(content), media_type="application/json")
