"""The plugin in one long-lived process of real Hermes, since each start of `hermes` takes seconds."""

import json
import subprocess
from contextlib import contextmanager

from tests.hermes.harness import HERMES

LOOP = """
import json, random, sys, traceback
answers, sys.stdout = sys.stdout, sys.stderr
from hermes_cli.plugins import discover_plugins, get_plugin_command_handler
discover_plugins()
from hermes_plugins.inkout import client, commands, evidence, wire

def local(line):
    try:
        return commands.run(commands.Caller(local=True), commands._words(line))
    except client.Blocked as refusal:
        return f"REFUSED {refusal}"

for line in sys.stdin:
    answer = None
    random.seed(line)
    try:
        exec(json.loads(line))
        print(json.dumps({"answer": answer}), file=answers, flush=True)
    except BaseException:
        print(json.dumps({"error": traceback.format_exc()}), file=answers, flush=True)
"""


class Console:
    def __init__(self, hermes, process):
        self.hermes, self._process = hermes, process
        self.data = hermes.home / "plugin-data/inkout"

    def python(self, code):
        """Run code inside, and return what it left in `answer`."""
        self.hermes.save_config()
        print(json.dumps(code), file=self._process.stdin, flush=True)
        reply = json.loads(self._process.stdout.readline())
        assert "error" not in reply, reply["error"]
        return reply["answer"]

    def run(self, line):
        """As the user at their own machine. A refusal starts with REFUSED."""
        return self.python(f"answer = local({line!r})")

    def from_afar(self, line):
        """Through the handler that a chat gateway calls."""
        return self.python(f"answer = get_plugin_command_handler('inkout')({line!r})")

    def send(self, url, text, model="mock"):
        """A side call through the wire guard, to a mock transport. Return the body that got there."""
        request = {"model": model, "messages": [{"role": "user", "content": text}]}
        return self.python(
            "import httpx\n"
            "echo = httpx.MockTransport(lambda request: httpx.Response(200, content=request.content))\n"
            f"answer = httpx.Client(transport=echo).post({url + '/chat/completions'!r}, json={request!r}).text"
        )

    def note(self, host, model, task="main"):
        """Tell the ledger of a request, as the wire guard would."""
        self.python(f"evidence.ledger.record(wire.Sent('', {task!r}, {host!r}, {model!r}, False, {{}}, {{}}, b'...'))")

    @property
    def ledger(self):
        return [json.loads(line) for line in (self.data / "ledger.jsonl").read_text().splitlines()]

    @contextmanager
    def in_german(self):
        self.python("import os; os.environ['HERMES_LANGUAGE'] = 'de'")
        try:
            yield
        finally:
            self.python("del os.environ['HERMES_LANGUAGE']")


@contextmanager
def open_console(hermes):
    hermes.save_config()
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with hermes.network.process(
        [HERMES.with_name("python"), "-c", LOOP], cwd=hermes.cwd, env=hermes.env, **pipes
    ) as its:
        yield Console(hermes, its)
