"""Starts a real `inkout serve` from Python, for the smoke job, tests and benchmarks."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import httpx

START_S = 180
INKOUT = [sys.executable, "-P", "-m", "inkout"]


class RunningService:
    """`url`, `token`, `http` and `process` change with each start."""

    def __init__(self, home: Path, arguments: Sequence[str | Path], env: Mapping[str, str]) -> None:
        self.home = home
        self.log = home.with_name(f"{home.name}.log")
        self.env = {**os.environ, "INKOUT_HOME": str(home), **env}
        self._arguments = arguments

    def start(self) -> None:
        address = self.home / "service.json"
        address.unlink(missing_ok=True)
        with self.log.open("ab") as log:
            self.process = subprocess.Popen([*INKOUT, "serve", *self._arguments], env=self.env, stdout=log, stderr=log)
        until = time.monotonic() + START_S
        while not address.exists():
            if self.process.poll() is not None or time.monotonic() > until:
                self.process.terminate()
                raise RuntimeError(f"The service did not start:\n{self.log.read_text()}")
            time.sleep(0.05)
        self.url, self.token = (json.loads(address.read_text())[key] for key in ("url", "token"))
        headers = {"Authorization": f"Bearer {self.token}"}
        self.http = httpx.Client(base_url=self.url, headers=headers, timeout=START_S, trust_env=False)

    def stop(self) -> None:
        self.http.close()
        self.process.terminate()
        self.process.wait(START_S)

    def inkout(self, *arguments: str | Path) -> subprocess.CompletedProcess[str]:
        """Run a command that has the same INKOUT_HOME."""
        return subprocess.run([*INKOUT, *arguments], env=self.env, capture_output=True, text=True, check=False)

    def post(self, file: Path, **options: Any) -> str:
        """Upload a file and return its job's id."""
        return str(
            self.http.post("/v1/jobs", content=file.read_bytes(), params=options).raise_for_status().json()["id"]
        )

    def wait(self, job_id: str) -> dict[str, Any]:
        job: dict[str, Any] = self.http.get(f"/v1/jobs/{job_id}", params={"wait": START_S - 1}).json()
        return job


@contextmanager
def running_service(home: Path, *arguments: str | Path, **env: str) -> Iterator[RunningService]:
    """Start `inkout serve ARGUMENTS` with this INKOUT_HOME and wait until it is ready. Its log lies beside `home`."""
    service = RunningService(home, arguments, env)
    service.start()
    try:
        yield service
    finally:
        service.stop()
