"""Limits, damage, passwords, and what a file holds beside its pages."""

import re
import time

import pikepdf
import psutil
import pytest
from PIL import Image

from converters import reader
from converters.formats import FORMATS
from pipeline.errors import Refused
from pipeline.limits import PRESETS, Limits
from pipeline.page import LeftOut, PageRange
from tests.pdf.handmade import LIMITS, PLAIN, PLAIN_WORDS, POLICY, SECRET, Pdf, picture_of, text, words_of


def reason_of(function, *arguments):
    with pytest.raises(Refused) as refusal:
        function(*arguments)
    return refusal.value.reason


def of_pages(count):
    pdf = Pdf(PLAIN)
    for number in range(2, count + 1):
        page = pdf.file.add_blank_page(page_size=(200, 200))
        page.Resources = pdf.page.Resources
        page.contents_add(text(f"Sheet {number}").encode())
    return pdf


def test_only_a_user_password_refuses(read):
    assert reason_of(read.survey, Pdf(PLAIN).saved(encryption=pikepdf.Encryption(owner="a", user="b"))) == "encrypted"
    locked = pikepdf.Encryption(owner="a", allow=pikepdf.Permissions(extract=False))
    assert words_of(read.before_ocr(Pdf(PLAIN).saved(encryption=locked))) == PLAIN_WORDS


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"mail header\n" + data,
        lambda data: re.sub(rb"startxref\s+\d+", b"startxref\n7", data),
        lambda data: data.removesuffix(b"%%EOF\n"),
    ],
    ids=["junk in front", "wrong offset", "no end mark"],
)
def test_damage_that_viewers_forgive_is_forgiven(read, damage):
    assert words_of(read.before_ocr(damage(Pdf(PLAIN).saved()))) == PLAIN_WORDS


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: data[: len(data) // 3],
        lambda data: data.replace(b"/Count 3", b"/Count 1"),
        lambda data: data.replace(b"/Count 3", b"/Count 5"),
    ],
    ids=["cut short", "more pages than declared", "fewer pages than declared"],
)
def test_damage_that_loses_pages_is_refused(read, damage):
    assert reason_of(read.survey, damage(of_pages(3).saved())) == "corrupt"


def test_a_page_that_is_cropped_to_nothing_is_refused(read):
    pdf = Pdf(PLAIN)
    pdf.page.CropBox = [1000, 1000, 1100, 1100]
    assert reason_of(read.survey, pdf) == "corrupt"


def test_a_dynamic_xfa_form_is_refused(read):
    pdf = Pdf(text("Please wait..."))
    pdf.file.Root.NeedsRendering = True
    assert reason_of(read.survey, pdf) == "unsupported"


def test_the_page_limit_counts_the_range(read):
    assert reason_of(read.survey, of_pages(3), Limits(pages=2)) == "too_many_pages"
    assert read.survey(of_pages(3), Limits(pages=2), PageRange(2, 9)).page_count == 3
    assert reason_of(read.survey, of_pages(3), LIMITS, PageRange(4)) == "empty"


def test_pages_of_long_and_of_alternating_files_are_not_mixed_up(read):
    long = read.survey(of_pages(40)), read.path
    short = read.survey(Pdf(text(SECRET))), read.path
    pages = [(long, number, f"Sheet {number}") for number in range(2, 41)] + [(short, 1, SECRET), (long, 2, "Sheet 2")]
    for (survey, path), number, words in pages:
        assert words_of(reader.rasterize(path, survey, number, LIMITS, POLICY)) == words


def test_the_child_lets_go_of_a_file(read):
    def is_open():
        children = psutil.Process().children(recursive=True)
        return any(file.path.endswith(read.path.name) for child in children for file in child.open_files())

    read.before_ocr(Pdf(PLAIN))
    until = time.monotonic() + 30
    while is_open():
        assert time.monotonic() < until
        time.sleep(0.1)


@pytest.mark.parametrize("object_streams", [pikepdf.ObjectStreamMode.disable, pikepdf.ObjectStreamMode.generate])
def test_user_units_count_towards_the_pixel_limit(read, object_streams):
    pdf = Pdf(PLAIN)
    pdf.page.UserUnit = 25
    assert (
        reason_of(read.survey, pdf.saved(object_stream_mode=object_streams), PRESETS["attachment"]) == "too_many_pixels"
    )


def test_user_units_enlarge_the_page(read):
    pdf = Pdf("0.1 0 0 0.1 0 0 cm " + PLAIN, size=(40, 24))
    pdf.page.UserUnit = 10
    page = read.before_ocr(pdf)
    assert (words_of(page), page.pixels.shape) == (PLAIN_WORDS, (500, 833))


def test_a_page_is_drawn_smaller_to_stay_within_the_limit(read):
    page = read.before_ocr(Pdf(PLAIN), Limits(page_pixels=200_000))
    assert 190_000 < page.pixels.size <= 200_000
    assert words_of(page) == PLAIN_WORDS


def test_a_page_of_small_print_is_drawn_larger(read):
    page = read.before_ocr(Pdf(text(PLAIN_WORDS, size=2.2)))
    assert (words_of(page), page.unread) == (PLAIN_WORDS, None)


def test_a_very_long_page_is_legible_or_refused(read):
    page = read.before_ocr(Pdf(text(SECRET), size=(8 * 72, 200 * 72)), PRESETS["attachment"])
    assert (words_of(page), page.pixels.shape) == (SECRET, (30_000, 1_200))
    assert reason_of(read.before_ocr, Pdf(text(SECRET), size=(200, 100_000))) == "too_many_pixels"


def test_a_huge_picture_on_a_small_page_is_refused_before_it_is_decoded(read):
    pdf = Pdf().with_picture(picture_of(PLAIN))
    pdf.page.Resources.XObject.P0.Width = pdf.page.Resources.XObject.P0.Height = 60_000
    assert reason_of(read.before_ocr, pdf) == "too_many_pixels"


def test_what_lies_beside_the_pages_is_named(read):
    pdf = Pdf(PLAIN).with_annotation("Link")
    assert read.survey(pdf).left_out == set()
    pdf.with_annotation("Text", (10, 10, 30, 30), Contents=SECRET)
    pdf.page.CropBox = [0, 0, 380, 200]
    pdf.file.docinfo.Author = SECRET
    pdf.file.attachments["note.txt"] = SECRET.encode()
    assert read.survey(pdf).left_out == {LeftOut.COMMENTS, LeftOut.CROPPED_AREAS, LeftOut.METADATA, LeftOut.ATTACHMENTS}
    assert words_of(read.before_ocr(pdf)) == PLAIN_WORDS


def test_each_frame_of_a_picture_is_a_page_within_the_limit(tmp_path):
    path, tiff = tmp_path / "frames.tiff", FORMATS["tiff"]
    Image.new("L", (20, 20)).save(path, save_all=True, append_images=[Image.fromarray(picture_of(text(SECRET)))])
    with pytest.raises(Refused, match="Page 2 has"):
        reader.survey(path, tiff, Limits(page_pixels=1000), PageRange(), ours=False)
    survey = reader.survey(path, tiff, LIMITS, PageRange(), ours=False)
    assert words_of(reader.read_by_ocr(reader.rasterize(path, survey, 2, LIMITS, POLICY), LIMITS, POLICY)) == SECRET
