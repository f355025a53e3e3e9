"""The review page, in a real Chromium."""

import shutil
import zipfile
from pathlib import Path

import pypdfium2
import pytest
from playwright.sync_api import expect, sync_playwright

from fixtures.judge import blacked_out, judge
from inkout import Artifact
from inkout.service.launch import running_service

OFFLINE = ["--disable-quic", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
expect.set_options(timeout=60_000)


@pytest.fixture(scope="module")
def office(tmp_path_factory):
    folder = tmp_path_factory.mktemp("office")
    (folder / "in").mkdir()
    return folder


@pytest.fixture(scope="module")
def service(office):
    with running_service(office / "home", "--workers", "1", "--watch", office / "in", "-o", office / "out") as service:
        yield service


@pytest.fixture(scope="module")
def browser():
    program = shutil.which("google-chrome") or shutil.which("chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=OFFLINE)


@pytest.fixture
def page(service, browser):
    """Logged in by the link that `serve` printed."""
    link = next(word for word in service.log.read_text().split() if "#token=" in word)
    page, requests, errors = browser.new_page(viewport={"width": 1400, "height": 900}), [], []
    page.on("request", lambda request: requests.append(request.url))
    page.on("pageerror", lambda error: errors.append(error))
    page.goto(link)
    yield page
    page.close()
    assert errors == []
    assert [url for url in requests if not url.removeprefix("blob:").startswith(service.url)] == []


def download(page, label):
    with page.expect_download() as started:
        page.get_by_role("button", name=label, exact=True).click()
    return Path(started.value.path())


def test_from_upload_to_downloads_in_which_the_added_box_is_black(page, document, first_artifact, tmp_path):
    name = "<img src=x onerror=alert(1)>.pdf"
    page.set_input_files("#files", {"name": name, "mimeType": "application/pdf", "buffer": document.path.read_bytes()})
    expect(page.locator("#place")).to_have_text("Page 1 of 2")
    expect(page.locator("#jobs strong").first).to_have_text(name)
    [word] = (word.box for word in first_artifact.words[0].words if word.text == "Dear")
    shown = page.locator("#page").bounding_box()
    scale = shown["width"] / first_artifact.manifest.pages[0].width
    page.mouse.move(shown["x"] + scale * (word.left - 20), shown["y"] + scale * (word.top - 4))
    page.mouse.down()
    page.mouse.move(shown["x"] + scale * (word.right + 2), shown["y"] + scale * (word.bottom + 4))
    page.mouse.up()

    zipfile.ZipFile(download(page, "PNGs")).extractall(tmp_path)
    pages = sorted(tmp_path.iterdir())
    assert blacked_out(pages[0])[word.grown(0, 2).slices].all()
    assert judge(pages, document.known_pages()).readable == []
    with pypdfium2.PdfDocument(download(page, "PDF")) as pdf:
        searchable = " ".join(page.get_textpage().get_text_range() for page in pdf)
    for text in (searchable, download(page, "Text").read_text()):
        assert ("Dear" in text, "sincerely" in text) == (False, True)


def test_a_dropped_file_is_reviewed_by_keyboard_and_replaced_in_the_output_folder(page, document, office):
    shutil.copy(document.path, office / "in")
    page.locator("#jobs .sanitized", has_text="From the drop folder").press("Enter")
    page.get_by_label("Hide a word everywhere").fill("sincerely")
    page.keyboard.press("Enter")
    expect(page.locator("#notice")).to_contain_text("Added 1 box")
    page.get_by_role("button", name="Add a box").press("Enter")
    for key in ("ArrowLeft", "Shift+ArrowDown", "Enter"):
        page.keyboard.press(key)
    expect(page.locator("#findings summary", has_text="TERM")).not_to_have_text("TERM1")
    [artifact] = map(Artifact, (office / "out").iterdir())
    assert "sincerely" not in artifact.text
    assert 48 in [box.position.height for box in artifact.manifest.pages[0].boxes if box.kind == "TERM"]


def test_a_refusal_names_the_file_and_the_cause(page):
    page.set_input_files("#files", {"name": "blank.pdf", "mimeType": "application/pdf", "buffer": b""})
    expect(page.locator("#notice")).to_contain_text("blank.pdf: The file is empty")


def test_without_the_link_the_page_shows_nothing_but_how_to_get_in(service, browser):
    page = browser.new_page()
    page.goto(service.url)
    expect(page.get_by_text("This page needs its link")).to_be_visible()
    expect(page.locator("#desk")).to_be_hidden()
