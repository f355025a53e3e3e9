"""Keeps a PDF open from one page to the next, with its parsed fonts, and lets go of it soon after the last."""

import os
import signal
from collections.abc import Iterator
from contextlib import contextmanager
from typing import BinaryIO

import pypdfium2
from pypdfium2 import raw

from pipeline.errors import Reason, Refused

IDLE_S = 1.0
"""An open file outlives its deletion, and a job's end must leave nothing of the original."""
USES_BEFORE_REOPENING = 32
"""PDFium keeps all that it has parsed."""
BYTES_BEFORE_REOPENING = 2**25


class Document:
    def __init__(self, file: BinaryIO) -> None:
        self.file = os.fdopen(os.dup(file.fileno()), "rb", buffering=0)
        self.proven_glyphs: dict[int, bool] = {}
        """What the font probe has learnt."""
        self._pdf: pypdfium2.PdfDocument | None = None
        self._uses = 0

    @property
    def pdf(self) -> pypdfium2.PdfDocument:
        if self._pdf is None:
            self._pdf = pypdfium2.PdfDocument(self.file)
            self._pdf.init_forms()
        return self._pdf

    def count_use(self) -> None:
        self._uses += 1
        page_bytes = os.fstat(self.file.fileno()).st_size / len(self.pdf)
        if self._uses > USES_BEFORE_REOPENING or self._uses * page_bytes > BYTES_BEFORE_REOPENING:
            self.forget_pages()

    def forget_pages(self) -> None:
        if self._pdf is not None:
            self._pdf.close()
        self._pdf, self._uses = None, 0

    def close(self) -> None:
        self.forget_pages()
        self.file.close()


_latest: Document | None = None


@contextmanager
def kept_open(file: BinaryIO) -> Iterator[Document]:
    global _latest
    signal.setitimer(signal.ITIMER_REAL, 0)
    if _latest is None or not os.path.sameopenfile(_latest.file.fileno(), file.fileno()):
        _let_go()
        _latest = Document(file)
    try:
        yield _latest
        _latest.count_use()
    except pypdfium2.PdfiumError as error:
        _let_go()
        raise _refusal(error) from None
    finally:
        signal.signal(signal.SIGALRM, lambda *_: _let_go())
        signal.setitimer(signal.ITIMER_REAL, IDLE_S)


def _let_go() -> None:
    global _latest
    if _latest is not None:
        _latest.close()
    _latest = None


def _refusal(error: pypdfium2.PdfiumError) -> Refused:
    if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
        return Refused(Reason.ENCRYPTED, "The PDF needs a password or key. Open it and save a copy without one.")
    return damaged()


def damaged() -> Refused:
    return Refused(Reason.CORRUPT, "The PDF is damaged or cut short. Export it again, or print it to a new PDF.")
