"""The user's releases, and the audit log that records them."""

import json
import os
from datetime import UTC, datetime
from functools import partial

from inkout.hermes.conversation import Conversation, Source
from pipeline.errors import UsageError
from pipeline.findings import Kind
from pipeline.home import home_folder


def allow(conversation: Conversation, what: str, reason: str, user: str) -> list[str]:
    """Release a kind, a placeholder or a value. Return the kinds or placeholders that this came to."""
    names = {name: kind for kind in Kind for name in (kind.value, conversation.form.label(kind))}
    if kind := names.get(what.upper()):
        allowed, kinds = [kind.value], [kind]
    else:
        allowed = _placeholders_for(conversation, what)
        kinds = sorted(set(map(conversation.grants.kind_of, allowed)))
    record = {
        "format": 1,
        "time": datetime.now(UTC).isoformat(timespec="seconds"),
        "user": user,
        "vault": conversation.profile.vault_name,
        "conversation": conversation.name,
        "kinds": kinds,
        "allowed": allowed,
        "reason": conversation.mask(reason, Source.AGENT),
    }
    # The record comes first, so that nothing is ever released without one.
    with open(home_folder("hermes") / "audit.jsonl", "a", opener=partial(os.open, mode=0o600)) as log:
        log.write(json.dumps(record) + "\n")
    conversation.grants.add(allowed=allowed)
    return allowed


def _placeholders_for(conversation: Conversation, what: str) -> list[str]:
    values = conversation.values_in(conversation.mask(what, Source.AGENT))
    if allowed := [placeholder for placeholder, value in values.items() if value is not None]:
        return allowed
    kinds = ", ".join(sorted(conversation.profile.masker.policy.kinds))
    raise UsageError(f'That is not hidden in this conversation. Name a placeholder, a "value" or one of {kinds}.')
