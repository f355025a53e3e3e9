"""CPU milliseconds a page: what the libraries alone need, and what inkout needs in all."""

import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

import numpy as np
import psutil
import pypdfium2
import tesserocr
from PIL import Image

import inkout
from benchmarks import documents
from benchmarks.report import Row
from converters import office
from converters.admission import admit
from converters.tessdata import data_folder, model_names
from pipeline.artifact import encode_png
from pipeline.detection.tagger import Tagger
from pipeline.limits import Limits
from pipeline.page import PageRange

KINDS = {"PDF": documents.pdfs, "DOCX": documents.word_files, "XLSX": documents.sheets, "scan": documents.scans}


def measure() -> Iterator[Row]:
    tagger = Tagger()
    tagger.tag(["Warm up."])
    engine = tesserocr.PyTessBaseAPI(path=str(data_folder()), lang=model_names(("Latin",)))
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        for kind, make in KINDS.items():
            files = [document.path for document, _ in make(folder, 6)]
            for file in files[:3]:
                inkout.sanitize(file, folder / "out")
            yield _row(kind, files, tagger, engine)


def _row(kind: str, files: list[Path], tagger: Tagger, engine: tesserocr.PyTessBaseAPI) -> Row:
    artifacts, pages, texts, pdfs, spent = [], [], [], files, {}
    total = _cpu_s(lambda: artifacts.extend(inkout.sanitize(file, file.with_name("out")) for file in files))
    if kind in ("DOCX", "XLSX"):
        pdfs = [file.with_suffix(".converted") for file in files]
        _convert(files[:1], pdfs[:1])
        spent["LibreOffice"] = _cpu_s(lambda: _convert(files, pdfs))
    documents = [pypdfium2.PdfDocument(pdf) for pdf in pdfs]
    sized = [
        pair
        for pdf, done in zip(documents, artifacts, strict=True)
        for pair in zip(pdf, done.manifest.pages, strict=True)
    ]
    spent["render"] = _cpu_s(lambda: pages.extend(_render(page, entry.width) for page, entry in sized))
    if kind == "scan":
        spent["OCR"] = _cpu_s(lambda: texts.extend(_read(engine, page) for page in pages))
    else:
        texts += [page.get_textpage().get_text_range().replace("\r", "") for page, _ in sized]
    spent["tagger"] = _cpu_s(lambda: [tagger.tag([text]) for text in texts])
    spent["PNG"] = _cpu_s(lambda: [encode_png(page) for page in pages])
    floor, each = sum(spent.values()), 1000 / len(pages)
    parts = ", ".join(f"{name} {seconds * each:.0f}" for name, seconds in spent.items())
    return Row(
        f"{kind} page: CPU ms",
        f"{total * each:.0f} ({total / floor:.2f}x the floor)",
        f"floor {floor * each:.0f}: {parts}",
    )


def _convert(files: list[Path], pdfs: list[Path]) -> None:
    for file, pdf in zip(files, pdfs, strict=True):
        office.convert(file, admit(file, Limits()), pdf, Limits(), PageRange())


def _render(page: pypdfium2.PdfPage, width_px: int) -> np.ndarray:
    return np.array(page.render(scale=width_px / page.get_width(), grayscale=True).to_numpy()).squeeze()


def _read(engine: tesserocr.PyTessBaseAPI, page: np.ndarray) -> str:
    engine.SetImage(Image.fromarray(page))
    return str(engine.GetUTF8Text())


def _cpu_s(work: Callable[[], object]) -> float:
    """Of this process and all below it."""

    def so_far() -> float:
        seconds = time.process_time()
        for child in psutil.Process().children(recursive=True):
            with suppress(psutil.NoSuchProcess):
                seconds += sum(child.cpu_times()[:4])
        return seconds

    started = so_far()
    work()
    return so_far() - started
