"""With each sandbox and with none, a document gets nothing but its own bytes, and runs no code."""

import io
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, HTTPServer
from typing import NamedTuple

import docx
import openpyxl
import pptx
import pytest
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls, qn
from PIL import Image
from pypdfium2 import PdfDocument
from pypdfium2.raw import FPDF_PAGEOBJ_IMAGE

from converters import office
from converters.formats import FORMATS
from pipeline.limits import Limits
from pipeline.page import LeftOut, PageRange

SIZE, SECRET = (123, 45), "Rautenstrauch"
ODF_SPACES = ["office", "text", "table", "drawing", "style", "script", "svg-compatible", "manifest"]
XMLNS = " ".join(
    f'xmlns:{name.split("-")[0].removesuffix("ing")}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
    for name in ODF_SPACES
)
XMLNS += ' xmlns:xlink="http://www.w3.org/1999/xlink" xmlns:dom="http://www.w3.org/2001/xml-events"'
XMLNS += ' xmlns:ooo="http://openoffice.org/2004/office" xmlns:of="urn:oasis:names:tc:opendocument:xmlns:of:1.2"'


class Links(NamedTuple):
    picture: str
    text: str


def png(size):
    picture = io.BytesIO()
    Image.new("RGB", size, "red").save(picture, "PNG")
    return picture


@pytest.fixture
def requests():
    return []


@pytest.fixture
def places(tmp_path, requests):
    """The same picture and text, on a web server of our own and in local files."""
    files = {"private.png": png(SIZE).getvalue(), "private.csv": SECRET.encode()}

    class Handler(BaseHTTPRequestHandler):
        def log_message(self, *_):
            requests.append(self.requestline)

        def do_GET(self):
            self.send_response(200)
            self.end_headers()
            self.wfile.write(files[self.path[1:]])

    for name, content in files.items():
        (tmp_path / name).write_bytes(content)
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.05]).start()
        folders = [f"http://127.0.0.1:{server.server_port}", tmp_path.as_uri()]
        yield [Links(*(f"{folder}/{name}" for name in files)) for folder in folders]
        server.shutdown()


def open_document(kind, body, before="", members=None):
    content = f"<office:document-content {XMLNS}>{before}<office:body><office:{kind}>{body}</office:{kind}>"
    members = {"content.xml": f"{content}</office:body></office:document-content>", **(members or {})}
    mimetype, packed = f"application/vnd.oasis.opendocument.{kind}", io.BytesIO()
    entries = "".join(
        f'<manifest:file-entry manifest:full-path="{name}" manifest:media-type="{media}"/>'
        for name, media in {"/": mimetype, **dict.fromkeys(members, "text/xml")}.items()
    )
    members["META-INF/manifest.xml"] = f"<manifest:manifest {XMLNS}>{entries}</manifest:manifest>"
    with zipfile.ZipFile(packed, "w") as package:
        for name, member in {"mimetype": mimetype, **members}.items():
            package.writestr(name, member)
    return packed.getvalue()


def link_instead(blip, part, link):
    del blip.attrib[qn("r:embed")]
    blip.set(qn("r:link"), part.relate_to(link, RELATIONSHIP_TYPE.IMAGE, is_external=True))


def linking_docx(links):
    document = docx.Document()
    paragraph = document.add_paragraph("Plain")
    picture = document.add_picture(png((9, 9)), 10**6)
    link_instead(picture._inline.graphic.graphicData.pic.blipFill.blip, document.part, links.picture)
    for field in (f'INCLUDEPICTURE "{links.picture}" \\d', f'INCLUDETEXT "{links.text}"'):
        paragraph._p.append(parse_xml(f"<w:fldSimple {nsdecls('w')} w:instr='{field}'><w:r/></w:fldSimple>"))
    return document


def linking_rtf(links):
    return rf'{{\rtf1 Plain {{\field{{\*\fldinst INCLUDEPICTURE "{links.picture}" \\d}}{{\fldrslt }}}}\par}}'.encode()


def linking_pptx(links):
    deck = pptx.Presentation()
    slide = deck.slides.add_slide(deck.slide_layouts[5])
    slide.shapes.title.text = "Plain"
    link_instead(slide.shapes.add_picture(png((9, 9)), 0, 0, 10**6).element.blipFill.blip, slide.part, links.picture)
    return deck


