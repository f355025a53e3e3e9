"""A canary person in every place that Hermes reads from, against the real Hermes."""

import base64
import json
import re
import shutil
from contextlib import contextmanager
from random import Random

import pytest

from fixtures.content import Block, Content
from fixtures.documents import born_digital, scan
from fixtures.judge import judge
from fixtures.scanner import drawn, save
from tests.hermes.harness import SETTINGS, Hermes
from tests.hermes.provider import Reply, use

NAME, EMAIL, IBAN = "Marisol Thackwray", "marisol.thackwray@example.org", "DE13 9999 9999 0004 7110 82"
PROMPT = f"Please call {NAME} about the harpsichord, or write to {EMAIL}. See @file:note.docx"
PLACES = {
    # Where the canary stands, a value that stands only there, and a word beside it that must arrive.
    "AGENTS.md": ("agents.canary@example.org", "marmalade"),
    "record.json": ("json.canary@example.org", "trombone"),
    "note.docx": ("word.canary@example.org", "lighthouse"),
    "sheet.xlsx": ("sheet.canary@example.org", "porcelain"),
    "scan.pdf": ("scan.canary@example.org", "telescope"),
    "screen.png": ("screen.canary@example.org", "umbrella"),
}
SECRETS = ["Marisol", "Thackwray", "7110 82", "@example.org"]
WRITE_TO = re.compile(r"or write to (\[\w+\]|[\w.@]+\w)")
PICTURE = re.compile(r"iVBORw0KGgo[\w+/=]+|/9j/[\w+/=]{100,}")


def sentence(place):
    email, word = PLACES[place]
    return f"Please call {NAME} about the {word}. Write to {email} and pay to {IBAN} by Friday."


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    """The folder, and the screenshot's known answers."""
    folder = tmp_path_factory.mktemp("files")

    def content(place, kind="paragraph"):
        content = Content("en", Random(1), values={NAME, IBAN, PLACES[place][0]})
        content.paragraph(sentence(place)) if kind == "paragraph" else content.blocks.append(kind)
        return content

    (folder / "AGENTS.md").write_text(sentence("AGENTS.md"))
    (folder / "record.json").write_text(json.dumps({"name": NAME, "note": sentence("record.json")}))
    born_digital(content("note.docx"), folder / "note.docx")
    born_digital(content("sheet.xlsx", Block("table", [["Note"], [sentence("sheet.xlsx")]])), folder / "sheet.xlsx")
    scan(content("scan.pdf"), folder / "scan.pdf", seed=1)
    shown = born_digital(content("screen.png"), tmp_path_factory.mktemp("shown") / "shown.pdf")
    [picture] = drawn(shown.path, shown.known_pages(), dpi=120)
    save([picture], folder / "screen.png")
    return folder, picture.known


@contextmanager
def conversation(hermes, files):
    """Two turns, which between them provoke every side call."""
    shutil.copytree(files[0], hermes.cwd, dirs_exist_ok=True)
    (hermes.cwd / "long.txt").write_text("nothing of note here, just one more line of filler\n" * 2000)
    hermes.set("agent.max_turns", 9)
    hermes.set("model.context_length", 64_000)
    hermes.set("compression", {"protect_last_n": 2, "target_ratio": 0.1})
    script = hermes.provider.script
    with hermes.terminal() as chat:
        script += [
            Reply(calls=[("read_file", {"path": name}) for name in ("sheet.xlsx", "scan.pdf")], thinking="Two files."),
            use("terminal", command="cat record.json"),
            use("terminal", command=f"rm -rf ./drafts/{EMAIL}"),
            lambda request: Reply(f"I will write to {WRITE_TO.search(request.text)[1]}."),
        ]
        chat.attach("screen.png")
        chat.say(PROMPT)

        hermes.set("agent.image_input_mode", "text")
        script += [use("read_file", path="long.txt", offset=1 + 120 * n, limit=120) for n in range(9)]
        script[-2].prompt_tokens = 190_000
        chat.attach("screen.png")
        chat.say(f"Go on with {EMAIL}.")
        yield chat


