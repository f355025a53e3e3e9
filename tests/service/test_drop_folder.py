"""The drop folder of a real service."""

import shutil
import time
from pathlib import Path

import pytest

from fixtures.processes import OFFICE, processes_of
from inkout.service.launch import running_service
from pipeline.artifact import Artifact
from tests.service.material import amount, artifact_in, note, traces, until


@pytest.fixture(scope="module")
def service(tmp_path_factory):
    folder = tmp_path_factory.mktemp("drop")
    arguments = "--workers", "1", "--watch", folder / "in", "-o", folder / "out", "--pages", "1-3"
    settings = {"INKOUT_SETTLE_S": "0.2", "INKOUT_PATIENCE_S": "8", "INKOUT_LIMITS_DOCUMENT_CONVERT_S": "12"}
    with running_service(folder / "home", *arguments, **settings) as service:
        yield service


@pytest.fixture
def inbox(service):
    return service.home.with_name("in")


@pytest.fixture
def out(service):
    folder = service.home.with_name("out")
    for artifact in folder.iterdir():
        shutil.rmtree(artifact)
    return folder


def note_beside(original):
    until(lambda: original.is_symlink() or original.exists(), f"the move of {original.name}")
    return original.with_name(f"{original.name}.txt")


def text_of(original):
    return Artifact(artifact_in(note_beside(original))).text


def test_a_scanner_that_pauses_gets_one_whole_result(inbox, out, tmp_path):
    """test_arrivals.py has the same with the default waits and pauses of 30 seconds."""
    content = note(tmp_path / "whole.pdf", 1, pages=3).path.read_bytes()
    for burst in (b"", content[:1000], content[1000:-40], content[-40:]):
        time.sleep(1)
        assert not list(out.iterdir())
        with (inbox / "scan.pdf").open("ab") as file:
            file.write(burst)
    assert text_of(inbox / "done" / "scan.pdf").count(amount(1)) == 3
    assert len(list(out.iterdir())) == 1


def test_the_options_of_serve_apply(inbox):
    note(inbox / "four.pdf", 1, pages=4)
    assert text_of(inbox / "done" / "four.pdf").count(amount(1)) == 3


def test_eight_documents_at_once_get_their_own_results(inbox, out):
    for number in range(8):
        note(inbox / f"{number}.docx", number)
    for number in range(8):
        assert amount(number) in text_of(inbox / "done" / f"{number}.docx")
    assert len(list(out.iterdir())) == 8


def test_a_corrupt_file_and_a_hanging_converter_hold_up_nothing(service, inbox, out):
    note_beside(inbox / "done" / note(inbox / "warm.docx", 1).path.name)
    for process in processes_of(service, OFFICE):
        process.suspend()
    (inbox / "a-corrupt.pdf").write_bytes(corrupt := b"%PDF-1.7\nnothing else\n%%EOF\n")
    hanging = note(inbox / "b-hangs.docx", 1).path.read_bytes()
    for number in range(5):
        note(inbox / f"good-{number}.pdf", number)

    for number in range(5):
        assert amount(number) in text_of(inbox / "done" / f"good-{number}.pdf")
    for name, content, reason in [("a-corrupt.pdf", corrupt, "(corrupt)"), ("b-hangs.docx", hanging, "(timeout)")]:
        assert reason in note_beside(inbox / "failed" / name).read_text()
        assert (inbox / "failed" / name).read_bytes() == content
    assert len(list(out.iterdir())) == 6


def test_a_name_stays_out_of_all_that_is_shared(service, inbox, out):
    name = Path("clients/Wexcombe/Dalia_Wexcombe_results.pdf")
    document = note(inbox / name, 1)
    assert artifact_in(note_beside(inbox / "done" / name)).parent == out
    assert not traces({"Wexcombe", *document.values}, out, service.home, service.log)


def test_an_original_never_replaces_another(inbox, out):
    for number, name in enumerate(["again.pdf", "again (2).pdf"]):
        note(inbox / "again.pdf", number)
        note_beside(inbox / "done" / name)
    assert amount(0) in text_of(inbox / "done" / "again.pdf")
    assert amount(1) in text_of(inbox / "done" / "again (2).pdf")


def test_the_same_file_dropped_again_gets_a_new_result(inbox, out, tmp_path):
    source = note(tmp_path / "same.pdf", 1).path
    for name in ["same.pdf", "same (2).pdf"]:
        shutil.copy2(source, inbox)
        note_beside(inbox / "done" / name)
    assert len(list(out.iterdir())) == 2


def test_the_longest_name_gets_a_note(inbox, out):
    note(inbox / "long" / f"{'ü' * 125}x.pdf", 1)
    [original] = until(lambda: list((inbox / "done" / "long").glob("*.pdf")))
    assert amount(1) in text_of(original)


def test_litter_is_ignored_and_a_link_is_not_followed(inbox, out, tmp_path):
    litter = [inbox / name for name in ("~$letter.docx", ".DS_Store", "Thumbs.db", "scan.pdf.part")]
    for file in litter:
        file.write_text("litter")
    (inbox / "link.pdf").symlink_to(note(tmp_path / "private.pdf", 1).path)
    assert "link" in note_beside(inbox / "failed" / "link.pdf").read_text()
    assert all(file.exists() for file in litter)
    assert not list(out.iterdir())
