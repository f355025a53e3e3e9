import io
import os
import subprocess
import zipfile
from pathlib import Path

import docx
import pytest
import yaml
from PIL import Image, ImageDraw, ImageFont
from reportlab.pdfgen.canvas import Canvas

import inkout

ROOT = Path(__file__).parents[2]
REAL = "pia.sandt@quillmere.org"
SECTIONS = "## Privacy Impact\nIt reads notes.\n\n## 🔒 Data handling notice\n### Storage\nIt keeps nothing.\n"


def screenshot(text):
    picture, file = Image.new("RGB", (700, 120), "white"), io.BytesIO()
    ImageDraw.Draw(picture).text((30, 40), text, "black", ImageFont.load_default(28))
    picture.save(file, "PNG")
    return file.getvalue()


def test_gitignore_is_honoured_at_every_level(write, found):
    write(
        {
            ".git/info/exclude": "mine.txt",
            ".gitignore": "\ufeff*.log\r\nbuild/\r\n",
            "src/.gitignore": "!keep.log\n/local",
        }
    )
    write(dict.fromkeys([".env", ".git/config", "a.log", "build/b", "mine.txt", "src/local"], REAL))
    write(dict.fromkeys(["src/b.log", "src/keep.log", "src/lib/local"], REAL))
    assert found(".", parts="path") == [".env", "src/keep.log", "src/lib/local"]
    assert found("src", "src/keep.log", parts="path") == ["src/keep.log", "src/lib/local"]
    assert found("a.log", "build", parts="path") == ["a.log", "build/b"]


def test_an_ignored_file_that_git_tracks_is_checked(write, found, monkeypatch):
    for name in [name for name in os.environ if name.startswith("GIT_")]:
        monkeypatch.delenv(name)
    write({".gitignore": "*.log", "tracked.log": REAL, "other.log": REAL})
    subprocess.run("git init -q && git add -f tracked.log", shell=True, check=True)
    assert found(".") == ["tracked.log EMAIL"]


def test_links_pipes_and_names(write, found):
    write({"empty": "", "page.html": f"<html>{REAL}", f"{REAL}/note.txt": "hello", "font.woff2": b"wOF2\0\1"})
    Path("data").symlink_to("/home/psandt/data")
    Path("loop").symlink_to(".")
    os.mkfifo("pipe")
    assert found(".") == ["data PERSONAL_PATH", "page.html EMAIL", f"{REAL}/note.txt EMAIL"]


def test_many_files_are_reported_in_order(write, run):
    write({f"{number}.txt": REAL if number % 20 == 0 else "ok" for number in range(10, 61)})
    write({"60.txt": f"{REAL} # inkout: accept"})
    result = run(".")
    assert result.stdout == "20.txt:1:1: EMAIL\n40.txt:1:1: EMAIL\n"
    assert result.stderr == "Files: 51. Findings: 2. Accepted: 1.\n"


def test_what_cannot_be_checked_does_not_pass(write, found):
    write({"broken.pdf": "%PDF-1.7\n1 0 obj", "people.db": b"SQLite format 3\0\x10\0\1\1"})
    with zipfile.ZipFile("export.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("people.txt", REAL)
    assert found(".") == ["broken.pdf UNCHECKED", "export.zip UNCHECKED", "people.db UNCHECKED"]


def test_a_missing_path_is_a_usage_error(write, run):
    with pytest.raises(inkout.UsageError, match="no file or folder"):
        run("nowhere")


def test_screenshots_are_read_and_examples_in_them_pass(write, found):
    write({"real.png": screenshot(f"Signed in as {REAL}"), "demo.png": screenshot("Signed in as alice@example.com")})
    assert found(".", parts="path page kind") == ["real.png 1 EMAIL"]
    assert list(Path(os.environ["INKOUT_HOME"], "runs").iterdir()) == []


def test_a_document_is_read_and_what_its_pages_omit_is_reported(write, found):
    document = docx.Document()
    paragraph = document.add_paragraph("The plan is ready.")
    document.add_comment(paragraph.runs, "Ask the client first.")
    document.add_page_break()
    document.add_paragraph(f"Write to {REAL} today.")
    document.core_properties.last_modified_by = "Marisol Thackwray"
    document.save("plan.docx")
    assert found(".", parts="page kind") == ["2 EMAIL", "None UNCHECKED", "None PERSON"]


@pytest.mark.parametrize(("author", "kinds"), [("Łucja Oberwieser", ["PERSON"]), ("Microsoft Office User", [])])
def test_the_author_of_a_pdf_is_checked(write, found, author, kinds):
    canvas = Canvas("plan.pdf")
    canvas.setAuthor(author)
    canvas.drawString(72, 720, "The plan is ready.")
    canvas.save()
    assert found(".", parts="kind") == kinds


def test_a_skill_brings_the_files_that_it_leads_to(write, found):
    links = "[notes](<refs/my notes.md#top>), [gone](gone.md), [web](https://example.com/a.md). Run `scripts/go.py`."
    write(
        {
            "skill/SKILL.md": links,
            "skill/refs/my notes.md": "[up](../SKILL.md), [on][1]\n\n[1]: ../../common%20part.txt",
        }
    )
    write(dict.fromkeys(["skill/scripts/go.py", "common part.txt", "skill/unlinked.txt"], REAL))
    assert found("skill/SKILL.md", parts="path") == ["skill/scripts/go.py", "common part.txt"]


@pytest.mark.parametrize(
    ("text", "missing"),
    [
        (SECTIONS, 0),
        (SECTIONS.replace("It reads notes.", ""), 1),
        (f"```\n{SECTIONS}```", 2),
        ("See Privacy Impact and Data Handling Notice.", 2),
    ],
)
def test_a_skill_needs_its_sections_only_on_request(write, found, text, missing):
    write({"SKILL.md": f"---\nname: notes\n---\n{text}"})
    assert found(".", "--skill", parts="kind") == ["MISSING_SECTION"] * missing
    assert found(".") == []


def test_asking_for_sections_without_a_skill_is_a_usage_error(write, run):
    with pytest.raises(inkout.UsageError, match=r"no SKILL\.md"):
        run(".", "--skill")


def test_the_pre_commit_hook_runs_the_gate(write, found):
    [hook] = yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_text())
    program, command, *options = hook["entry"].split()
    write({"a.txt": "hello", "b.txt": REAL})
    assert (program, command) == ("inkout", "scan")
    assert found(*options, "a.txt", "b.txt") == ["b.txt EMAIL"]
