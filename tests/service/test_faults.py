import subprocess
import sys
from pathlib import Path


def test_a_short_fault_run_loses_nothing():
    command = [sys.executable, "-m", "tests.service.faults", "20"]
    run = subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, text=True, check=False)
    assert run.returncode == 0, run.stdout + run.stderr
    assert "None lost" in run.stdout
