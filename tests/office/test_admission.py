import contextlib
import io
import random
import struct
import zipfile
from pathlib import Path

import docx
import openpyxl
import pptx
import pytest
from PIL import Image

from converters.admission import admit
from pipeline.errors import Refused
from pipeline.limits import Limits


@pytest.fixture
def verdict(tmp_path):
    def run(content, **limits):
        path = tmp_path / "wrong.PNG"
        path.write_bytes(content if isinstance(content, bytes) else content.read_bytes())
        try:
            return admit(path, Limits(**limits)).name
        except Refused as refusal:
            return refusal.reason.value

    return run


def zipped(members, compression=zipfile.ZIP_DEFLATED):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", compression) as archive:
        for name, content in members:
            archive.writestr(name, content)
    return packed.getvalue()


ODT = ("mimetype", "application/vnd.oasis.opendocument.text")


@pytest.mark.parametrize("name", ["png", "jpeg", "tiff", "webp", "bmp", "gif", "pdf"])
def test_the_content_names_the_format(verdict, name):
    picture = io.BytesIO()
    Image.new("RGB", (8, 8)).save(picture, name)
    assert verdict(picture.getvalue()) == name


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (b"", "empty"),
        (b"BMW and GIF8 are words, and a PDF starts with %PDF-1.7 and more.", "text"),
        ("Grüße\n".encode("utf-16"), "text"),
        (b"<!-- Markdown -->\n# Title", "text"),
        (b"Content-Type: application/pdf\r\n\r\n%PDF-1.4\n%\xe2\xe3\n", "pdf"),
        (b"\n<!DOCTYPE HTML><p>&#64;", "unsupported"),
        (b"From: a\nTo: b,\n c\nMIME-Version: 1.0\n\nSW5lcw==", "unsupported"),
        (b"Name,Town\nInes\0\0,Leeds", "text"),
        (bytes(128) + b"DICM", "unsupported"),
        (b"II*\0" + bytes(124) + b"DICM", "unsupported"),
        (bytes(5000), "unsupported"),
        (random.Random(1).randbytes(5000), "unsupported"),
        (b"\xd0\xcf\x11\xe0" + bytes(2000), "corrupt"),
        (zipped([("notes.txt", "x")]), "unsupported"),
        (zipped([ODT]), "odt"),
        (zipped([ODT])[:-30], "corrupt"),
        (zipped([ODT], zipfile.ZIP_BZIP2), "corrupt"),
        (zipped([ODT, ("content.xml", "a"), ("Content.xml", "b")]), "corrupt"),
        (zipped([ODT, ("META-INF/manifest.xml", "<manifest:encryption-data/>")]), "encrypted"),
        (zipped([ODT, ("Basic/Standard/Module1.xml", "")]), "macros"),
        (zipped([ODT, ("Basic/script-lc.xml", ""), ("Basic/Standard/script-lb.xml", "")]), "odt"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_verdicts(verdict, content, expected):
    assert verdict(content) == expected


def test_macros_are_found_by_name_or_by_type(verdict, repack):
    declared = b'<Override PartName="/a.bin" ContentType="application/vnd.ms-office.vbaProject"/></Types>'
    renamed = {"a.bin": b"", "[Content_Types].xml": lambda xml: xml.replace(b"</Types>", declared)}
    assert verdict(repack(docx.Document(), {"word/vbaProject.bin": b""})) == "macros"
    assert verdict(repack(docx.Document(), renamed)) == "macros"


def test_each_limit_is_exact(verdict):
    archive = zipped([ODT, ("a", bytes(1000))])
    for content, limit, size, refusal in [
        (archive, "office_bytes", len(archive), "too_large"),
        (archive, "zip_members", 2, "too_many_members"),
        (archive, "zip_expanded_bytes", 1000 + len(ODT[1]), "too_large"),
        (b"%PDF-1.7", "pdf_or_image_bytes", 8, "too_large"),
        (b"Hello", "text_bytes", 5, "too_large"),
    ]:
        assert verdict(content, **{limit: size}) == verdict(content) != refusal
        assert verdict(content, **{limit: size - 1}) == refusal


def test_a_member_that_lies_about_its_size_is_refused(verdict):
    small, bomb = zipped([ODT, ("a", bytes(100))]), bytearray(zipped([ODT, ("a", bytes(10**7))]))
    honest, entry = small.rindex(b"PK\1\2"), bomb.rindex(b"PK\1\2")
    bomb[entry + 16 : entry + 20] = small[honest + 16 : honest + 20]
    struct.pack_into("<I", bomb, entry + 24, 100)
    assert zipfile.ZipFile(io.BytesIO(bomb)).read("a") == bytes(100)
    assert verdict(bytes(bomb), zip_expanded_bytes=10**6) == "corrupt"


def letter():
    document = docx.Document()
    document.add_paragraph("Plain words stay.")
    return document


def workbook():
    book = openpyxl.Workbook()
    book.active.append(["Plain", "words", 3])
    return book


def slides():
    deck = pptx.Presentation()
    deck.slides.add_slide(deck.slide_layouts[5]).shapes.title.text = "Plain words"
    return deck


@pytest.mark.parametrize("name", ["password.doc", "password.xls"])
def test_an_old_file_that_needs_a_password_is_refused_as_such(convert, name):
    with pytest.raises(Refused, match="needs a password"):
        convert(Path(__file__).parent / "samples" / name)


@pytest.mark.parametrize(
    ("make", "saved_as", "extension"),
    [(letter, "docx", "doc"), (letter, "docx", "rtf"), (workbook, "xlsx", "xls"), (slides, "pptx", "pptx")],
)
def test_a_damaged_file_converts_or_is_refused(convert, save_as, make, saved_as, extension):
    whole, chance = save_as(make(), saved_as, extension).read_bytes(), random.Random(extension)
    for _ in range(4):
        damaged = bytearray(whole)
        for _ in range(chance.randint(1, 20)):
            damaged[chance.randrange(len(whole))] = chance.randrange(256)
        for content in (damaged, whole[: chance.randrange(len(whole))]):
            with contextlib.suppress(Refused):
                assert convert(bytes(content)).pages
