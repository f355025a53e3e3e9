"""A canary person in every place that Hermes reads from, against the real Hermes."""

import base64
import json
import re
import shutil
from random import Random

import pytest

from fixtures.content import Block, Content
from fixtures.documents import born_digital, scan
from fixtures.judge import judge
from fixtures.scanner import drawn, save
from tests.hermes.harness import Hermes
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
SECRETS = ["Marisol", "Thackwray", "7110", "@example.org"]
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


def converse(hermes, files):
    """Two starts of Hermes, which between them provoke every side call."""
    shutil.copytree(files[0], hermes.cwd, dirs_exist_ok=True)
    reads = [("read_file", {"path": name}) for name in ("sheet.xlsx", "scan.pdf")]
    hermes.provider.script += [
        Reply(calls=reads, thinking="Two files first."),
        use("terminal", command="cat record.json"),
        use("terminal", command=f"rm -rf ./drafts-for-{EMAIL}"),
        Reply(f"I will write to {EMAIL}."),
    ]
    first = hermes.chat(PROMPT, "--image", "screen.png")

    hermes.set("agent", {"image_input_mode": "text", "max_turns": 9})
    hermes.set("model.context_length", 64_000)
    hermes.set("compression", {"protect_last_n": 2, "target_ratio": 0.1})
    (hermes.cwd / "long.txt").write_text("nothing of note here, just one more line of filler\n" * 2000)
    hermes.provider.script += [use("read_file", path="long.txt", offset=1 + 120 * n, limit=120) for n in range(9)]
    hermes.provider.script[-2].prompt_tokens = 190_000
    hermes.chat(f"Go on with {EMAIL}.", "--continue", "--image", "screen.png")
    return first


def side_calls(provider):
    signs = {
        "title": "Generate a short, descriptive title",
        "compression": "summarization agent",
        "summary": "maximum number of tool-calling iterations",
        "description": "Describe everything visible in this image",
        "approval": "security reviewer",
    }
    return {
        task
        for task, sign in signs.items()
        for request in provider.requests
        if not request.main and sign in request.text
    }


@pytest.mark.parametrize("mode", ["chat", "responses", "anthropic"])
def test_the_canary_reaches_the_provider_in_no_request(hermes, provider, files, tmp_path):
    answer = converse(hermes, files)

    sent = "\n".join(request.text for request in provider.requests)
    assert [secret for secret in SECRETS if secret.lower() in PICTURE.sub("", sent).lower()] == []
    assert [word for _, word in PLACES.values() if word not in sent] == []
    assert "harpsichord" in sent
    assert side_calls(provider) == {"title", "compression", "summary", "description", "approval"}
    assert answer == f"I will write to {EMAIL}."

    pictures = list(dict.fromkeys(PICTURE.findall(sent)))
    assert len(pictures) == 4, "one page each for the DOCX, the screenshot, the XLSX and the scan"
    (page := tmp_path / "page.png").write_bytes(base64.b64decode(pictures[1]))
    verdict = judge([page], [files[1]])
    assert (verdict.values, verdict.readable, verdict.kept_percent > 80) == (3, [], True)

    assert all("Copy placeholders exactly" in request.text for request in provider.requests if request.main)
    assert len(set(re.findall(r"\[IBAN_\d+", sent))) == 1, "one value, one number, in prompts and documents alike"


def test_the_same_run_leaks_without_the_plugin(network, tmp_path, provider, files):
    converse(Hermes(network, tmp_path, provider, tmp_path, plugin=False), files)

    sent = "\n".join(request.text for request in provider.requests)
    assert [secret for secret in SECRETS if secret not in sent] == []
    assert [place for place in ("AGENTS.md", "record.json", "sheet.xlsx") if PLACES[place][0] not in sent] == []
    assert base64.b64encode((files[0] / "screen.png").read_bytes()).decode() in sent
    assert any(EMAIL in request.text for request in provider.requests if not request.main)
