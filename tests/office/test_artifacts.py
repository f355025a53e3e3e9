"""Office files all the way to their artifact."""

import io
import json
import re
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import docx
import openpyxl
import pytesseract
import pytest
from docx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from markdown_it import MarkdownIt
from openpyxl.chart import BarChart, Reference
from openpyxl.drawing.image import Image as Picture
from openpyxl.styles import Alignment, Border, Font, PatternFill, Side
from PIL import Image

import inkout
from inkout.documents import sanitize_all
from workers.options import Options

W = nsdecls("w", "r")
HEADER = ["Team", "Staff number", "Room"]
BLACK = PatternFill("solid", fgColor="FF000000")


class Result(NamedTuple):
    folder: Path

    @property
    def text(self):
        return (self.folder / "text.md").read_text()

    @property
    def left_out(self):
        return set(json.loads((self.folder / "manifest.json").read_text())["left_out"])

    @property
    def tables(self):
        """As a Markdown reader sees them, with the numbers of placeholders left out."""
        tables, tokens = [], MarkdownIt().enable("table").parse(self.text)
        for token, following in pairwise(tokens):
            if token.type == "table_open":
                tables.append([])
            elif token.type == "tr_open":
                tables[-1].append([])
            elif token.type in ("th_open", "td_open"):
                cell = "".join(child.content for child in following.children)
                tables[-1][-1].append(cell[1:].partition("_")[0] if cell.startswith("[") else cell)
        return tables

    def everything(self):
        """All that the files say, and all that their pixels show."""
        pixels = [pytesseract.image_to_string(str(page)) for page in self.folder.glob("*.png")]
        return "\n".join([*pixels, *(file.read_bytes().decode("latin-1") for file in self.folder.iterdir())])


@pytest.fixture
def sanitize(tmp_path):
    def run(source):
        path = tmp_path / "input"
        source.save(path) if hasattr(source, "save") else path.write_bytes(source)
        return Result(inkout.sanitize(path, tmp_path / "out").folder)

    return run


def staff(number):
    """Only its header gives the number away."""
    return ["Sales", 70_000 + number, number]


def masked(*numbers):
    return [HEADER, *(["Sales", "ID", str(number)] for number in numbers)]


