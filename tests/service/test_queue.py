"""What the queue does when workers are missing, busy or dying. Workers join and leave by `inkout worker`."""

import os
import signal
import subprocess
import sys
from contextlib import contextmanager

import pytest

from fixtures.processes import OFFICE, processes_of, still_running
from inkout.service.launch import INKOUT, running_service
from pipeline.errors import Failed, Reason
from tests.service.material import PATIENCE_S, note, traces, until
from workers.options import Options
from workers.queue.broker import Broker
from workers.queue.processes import redis_url
from workers.queue.tickets import issue_round, lost
from workers.spool import Job, Spool
from workers.steps import Stage, next_steps, run_step

BACKLOG = 4
WHEN_A_PAGE_IS_DRAWN = """
import os, sys, time

def hook(event, arguments):
    path = str(arguments[0]) if event == "open" else ""
    if path.endswith("work/converted") and os.path.getsize(path.replace("converted", "original")) == {size}:
        with open({marks!r}, "a") as marks:
            marks.write("x")
        {action}

if "celery" in sys.orig_argv:
    sys.addaudithook(hook)
"""


@pytest.fixture(scope="module")
def service(tmp_path_factory):
    home = tmp_path_factory.mktemp("queue") / ("too long for a socket " * 4)
    with running_service(home, "--workers", "0", INKOUT_BACKLOG=str(BACKLOG)) as service:
        yield service


@pytest.fixture
def broker(service, monkeypatch):
    monkeypatch.setenv("INKOUT_HOME", str(service.home))
    broker = Broker(redis_url())
    yield broker
    broker.close()


@contextmanager
def worker(service, *arguments, **env):
    with subprocess.Popen([*INKOUT, "worker", "--workers", "1", *arguments], env=service.env | env) as process:
        try:
            yield
        finally:
            process.terminate()


def rigged(file, action):
    """The environment of a worker that does this at each page of the file, and a file that counts the times."""
    (marks := file.with_name("marks")).touch()
    code = WHEN_A_PAGE_IS_DRAWN.format(size=file.stat().st_size, marks=str(marks), action=action)
    file.with_name("sitecustomize.py").write_text(code)
    return {"PYTHONPATH": str(file.parent)}, marks


def ended_at(service, job_id):
    service.wait(job_id)
    return Job(service.home / "spool" / job_id).ended_at()


def test_an_attachment_goes_ahead_of_a_full_backlog(service, broker, tmp_path):
    document = note(tmp_path / "Wexcombe.pdf", 1)
    bulk = [service.post(document.path, name="Wexcombe", keep_names=True) for _ in range(BACKLOG)]
    turned_away = service.http.post("/v1/jobs", content=document.path.read_bytes())
    assert (turned_away.status_code, turned_away.headers["Retry-After"]) == (429, "2")
    attachment = service.post(document.path, limits="attachment")
    assert service.http.get(f"/v1/jobs/{attachment}?wait=0.1").json()["status"] == "queued"

    assert broker.queued() == {f"{job}/convert-0" for job in [*bulk, attachment]}
    assert traces({attachment, "Wexcombe", *document.values}, service.home / "redis") == [attachment]

    cancelled = bulk.pop()
    assert service.http.delete(f"/v1/jobs/{cancelled}").status_code == 204
    assert not (service.home / "spool" / cancelled).exists()
    with worker(service):
        assert ended_at(service, attachment) < min(ended_at(service, job) for job in bulk)


def test_lost_messages_are_sent_again_and_queues_can_be_split(service, broker, tmp_path):
    job = service.post(note(tmp_path / "scan.png", 1).path)
    broker.redis.flushall()
    with worker(service, "--queues", "convert,rasterize,redact"):
        until(lambda: broker.redis.llen("ocr:1"))
        assert service.http.get(f"/v1/jobs/{job}").json()["status"] == "running"
        with worker(service, "--queues", "ocr"):
            assert service.wait(job)["status"] == "sanitized"


def test_an_attachment_waits_for_one_page_at_most(service, tmp_path):
    book, attachment = note(tmp_path / "book.pdf", 1, pages=4).path, note(tmp_path / "note.pdf", 2).path
    # Each page of the book waits until the test has counted it and cleared the marks.
    env, marks = rigged(book, "while os.path.getsize(marks.name): time.sleep(0.02)")
    with worker(service, **env):
        bulk = service.post(book)
        until(marks.read_text)
        urgent = service.post(attachment, limits="attachment")
        marks.write_text("")
        assert service.wait(urgent)["status"] == "sanitized"
        assert service.http.get(f"/v1/jobs/{bulk}").json()["pages_read"] == 1
        until(lambda: marks.write_text("") or service.http.get(f"/v1/jobs/{bulk}").json()["artifact"])
    assert service.wait(bulk)["pages"] == 4


