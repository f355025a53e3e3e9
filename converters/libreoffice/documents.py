"""Opens a document, has it prepared by its kind, and exports it."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import uno
import unohelper
from com.sun.star.beans import PropertyValue
from com.sun.star.document.MacroExecMode import NEVER_EXECUTE
from com.sun.star.document.UpdateDocMode import NO_UPDATE
from com.sun.star.task import XInteractionHandler
from com.sun.star.uno import Exception as UnoException

from converters.libreoffice import slides, texts, workbooks
from converters.libreoffice.locks import Locked, remove_locks
from converters.libreoffice.mending import mend
from converters.libreoffice.orders import Order, TurnedDown

KINDS = {
    "com.sun.star.text.TextDocument": (texts.prepare, "writer_pdf_Export"),
    "com.sun.star.sheet.SpreadsheetDocument": (workbooks.prepare, "calc_pdf_Export"),
    "com.sun.star.presentation.PresentationDocument": (slides.prepare, "impress_pdf_Export"),
}
# Setting one option changes the defaults of others, so all that matter are named.
PDF_OPTIONS = {
    "ExportNotes": False,
    "ExportNotesInMargin": False,
    "ExportNotesPages": False,
    "ExportHiddenSlides": False,
    "ExportFormFields": False,
    "ExportBookmarks": False,
    "UseTaggedPDF": False,
    "UseLosslessCompression": True,
    "ReduceImageResolution": False,
}
METADATA = ["Author", "ModifiedBy", "PrintedBy", "Title", "Subject", "Description", "TemplateName"]
CHART_AND_FORMULA_CLASSES = {"12DCAE26-281F-416F-A234-C3086127382E", "078B7ABA-54FC-457F-8551-6147E776A997"}


class Doorkeeper(unohelper.Base, XInteractionHandler):  # type: ignore[misc]
    """Answers none of LibreOffice's questions, which declines them."""

    asked_for_password = False

    def handle(self, request: Any) -> None:
        # Python cannot read the question itself, only the answers on offer.
        self.asked_for_password |= any(hasattr(answer, "setPassword") for answer in request.getContinuations())


def convert(context: Any, source: Path, target: Path, order: Order) -> set[str]:
    """Return what was left out, as values of `LeftOut`."""
    left_out = mend(source, order)
    with _opened(context, source, order) as document:
        try:
            return left_out | _export(document, target, order)
        except Locked as lock:
            flat_filter = str(lock)
            document.storeToURL(target.as_uri(), _properties(FilterName=flat_filter))
    remove_locks(target.replace(source))
    with _opened(context, source, order._replace(import_filter=flat_filter)) as document:
        return left_out | _export(document, target, order)


def _export(document: Any, target: Path, order: Order) -> set[str]:
    prepare, export_filter = next(kind for service, kind in KINDS.items() if document.supportsService(service))
    left_out = {*_unseen_parts(document), *prepare(document, order), *_forget_metadata(document)}
    options = uno.Any("[]com.sun.star.beans.PropertyValue", _properties(**PDF_OPTIONS))
    document.storeToURL(target.as_uri(), _properties(FilterName=export_filter, FilterData=options))
    return left_out


@contextmanager
def _opened(context: Any, source: Path, order: Order) -> Iterator[Any]:
    doorkeeper = Doorkeeper()
    how = _properties(
        Hidden=True,
        FilterName=order.import_filter,
        FilterOptions=order.filter_options,
        MacroExecutionMode=NEVER_EXECUTE,
        UpdateDocMode=NO_UPDATE,
        InteractionHandler=doorkeeper,
    )
    desktop = context.getValueByName("/singletons/com.sun.star.frame.theDesktop")
    try:
        document = desktop.loadComponentFromURL(source.as_uri(), "_blank", 0, how)
    except UnoException:
        document = None
    if document is None:
        raise TurnedDown("encrypted" if doorkeeper.asked_for_password else "corrupt")
    try:
        yield document
    finally:
        document.close(True)
        # The server holds the main thread, so LibreOffice tidies up only when it is told to.
        context.ServiceManager.createInstance("com.sun.star.awt.Toolkit").processEventsToIdle()


def _unseen_parts(document: Any) -> Iterator[str]:
    pages = [document.DrawPage] if hasattr(document, "DrawPage") else document.DrawPages
    for shape in (shape for page in pages for shape in page):
        if getattr(shape, "CLSID", "").upper() not in {"", *CHART_AND_FORMULA_CLASSES}:
            yield "attachments"
        elif getattr(getattr(shape, "Graphic", None), "OriginURL", ""):
            yield "linked content"


def _forget_metadata(document: Any) -> Iterator[str]:
    """Fields would print it where the author saw something else, such as the file's name."""
    for name in METADATA:
        if getattr(document.DocumentProperties, name):
            setattr(document.DocumentProperties, name, "")
            yield "metadata"


def _properties(**values: object) -> tuple[Any, ...]:
    return tuple(PropertyValue(Name=name, Value=value) for name, value in values.items())
