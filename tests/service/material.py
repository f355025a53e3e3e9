"""Small documents that can be told apart after masking, and the checks that several tests share."""

import tempfile
import time
from pathlib import Path
from random import Random

import pypdfium2

from fixtures.content import Block, Content
from fixtures.documents import Document
from fixtures.writers import write_docx, write_pdf, write_xlsx

PATIENCE_S = 180
WRITERS = {".pdf": write_pdf, ".docx": write_docx, ".xlsx": write_xlsx}


def amount(number):
    """Amounts stay readable, so this marks a document."""
    return f"{number + 100}.50"


def note(path, number, pages=1):
    content = Content("en", Random(number))
    for page in range(pages):
        if page:
            content.blocks.append(Block("page break", []))
        person = content.person()
        content.paragraph(content.fill("Dear {name},", person), content.fill("We will write to {email} soon.", person))
        content.paragraph(f"The total is {amount(number)} EUR.")
    path.parent.mkdir(parents=True, exist_ok=True)
    if path.suffix in WRITERS:
        return Document(WRITERS[path.suffix](content, path), content.values)
    with tempfile.TemporaryDirectory() as folder, pypdfium2.PdfDocument(write_pdf(content, Path(folder, "n"))) as pdf:
        pdf[0].render(scale=200 / 72, crop=(0, 700, 200, 30)).to_pil().convert("L").save(path, dpi=(200, 200))
    return Document(path, content.values)


def until(condition, what="the condition"):
    deadline = time.monotonic() + PATIENCE_S
    while not (result := condition()):
        assert time.monotonic() < deadline, f"{what} did not come about"
        time.sleep(0.1)
    return result


def traces(values, *places):
    """The values that occur in these files and folders, in content or in a name."""
    files = [file for place in places for file in [place, *place.rglob("*")]]
    haystack = b"\n".join(bytes(file) + (file.read_bytes() if file.is_file() else b"") for file in files)
    return sorted(value for value in values if value.encode() in haystack)


def artifact_in(note_file):
    return Path(note_file.read_text().splitlines()[1])