def test_a_file_that_kills_its_worker_fails_and_holds_up_nothing(service, tmp_path):
    poison, good = note(tmp_path / "poison.pdf", 1, pages=80).path, note(tmp_path / "good.docx", 2).path
    env, marks = rigged(poison, "os.kill(os.getpid(), 9)")
    with worker(service, **env):
        failed, finished = map(service.wait, [service.post(poison), service.post(good)])
    assert len(marks.read_text()) < 10, "it killed a worker on each of its 20 tickets"
    assert (failed["status"], finished["status"]) == ("failed", "sanitized")
    assert "died 3 times" in failed["message"]
    assert not (service.home / "spool" / failed["id"] / "work").exists()


def test_a_converter_that_exits_0_without_output_has_failed(service, tmp_path):
    (program := tmp_path / "office" / "program").mkdir(parents=True)
    for name in ("soffice", "soffice.bin", "libpythonloaderlo.so"):
        (program / name).write_text("#!/bin/sh\nexit 0\n")
        (program / name).chmod(0o755)
    (program / "versionrc").write_text("[Version]\nbuildid=1\n")
    with worker(service, PATH=f"{program}{os.pathsep}{service.env['PATH']}"):
        letter, pdf = (service.wait(service.post(note(tmp_path / name, 1).path)) for name in ("a.docx", "b.pdf"))
    assert (letter["status"], letter["artifact"], pdf["status"]) == ("failed", None, "sanitized")


def test_text_needs_no_worker(service):
    until(lambda: service.http.get("/healthz").json()["workers"] == 0)
    assert service.http.post("/v1/redact", json={"text": "To pia@example.org"}).json() == {"text": "To [EMAIL_1]"}


@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGKILL])
def test_stopping_leaves_no_process_and_a_restart_resumes(tmp_path, stop):
    letter = note(tmp_path / "letter.docx", 1).path
    with running_service(tmp_path / "home", "--workers", "1") as service:
        service.wait(service.post(letter))
        processes = processes_of(service)
        for process in processes_of(service, OFFICE):
            process.suspend()
        job = service.post(letter)
        ticket = service.home / "spool" / job / "work" / "tickets" / "convert-0"
        until(lambda: ticket.stat().st_size, "a worker in the middle of a step")

        service.process.send_signal(stop)
        service.stop()
        if stop == signal.SIGTERM:
            assert (service.process.returncode, still_running(processes)) == (0, [])
            assert not (service.home / "service.json").exists()
            assert ticket.stat().st_size == 0, "a clean stop counted as a death"
        until(lambda: not still_running(processes))
        assert service.inkout("status").returncode == 2

        (leftover := service.home / "spool" / ".upload-1").write_text("half an original")
        service.start()
        assert not leftover.exists()
        assert service.wait(job)["status"] == "sanitized"


def test_a_job_has_a_deadline_and_then_expires(tmp_path):
    hours = {"INKOUT_DEADLINE_HOURS": str(1 / 3600), "INKOUT_KEEP_HOURS": str(1 / 3600)}
    with running_service(tmp_path / "home", "--workers", "0", **hours) as service:
        job = service.wait(service.post(note(tmp_path / "letter.pdf", 1).path))
        assert (job["status"], job["reason"]) == ("failed", "timeout")
        assert 1.5 < job["expires_at"] - job["admitted_at"] < PATIENCE_S
        until(lambda: not list((service.home / "spool").iterdir()))


@pytest.mark.parametrize("command", ["serve", "worker"])
def test_a_wrong_setting_is_named_and_no_password_shown(service, command):
    env = service.env | {"INKOUT_HOME": f"{service.home}2", "INKOUT_REDIS_URL": "http://:swordfish@localhost"}
    run = subprocess.run([*INKOUT, command], env=env, capture_output=True, text=True, check=False)
    assert (run.returncode, "INKOUT_REDIS_URL" in run.stderr, "swordfish" in run.stderr) == (2, True, False)


@pytest.fixture
def job(tmp_path):
    return Spool(tmp_path).admit(note(tmp_path / "letter.pdf", 1, pages=9).path, Options(), tmp_path / "out")


def test_a_round_is_issued_once_and_a_ticket_held_once(job):
    [convert] = issue_round(job)
    assert issue_round(job) == []
    with convert.held() as first, convert.held() as second:
        assert (first, second, lost(job, set())) == (True, False, [])
    assert (lost(job, set()), lost(job, {convert.id})) == ([convert], [])
    run_step(job, *convert.steps)
    convert.file.unlink()
    assert [ticket.name for ticket in issue_round(job)] == ["rasterize-1-2-3", "rasterize-4-5-6", "rasterize-7-8-9"]


def test_a_job_whose_artifact_is_out_cannot_fail(job, monkeypatch):
    while (step := next_steps(job)[0]).stage is not Stage.PUBLISH:
        run_step(job, step)
    with monkeypatch.context() as patch:
        patch.setattr(Job, "end", lambda *_: sys.exit("killed before the outcome"))
        with pytest.raises(SystemExit):
            run_step(job, step)
    job.fail(Failed(Reason.TIMEOUT, "Too late."))
    assert job.outcome().artifact == f"{job.record.out}/{job.id}"