def linking_xlsx(links):
    book = openpyxl.Workbook()
    book.active.append(["Plain", f'=_xlfn.WEBSERVICE("{links.text}")', f'=DDE("soffice","{links.text}","A1")'])
    return book


def linking_odt(links):
    parts = [
        f'<draw:image xlink:href="{links.picture}"/>',
        f'<draw:object xlink:href="{links.text}"/>',
        f'<draw:floating-frame xlink:href="{links.text}"/>',
    ]
    frames = "".join(f'<draw:frame svg:width="4cm" svg:height="2cm">{part}</draw:frame>' for part in parts)
    section = f'<text:section text:name="a"><text:section-source xlink:href="{links.text}"/><text:p/></text:section>'
    fill = f'<style:paragraph-properties><style:background-image xlink:href="{links.picture}"/>'
    style = f'<style:style style:name="a" style:family="paragraph">{fill}</style:paragraph-properties></style:style>'
    body = f'<text:p text:style-name="a">Plain {frames}</text:p>{section}'
    return open_document("text", body, f"<office:automatic-styles>{style}</office:automatic-styles>")


def linking_ods(links):
    formulas = [f"['{links.text}'#$Sheet1.A1]", f"COM.MICROSOFT.WEBSERVICE(&quot;{links.text}&quot;)"]
    cells = "".join(f'<table:table-cell table:formula="of:={formula}"/>' for formula in formulas)
    row = f"<table:table-row><table:table-cell><text:p>Plain</text:p></table:table-cell>{cells}</table:table-row>"
    source = f'<table:table-source xlink:href="{links.text}" table:filter-name="Text - txt - csv (StarCalc)"/>'
    return open_document("spreadsheet", f"<table:table>{row}</table:table><table:table>{source}</table:table>")


def text_with_a_macro():
    """Opening it with macros allowed would replace its text."""
    call = "vnd.sun.star.script:Standard.Module1.Main?language=Basic&amp;location=document"
    listener = f'<script:event-listener script:language="ooo:script" script:event-name="dom:load" xlink:href="{call}"/>'
    library = 'xmlns:library="http://openoffice.org/2000/library" library:name="Standard"'
    module = 'xmlns:script="http://openoffice.org/2000/script" script:name="Module1" script:language="StarBasic"'
    code = f'Sub Main\nThisComponent.Text.String = "{SECRET}"\nEnd Sub'
    element = '<library:element library:name="Module1"/>'
    members = {
        "Basic/script-lc.xml": f"<library:libraries {library}><library:library {library}/></library:libraries>",
        "Basic/Standard/script-lb.xml": f"<library:library {library}>{element}</library:library>",
        "Basic/Standard/Module1.xml": f"<script:module {module}>{code}</script:module>",
    }
    scripts = f"<office:scripts><office:event-listeners>{listener}</office:event-listeners></office:scripts>"
    return open_document("text", "<text:p>Plain</text:p>", scripts, members)


@pytest.mark.parametrize("sandbox", ["bubblewrap", "landlock", "none"])
def test_no_link_is_loaded_and_no_macro_runs(convert, use_sandbox, places, requests, tmp_path, sandbox):
    use_sandbox(sandbox)
    for links in places:
        for make in (linking_docx, linking_rtf, linking_pptx, linking_xlsx, linking_odt, linking_ods):
            shown = convert(make(links))
            sizes = [image.get_px_size() for page in shown.pdf for image in page.get_objects([FPDF_PAGEOBJ_IMAGE])]
            assert "Plain" in shown.text, make
            loaded = [SIZE in sizes, SECRET in shown.text, "private" in shown.text, requests]
            assert not any(loaded), (make, links)
            assert LeftOut.LINKED_CONTENT in shown.left_out or make in (linking_xlsx, linking_ods)

    # Admission would refuse this file.
    (tmp_path / "macro").write_bytes(text_with_a_macro())
    office.convert(tmp_path / "macro", FORMATS["odt"], tmp_path / "macro.pdf", Limits(), PageRange())
    assert PdfDocument(tmp_path / "macro.pdf")[0].get_textpage().get_text_bounded() == "Plain"
