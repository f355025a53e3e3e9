"""Text documents, as their author would hand them over: changes accepted, and nothing hidden shown."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import takewhile
from typing import Any

import uno

from converters.libreoffice.locks import Locked
from converters.libreoffice.orders import Order
from converters.libreoffice.paper import A4_HEIGHT, A4_WIDTH, MARGIN, set_paper

TYPEWRITER_CHARACTER_WIDTH = 212


def prepare(document: Any, order: Order) -> Iterator[str]:
    if order.line_length:
        width = max(A4_WIDTH, (order.line_length + 1) * TYPEWRITER_CHARACTER_WIDTH + 2 * MARGIN)
        set_paper(document.StyleFamilies["PageStyles"]["Standard"], width, A4_HEIGHT)
    if any(change.RedlineType == "Delete" for change in document.Redlines):
        yield "tracked deletions"
    if document.Redlines.hasElements():
        _accept_changes(document)
    if _has_hidden_text(document):
        yield "hidden text"
    for field in list(document.TextFields):
        if field.supportsService("com.sun.star.text.textfield.Annotation"):
            yield "comments"
        elif field.supportsService("com.sun.star.text.textfield.FileName"):
            field.dispose()
        elif any(".docinfo." in service for service in field.SupportedServiceNames):
            # It keeps its text when the metadata is cleared.
            field.IsFixed = True
    # The count includes blank left-hand pages, which are not exported.
    order.check_length(document.CurrentController.PageCount / 2)


def _accept_changes(document: Any) -> None:
    dispatcher = uno.getComponentContext().ServiceManager.createInstance("com.sun.star.frame.DispatchHelper")
    dispatcher.executeDispatch(document.CurrentController.Frame, ".uno:AcceptAllTrackedChanges", "", 0, ())
    if document.Redlines.hasElements():
        raise Locked("OpenDocument Text Flat XML")


def _has_hidden_text(document: Any) -> bool:
    for family in ("CharacterStyles", "ParagraphStyles"):
        direct = (setting for style in document.AutoStyles[family] for setting in style.Properties)
        if any(setting.Name == "CharHidden" and setting.Value for setting in direct):
            return True
        # The author's own styles come last. Asking the built-in ones would take a fifth of a conversion's time.
        styles = document.StyleFamilies[family]
        own = takewhile(lambda style: style.isUserDefined(), map(styles.getByIndex, reversed(range(styles.Count))))
        if any(style.CharHidden and style.isInUse() for style in own):
            return True
    return not all(section.IsCurrentlyVisible for section in document.TextSections)
