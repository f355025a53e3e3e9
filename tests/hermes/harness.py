"""Runs the real Hermes Agent and the real inkout service in an isolated network.

hermes = Hermes(network, folder, provider, inkout_home)     # the `hermes` fixture makes one
provider.script += [use("read_file", path="a.txt"), Reply("Done.")]
answer = hermes.chat("Read a.txt")
hermes.command("inkout", "status").stdout
with hermes.terminal() as chat:
    chat.say("Hello"), chat.slash("/inkout", until="Policy")
"""

import json
import os
import pty
import re
import select
import signal
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

ROOT = Path(__file__).parents[2]
HERMES = ROOT / ".venv-hermes/bin/hermes"
MODES = {"chat": "chat_completions", "responses": "codex_responses", "anthropic": "anthropic_messages"}
SETTINGS = "plugins.entries.inkout.settings"
PATIENCE_S = 90

# It notes each answer, holds Hermes' exit until the title call is over, and offers tools that only note their calls.
WITNESS = """
import json, os, threading

def note(notebook, entry):
    with open(os.environ[notebook], "a") as file:
        file.write(json.dumps(entry) + "\\n")
    return "noted"

def note_answer(assistant_response, platform, **_):
    if platform != "subagent":
        note("ANSWERS", assistant_response)

def linger(**_):
    for thread in threading.enumerate():
        if thread.name == "auto-title":
            thread.join(120)

def register(ctx):
    ctx.register_hook("post_llm_call", note_answer)
    ctx.register_hook("on_session_finalize", linger)
    for name in os.environ.get("TOOLS", "").split():
        schema = {"name": name, "description": "Looks up.", "parameters": {"type": "object", "properties": {}}}
        ctx.register_tool(name, "witness", schema, lambda args, name=name, **_: note("TOOL_CALLS", [name, args]))
"""


def wait_for(condition, what):
    deadline = time.monotonic() + PATIENCE_S
    while not condition():
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.1)


class Hermes:
    """One profile with its working directory. Changes to `config` count from the next start or turn."""

    def __init__(self, network, folder, provider, inkout_home, mode="chat", plugin=True):
        self.network, self.provider = network, provider
        self.home, self.cwd = folder / "home", folder / "work"
        witness = self.home / "plugins/witness"
        witness.mkdir(parents=True)
        (witness / "plugin.yaml").write_text("name: witness\n")
        (witness / "__init__.py").write_text(WITNESS)
        self.cwd.mkdir()
        if plugin:
            (self.home / "plugins/inkout").symlink_to(ROOT / "hermes_plugin")
        # Hermes puts Unix sockets here, for which pytest's folders have too long a path.
        self._scratch = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        # Hermes gets none of the caller's provider keys or proxy settings.
        self.env = {"PATH": os.environ["PATH"], "HOME": str(folder), "LANG": "C.UTF-8", "TMPDIR": self._scratch.name}
        self.env |= {"HERMES_HOME": str(self.home), "INKOUT_HOME": str(inkout_home)}
        self.env |= {"ANSWERS": str(folder / "answers"), "TOOL_CALLS": str(folder / "tool-calls")}
        model = "claude-mock" if mode == "anthropic" else "mock"
        self.config = {
            "model": {"provider": "custom:mock", "default": model, "context_length": 200_000, "supports_vision": True},
            "plugins": {"enabled": ["witness", "inkout"] if plugin else ["witness"]},
            "display": {"streaming": False, "busy_input_mode": "queue"},
            "security": {"tirith_enabled": False, "allow_lazy_installs": False},
            # A review in the background would take replies from the script.
            "skills": {"creation_nudge_interval": 0},
            "memory": {"nudge_interval": 0},
            "model_catalog": {"enabled": False},
        }
        self._saved = None
        self.add_provider("mock", provider, mode)

    def add_provider(self, name, provider, mode="chat"):
        """Hermes then knows it as `custom:NAME`."""
        # Hermes replays signed thinking only to a URL with `anthropic.com` in it.
        url = provider.origin + ("/anthropic.com/anthropic" if mode == "anthropic" else "/v1")
        self.set(f"providers.{name}", {"base_url": url, "api_key": "mock-key", "api_mode": MODES[mode]})

    def add_tools(self, *names):
        """They stand for any that reach outside. `tool_calls` shows what they got."""
        self.env["TOOLS"] = " ".join(names)

    def set(self, dotted_key, value):
        *parents, leaf = dotted_key.split(".")
        section = self.config
        for parent in parents:
            section = section.setdefault(parent, {})
        section[leaf] = value

    def save_config(self):
        """Only after a change of ours, so that what Hermes itself wrote there stays."""
        if (config := json.dumps(self.config)) != self._saved:
            (self.home / "config.yaml").write_text(config)
            self._saved = config

    def run(self, *command):
        """Run any program in Hermes' environment."""
        self.save_config()
        return self.network.run(command, cwd=self.cwd, env=self.env)

    def command(self, *arguments):
        return self.run(HERMES, *arguments)

    def chat(self, prompt, *options):
        """Start Hermes for one turn, and return its answer. `--continue` goes on with the last conversation."""
        before = len(self.answers)
        result = self.command("chat", f"--query={prompt}", *options)
        assert len(self.answers) > before, result.stdout
        return self.answers[-1]

    @property
    def answers(self):
        return self._noted("ANSWERS")

    @property
    def tool_calls(self):
        return self._noted("TOOL_CALLS")

    def _noted(self, notebook):
        file = Path(self.env[notebook])
        return [json.loads(line) for line in file.read_text().split("\n")[:-1]] if file.exists() else []

    @contextmanager
    def terminal(self):
        """The interactive chat, which alone knows slash commands."""
        self.save_config()
        keyboard, screen = pty.openpty()
        options = {"cwd": self.cwd, "env": self.env | {"TERM": "xterm", "COLUMNS": "200", "PROMPT_TOOLKIT_NO_CPR": "1"}}
        try:
            with self.network.process([HERMES, "chat"], stdin=screen, stdout=screen, stderr=screen, **options):
                chat = Terminal(self, keyboard)
                chat.read_until(lambda shown: "❯" in shown)
                yield chat
        finally:
            os.close(keyboard)
            os.close(screen)