def workbook(*rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    return book


def test_no_name_leaves_through_a_header_footnote_property_or_link(sanitize):
    document = docx.Document()
    document.core_properties.author = "Dalia Wexcombe"
    document.sections[0].header.paragraphs[0].text = "Prepared for Mr Corin Ashgrove"
    notes = {1: "Ask about the merger.", 2: "Confirmed by Ms Marisol Thackwray."}
    xml = "".join(f'<w:footnote w:id="{n}"><w:p><w:r><w:t>{notes[n]}</w:t></w:r></w:p></w:footnote>' for n in notes)
    marks = '<w:footnote w:type="separator" w:id="-1"><w:p/></w:footnote>'
    marks += '<w:footnote w:type="continuationSeparator" w:id="0"><w:p/></w:footnote>'
    xml = f"<w:footnotes {W}>{marks}{xml}</w:footnotes>".encode()
    part = Part(PackURI("/word/footnotes.xml"), CONTENT_TYPE.WML_FOOTNOTES, xml, document.part.package)
    document.part.relate_to(part, RELATIONSHIP_TYPE.FOOTNOTES)
    link = document.part.relate_to("mailto:pia.sandt@example.org", RELATIONSHIP_TYPE.HYPERLINK, is_external=True)
    document.add_paragraph("The rent is due monthly. ")._p.extend(
        parse_xml(element)
        for element in [
            f'<w:del {W} w:id="1" w:author="A"><w:r><w:footnoteReference w:id="1"/></w:r></w:del>',
            f'<w:hyperlink {W} r:id="{link}"><w:r><w:t>Write to us</w:t></w:r></w:hyperlink>',
            f'<w:r {W}><w:footnoteReference w:id="2"/></w:r>',
        ]
    )

    result = sanitize(document)

    everything = result.everything()
    assert [word for word in ("Wexcombe", "Ashgrove", "Thackwray", "sandt", "merger") if word in everything] == []
    for words in ("Prepared for", "The rent is due monthly.", "Write to us", "Confirmed by"):
        assert words in result.text
        assert everything.count(words) > 1


def test_white_and_blacked_out_text_stays_hidden(sanitize):
    document = docx.Document()
    paragraph = document.add_paragraph("The firm ")
    paragraph.add_run("settles").font.highlight_color = docx.enum.text.WD_COLOR_INDEX.BLACK
    paragraph.add_run(" quietly").font.color.rgb = docx.shared.RGBColor(255, 255, 255)
    book = workbook(["Offer", "settles"], ["Manner", "quietly"], ["Reason", "privately"], ["Low", "secretly"], ["End"])
    sheet = book.active
    sheet["B1"].fill, sheet["B1"].font = BLACK, Font(bold=True)
    sheet["B2"].font, sheet["B3"].number_format = Font(color="FFFFFFFF"), ";;;"
    sheet.row_dimensions[4].height = 0.1
    for result, kept in ((sanitize(document), "The firm"), (sanitize(book), "Reason")):
        everything = result.everything()
        assert [word for word in ("settles", "quietly", "privately", "secretly") if word in everything] == []
        assert kept in result.text
        assert "hidden text" in result.left_out


def test_a_rectangle_keeps_covering_text_that_ran_on_under_it(sanitize, repack):
    book, picture = workbook(["We make an offer that settles the matter"], ["Reply", None, None, "soon"]), io.BytesIO()
    Image.new("RGB", (9, 9)).save(picture, "PNG")
    book.active.add_image(Picture(picture), "C1")
    rectangle = (
        b'<sp xmlns:a="http://schemas.openxmlformats.org/drawingml/2006/main">'
        b'<nvSpPr><cNvPr id="1" name="Patch"/><cNvSpPr/></nvSpPr><spPr><a:prstGeom prst="rect"/>'
        b'<a:solidFill><a:srgbClr val="000000"/></a:solidFill></spPr></sp>'
    )

    def draw(xml):
        return re.sub(rb"<ext .*</pic>", b'<ext cx="600000" cy="180000"/>' + rectangle, xml)

    result = sanitize(repack(book, {"xl/drawings/drawing1.xml": draw}).read_bytes())
    assert "settles" not in result.everything()
    assert "Reply" in result.text


def test_names_in_the_last_of_thirty_columns_are_masked(sanitize):
    header, values = [f"Measure {number}" for number in range(29)], [f"item{number}" for number in range(29)]
    result = sanitize(workbook([*header, "Name"], [*values, "Corin Ashgrove"], [*values, "Dalia Wexcombe"]))
    assert result.tables == [[[*header, "Name"], [*values, "PERSON"], [*values, "PERSON"]]]
    everything = result.everything()
    assert "Ashgrove" not in everything
    assert "Wexcombe" not in everything


def test_titles_empty_rows_and_a_second_table_keep_their_places(sanitize):
    title = "All members of staff at the northern site, as they were counted last quarter"
    book = workbook([title], [], HEADER, staff(1), [], staff(2), [], ["Stock"], ["Item", "Price"], ["a | *b*", 2.5])
    book.active.title = "Northern"
    book.create_sheet("Second")["A1"] = "a few more words"
    result = sanitize(book)
    assert result.tables == [masked(1, 2), [["Item", "Price"], ["a | *b*", "2.5"]]]
    order = ["## Northern", "All members of staff", "| Team", "Stock", "| Item", "## Second"]
    assert sorted(order, key=result.text.index) == order


def dark_header(sheet):
    for cell in sheet[1]:
        cell.fill, cell.font = BLACK, Font(color="FFFFFFFF")


def turned_header(sheet):
    for cell in sheet[1]:
        cell.alignment = Alignment(text_rotation=90)


def heavy_borders(sheet):
    for row, style in zip(sheet.rows, ["thick", "double", "dashed"], strict=True):
        for cell in row:
            cell.border = Border(*[Side(style)] * 4)


def chart_beside(sheet):
    chart = BarChart()
    chart.add_data(Reference(sheet, 3, 2, 3, 3))
    sheet.add_chart(chart, "E2")


def table_beside(sheet):
    sheet["E2"], sheet["F2"], sheet["E3"], sheet["F3"] = "Item", "Price", "Desk", 90


def right_to_left(sheet):
    sheet.sheet_view.rightToLeft = True


@pytest.mark.parametrize(
    "looks", [dark_header, turned_header, heavy_borders, chart_beside, table_beside, right_to_left]
)
def test_the_header_marks_its_column_however_the_sheet_looks(sanitize, looks):
    book = workbook(HEADER, staff(1), staff(2))
    looks(book.active)
    assert sanitize(book).tables[0] == masked(1, 2)


@pytest.mark.parametrize("as_csv", [False, True])
def test_the_header_marks_its_column_on_every_page(sanitize, as_csv):
    rows = [["Staff list"], [], HEADER, *(staff(number) if number % 30 else [] for number in range(1, 130))]
    csv = "\r\n".join(";".join(map(str, row)) for row in rows).encode()
    tables = sanitize(csv if as_csv else workbook(*rows)).tables
    assert [table[0] for table in tables] == [HEADER] * 3
    assert [row for table in tables for row in table[1:]] == masked(*(n for n in range(130) if n % 30))[1:]


def test_other_scripts_are_drawn_and_covered(sanitize):
    result = sanitize(workbook(["Item", "Japanese", "Hebrew", "Arabic"], ["Desk", "山田太郎", "דוד לוי", "محمد علي"]))
    assert result.tables[0][1] == ["Desk", "UNREAD", "UNREAD", "UNREAD"]


def test_eight_documents_at_once_each_get_their_own_result(tmp_path):
    files = [tmp_path / f"{number}.docx" for number in range(8)]
    for number, file in enumerate(files):
        document = docx.Document()
        document.add_paragraph(f"This is lesson {number}.")
        document.save(file)
    results = sanitize_all(files, tmp_path / "out", Options())
    texts = [Result(Path(outcome.artifact)).text.splitlines()[-1] for _, outcome in results]
    assert texts == [f"This is lesson {number}." for number in range(8)]
