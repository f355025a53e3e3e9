import docx
import pptx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from pipeline.errors import Failed, Reason, Refused
from pipeline.page import LeftOut, PageRange

W = nsdecls("w")
SHAPES = "http://schemas.microsoft.com/office/word/2010/wordprocessingShape"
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


def run(text, looks=""):
    return f'<w:r><w:rPr>{looks}</w:rPr><w:t xml:space="preserve">{text} </w:t></w:r>'


def box(content, properties=""):
    size = '<a:xfrm><a:off x="0" y="0"/><a:ext cx="4000000" cy="400000"/></a:xfrm><a:prstGeom prst="rect"/>'
    text = f"<s:txbx><w:txbxContent><w:p>{content}</w:p></w:txbxContent></s:txbx><s:bodyPr/>"
    shape = f'<a:graphicData uri="{SHAPES}"><s:wsp><s:cNvSpPr/><s:spPr>{size}</s:spPr>{text}</s:wsp></a:graphicData>'
    place = f'<wp:extent cx="4000000" cy="400000"/><wp:docPr id="1" name="Box" {properties}/>'
    return f"<w:r><w:drawing><wp:inline>{place}<a:graphic>{shape}</a:graphic></wp:inline></w:drawing></w:r>"


def old_box(content, style=""):
    text = f"<v:textbox><w:txbxContent><w:p>{content}</w:p></w:txbxContent></v:textbox>"
    group = f'<v:group style="width:400pt;height:30pt;{style}" coordsize="400,30">'
    return f'<w:r><w:pict>{group}<v:rect style="width:400;height:30">{text}</v:rect></v:group></w:pict></w:r>'


def letter_with(*contents):
    document = letter()
    spaces = f'{nsdecls("w", "wp", "a")} xmlns:s="{SHAPES}" xmlns:v="urn:schemas-microsoft-com:vml"'
    for content in contents:
        document.element.body.insert(-1, parse_xml(f"<w:p {spaces}>{content}</w:p>"))
    return document


def test_hidden_and_deleted_text_stays_out_of_controls_fields_and_boxes(convert):
    deleted = f"<w:del {CHANGE}><w:r><w:delText>Thackwray</w:delText></w:r></w:del>"
    mixed = run("kept") + run("Oberwieser", "<w:vanish/>") + deleted + run("too", '<w:vanish w:val="0"/>')
    control = f"<w:sdt><w:sdtPr><w:text/></w:sdtPr><w:sdtContent>{mixed}</w:sdtContent></w:sdt>"
    shown = convert(
        letter_with(control, f'<w:fldSimple w:instr="AUTHOR">{mixed}</w:fldSimple>', box(mixed), old_box(mixed))
    )
    assert sorted(shown.text.split()) == sorted(["Plain", "words", "stay.", *["kept", "too"] * 4])
    assert shown.left_out >= {LeftOut.HIDDEN_TEXT, LeftOut.TRACKED_DELETIONS}


def test_hidden_shapes_and_deleted_rows_stay_out(convert):
    secret = run("Thackwray")
    in_hidden_run = box(secret).replace("<w:r>", "<w:r><w:rPr><w:vanish/></w:rPr>", 1)
    document = letter_with(box(secret, 'hidden="1"'), old_box(secret, "visibility:hidden"), in_hidden_run)
    kept, deleted = document.add_table(2, 1).rows
    kept.cells[0].text, deleted.cells[0].text = "kept", "Thackwray"
    deleted._tr.get_or_add_trPr().append(parse_xml(f"<w:del {CHANGE}/>"))
    shown = convert(document)
    assert shown.text.split() == ["Plain", "words", "stay.", "kept"]
    assert shown.left_out >= {LeftOut.HIDDEN_SHAPES, LeftOut.TRACKED_DELETIONS}


def test_a_table_keeps_its_style_when_the_unused_ones_go(convert):
    document = letter()
    document.add_table(2, 2, style="Dark List")
    assert (convert(document).pdf[0].render(0.5).to_numpy().max(axis=2) < 40).sum() > 1000


def test_a_linked_picture_in_rtf_shows_its_stored_form(convert):
    field = rb'{\field{\*\fldinst INCLUDEPICTURE "a.png" \\d}{\fldrslt stored}}'
    assert convert(rb"{\rtf1 INCLUDEPICTURE " + field + rb"\par}").text.split() == ["INCLUDEPICTURE", "stored"]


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
    assert sorted(convert(document).text.split()) == ["Minutes", "Plain", *["cached"] * 4, "stay.", "words"]


@pytest.mark.parametrize("extension", ["pptx", "ppt", "odp"])
def test_slides_show_only_what_the_audience_sees(convert, save_as, extension):
    deck = pptx.Presentation()
    for title in ("Welcome", "Thackwray", "Thanks"):
        deck.slides.add_slide(deck.slide_layouts[5]).shapes.title.text = title
    group = deck.slides[0].shapes.add_group_shape()
    group.shapes.add_textbox(0, 0, 10**6, 10**6).text = "Rautenstrauch"
    group.element.nvGrpSpPr.cNvPr.set("hidden", "1")
    if extension != "pptx":
        group.element.getparent().remove(group.element)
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