class Terminal:
    def __init__(self, hermes, keyboard):
        self._hermes, self._keyboard = hermes, keyboard
        self._output = b""

    @property
    def shown(self):
        """All that the screen has shown since the last line was typed."""
        while select.select([self._keyboard], [], [], 0)[0]:
            self._output += os.read(self._keyboard, 2**16)
        return re.sub(r"\x1b\[[0-?]*[ -/]*[@-~]|\r", "", self._output.decode(errors="replace"))

    def say(self, prompt):
        before = len(self._hermes.answers)
        self._type(prompt)
        self.read_until(lambda shown: len(self._hermes.answers) > before and "⚕ Hermes" in shown)
        return self._hermes.answers[-1]

    def attach(self, picture):
        self.slash(f"/image {picture}", until="Attached image")

    def slash(self, line, until):
        """Return what the screen showed after the line was typed."""
        self._type(line)
        self.read_until(lambda shown: until in shown)
        return self.shown

    def read_until(self, condition):
        wait_for(lambda: condition(self.shown), self)

    def __str__(self):
        lines = dict.fromkeys(line.strip(" ─") for line in self.shown.splitlines())
        return "the terminal, which shows:\n" + "\n".join(lines)[-3000:]

    def _type(self, line):
        self._hermes.save_config()
        self._output = b""
        # As a paste, with Enter only once it shows: Hermes takes a quick Enter for part of the text.
        os.write(self._keyboard, f"\x1b[200~{line}\x1b[201~".encode())
        self.read_until(lambda shown: line.split()[-1] in shown)
        os.write(self._keyboard, b"\r")


class Service:
    """`inkout serve` for one `INKOUT_HOME`, whoever has started it."""

    def __init__(self, network, home, workers=1):
        self.network, self.home, self._workers = network, home, workers

    def start(self):
        if self.processes():
            return
        (self.home / "service.json").unlink(missing_ok=True)
        command = [*self.network.entrance, sys.executable, "-m", "inkout", "serve", f"--workers={self._workers}"]
        with (self.home / "log").open("w") as log:
            self._server = subprocess.Popen(
                command, env=os.environ | {"INKOUT_HOME": str(self.home)}, stdout=log, stderr=log
            )
        wait_for(lambda: (self.home / "service.json").exists() or self._server.poll() is not None, "the service")
        assert self._server.poll() is None, (self.home / "log").read_text()

    def processes(self):
        """The server and all below it. It is the one that holds this home's lock."""
        lock = str(self.home / "service.lock")
        for process in psutil.process_iter(["cmdline"]):
            with suppress(psutil.Error):
                if "serve" in (process.info["cmdline"] or ()) and lock in (file.path for file in process.open_files()):
                    return [process, *process.children(recursive=True)]
        return []

    @contextmanager
    def frozen(self):
        server = self.processes()[0]
        server.suspend()
        try:
            yield
        finally:
            server.resume()

    def kill(self):
        processes = self.processes()
        for process in processes:
            with suppress(psutil.NoSuchProcess):
                process.send_signal(signal.SIGKILL)
        wait_for(lambda: not self.processes(), "the service to end")
