import datetime
import io

import openpyxl
import pytest
from openpyxl.chart import BarChart, Reference
from openpyxl.comments import Comment
from openpyxl.drawing.image import Image as Picture
from openpyxl.styles import Alignment, Font
from PIL import Image

from pipeline.errors import Reason, Refused
from pipeline.page import LeftOut

HEADER = ["Name", "Mail", "Staff number"]


def person(number):
    return [f"Person {number}", f"given-name.family-name{number}@example.org", 700_000 + number]


def workbook(*rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    return book


def smallest_type_pt(shown):
    return min(text.get_font_size() * text.get_matrix().a for page in shown.pdf for text in page.get_objects([1]))


@pytest.mark.parametrize("extension", ["xlsx", "xls", "ods"])
def test_a_workbook_shows_only_what_its_reader_sees(convert, save_as, extension):
    book = workbook(["one", "Thackwray", "two", "Thackwray"], ["Thackwray"], ["three"], ["Thackwray"], ["four"])
    sheet = book.active
    sheet.column_dimensions["B"].hidden = sheet.row_dimensions[2].hidden = True
    sheet.column_dimensions["D"].width, sheet.row_dimensions[4].height = 0.1, 1
    sheet["A1"].comment = Comment("Ask Thackwray", "Corin Ashgrove")
    sheet["A9"], sheet.print_area = "Thackwray", "A1:D5"
    for state in ("hidden", "veryHidden"):
        secret = book.create_sheet(state)
        secret["A1"], secret.sheet_state, secret.print_area = "Thackwray", state, "A1"

    shown = convert(save_as(book, "xlsx", extension))

    assert shown.text.split() == ["one", "two", "three", "four"]
    assert {kind.value for kind in shown.left_out} - {"metadata"} == {
        "hidden sheets",
        "hidden rows",
        "hidden columns",
        "comments",
        "cells outside a print area",
    }


def test_a_comment_stays_out_even_where_it_is_set_to_show_and_print(convert, repack):
    book = workbook(["one", *[None] * 8, "two"], *[[]] * 9, ["three"])
    book.active["A1"].comment = Comment("Ask Thackwray", "Corin Ashgrove")
    book.active.page_setup.cellComments = "atEnd"

    def show(vml):
        return vml.replace(b"visibility:hidden", b"visibility:visible")

    assert convert(repack(book, {"xl/drawings/commentsDrawing1.vml": show})).text.split() == ["one", "two", "three"]


def test_header_fields_print_no_name_path_or_title(convert):
    book = workbook(["one"])
    book.properties.title = book.properties.creator = "Wexcombe"
    book.active.oddHeader.left.text, book.active.oddFooter.left.text = "Confidential", "&Z&F"
    shown = convert(book)
    assert shown.text.split() == ["Confidential", "one"]
    assert shown.left_out == {LeftOut.METADATA}


@pytest.mark.parametrize("locked", [False, True])
@pytest.mark.parametrize("wrapped", [False, True])
def test_narrow_cells_show_whole(convert, locked, wrapped):
    note = " ".join(f"word{number}" for number in range(60))
    date = datetime.datetime(1984, 3, 5, 14, 30)
    book = workbook([*person(1), 4111111111111111, 4917612345678, 1234567.25, date, note, "end"])
    sheet = book.active
    sheet.row_dimensions[1].height = 10
    for cell in sheet[1]:
        sheet.column_dimensions[cell.column_letter].width = 4
        cell.alignment = Alignment(wrap_text=wrapped)
    if locked:
        sheet.protection.password = "secret"
        book.security = openpyxl.workbook.protection.WorkbookProtection(workbookPassword="secret", lockStructure=True)

    shown = convert(book)

    expected = [person(1)[1], "4111111111111111", "4917612345678", "1234567.25", "1984-03-05", "end", *note.split()]
    assert set(shown.text.split()) >= set(expected)
    assert smallest_type_pt(shown) > 10


@pytest.mark.parametrize(("columns", "pages"), [(30, 1), (150, 4)])
def test_no_column_of_a_wide_sheet_is_lost_or_shrunk(convert, columns, pages):
    cells = [f"contents{number}" for number in range(columns)]
    shown = convert(workbook(cells))
    assert set(shown.text.split()) == set(cells)
    assert len(shown.pages) <= pages
    assert smallest_type_pt(shown) > 10


def test_merged_cells_show_whole(convert):
    book = workbook(["A long title over two narrow columns"], [person(1)[1]], [4111111111111111], ["one two " * 20])
    sheet = book.active
    for cells in ("A1:B1", "A2:B2", "A3:B3", "A4:A5"):
        sheet.merge_cells(cells)
    sheet["C1"] = sheet["C2"] = sheet["B4"] = "next"
    words = convert(book).text.split()
    assert {"columns", person(1)[1], "4111111111111111"} <= set(words)
    assert words.count("one") == 20


@pytest.mark.parametrize(
    "above", [[], [["Staff list"]], [["Staff list"], []], [["Made by", "Personnel"], [], ["All staff"]]]
)
def test_the_real_header_is_on_every_page(convert, above):
    rows = [person(number) if number % 40 else [] for number in range(1, 130)]
    shown = convert(workbook(*above, HEADER, *rows))
    assert len(shown.pages) == 3
    assert all(page.startswith("Name Mail Staff number") for page in shown.pages[1:])


def test_each_table_of_a_sheet_repeats_its_own_header(convert):
    book = workbook(HEADER, *map(person, range(70)), [], ["Teams"], ["Team", "Lead"], *[["Sales", "Someone"]] * 70)
    book.active["A74"].font = Font(bold=True)
    shown = convert(book)
    assert [page.split("\n")[0] for page in shown.pages] == [*["Name Mail Staff number"] * 2, "Teams", "Team Lead"]
    assert (shown.text.count("Person"), shown.text.count("Sales")) == (70, 70)


def test_a_row_of_data_is_not_repeated_as_a_header(convert):
    assert convert(workbook(*map(person, range(70)))).text.count(person(0)[1]) == 1


def test_far_apart_cells_share_a_page(convert):
    book = workbook(["first"])
    book.active["XFD1048576"] = "last"
    assert [page.split() for page in convert(book).pages] == [["first", "last"]]


def test_several_print_areas_and_sheets_are_all_shown(convert):
    book = workbook(["one", "Thackwray", "two"])
    book.active.print_area = ["A1:A9", "C1:C9"]
    book.create_sheet("Blank")
    book.create_sheet("Second")["A1"] = "three"
    assert [page.split() for page in convert(book).pages] == [["Sheet", "one"], ["Sheet", "two"], ["Second", "three"]]


def test_a_chart_beside_the_cells_is_kept_whole(convert):
    book = workbook(HEADER, *map(person, range(3)))
    chart = BarChart()
    chart.add_data(Reference(book.active, 3, 1, 3, 4))
    chart.title = "Turnover"
    book.active.add_chart(chart, "Z45")
    [page] = convert(book).pages
    assert "Turnover" in page


def test_a_picture_covers_no_cell_when_its_rows_get_lower(convert):
    book, picture = workbook(*[["beside"]] * 4, ["one", None, "below"]), io.BytesIO()
    for row in range(1, 5):
        book.active.row_dimensions[row].height = 60
    Image.new("RGB", (100, 300)).save(picture, "PNG")
    book.active.add_image(Picture(picture), "C1")
    page = convert(book).pdf[0]
    [picture] = page.get_objects([3])
    assert page.get_textpage().get_text_bounded(*picture.get_bounds()) == ""


def test_a_patch_over_a_cell_still_covers_it_once_the_column_is_wider(convert):
    book, patch = workbook(person(1)), io.BytesIO()
    Image.new("RGB", (64, 20)).save(patch, "PNG")
    book.active.add_image(Picture(patch), "B1")
    page = convert(book).pdf[0]
    [picture] = page.get_objects([3])
    covered = page.get_textpage().get_text_bounded(*picture.get_bounds())
    assert covered.strip() == person(1)[1]


def test_a_patch_stays_on_its_picture_when_the_columns_under_them_grow(convert):
    book = workbook(person(1))
    for size, cell in (((300, 100), "A3"), ((40, 20), "C4")):
        picture = io.BytesIO()
        Image.new("RGB", size).save(picture, "PNG")
        book.active.add_image(Picture(picture), cell)
    picture, patch = (image.get_bounds() for image in convert(book).pdf[0].get_objects([3]))
    assert picture[0] < patch[0] < patch[2] < picture[2]
    assert (patch[0] - picture[0]) / (picture[2] - picture[0]) == pytest.approx(128 / 300, abs=0.07)


@pytest.mark.parametrize("rows", [150, 1000])
def test_a_long_sheet_is_refused_before_export(convert, rows):
    with pytest.raises(Refused) as refusal:
        convert(workbook(*map(person, range(rows))), pages=2)
    assert refusal.value.reason is Reason.TOO_MANY_PAGES


def test_filtered_rows_do_not_count_towards_the_limit(convert):
    book = workbook(*map(person, range(1000)))
    for row in range(2, 1000):
        book.active.row_dimensions[row].hidden = True
    assert convert(book, pages=1).text.count("Person") == 2


def test_a_blank_workbook_is_refused(convert):
    with pytest.raises(Refused) as refusal:
        convert(workbook())
    assert refusal.value.reason is Reason.EMPTY
