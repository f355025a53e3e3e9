import subprocess
import sys
from pathlib import Path

import pytest
from typer.testing import CliRunner

import inkout
from inkout.cli import app
from pipeline.masking.decoding import decode

SHEET = "größe;e-mail\r\n„groß“ für 5 €;jörg@example.org\r\n"
MASKED = "größe;e-mail\r\n„groß“ für 5 €;[EMAIL_1]\r\n"
ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "cp1252"]


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("INKOUT_HOME", str(tmp_path))


def run(*arguments, content=b""):
    return CliRunner().invoke(app, arguments, input=content, catch_exceptions=False).stdout_bytes


def test_a_pipe_is_masked_and_another_process_restores_it():
    def pipe(command, content):
        arguments = [sys.executable, "-m", "inkout", command, "--vault", "case"]
        return subprocess.run(arguments, input=content, capture_output=True, check=True).stdout

    assert pipe("text", SHEET.encode()) == MASKED.encode()
    assert pipe("restore", MASKED.encode()) == SHEET.encode()


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_a_file_keeps_its_encoding_and_line_ends(tmp_path, encoding):
    (tmp_path / "sheet.csv").write_bytes(SHEET.encode(encoding))
    assert run("text", str(tmp_path / "sheet.csv")) == MASKED.encode(encoding)


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
def test_a_file_keeps_its_byte_order(encoding):
    assert run("text", content=f"\ufeff{SHEET}".encode(encoding)) == f"\ufeff{MASKED}".encode(encoding)


@pytest.mark.parametrize("encoding", ENCODINGS)
@pytest.mark.parametrize("text", ["", "ä", "Müller", "\x1b[1mMüller", "# coding: utf-16\nü", "x" * 9000 + "é"], ids=len)
def test_short_and_odd_texts_decode_rightly(text, encoding):
    assert decode(text.encode(encoding)).text == text


@pytest.mark.parametrize(("text", "encoding"), [("Säckingen, Ußweg", "cp1252"), ("名前,住所\r\n佐藤,東京", "cp932")])
def test_the_first_encoding_that_fits_wins(text, encoding):
    assert decode(text.encode(encoding), ["cp1252", "cp932"]).text == text


def test_a_value_that_the_encoding_lacks_is_not_mangled():
    run("text", "--vault", "case", content="łucja@example.org".encode())
    assert run("restore", "--vault", "case", content=b"[EMAIL_1]") == "łucja@example.org".encode()
    with pytest.raises(inkout.Refused, match="Save the input as UTF-8"):
        run("restore", "--vault", "case", content="für [EMAIL_1]".encode("cp1252"))


@pytest.mark.parametrize("content", [b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\2\xbc", "pia@example.org".encode("utf-16-le")])
def test_what_is_not_text_is_refused(content):
    with pytest.raises(inkout.Refused, match="not text"):
        run("text", content=content)


@pytest.mark.parametrize("content", [b"%PDF-1.4\n%\x93\x8c\x8b\x9e\n1 0 obj", rb"{\rtf1 J\'f6rg}"])
def test_a_document_that_looks_like_text_is_refused(content):
    with pytest.raises(inkout.Refused, match="inkout sanitize"):
        run("text", content=content)


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_a_full_disk_is_named():
    with Path("/dev/full").open("wb") as full:
        command = [sys.executable, "-m", "inkout", "text"]
        result = subprocess.run(command, input=b"123", stdout=full, stderr=subprocess.PIPE, check=False)
    assert result.returncode == 1
    assert result.stderr.startswith(b"inkout: The output is not complete (No space left")


def test_stray_nuls_stay_where_they_are():
    assert run("text", content=b"pia@example.org\0\0\0\0 ok\0\n") == b"[EMAIL_1]\0\0\0\0 ok\0\n"


def test_the_operator_can_lower_the_size_limit(monkeypatch):
    monkeypatch.setenv("INKOUT_LIMITS_DOCUMENT_TEXT_BYTES", "10")
    with pytest.raises(inkout.Refused, match="more than 10 bytes"):
        run("text", content=b"pia@example.org")


def test_vaults_are_listed_and_forgotten():
    run("text", "--vault", "case-7.b", content=b"pia@example.org, corin@example.org")
    assert run("vault", "list") == b"case-7.b\t2\n"
    run("vault", "forget", "case-7.b")
    assert run("vault", "list") == b""
    with pytest.raises(inkout.UsageError, match="no vault named"):
        run("restore", "--vault", "case-7.b", content=b"[EMAIL_1]")
