"""Chromium and Hermes' dashboard, both inside the isolated network."""

import shlex
import shutil
import subprocess
from contextlib import contextmanager

from playwright.sync_api import sync_playwright

from tests.hermes.harness import HERMES, wait_for


@contextmanager
def chromium(network, folder):
    """Playwright steers it through pipes, which cross the network's border."""
    program = shutil.which("google-chrome") or shutil.which("chromium")
    starter = folder / "chromium"
    starter.write_text(f'#!/bin/sh\nexec {shlex.join([*network.entrance, program])} "$@"\n')
    starter.chmod(0o700)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=starter)


@contextmanager
def dashboard(hermes):
    """Yield its URL."""
    with hermes.network.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        address = probe.getsockname()

    def is_listening():
        assert server.poll() is None, log.read_text()
        with hermes.network.socket() as visitor:
            return visitor.connect_ex(address) == 0

    command, log = (
        [HERMES, "dashboard", "--port", address[1], "--no-open", "--skip-build"],
        hermes.cwd / "dashboard.log",
    )
    options = {"cwd": hermes.cwd, "env": hermes.env, "stderr": subprocess.STDOUT}
    with log.open("w") as output, hermes.network.process(command, stdout=output, **options) as server:
        wait_for(is_listening, "the dashboard")
        yield f"http://127.0.0.1:{address[1]}"
