"""Has the service mask one request to a model."""

from dataclasses import dataclass, field

from . import client, documents, stock
from .profile import Json, load_settings


@dataclass(frozen=True, eq=False)
class Checked:
    """A request that may leave."""

    request: Json
    conversation: str
    task: str
    trusted: bool
    masked: dict[str, int] = field(default_factory=dict)
    let_through: dict[str, int] = field(default_factory=dict)


def current_conversation(session_id: str = "") -> str:
    """The id that a session shares with its subagents, and keeps when it is compressed or resumed."""
    from agent.portal_tags import get_conversation_context

    return str(get_conversation_context() or session_id)


def check(request: Json, url: str, conversation: str, task: str, **wishes: object) -> Checked:
    """Return the request as it may go to `url`, or raise."""
    trusted = load_settings().trusts(url)
    order = {"request": request, "trusted": trusted, "stock": stock.passages_in(request), **wishes}
    try:
        answer = client.call("request", conversation, order)
        if references := answer["references"]:
            files = {reference: documents.read_reference(reference, conversation) for reference in references}
            answer = client.call("request", conversation, {**order, "files": files})
    except client.Blocked:
        if trusted:
            return Checked(request, conversation, task, trusted)
        raise
    return Checked(answer["request"], conversation, task, trusted, answer["masked"], answer["let_through"])
