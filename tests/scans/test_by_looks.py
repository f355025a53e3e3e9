"""What is covered, or left alone, for how it looks: codes, faces, handwriting, drawings."""

import subprocess
import sys

import numpy as np
import pytest
import zxingcpp
from matplotlib.cbook import get_sample_data
from PIL import Image

import inkout
from fixtures import pen
from fixtures.canvas import INK, WHITE, Canvas, font_of
from fixtures.judge import judge
from fixtures.scanner import scanned
from pipeline.findings import Kind
from pipeline.policy import Policy

PROSE = "Please keep this letter with your other papers. It confirms that the order was paid in full."


def letter():
    page = Canvas(1000, 800)
    page.write(PROSE, 60, 50, font_of("LiberationSans-Regular", 28), width=880)
    return page


def with_code(name, content, degrees=0, damaged=False):
    code = zxingcpp.create_barcode(content, getattr(zxingcpp.BarcodeFormat, name))
    modules = np.array(code.to_image(scale=3 if name in ("Code128", "EAN13", "PDF417") else 7, add_quiet_zones=False))
    if damaged:
        middle = len(modules) // 3
        modules[middle:-middle] = np.roll(modules[middle:-middle], 21, axis=1)[::-1]
    layer = Canvas(*modules.shape[::-1])
    layer.image.paste(Image.fromarray(modules))
    layer.add_value(name, (0, 0, *layer.image.size))
    (page := letter()).paste(layer, (500, 450), degrees)
    return scanned(page.picture("L"), seed=1)


@pytest.mark.parametrize(
    ("name", "content", "degrees"),
    [
        ("QRCode", "corin@example.org", 0),
        ("QRCode", "corin@example.org", 30),
        ("DataMatrix", "corin@example.org", 0),
        ("Aztec", "corin@example.org", 0),
        ("PDF417", "corin@example.org", 0),
        ("Code128", "PT-204816", 0),
        ("Code128", "PT-204816", 90),
        ("EAN13", "2004816000122", 0),
    ],
)
def test_codes_no_longer_decode(sanitized, name, content, degrees):
    picture = with_code(name, content, degrees)
    assert zxingcpp.read_barcodes(picture.pixels)
    artifact, page = sanitized(picture.pixels)
    assert not zxingcpp.read_barcodes(page, return_errors=True)
    assert {cover.kind for cover in artifact.manifest.pages[0].boxes} == {Kind.CODE}
    assert PROSE in " ".join(artifact.text.split())


@pytest.mark.parametrize("name", ["QRCode", "DataMatrix"])
def test_a_code_that_does_not_decode_is_covered_too(sanitized, name):
    picture = with_code(name, "corin@example.org", damaged=True)
    assert not zxingcpp.read_barcodes(picture.pixels)
    assert judge(sanitized(picture.pixels)[0].pages, [picture.known]).readable == []


@pytest.mark.parametrize(("zoom", "degrees"), [(0.2, 0), (0.9, 0), (0.5, 25), (0.5, 90)])
def test_a_face_is_covered(sanitized, zoom, degrees):
    layer = Canvas(round(512 * zoom), round(600 * zoom))
    with Image.open(get_sample_data("grace_hopper.jpg", asfileobj=False)) as portrait:
        layer.image.paste(portrait.resize(layer.image.size))
    layer.add_value("face", tuple(np.array((195, 160, 335, 300)) * zoom))
    (page := letter()).paste(layer, (500, 470), degrees)
    artifact, _ = sanitized((picture := page.picture()).pixels)
    assert judge(artifact.pages, [picture.known]).readable == []
    assert Kind.FACE in {cover.kind for cover in artifact.manifest.pages[0].boxes}


@pytest.mark.parametrize("seed", range(3))
def test_a_signature_on_its_line_is_covered(sanitized, seed):
    page = letter()
    page.stamp(pen.signature(np.random.default_rng(seed)), 80, 300, INK, "signature")
    page.draw.line((60, 390, 700, 390), INK, 2)
    artifact, _ = sanitized((picture := scanned(page.picture("L"), seed)).pixels)
    verdict = judge(artifact.pages, [picture.known])
    assert (verdict.readable, verdict.kept_percent) == ([], 100)
    assert "[UNREAD]" in artifact.text


def test_rules_check_boxes_and_charts_stay(seen):
    page = letter()
    for index, height in enumerate((90, 210, 140)):
        page.draw.rectangle((100 + 90 * index, 500 - height, 160 + 90 * index, 500), (60, 110, 180))
        page.draw.rectangle((100 + 200 * index, 640, 126 + 200 * index, 666), None, INK, 2)
    page.draw.line([(100, 640), (126, 666), (126, 640), (100, 666)], INK, 2)
    page.draw.line([(80, 250), (80, 500), (400, 500)], INK, 2)
    page.draw.line([(460, 480), (530, 380), (600, 420), (680, 290), (740, 330)], (200, 60, 40), 3)
    page.draw.pieslice((780, 300, 950, 470), 0, 250, (60, 150, 90))
    page.draw.line((60, 740, 940, 740), INK, 2)
    assert [region for region in seen(scanned(page.picture(), 1).pixels).regions if region.kind is Kind.UNREAD] == []


def test_writing_that_differs_from_its_ground_in_hue_alone(seen):
    page = Canvas(700, 200, ground=(0, 170, 0))
    page.write("Closed until further notice", 40, 70, font_of("DejaVuSans", 30), (232, 0, 0))
    assert [word.text for word in seen(page.picture().pixels).words] == ["Closed", "until", "further", "notice"]


def test_a_page_of_handwriting_says_that_it_is_mostly_covered(tmp_path):
    page, random = Canvas(1000, 400, ground=WHITE), np.random.default_rng(1)
    for row, text in enumerate(("Dalia Wexcombe", "Quillmere Lane", "Rohan Tarnshaw")):
        page.stamp(pen.handwriting(text, random), 60, 40 + 90 * row, INK, text)
    page.image.save(tmp_path / "note.png")
    command = [sys.executable, "-m", "inkout", "sanitize", tmp_path / "note.png", "-o", tmp_path / "out"]
    assert "mostly covered" in subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert inkout.Artifact(next((tmp_path / "out").iterdir())).manifest.pages[0].mostly_covered


def test_the_policy_chooses_the_ocr_languages(sanitized):
    page = Canvas(900, 200)
    page.write("Die Größe der Räume: città, più, señal", 40, 70, font_of("LiberationSans-Regular", 30))
    pixels = page.picture("L").pixels
    assert "Größe der Räume: città, più, señal" in sanitized(pixels)[0].text
    english = sanitized(pixels, policy=Policy(ocr_languages=("eng",)))[0].text
    assert "Die" in english
    assert not set("ößäàùñ") & set(english)
    with pytest.raises(inkout.UsageError, match="no model for xyz"):
        sanitized(pixels, policy=Policy(ocr_languages=("xyz",)))
