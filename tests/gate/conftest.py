import json
from pathlib import Path

import pytest
from typer.testing import CliRunner

from inkout.cli import app


@pytest.fixture
def write(tmp_path, monkeypatch):
    """Fills an empty working folder."""
    monkeypatch.chdir(tmp_path)

    def write_files(files):
        for name, content in files.items():
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())

    return write_files


@pytest.fixture
def run():
    return lambda *arguments: CliRunner().invoke(app, ["scan", *map(str, arguments)], catch_exceptions=False)


@pytest.fixture
def found(run):
    """Returns the named parts of each finding."""

    def scan(*arguments, parts="path kind"):
        result = run(*arguments, "--format", "json")
        findings = json.loads(result.stdout)["findings"]
        assert result.exit_code == bool(findings)
        return [" ".join(str(finding.get(part)) for part in parts.split()) for finding in findings]

    return scan
