"""Every sample, through the command line, judged on its final pixels."""

import json
import re
import subprocess
import sys

import cv2
import pytest

from fixtures import scanner
from fixtures.documents import samples
from fixtures.judge import blacked_out, judge
from inkout import Artifact

NAMES = [
    "letter-en.docx",
    "form-it.docx",
    "staff-de.xlsx",
    "letter-de.pdf",
    "staff-en.pdf",
    "scan-it.pdf",
    "form-de.jpg",
    "form-en.tiff",
    "letter-en.png",
]


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    folder, out = tmp_path_factory.mktemp("samples"), tmp_path_factory.mktemp("out")
    documents = {str(document.path): document for document in samples(folder)}
    command = [sys.executable, "-m", "inkout", "sanitize", folder, "-o", out, "--json"]
    lines = map(json.loads, subprocess.run(command, check=True, capture_output=True).stdout.splitlines())
    results = {documents[line["input"]].path.name: (documents[line["input"]], line["artifact"]) for line in lines}
    assert sorted(results) == sorted(NAMES)
    return results


@pytest.fixture(params=NAMES)
def sample(request, results):
    document, folder = results[request.param]
    return document, Artifact(folder)


def test_no_value_is_readable_and_the_plain_words_are(sample):
    document, artifact = sample
    verdict = judge(artifact.pages, document.known_pages())
    assert verdict.readable == []
    assert verdict.kept_percent >= 93


def test_no_file_of_the_artifact_holds_a_value(sample):
    document, artifact = sample
    words = " ".join(word.text for page in artifact.words for word in page.words)
    written = " ".join([*artifact.text.split(), words, (artifact.folder / "manifest.json").read_text()])
    assert [value for value in document.values if re.search(rf"\b{re.escape(value)}\b", written)] == []


def test_the_manifest_describes_the_pages(sample):
    _, artifact = sample
    assert re.fullmatch(r"\d{8}-\d{6}-[0-9a-f]+", artifact.folder.name)
    assert {path.name for path in artifact.folder.iterdir()} == {
        *(f"page-{number:03}.png" for number in range(1, len(artifact.pages) + 1)),
        *("text.md", "words.json", "manifest.json"),
    }
    for path, page in zip(artifact.pages, artifact.manifest.pages, strict=True):
        black = blacked_out(path)
        assert black.shape == (page.height, page.width)
        assert page.boxes
        for box in page.boxes:
            assert (cv2.imread(str(path), cv2.IMREAD_GRAYSCALE)[box.position.slices] == 0).mean() > 0.5
            assert box.placeholder in artifact.text


@pytest.mark.parametrize("name", ["letter-de.pdf", "staff-en.pdf", "form-de.jpg", "letter-en.png"])
def test_the_judge_fails_an_unredacted_page(results, name, tmp_path):
    document, _ = results[name]
    pages = [document.path]
    if document.path.suffix == ".pdf":
        drawn = scanner.drawn(document.path, document.known_pages())
        pages = [scanner.save([page], tmp_path / f"{number}.png") for number, page in enumerate(drawn)]
    verdict = judge(pages, document.known_pages())
    assert (verdict.readable_percent, verdict.kept_percent) == (100, 100)


def test_the_judge_fails_a_page_that_is_all_black(results, tmp_path):
    document, _ = results["letter-en.png"]
    cv2.imwrite(str(tmp_path / "black.png"), cv2.imread(str(document.path)) * 0)
    verdict = judge([tmp_path / "black.png"], document.known_pages())
    assert (verdict.readable_percent, verdict.kept_percent) == (0, 0)


@pytest.mark.parametrize("name", ["letter-en.docx", "letter-de.pdf", "staff-de.xlsx"])
def test_born_digital_pages_need_no_ocr(results, name):
    assert {page.read for page in Artifact(results[name][1]).manifest.pages} == {"text layer"}


@pytest.mark.parametrize("name", ["staff-de.xlsx", "staff-en.pdf"])
def test_a_list_becomes_a_markdown_table(results, name):
    rows = [line for line in Artifact(results[name][1]).text.splitlines() if line.startswith("|")]
    cells = r"\| \[PERSON_\w+\] \| \w+ \| \[EMAIL_\w+\] \| \[PHONE_\w+\] \| \[BIRTHDATE_\w+\] \| [\d.]+ \|"
    assert len(rows) == 22
    assert [row for row in rows[2:] if not re.fullmatch(cells, row)] == []
