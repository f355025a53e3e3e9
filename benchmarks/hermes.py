"""What the plugin adds to a turn and to an attachment, inside the real Hermes' process, against the real service."""

import json
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from random import Random
from statistics import median

import inkout
from benchmarks.report import Row, seconds_of
from fixtures.content import Content, letter
from fixtures.documents import born_digital, scan
from fixtures.people import phrases
from tests.hermes.harness import HERMES, Hermes, Service
from tests.hermes.network import isolated_network
from tests.hermes.provider import running_provider

RUNS = 5
TURNS = 50
MESSAGE_BYTES = 1000
ATTACHMENTS = {"DOCX": (born_digital, ".docx"), "PDF": (born_digital, ".pdf"), "scan": (partial(scan, seed=1), ".pdf")}


def measure() -> Iterator[Row]:
    conversations = [_conversation(seed) for seed in range(RUNS)]
    with tempfile.TemporaryDirectory() as folder:
        timed = _in_hermes(Path(folder), conversations)
    added, masking = 1000 * median(timed["turns"]), 1000 * median(map(_masking_the_last_turn, conversations))
    most = 1.5 * masking + 20
    what = "50th turn of a 100 kB conversation, beside masking its new text: ms added"
    yield Row(what, f"{added:.0f}", f"{masking:.0f}", f"under {most:.0f} (1.5x + 20)", added < most)
    for kind in ATTACHMENTS:
        # The first of each kind starts its converter.
        yield Row(f"one-page {kind}, from `read_file` to the request: seconds", f"{median(timed[kind][1:]):.2f}")


def _conversation(seed: int) -> list[str]:
    """Every message brings a new person, which is the costly case: the whole history is searched for them."""
    content, messages = Content("en", Random(seed)), []
    for _ in range(2 * TURNS):
        text = content.fill(content.pick("personal"), content.person())
        while len(text) < MESSAGE_BYTES:
            text += f" {content.random.choice(phrases('en')['plain'])}"
        messages.append(text)
    return messages


def _masking_the_last_turn(messages: list[str]) -> float:
    session = inkout.Session()
    session.redact("\n".join(messages[-6:-2]))
    return seconds_of(lambda: session.redact("\n".join(messages[-2:])))


def _in_hermes(folder: Path, conversations: list[list[str]]) -> dict[str, list[float]]:
    (home := folder / "inkout").mkdir()
    with isolated_network() as network, running_provider(network) as provider:
        service, hermes = Service(network, home, workers=2), Hermes(network, folder, provider, home)
        files = {
            kind: [str(make(letter("en", run), hermes.cwd / f"{kind}{run}{suffix}").path) for run in range(RUNS + 1)]
            for kind, (make, suffix) in ATTACHMENTS.items()
        }
        try:
            service.start()
            # For Hermes' real system prompt and tools.
            hermes.chat("Hello")
            plan = {"request": provider.requests[0].body, "conversations": conversations, "files": files}
            (hermes.cwd / "plan.json").write_text(json.dumps(plan))
            result = hermes.run(HERMES.with_name("python"), "-P", Path(__file__).with_name("hermes_inside.py"))
        finally:
            service.kill()
    if result.returncode:
        raise RuntimeError(result.stdout)
    return dict(json.loads((hermes.cwd / "seconds.json").read_text()))
