import io
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import docx
import pptx
import pytest
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls, qn
from PIL import Image
from pypdfium2.raw import FPDF_PAGEOBJ_IMAGE

from pipeline.errors import Failed, Reason, Refused
from pipeline.page import LeftOut, PageRange

W = nsdecls("w")
CHANGE = f'{W} w:id="1" w:author="Corin Ashgrove" w:date="2026-03-05T10:00:00Z"'


def letter(text="Plain words stay."):
    document = docx.Document()
    document.add_paragraph(text)
    return document


def add_changes(paragraph):
    paragraph._p.append(parse_xml(f"<w:del {CHANGE}><w:r><w:delText>Thackwray</w:delText></w:r></w:del>"))
    paragraph._p.append(parse_xml(f"<w:ins {CHANGE}><w:r><w:t>inserted</w:t></w:r></w:ins>"))


def add_field(paragraph, instruction, shown):
    parts = [
        '<w:fldChar w:fldCharType="begin"/>',
        f"<w:instrText>{instruction}</w:instrText>",
        '<w:fldChar w:fldCharType="separate"/>',
        f"<w:t>{shown}</w:t>",
        '<w:fldChar w:fldCharType="end"/>',
    ]
    paragraph._p.extend(parse_xml(f"<w:r {W}>{part}</w:r>") for part in parts)


@pytest.mark.parametrize("extension", ["docx", "doc", "odt", "rtf"])
def test_a_text_document_shows_only_what_its_reader_sees(convert, save_as, extension):
    document = letter()
    add_changes(document.add_paragraph())
    paragraph = document.add_paragraph("Before ")
    paragraph.add_run("Oberwieser").font.hidden = True
    document.add_comment(paragraph.add_run("after"), "Ask Rautenstrauch", author="Corin Ashgrove")
    document.sections[0].header.paragraphs[0].text = "Letterhead"

    shown = convert(save_as(document, "docx", extension))

    assert shown.text.split() == ["Letterhead", "Plain", "words", "stay.", "inserted", "Before", "after"]
    assert shown.left_out >= {LeftOut.TRACKED_DELETIONS, LeftOut.HIDDEN_TEXT, LeftOut.COMMENTS}


def test_nothing_is_reported_of_a_plain_letter(convert):
    assert convert(letter()).left_out == {LeftOut.METADATA}


@pytest.mark.parametrize(
    "lock",
    [
        *(f'documentProtection w:edit="{edit}" w:enforcement="1"' for edit in ["trackedChanges", "readOnly", "forms"]),
        'writeProtection w:recommended="1"',
        'writeProtection w:cryptAlgorithmSid="14" w:cryptSpinCount="9" w:hash="AAAA" w:salt="AAAA" '
        'w:cryptProviderType="rsaAES" w:cryptAlgorithmClass="hash" w:cryptAlgorithmType="typeAny"',
    ],
)
def test_changes_are_accepted_in_a_locked_document_and_in_its_header(convert, lock):
    document = letter()
    add_changes(document.add_paragraph())
    add_changes(document.sections[0].header.paragraphs[0])
    add_changes(document.add_table(1, 1).cell(0, 0).paragraphs[0])
    document.settings.element.insert(0, parse_xml(f"<w:{lock} {W}/>"))
    assert convert(document).text.split() == ["inserted", "Plain", "words", "stay.", "inserted", "inserted"]


def test_text_hidden_by_its_style_stays_hidden(convert):
    document = letter()
    document.styles.add_style("Aside", docx.enum.style.WD_STYLE_TYPE.CHARACTER).font.hidden = True
    document.add_paragraph().add_run("Oberwieser", "Aside")
    shown = convert(document)
    assert (shown.text.strip(), LeftOut.HIDDEN_TEXT in shown.left_out) == ("Plain words stay.", True)


def test_fields_print_no_author_or_path_that_the_reader_did_not_see(convert):
    document = letter()
    properties = document.core_properties
    properties.author, properties.last_modified_by, properties.title = "Wexcombe", "Wexcombe", "Minutes"
    for name in ["AUTHOR", "LASTSAVEDBY", "DOCPROPERTY Author", "USERNAME", r"FILENAME \p"]:
        add_field(document.sections[0].footer.add_paragraph(), name, "cached")
    add_field(document.add_paragraph(), "TITLE", "Minutes")
    assert convert(document).text.split() == ["Plain", "words", "stay.", "Minutes", *["cached"] * 4]


