"""Boxes land on the value, cover all of it, and nothing else."""

import io
import re

import numpy as np
import pikepdf
import pytesseract
import pytest
from PIL import ExifTags, Image
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas as PdfCanvas

from fixtures.canvas import Canvas, font_of
from fixtures.judge import judge
from fixtures.scanner import scanned

NOTE = "Patient Maximiliane Ott reports mild pain in the left knee. Write to maxi.ott@example.org about the results."
VALUES = ("Maximiliane Ott", "maxi.ott@example.org")


def note(text=NOTE, values=VALUES, width=700, px=28):
    page = Canvas(900, 600, values)
    page.write(text, 100, 200, font_of("LiberationSerif-Regular", px), width=width)
    return page.picture("L")


def assert_clean(artifact, picture):
    verdict = judge(artifact.pages, [picture.known])
    assert (verdict.values, verdict.readable, verdict.kept_percent) == (len(picture.known.values), [], 100)


@pytest.mark.parametrize("width", [700, 260], ids=["on one line", "wrapped"])
@pytest.mark.parametrize("name", ["Maximiliane Ott", "Émile Jäggi-Pütz"])
def test_every_pixel_of_a_name_is_black_but_for_its_label(sanitized, name, width):
    picture = note(f"Patient {name} reports mild pain", [name], width)
    artifact, _ = sanitized(picture.pixels)
    assert_clean(artifact, picture)
    for cover in artifact.manifest.pages[0].boxes:
        picture.pixels[cover.position.slices] = 255
    for left, top, right, bottom in picture.known.values[0].glyphs.astype(int):
        assert picture.pixels[top:bottom, left:right].min() == 255
    assert re.search(r"Patient\s(\[PERSON_\d\]\s)+reports\smild\spain", artifact.text)


@pytest.mark.parametrize(("orientation", "stored_turns"), [(3, 2), (6, 1)])
def test_a_photo_comes_out_as_a_viewer_shows_it(sanitized, tmp_path, orientation, stored_turns):
    picture, exif = note(), Image.Exif()
    exif[ExifTags.Base.Orientation] = orientation
    Image.fromarray(np.rot90(picture.pixels, stored_turns)).save(tmp_path / "photo.jpg", exif=exif)
    artifact, page = sanitized(tmp_path / "photo.jpg")
    assert_clean(artifact, picture)
    read_again = pytesseract.image_to_string(page, lang="eng")
    assert "knee" in read_again
    assert not any(part in read_again for part in ("Maxi", "Ott", "example"))


def test_a_turned_and_cropped_scan_in_a_pdf(sanitized, tmp_path):
    picture, file = note(), io.BytesIO()
    pdf = PdfCanvas(file, (400, 500))
    pdf.drawImage(ImageReader(Image.fromarray(np.rot90(picture.pixels))), 70, 40, 216, 324)
    pdf.save()
    with pikepdf.open(file) as document:
        document.pages[0].Rotate, document.pages[0].CropBox = 90, [70, 40, 286, 364]
        document.save(tmp_path / "scan.pdf")
    assert_clean(sanitized(tmp_path / "scan.pdf")[0], picture)


@pytest.mark.parametrize("stamp_y", [10, 60], ids=["in the margin", "in the body"])
def test_a_stamped_page_number_does_not_excuse_the_scan(sanitized, tmp_path, stamp_y):
    picture = scanned(note(), seed=1)
    pdf = PdfCanvas(str(tmp_path / "scan.pdf"), (324, 216))
    pdf.drawImage(ImageReader(Image.fromarray(picture.pixels)), 0, 0, 324, 216)
    pdf.drawString(150, stamp_y, "Page 1")
    pdf.save()
    artifact, _ = sanitized(tmp_path / "scan.pdf")
    assert_clean(artifact, picture)
    assert "Page 1" in artifact.text


@pytest.mark.parametrize("degrees", [-12, 12])
def test_boxes_on_a_tilted_page_spare_the_next_line(sanitized, degrees):
    picture = scanned(note(f"{NOTE} The swelling has gone down, and the joint moves freely."), 1, degrees)
    assert_clean(sanitized(picture.pixels)[0], picture)


def test_a_screenshot_longer_than_opencv_counts(seen):
    pixels = np.full((33_000, 120), 255, np.uint8)
    pixels[-100:] = note("Results", ()).pixels[180:280, 90:210]
    pixels[-20:-18] = 0
    assert [(word.text, word.box.top > 32_900) for word in seen(pixels).words] == [("Results", True)]


@pytest.mark.parametrize("shape", [(1, 1), (2, 900), (900, 2), (17, 23), (300, 400, 3)])
@pytest.mark.parametrize("fill", ["white", "black", "noise"])
def test_pictures_with_nothing_to_read(seen, shape, fill):
    noise = np.random.default_rng(1).integers(0, 256, shape, np.uint8)
    reading = seen({"white": noise | 255, "black": noise & 0, "noise": noise}[fill])
    assert not any(len(word.text) > 3 and word.confidence > 0.8 for word in reading.words)
    assert fill == "noise" or not reading.regions