def side_calls(provider):
    signs = {
        "title": "Generate a short, descriptive title",
        "compression": "summarization agent",
        "summary": "maximum number of tool-calling iterations",
        "description": "Describe everything visible in this image",
        "approval": "security reviewer",
    }
    side = [request.text for request in provider.requests if not request.main]
    return {task for task, sign in signs.items() if any(sign in text for text in side)}


def survive_faults(chat, hermes, service):
    """The detector lacks its model, the service hangs, and it is killed in the middle of a turn."""
    provider, question = hermes.provider, f"Still there, or write to {EMAIL}, then?"
    before = len(provider.requests)
    (hermes.home / "no-model").mkdir()
    (hermes.home / "broken.toml").write_text('model = "no-model"')
    hermes.set(SETTINGS, {"policy": "broken.toml"})
    assert re.match("inkout sent nothing.*model.*try again", chat.say(question))

    hermes.set(SETTINGS, {"timeout_s": 0.2})
    with service.frozen():
        assert re.match("inkout sent nothing.*did not answer in time", chat.say(question))
    assert len(provider.requests) == before

    hermes.set(SETTINGS, {})
    provider.script += [lambda _: service.kill() or use("write_file", path="late.txt", content="[EMAIL_1]")]
    assert re.match("inkout sent nothing.*not running.*inkout serve", chat.say(question))
    assert len(provider.requests) == before + 1
    assert not (hermes.cwd / "late.txt").exists()

    service.start()
    provider.script += [lambda request: Reply(f"Yes, {WRITE_TO.search(request.text)[1]}.")]
    assert chat.say(question) == f"Yes, {EMAIL}."
    earlier, later = (sent.body.get("input") or sent.body["messages"] for sent in provider.requests[-2:])
    # Hermes itself moves its cache markers among the last few messages.
    assert later[: len(earlier) - 4] == earlier[:-4] != [], "the history keeps its bytes"


@pytest.mark.parametrize("mode", ["chat", "responses", "anthropic"])
def test_the_canary_reaches_the_provider_in_no_request(hermes, provider, service, files, mode, tmp_path):
    with conversation(hermes, files) as chat:
        survive_faults(chat, hermes, service)

    sent = "\n".join(request.text for request in provider.requests)
    assert [secret for secret in SECRETS if secret.lower() in PICTURE.sub("", sent).lower()] == []
    assert [word for _, word in PLACES.values() if word not in sent] == []
    assert "harpsichord" in sent
    assert side_calls(provider) == {"title", "compression", "summary", "description", "approval"}
    assert hermes.answers[0] == f"I will write to {EMAIL}."
    assert all("Copy placeholders exactly" in request.text for request in provider.requests if request.main)
    assert len(set(WRITE_TO.findall(sent))) == 1, "one placeholder, before and after the service's restart"
    assert set(re.findall(r"\[IBAN_\w+", sent)) == {"[IBAN_1"}, "and in prompts and documents alike"
    assert {"responses": '"cipher"', "anthropic": '"signed"'}.get(mode, "") in provider.requests[1].text

    ledger = [json.loads(line) for line in (hermes.home / "plugin-data/inkout/ledger.jsonl").read_text().splitlines()]
    assert sorted(line["size"] for line in ledger) == sorted(request.size for request in provider.requests)
    tasks = {"main", "title_generation", "compression", "summary", "vision", "approval"}
    assert {line["task"] for line in ledger} == tasks

    pictures = list(dict.fromkeys(PICTURE.findall(sent)))
    assert len(pictures) == 4, "one page each for the DOCX, the screenshot, the XLSX and the scan"
    (page := tmp_path / "page.png").write_bytes(base64.b64decode(pictures[1]))
    verdict = judge([page], [files[1]])
    assert (verdict.values, verdict.readable, verdict.kept_percent > 80) == (3, [], True)


def test_the_same_run_leaks_without_the_plugin(network, tmp_path, provider, files):
    with conversation(Hermes(network, tmp_path, provider, tmp_path, plugin=False), files):
        sent = "\n".join(request.text for request in provider.requests)

    assert [secret for secret in SECRETS if secret not in sent] == []
    assert [place for place in ("AGENTS.md", "record.json", "sheet.xlsx") if PLACES[place][0] not in sent] == []
    assert base64.b64encode((files[0] / "screen.png").read_bytes()).decode() in sent
    assert any(EMAIL in request.text for request in provider.requests if not request.main)
