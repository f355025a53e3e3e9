"""Runs the commands, environments and health checks of docker-compose.yml as plain processes.

Where bubblewrap works, each is held as its container would be: not root, no capabilities, no new namespaces, and only
its volumes to write to.
"""

import os
import re
import socket
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest
import yaml

from converters import sandbox
from pipeline.artifact import Artifact
from tests.service.material import amount, artifact_in, note, until

ROOT = Path(__file__).parents[2]
COMPOSE = (ROOT / "docker-compose.yml").read_text()


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return str(server.getsockname()[1])


def services_on_this_machine(folder):
    text = re.sub(r"\$\{INKOUT_REDIS_PASSWORD[^}]*}", "a1password", COMPOSE)
    text = re.sub(r"\$\{\w+:-([^}]*)}", r"\1", text).replace("$$", "$")
    places = {"@redis:": "@127.0.0.1:", "0.0.0.0": "127.0.0.1", "6379": free_port(), "8765": free_port()}
    places |= {path: str(folder / Path(path).name) for path in ("/var/lib/inkout", "/srv/in", "/srv/out", "/data")}
    text = re.sub("|".join(map(re.escape, places)), lambda match: places[match[0]], text)
    services = yaml.safe_load(text)["services"]
    services["redis"]["command"] += ["--bind", "127.0.0.1"]
    return services


def locked_down(service):
    options = ["--unshare-user", "--disable-userns", "--uid", "65534", "--cap-drop", "ALL", "--die-with-parent"]
    options += ["--ro-bind", "/", "/", "--dev", "/dev"]
    for folder in service.get("tmpfs", []):
        options += ["--tmpfs", folder]
    # The checkout and its Python may lie in /tmp.
    for folder in (ROOT, sys.prefix, sys.base_prefix):
        options += ["--ro-bind", folder, folder]
    for volume in service["volumes"]:
        (folder := Path(volume.partition(":")[2])).mkdir(exist_ok=True)
        options += ["--bind", folder, folder]
    return ["bwrap", *options, "--", *service["command"]] if sandbox.works("bubblewrap") else service["command"]


def environment_of(service):
    return {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}", **service["environment"]}


def is_healthy(service):
    form, *command = service["healthcheck"]["test"]
    command = ["sh", "-c", *command] if form == "CMD-SHELL" else command
    return subprocess.run(command, env=environment_of(service), capture_output=True, check=False).returncode == 0


def test_every_service_is_locked_down():
    compose = yaml.safe_load(COMPOSE)
    assert compose["networks"]["inside"] == {"internal": True}
    for name, service in compose["services"].items():
        assert (service["read_only"], service["cap_drop"]) == (True, ["ALL"])
        assert service["user"] in ("inkout", "redis")
        assert service["mem_limit"]
        assert service.get("ports") == (["127.0.0.1:8765:8765"] if name == "api" else None)
        assert name == "api" or service["networks"] == ["inside"]


@pytest.mark.skipif(not sandbox.works("landlock"), reason="the containers need Landlock")
def test_the_commands_turn_dropped_files_into_artifacts(tmp_path):
    with ExitStack() as stack:
        for name, service in services_on_this_machine(tmp_path).items():
            if name in ("redis", "api", "convert"):
                assert not is_healthy(service), f"the health check of {name} cannot fail"
            process = stack.enter_context(subprocess.Popen(locked_down(service), env=environment_of(service)))
            stack.callback(process.terminate)
            until(lambda service=service: is_healthy(service), f"a healthy {name}")
        for number, name in enumerate(["letter.docx", "scan.png"]):
            note(tmp_path / "in" / name, number)
        for number, name in enumerate(["letter.docx", "scan.png"]):
            [slip] = until(lambda name=name: list((tmp_path / "in").glob(f"*/{name}.txt")))
            assert slip.parent.name == "done", slip.read_text()
            assert amount(number) in Artifact(artifact_in(slip)).text