@pytest.fixture
def picture_server():
    picture, requests = io.BytesIO(), []
    Image.new("RGB", (123, 45), "red").save(picture, "PNG")

    class Handler(BaseHTTPRequestHandler):
        def log_message(self, *_):
            requests.append(self.requestline)

        def do_GET(self):
            self.send_response(200)
            self.end_headers()
            self.wfile.write(picture.getvalue())

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.05]).start()
        yield f"http://127.0.0.1:{server.server_port}/a.png", picture, requests
        server.shutdown()


@pytest.mark.parametrize("sandbox", ["bubblewrap", "landlock", "none"])
def test_linked_content_is_never_loaded(convert, use_sandbox, picture_server, tmp_path, sandbox):
    use_sandbox(sandbox)
    url, picture, requests = picture_server
    (tmp_path / "private.png").write_bytes(picture.getvalue())
    (tmp_path / "private.txt").write_text("Rautenstrauch")
    document, placeholder = letter(), io.BytesIO()
    Image.new("RGB", (9, 9)).save(placeholder, "PNG")
    for link in (url, (tmp_path / "private.png").as_uri()):
        blip = document.add_picture(placeholder, 10**6)._inline.graphic.graphicData.pic.blipFill.blip
        del blip.attrib[qn("r:embed")]
        blip.set(qn("r:link"), document.part.relate_to(link, RELATIONSHIP_TYPE.IMAGE, is_external=True))
        add_field(document.add_paragraph(), f'INCLUDEPICTURE "{link}" \\d', "")
    add_field(document.add_paragraph(), f'INCLUDETEXT "{tmp_path}/private.txt"', "cached")
    rtf = rf'{{\rtf1 Plain {{\field{{\*\fldinst INCLUDEPICTURE "{url}" \\d}}{{\fldrslt }}}}\par}}'

    shown = convert(document)

    assert (123, 45) not in [image.get_px_size() for image in shown.pdf[0].get_objects([FPDF_PAGEOBJ_IMAGE])]
    assert "Rautenstrauch" not in shown.text
    assert "private" not in shown.text
    assert LeftOut.LINKED_CONTENT in shown.left_out
    assert "Plain" in convert(rtf.encode()).text
    assert requests == []


@pytest.mark.parametrize("extension", ["pptx", "ppt", "odp"])
def test_slides_show_only_what_the_audience_sees(convert, save_as, extension):
    deck = pptx.Presentation()
    for title in ("Welcome", "Thackwray", "Thanks"):
        deck.slides.add_slide(deck.slide_layouts[5]).shapes.title.text = title
    deck.slides[1].element.set("show", "0")
    deck.slides[0].notes_slide.notes_text_frame.text = "Greet Oberwieser"

    shown = convert(save_as(deck, "pptx", extension))

    assert [page.strip() for page in shown.pages] == ["Welcome", "Thanks"]
    assert shown.left_out >= {LeftOut.HIDDEN_SLIDES, LeftOut.SPEAKER_NOTES}


def test_a_long_document_is_refused_before_export_unless_a_range_is_chosen(convert):
    document = letter()
    for _ in range(9):
        document.add_paragraph("More").paragraph_format.page_break_before = True
    with pytest.raises(Refused, match="--pages 1-3") as refusal:
        convert(document, pages=3)
    assert refusal.value.reason is Reason.TOO_MANY_PAGES
    assert len(convert(document, PageRange(5, 7), pages=3).pages) == 10


def test_a_broken_or_slow_document_does_not_spoil_the_next(convert, repack):
    with pytest.raises(Refused) as refusal:
        convert(repack(letter(), {"word/document.xml": lambda xml: xml[:-40]}))
    assert refusal.value.reason is Reason.CORRUPT
    with pytest.raises(Failed) as failure:
        convert(letter(), convert_s=0.001)
    assert failure.value.reason is Reason.TIMEOUT
    assert convert(letter("The next one.")).text.strip() == "The next one."
