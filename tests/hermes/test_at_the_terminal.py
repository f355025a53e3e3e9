"""One long sitting with the real Hermes, since each start takes seconds."""

import json
import re
from random import Random

from fixtures.content import Content
from fixtures.documents import born_digital
from fixtures.scanner import drawn, save
from tests.hermes.harness import HERMES, SETTINGS
from tests.hermes.provider import SIDE_REPLY, Reply, use

OWN, PICTURED, OUTSIDE = "corin@example.org", "dalia@example.org", "outside@example.org"
PLACEHOLDER = re.compile(r"\[EMAIL_\d+\]")


def echo(request):
    """Answers with the placeholders in the last message."""
    return Reply(f"Noted: {' '.join(PLACEHOLDER.findall(json.dumps(request.body['messages'][-1])))}")


def document(path, text):
    content = Content("en", Random(1))
    content.paragraph(text)
    return born_digital(content, path)


def last_sent(provider):
    return [request for request in provider.requests if request.main][-1].text


def attach_without_vision(chat, hermes, provider):
    shown = document(hermes.cwd / "shown.pdf", f"Write to {PICTURED} about the umbrella.")
    save([*drawn(shown.path, shown.known_pages(), dpi=120)], hermes.cwd / "screen.png")
    provider.side_reply = lambda request: echo(request) if "Describe every" in request.text else Reply(SIDE_REPLY)
    provider.script += [echo]
    chat.attach("screen.png")
    assert chat.say("Whose is it?") == f"Noted: {PICTURED}", "a side model's description can be restored"

    document(hermes.home / "outside.pdf", f"Write to {OUTSIDE} about the telescope.")
    (hermes.cwd / "link.pdf").symlink_to(hermes.home / "outside.pdf")
    chat.say("Compare @file:shown.pdf with @file:link.pdf please")
    sent = last_sent(provider)
    assert [word in sent for word in ("umbrella", "telescope", "outside the", "image/png")] == [
        True,
        False,
        True,
        False,
    ]


def delegate(chat, hermes, provider):
    def by_turns(request):
        provider.script.append(by_turns)
        first, last = request.body["messages"][1]["content"], request.body["messages"][-1]
        if last["role"] == "user" and first.startswith("Greet"):
            return use("write_file", path="greeting.txt", content=first)
        if last["role"] == "user" and last["content"].startswith("Have"):
            return use("delegate_task", goal=f"Greet {PLACEHOLDER.search(last['content'])[0]}")
        return Reply("All is well." if "ASYNC DELEGATION" in last["content"] else "Done.")

    provider.script += [by_turns]
    chat.say(f"Have someone greet {OWN} for me")
    chat.read_until(lambda shown: "All is well." in shown)
    provider.script.clear()
    assert (hermes.cwd / "greeting.txt").read_text() == f"Greet {OWN}"


def compress_by_hand(chat, provider):
    provider.side_reply = echo
    provider.script += [Reply("A long answer. " * 3000)]
    chat.say("Go on")
    chat.say(f"And mind {OWN} again")
    before = len(provider.requests)
    chat.slash("/compress", until="Approx")
    [summarizing] = [request.text for request in provider.requests[before:]]
    assert PLACEHOLDER.search(summarizing)
    assert "[TERM_" not in summarizing


def release(chat, hermes, provider):
    # Spelt so that it gets past the check of the command, to the check of the caller.
    provider.script += [use("terminal", command=f"word=allow; {HERMES} inkout $word EMAIL please")]
    chat.say(f"Look at {OWN} yourself")
    assert "Only the user can do this" in last_sent(provider)
    assert [value for value in (OWN, PICTURED) if any(value in request.text for request in provider.requests)] == []

    chat.slash(f"/inkout allow {OWN} it's misspelt", until="now sees")
    assert re.search(r"Allowed: \[EMAIL_\d+\]", chat.slash("/inkout", until="Allowed"))
    chat.say(f"Is it {OWN} or {PICTURED} then?")
    assert re.search(rf"Is it {OWN} or \[EMAIL_\d+\] then", last_sent(provider))


def trust(chat, hermes, provider):
    hermes.set(SETTINGS, {"trusted_endpoints": [provider.origin]})
    chat.say("And now?")
    assert f"Is it {OWN} or {PICTURED} then?" in last_sent(provider)


def test_pictures_references_subagents_compression_releases_and_trust(hermes, provider):
    hermes.set("model.supports_vision", False)
    hermes.set("auxiliary.vision", {"provider": "custom:mock", "model": "seeing"})
    hermes.set("compression", {"protect_first_n": 0, "protect_last_n": 2, "target_ratio": 0.1})
    with hermes.terminal() as chat:
        attach_without_vision(chat, hermes, provider)
        delegate(chat, hermes, provider)
        compress_by_hand(chat, provider)
        release(chat, hermes, provider)
        trust(chat, hermes, provider)
