import json
import multiprocessing
import os
import signal
import socket
import threading
import time
import uuid
from pathlib import Path

import psutil
import pytest

from converters.runner import WarmChild, active_sandbox
from pipeline.errors import Failed, Reason, Refused, UsageError

HERE = Path(__file__).parent
CONFINING = ["bubblewrap", "landlock"]
ALL = [*CONFINING, "none"]


@pytest.fixture
def child(request, use_sandbox):
    if hasattr(request, "param"):
        use_sandbox(request.param)
    child = WarmChild.for_module("puppet", readable=[HERE], env={"PYTHONPATH": f"{HERE}:{HERE.parents[1]}"})
    yield child
    child.close()


def ask(child, *request, deadline_s=30):
    return json.loads(child.call(json.dumps(request).encode(), [], deadline_s))


def runs(marker):
    return any(marker in (process.info["cmdline"] or []) for process in psutil.process_iter(["cmdline"]))


def soon(condition):
    until = time.monotonic() + 20
    while not condition() and time.monotonic() < until:
        time.sleep(0.05)
    return condition()


@pytest.mark.parametrize("child", ALL, indirect=True)
def test_files_and_large_messages_travel_both_ways(child, tmp_path):
    (tmp_path / "in").write_bytes(b"quiet")
    pixels = os.urandom(9_000_000)
    with (tmp_path / "in").open("rb") as source, (tmp_path / "out").open("wb") as target:
        assert child.call([b"head", pixels], [source, target], 30) == b"echo:head" + pixels
    assert (tmp_path / "out").read_bytes() == b"QUIET"


def test_a_refusal_keeps_the_child_warm(child):
    scratch = ask(child, "scratch")
    with pytest.raises(Refused, match="Save it again") as refusal:
        ask(child, "refuse")
    assert refusal.value.reason is Reason.CORRUPT
    assert ask(child, "scratch") == scratch


@pytest.mark.parametrize("action", ["crash", "stumble"])
def test_a_broken_child_is_replaced_and_never_quoted(child, action):
    scratch = ask(child, "scratch")
    with pytest.raises(Failed) as failure:
        ask(child, action)
    assert failure.value.reason is Reason.INTERNAL
    assert "Ilka" not in str(failure.value)
    assert ask(child, "scratch") != scratch


def test_a_child_is_replaced_after_its_last_call(child):
    child._most_calls = 2
    first, second, third = (ask(child, "scratch") for _ in range(3))
    assert first == second != third


def test_memory_is_capped(child):
    assert ask(child, "allocate", 10**9) == 10**9
    with pytest.raises(Refused, match="memory"):
        ask(child, "allocate", 3 * 10**9)


def test_the_parents_environment_is_not_inherited(child, monkeypatch):
    monkeypatch.setenv("PROVIDER_KEY", "secret")
    assert "PROVIDER_KEY" not in ask(child, "environment")


@pytest.mark.parametrize("child", ALL, indirect=True)
def test_a_timeout_leaves_no_process_and_no_file(child):
    marker, scratch = uuid.uuid4().hex, ask(child, "scratch")
    with pytest.raises(Failed) as failure:
        ask(child, "hang", marker, deadline_s=0.3)
    assert failure.value.reason is Reason.TIMEOUT
    assert soon(lambda: not runs(marker))
    assert not Path(scratch).exists()


@pytest.mark.parametrize("child", ALL, indirect=True)
def test_a_killed_worker_leaves_no_process_and_no_file(child, tmp_path):
    marker, own_scratch = uuid.uuid4().hex, ask(child, "scratch")

    def work():
        (tmp_path / "scratch").write_text(ask(child, "scratch"))
        ask(child, "hang", marker)

    worker = multiprocessing.get_context("fork").Process(target=work)
    worker.start()
    assert soon(lambda: runs(marker))
    os.kill(worker.pid, signal.SIGKILL)
    worker.join()
    assert soon(lambda: not runs(marker) and not Path((tmp_path / "scratch").read_text()).exists())
    assert ask(child, "scratch") == own_scratch


def test_a_child_outlives_the_thread_that_started_it(child):
    scratches = []
    thread = threading.Thread(target=lambda: scratches.append(ask(child, "scratch")))
    thread.start()
    thread.join()
    assert scratches == [ask(child, "scratch")]


@pytest.mark.parametrize("child", ALL, indirect=True)
@pytest.mark.parametrize("action", ["read", "write", "tcp", "unix"])
def test_only_an_unconfined_child_reaches_our_files_and_sockets(child, action, tmp_path_factory):
    folder = tmp_path_factory.mktemp("own")
    (folder / "file").write_text("private")
    with (
        socket.create_server(("127.0.0.1", 0)) as tcp,
        socket.create_server(str(folder / "s"), family=socket.AF_UNIX) as unix,
    ):
        sockets = {"tcp": tcp.getsockname(), "unix": unix.getsockname()}
        request = ("connect", sockets[action]) if action in sockets else (action, str(folder / "file"))
        if active_sandbox() == "none":
            ask(child, *request)
        else:
            with pytest.raises(Failed, match=r"FileNotFoundError|PermissionError|ConnectionRefusedError"):
                ask(child, *request)


def test_a_demanded_sandbox_is_never_swapped_for_a_weaker_one(monkeypatch):
    monkeypatch.setenv("INKOUT_SANDBOX", "jail")
    with pytest.raises(UsageError, match="INKOUT_SANDBOX"):
        active_sandbox()
