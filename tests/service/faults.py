"""The fault run: `python -m tests.service.faults [FILES] [SEED]`.

Mixed files go in by every door, while workers, LibreOffice, Redis and the whole service get `kill -9` at random and
the disk fills up once. It exits 1 if a result is lost, doubled or partial, an original harmed, or a value left behind.
"""

import hashlib
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path
from random import Random
from typing import NamedTuple

from redis import Redis

from converters import sandbox
from fixtures.processes import OFFICE, REDIS, WORKER, kill, processes_of, still_running
from inkout.service.launch import INKOUT, running_service
from pipeline.artifact import Artifact
from tests.service.material import amount, artifact_in, note, traces, until

SUFFIXES = (".pdf", ".docx", ".png", ".xlsx", ".pdf", ".bad", ".docx")
DOORS = ("submit", "drop", "drop", "api")
"""The slowest comes first, so that the queue is still full when the fault strikes."""
SERVICE, SERVE_ALONE = "the whole service", "serve alone"
FILES_A_FAULT = 4
DISK_BYTES = 400 * 2**20


class Sent(NamedTuple):
    number: int
    path: Path
    pages: int
    values: set[str]

    @property
    def is_bad(self):
        return self.path.suffix == ".bad"


class Result(NamedTuple):
    artifact: Path | None
    message: str


def make_file(folder, number):
    suffix = SUFFIXES[number % len(SUFFIXES)]
    path, pages = folder / f"Dalia_Wexcombe_{number}{suffix}", 1 + number % 6 * (suffix == ".pdf")
    if suffix == ".bad":
        path.write_bytes(b"\x00\x01 no known format " + amount(number).encode())
        return Sent(number, path, 0, set())
    return Sent(number, path, pages, note(path, number, pages).values)


class Run:
    def __init__(self, service, folder, random):
        self.service, self.random = service, random
        self.inbox, self.out = folder / "in", folder / "out"
        self.uploads, self.submits, self.results = {}, [], {}
        self.faults, self.seen = Counter(), []
        self.in_mid_job, self.slowest_restart_s = 0, 0

    def send(self, file):
        door = DOORS[file.number % len(DOORS)]
        if door == "drop":
            shutil.copyfile(file.path, self.inbox / ".arriving")
            (self.inbox / ".arriving").rename(self.inbox / file.path.name)
        elif door == "submit":
            command = [*INKOUT, "submit", file.path, "-o", self.out, "--json"]
            known = self.job_ids()
            pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
            process = subprocess.Popen(command, env=self.service.env, text=True, **pipes)
            self.submits.append((file, process))
            until(lambda: process.poll() is not None or self.job_ids() - known, "a submitted job")
        elif (answer := self.service.http.post("/v1/jobs", content=file.path.read_bytes())).status_code == 202:
            self.uploads[file.number] = answer.json()["id"]
        else:
            self.results[file.number] = Result(None, answer.json()["message"])

    def job_ids(self):
        return {
            job["id"] for job in self.service.http.get("/v1/jobs?count=9999").json()["jobs"] if job["door"] == "submit"
        }

    def strike(self, fault):
        self.seen += processes_of(self.service)
        time.sleep(self.random.uniform(0, 0.2))
        self.in_mid_job += self.comes_about("*/work/document.pdf" if fault == OFFICE else "*/work")
        if fault in (SERVICE, SERVE_ALONE):
            self.restart(fault)
        elif fault == "disk":
            self.fill_disk()
        elif victims := processes_of(self.service, fault):
            kill([self.random.choice(victims)] if fault == WORKER else victims)
        else:
            return False
        self.faults[fault] += 1
        return True

    def comes_about(self, pattern):
        until_s = time.monotonic() + 1
        while time.monotonic() < until_s:
            with suppress(FileNotFoundError):
                if any((self.service.home / "spool").glob(pattern)):
                    return True
            time.sleep(0.005)
        return False

    def restart(self, fault):
        kill(processes_of(self.service) if fault == SERVICE else processes_of(self.service)[:1])
        self.service.stop()
        started = time.monotonic()
        self.service.start()
        self.slowest_restart_s = max(self.slowest_restart_s, time.monotonic() - started)

    def fill_disk(self):
        ballast, until_s = self.service.home.with_name("ballast"), time.monotonic() + 3
        with ballast.open("wb", buffering=0) as file:
            while time.monotonic() < until_s:
                with suppress(OSError):
                    while file.write(bytes(2**20)):
                        pass
                time.sleep(0.02)
            assert self.service.http.post("/v1/jobs", content=b"%PDF-").status_code == 429, "a full disk took a file"
        ballast.unlink()

    def collect(self, files):
        until(lambda: not list(self.inbox.glob("Dalia*")), "an empty drop folder")
        for number, job_id in self.uploads.items():
            job = self.service.wait(job_id)
            self.results[number] = Result(job["artifact"] and Path(job["artifact"]), job["message"] or job["status"])
        for file, process in self.submits:
            line, message = process.communicate()
            assert line, f"submit gave up on file {file.number}: {message}"
            artifact = json.loads(line)["artifact"]
            self.results[file.number] = Result(artifact and Path(artifact), message)
        for file in files:
            for original in self.inbox.glob(f"*/{file.path.name}"):
                assert file.number not in self.results, f"file {file.number} has two results"
                assert original.read_bytes() == file.path.read_bytes(), f"original {file.number} was harmed"
                slip = original.with_name(f"{original.name}.txt")
                done = original.parent.name == "done"
                self.results[file.number] = Result(artifact_in(slip) if done else None, slip.read_text())


