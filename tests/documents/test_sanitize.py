"""`inkout.sanitize` and `inkout sanitize`: options, bad files, and what is left behind."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path
from random import Random

import pypdfium2
import pytest

import inkout
from fixtures.content import Content, letter
from fixtures.documents import born_digital
from fixtures.judge import judge
from fixtures.writers import write_pdf


def run(*arguments):
    return subprocess.run([sys.executable, "-m", "inkout", *arguments], capture_output=True, text=True, check=False)


def pdf_saying(path, *pages):
    content = Content("en", Random(0))
    for lines in pages:
        content.paragraph(*lines)
        content.blocks.append(content.blocks[-1]._replace(kind="page break"))
    return write_pdf(content, path)


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


def test_bad_files_get_their_reason_and_the_others_finish(tmp_path, out):
    good = write_pdf(letter("en", 3), tmp_path / "c good.pdf")
    (tmp_path / "a empty.pdf").touch()
    (tmp_path / "b cut.pdf").write_bytes(good.read_bytes()[:200])
    (tmp_path / "~$lock.docx").write_bytes(b"\x07someone")
    result = run("sanitize", tmp_path, "-o", out, "--json")
    lines = [json.loads(line) for line in result.stdout.splitlines()]
    [artifact] = out.iterdir()
    assert result.returncode == 1
    assert lines == [
        {"input": str(tmp_path / "a empty.pdf"), "status": "refused", "reason": "empty", "artifact": None},
        {"input": str(tmp_path / "b cut.pdf"), "status": "refused", "reason": "corrupt", "artifact": None},
        {"input": str(good), "status": "sanitized", "reason": None, "artifact": str(artifact)},
    ]
    assert list(Path(os.environ["INKOUT_HOME"], "runs").iterdir()) == []


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--pages", "5-2"], "page range"),
        (["--limits", "huge"], "no limits named"),
        (["--policy", "lax"], "policy"),
        (["missing.pdf"], "no file or folder"),
    ],
)
def test_a_wrong_option_is_named_before_any_work(options, cause, tmp_path, out):
    result = run("sanitize", pdf_saying(tmp_path / "a.pdf", ["Hello"]), "-o", out, *options)
    assert (result.returncode, cause in result.stderr, out.exists()) == (2, True, False)


def test_the_page_limit_counts_the_range(tmp_path, out):
    long = pdf_saying(tmp_path / "long.pdf", *([f"This is sheet {number}."] for number in range(1, 23)))
    with pytest.raises(inkout.Refused) as refusal:
        inkout.sanitize(long, out, limits="attachment")
    assert (refusal.value.reason, list(out.iterdir())) == ("too_many_pages", [])
    artifact = inkout.sanitize(long, out, limits="attachment", pages="21-40")
    assert [page.name for page in artifact.pages] == ["page-021.png", "page-022.png"]
    assert "sheet 21." in artifact.text
    assert "sheet 20." not in artifact.text


def test_a_value_is_covered_on_every_page_and_across_a_page_break(tmp_path, out):
    pages = (
        ["Please call Marisol Thackwray.", "Pay into DE13 9999 9999"],
        ["0004 7110 82 by Friday.", "thackwray"],
    )
    text = inkout.sanitize(pdf_saying(tmp_path / "a.pdf", *pages), out).text
    assert "by Friday." in text
    assert [part for part in ("9999", "7110", "hackwray") if part in text] == []


def test_documents_agree_through_a_vault(tmp_path, out):
    first = pdf_saying(tmp_path / "a.pdf", ["Write to corin@example.org or dalia@example.org today."])
    second = pdf_saying(tmp_path / "b.pdf", ["Write to dalia@example.org today."])
    inkout.sanitize(first, out, vault="agree")
    assert "[EMAIL_2]" in inkout.sanitize(second, out, vault="agree").text
    assert "[EMAIL_1]" in inkout.sanitize(second, out).text


def test_a_wrapped_value_is_restored_without_its_line_break(tmp_path, out):
    lines = ["Please call Mrs Marisol", "Thackwray today, or else Mr Corin Ash-", "grove. Mrs Marisol Thackwray knows."]
    text = inkout.sanitize(pdf_saying(tmp_path / "a.pdf", lines), out, vault="wrapped").text
    assert re.findall(r"\[\w+\]", text) == ["[PERSON_1]", "[PERSON_2]", "[PERSON_1]"]
    (tmp_path / "answer").write_text("[PERSON_1] and [PERSON_2]")
    assert run("restore", tmp_path / "answer", "--vault", "wrapped").stdout == "Marisol Thackwray and Corin Ashgrove"


def test_kept_names_are_masked_and_never_collide(tmp_path, out):
    file = pdf_saying(tmp_path / "Dalia_Wexcombe_results.pdf", ["Dear Dalia Wexcombe,", "all is well."])
    first, second = (inkout.sanitize(file, out, keep_names=True).folder for _ in range(2))
    assert first.name == "PERSON_1_results"
    assert second.name.startswith("PERSON_1_results-")


def test_the_pdf_is_searchable_by_the_words_that_stayed(tmp_path, out):
    document = born_digital(letter("de", 4), tmp_path / "letter.pdf")
    artifact = inkout.sanitize(document.path, out, pdf=True)
    with pypdfium2.PdfDocument(artifact.pdf) as pdf:
        text = " ".join(pdf[0].get_textpage().get_text_range().split())
        [picture] = pdf[0].get_objects([pypdfium2.raw.FPDF_PAGEOBJ_IMAGE])
        picture.get_bitmap().to_pil().save(tmp_path / "inside.png")
    assert "Mit freundlichen Grüßen" in text
    assert [value for value in document.values if value in text] == []
    assert judge([tmp_path / "inside.png"], document.known_pages()).readable == []


def test_the_same_file_gives_the_same_pixels_and_stays_as_it_was(tmp_path, out):
    file = write_pdf(letter("it", 5), tmp_path / "LETTER.JPG")
    before = file.read_bytes()
    first, second = (inkout.sanitize(file, out) for _ in range(2))
    assert first.folder != second.folder
    assert (first.pages[0].read_bytes(), first.text) == (second.pages[0].read_bytes(), second.text)
    assert file.read_bytes() == before
