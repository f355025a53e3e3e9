"""Small PDFs, written operator by operator, and the reader's view of them."""

import io
from functools import cache

import numpy as np
import pikepdf
import pypdfium2
from pikepdf import Dictionary, Name

from converters import reader
from converters.formats import FORMATS
from pipeline.findings import Kind
from pipeline.limits import Limits
from pipeline.page import Box, PageRange
from pipeline.policy import Policy

WIDTH, HEIGHT = 400, 240
LIMITS, POLICY = Limits(), Policy()
PLAIN_WORDS = "The committee met on a bright morning and agreed to adjourn"
SECRET = "Marisol Thackwray"


def text(words, x=60, y=100, size=12, font="F1", before=""):
    return f"q BT /{font} {size} Tf {before} {x} {y} Td ({words}) Tj ET Q "


PLAIN = text(PLAIN_WORDS, x=50, y=170, size=11)


class Pdf:
    """One page. `F1` is Helvetica."""

    def __init__(self, content="", size=(WIDTH, HEIGHT)):
        self.file = pikepdf.new()
        self.page = self.file.add_blank_page()
        self.page.MediaBox = [0, 0, *size]
        self.page.Resources = Dictionary(Font=Dictionary(F1=font()), XObject=Dictionary())
        self.add(content)

    def add(self, content):
        self.page.contents_add(content.encode("cp1252"))
        return self

    def with_font(self, name, own_font):
        self.page.Resources.Font[f"/{name}"] = own_font
        return self

    def with_lying_font(self, claims):
        """`F2` looks like Helvetica, and calls each character in `claims` something else."""
        return self.with_font("F2", font(ToUnicode=self.unicode_map(claims)))

    def unicode_map(self, claims):
        pairs = " ".join(f"<{ord(shown):02x}> <{claim.encode('utf-16-be').hex()}>" for shown, claim in claims.items())
        head = "begincmap 1 begincodespacerange <00> <ff> endcodespacerange"
        return self.file.make_stream(f"{head} {len(claims)} beginbfchar {pairs} endbfchar endcmap".encode())

    def form(self, content, box=(0, 0, WIDTH, HEIGHT)):
        resources = Dictionary(Font=Dictionary(F1=font()))
        return self.file.make_stream(content.encode(), Subtype=Name.Form, BBox=box, Resources=resources)

    def with_picture(self, pixels, box=(0, 0, WIDTH, HEIGHT)):
        name, (left, bottom, right, top) = f"/P{len(self.page.Resources.XObject)}", box
        self.page.Resources.XObject[name] = self.file.make_stream(
            pixels.tobytes(),
            Subtype=Name.Image,
            Width=pixels.shape[1],
            Height=pixels.shape[0],
            BitsPerComponent=8,
            ColorSpace=Name.DeviceGray if pixels.ndim == 2 else Name.DeviceRGB,
        )
        return self.add(f"q {right - left} 0 0 {top - bottom} {left} {bottom} cm {name} Do Q ")

    def with_annotation(self, subtype, box=(55, 90, 255, 115), **entries):
        annotation = Dictionary(Type=Name.Annot, Subtype=Name(f"/{subtype}"), Rect=box, **entries)
        self.page.Annots = [*self.page.get("/Annots", []), self.file.make_indirect(annotation)]
        return self

    def saved(self, **options):
        self.file.save(buffer := io.BytesIO(), **options)
        return buffer.getvalue()


def font(base="Helvetica", **entries):
    entries.setdefault("Encoding", Name.WinAnsiEncoding)
    return Dictionary(Type=Name.Font, Subtype=Name.Type1, BaseFont=Name(f"/{base}"), **entries)


@cache
def picture_of(content, size=(WIDTH, HEIGHT)):
    return pypdfium2.PdfDocument(Pdf(content, size).saved())[0].render(3, grayscale=True).to_numpy().copy()


class Reader:
    def __init__(self, folder):
        self.folder = folder

    def survey(self, pdf, limits=LIMITS, pages=None):
        self.path = self.folder / f"{len(list(self.folder.iterdir()))}.pdf"
        self.path.write_bytes(pdf if isinstance(pdf, bytes) else pdf.saved())
        return reader.survey(self.path, FORMATS["pdf"], limits, pages or PageRange(), ours=False)

    def before_ocr(self, pdf, limits=LIMITS, policy=POLICY):
        survey = self.survey(pdf, limits)
        return reader.rasterize(self.path, survey, 1, limits, policy)

    def whole(self, pdf, policy=POLICY):
        return reader.read_by_ocr(self.before_ocr(pdf, policy=policy), LIMITS, policy)


def words_of(page):
    return " ".join(word.text for word in page.reading.words)


def is_read_or_covered(page, words, box):
    """`box` is in points, from the bottom left corner."""
    scale = page.pixels.shape[1] / WIDTH
    left, bottom, right, top = box
    place = Box(*(round(scale * side) for side in (left, HEIGHT - top, right, HEIGHT - bottom)))
    covers = [region.box for region in page.reading.regions if region.kind is Kind.UNREAD]
    return words in words_of(page) or not ink_outside(page.pixels, covers)[place.slices].any()


def ink_outside(pixels, boxes):
    ink = np.atleast_3d(pixels).min(axis=2) < 240
    for box in boxes:
        ink[box.slices] = False
    return ink