def check_results(run, files):
    for file in files:
        assert file.number in run.results, f"file {file.number} was lost"
        artifact, message = run.results[file.number]
        if file.is_bad:
            assert not artifact, f"bad file {file.number} was published"
        else:
            assert artifact, f"file {file.number} was not sanitized: {message}"
            check_whole(Artifact(artifact), file)
    named = sorted(result.artifact for result in run.results.values() if result.artifact)
    present = sorted([*run.out.iterdir(), *(run.service.home / "results").iterdir()])
    assert named == present, f"results that no file accounts for: {set(named) ^ set(present)}"
    dropped = sum(DOORS[file.number % len(DOORS)] == "drop" for file in files)
    assert len(list(run.inbox.glob("*/*"))) == 2 * dropped, "an original or a note is doubled"


def check_whole(artifact, file):
    assert len(artifact.pages) == file.pages, f"file {file.number} lost pages"
    assert artifact.text.count(amount(file.number)) == file.pages, f"file {file.number} has the wrong text"
    for name, digest in artifact.manifest.files.items():
        assert hashlib.sha256((artifact.folder / name).read_bytes()).hexdigest() == digest, f"{name} is partial"


def check_side_channels(service, files):
    values = {"Wexcombe", *(value for file in files for value in file.values)}
    until(lambda: service.http.get("/healthz").json().get("open_jobs") == 0, "an empty queue")
    with Redis(unix_socket_path=str(service.home / "redis" / "redis.sock")) as redis:
        keys = b"".join(key + redis.dump(key) for key in redis.scan_iter())
    told = service.home.with_name("told")
    told.write_bytes(keys + service.http.get("/metrics").content)
    kept = [path for path in service.home.iterdir() if path.name != "results"]
    assert not (found := traces(values, told, service.log, *kept)), f"{len(found)} values were left behind"
    leftovers = {file.name for file in (service.home / "spool").rglob("*") if file.is_file()}
    assert leftovers == {"job.json", "outcome.json"}, f"the spool holds {leftovers}"


def fault_run(folder, count, seed):
    random = Random(seed)
    (folder / "files").mkdir()
    files = [make_file(folder / "files", number) for number in range(count)]
    rounds = count // FILES_A_FAULT
    restarts = max(1, rounds // 8)
    faults = [(WORKER, OFFICE, REDIS)[index % 3] for index in range(rounds - restarts - 1)]
    faults += [(SERVICE, SERVE_ALONE)[index % 2] for index in range(restarts)]
    random.shuffle(faults)
    faults.insert(random.randint(1, len(faults)), "disk" if os.path.ismount(folder / "disk") else WORKER)
    watch = "--watch", folder / "in", "-o", folder / "out"
    with running_service(folder / "disk" / "home", "--workers", "2", *watch, INKOUT_SETTLE_S="0.1") as service:
        run = Run(service, folder, random)
        for start, fault in zip(range(0, count, FILES_A_FAULT), faults, strict=True):
            for file in files[start : start + FILES_A_FAULT]:
                run.send(file)
            if not run.strike(fault):
                print(f"No {fault} was running when its turn came.")
        print(f"Faults: {dict(run.faults)}; {run.in_mid_job} of them while jobs were open.")
        print(f"The slowest restart took {run.slowest_restart_s:.1f} s.")
        run.collect(files)
        check_results(run, files)
        check_side_channels(service, files)
        run.seen += processes_of(service)
    assert not (alive := still_running(run.seen)), f"processes were left: {alive}"
    bad = sum(file.is_bad for file in files)
    print(f"{count} files: {count - bad} sanitized, {bad} bad ones refused.")
    print("None lost, doubled or partial; no original harmed; no value and no process left behind.")


def main(count="200", seed="1", folder=None):
    if folder:
        return fault_run(Path(folder), int(count), int(seed))
    with tempfile.TemporaryDirectory() as folder:
        (disk := Path(folder, "disk")).mkdir()
        command = [sys.executable, "-m", __spec__.name, count, seed, folder]
        if sandbox.works("bubblewrap"):
            # A small disk of its own, which it can fill without harm to anything else.
            command = ["bwrap", "--dev-bind", "/", "/", "--size", str(DISK_BYTES), "--tmpfs", disk, *command]
        else:
            print("The disk is not filled, since bubblewrap cannot make a small one here.")
        return subprocess.run(command, check=False).returncode


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
