import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest
from PIL import Image

from fixtures import scanner
from fixtures.judge import judge
from inkout import Artifact
from inkout.verification import verify
from pipeline.policy import Policy


def run(*arguments):
    return subprocess.run([sys.executable, "-m", "inkout", *arguments], capture_output=True, text=True, check=False)


@pytest.fixture
def sabotage(tmp_path, monkeypatch):
    """Run some Python first in every process that a command starts, outside the sandbox."""

    def install(code):
        (tmp_path / "sitecustomize.py").write_text(code)
        monkeypatch.setenv("PYTHONPATH", str(tmp_path))

    return install


def test_a_good_artifact_passes(artifact):
    assert list(verify(artifact.folder, Policy())) == []


def test_a_page_that_was_swapped_for_the_original_is_read_despite_the_mismatch(document, artifact):
    scanner.save([next(scanner.drawn(document.path, document.known_pages(), dpi=150))], artifact.pages[0])
    result = run("verify", artifact.folder)
    assert result.returncode == 1
    for fault in ("page-001.png: differs from the manifest", "is not black", "PERSON is readable"):
        assert fault in result.stdout
    assert "page-002" not in result.stdout
    assert [value for value in document.values if value in result.stdout] == []


def test_text_is_scanned_even_without_a_manifest_or_readable_pages(artifact):
    for page in artifact.pages:
        page.write_bytes(b"no picture")
    (artifact.folder / "manifest.json").write_text("{")
    (artifact.folder / "text.md").write_text("Hello [PERSON_1],\nwrite to corin@example.org.")
    assert [str(fault).split(". ")[0] for fault in verify(artifact.folder, Policy())] == [
        "manifest.json: is missing or damaged",
        "page-001.png: could not be checked",
        "page-002.png: could not be checked",
        "text.md, line 2: EMAIL is readable",
    ]


def test_sanitize_with_verify_covers_what_the_first_reading_missed(document, sabotage, tmp_path):
    sabotage("from pipeline.detection.detector import Detector\nDetector.candidates = lambda *_, **__: []")
    known = document.known_pages()[:1]
    for options, all_readable in (([], True), (["--verify"], False)):
        out = tmp_path / str(all_readable)
        assert run("sanitize", document.path, "-o", out, "--pages", "1", *options).returncode == 0
        [artifact] = map(Artifact, out.iterdir())
        assert judge(artifact.pages, known).readable_percent == (100 if all_readable else 0)
        assert any(value.text in artifact.text for value in known[0].values) == all_readable


def test_the_smoke_job_fails_when_painting_is_switched_off(sabotage, tmp_path):
    sabotage("import pipeline.painting\npipeline.painting.paint = lambda *_: None")
    (tmp_path / "values.txt").write_text("Domanda di iscrizione\r\n", encoding="utf-8-sig")
    sample = Path(__file__).parents[2] / "fixtures" / "samples" / "form-it.docx"
    result = run("smoke", sample, "-o", tmp_path / "report", "--values", tmp_path / "values.txt")
    [failure] = ElementTree.parse(tmp_path / "report" / "junit.xml").iter("failure")
    assert result.returncode == 1
    for fault in ("is not black", "EMAIL is readable", "TERM is readable"):
        assert fault in failure.text
    assert Image.open(tmp_path / "report" / "contact-sheet.png").size == (420, 560)
