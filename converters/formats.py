"""The formats that inkout takes, and those that it knows well enough to say what to do instead."""

from dataclasses import dataclass
from enum import Enum, auto


class Family(Enum):
    PDF = auto()
    IMAGE = auto()
    OFFICE = auto()
    """Whatever LibreOffice turns into a PDF first."""


class Container(Enum):
    NONE = auto()
    ZIP = auto()
    OLE = auto()


@dataclass(frozen=True, slots=True)
class Format:
    name: str
    family: Family
    container: Container
    signature: bytes
    """A pattern for the start of the file, a ZIP's declared content types, or the names of an OLE file's streams."""
    import_filter: str = ""
    """Forced on LibreOffice, which otherwise opens anything as something."""


_OOXML = rb"application/vnd\.(openxmlformats-officedocument\.%s|ms-%s)\.[\w.]+\.main\+xml"
_ODF = rb"^application/vnd\.oasis\.opendocument\.%s(-template)?$"

TEXT = Format("text", Family.OFFICE, Container.NONE, b"")
"""Plain text, Markdown, CSV and TSV, which have no signature."""

_ROWS = [
    Format("png", Family.IMAGE, Container.NONE, rb"^\x89PNG\r\n\x1a\n"),
    Format("jpeg", Family.IMAGE, Container.NONE, rb"^\xff\xd8\xff"),
    Format("tiff", Family.IMAGE, Container.NONE, rb"^(II[*+]\0|MM\0[*+])"),
    Format("webp", Family.IMAGE, Container.NONE, rb"^RIFF....WEBP"),
    Format("bmp", Family.IMAGE, Container.NONE, rb"^BM.{12}[\x0c\x28\x34\x38\x40\x6c\x7c]\0\0\0"),
    Format("gif", Family.IMAGE, Container.NONE, rb"^GIF8[79]a"),
    Format("heic", Family.IMAGE, Container.NONE, rb"^....ftyp(he[iv][cxms]|m[is]f1)"),
    # Viewers allow a kilobyte of other things before a PDF's header.
    Format("pdf", Family.PDF, Container.NONE, rb"^(\s*%PDF-|.{0,1024}%PDF-\d\.\d\s*[\r\n](%|\d+ \d+ obj))"),
    Format("rtf", Family.OFFICE, Container.NONE, rb"^(\xef\xbb\xbf)?\s*\{\\rtf", "Rich Text Format"),
    Format("docx", Family.OFFICE, Container.ZIP, _OOXML % (b"wordprocessingml", b"word"), "MS Word 2007 XML"),
    Format("xlsx", Family.OFFICE, Container.ZIP, _OOXML % (b"spreadsheetml", b"excel"), "Calc MS Excel 2007 XML"),
    Format(
        "pptx",
        Family.OFFICE,
        Container.ZIP,
        _OOXML % (b"presentationml", b"powerpoint"),
        "Impress MS PowerPoint 2007 XML",
    ),
    Format("odt", Family.OFFICE, Container.ZIP, _ODF % b"text", "writer8"),
    Format("ods", Family.OFFICE, Container.ZIP, _ODF % b"spreadsheet", "calc8"),
    Format("odp", Family.OFFICE, Container.ZIP, _ODF % b"presentation", "impress8"),
    Format("doc", Family.OFFICE, Container.OLE, rb"/worddocument/", "MS Word 97"),
    Format("xls", Family.OFFICE, Container.OLE, rb"/(work)?book/", "MS Excel 97"),
    Format("ppt", Family.OFFICE, Container.OLE, rb"/powerpoint document/", "MS PowerPoint 97"),
    TEXT,
]
FORMATS = {row.name: row for row in _ROWS}

_MARKUP = rb"(?i)^(\xef\xbb\xbf)?\s*"

# Most of these would pass as text, and then show source that their reader never sees, with values encoded in it.
UNSUPPORTED = {
    rb"^.{128}DICM": "This is a DICOM file. Export the picture as PNG or JPEG from a DICOM viewer.",
    _MARKUP + rb"<(!doctype html|html|head|body|table)\b": "This is a web page, whatever its name. Print it to PDF.",
    _MARKUP + rb"<(\?xml|svg)\b": "This is XML. Print it to PDF, or mask its source with `inkout text`.",
    rb"(?i)^([\w-]+:[^\n]*\n([ \t][^\n]*\n)*)*mime-version:": "This is a saved e-mail or web page. Print it to PDF.",
    rb"^%!PS": "This is PostScript. Convert it to PDF.",
}
