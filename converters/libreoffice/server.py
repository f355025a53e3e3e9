"""A UNO service that answers the runner. In LibreOffice's own process a call costs microseconds and needs no socket."""

from __future__ import annotations

import json
import os
import shutil
from pathlib import Path
from typing import Any, BinaryIO

import unohelper

from converters.child import serve
from converters.libreoffice.documents import convert
from converters.libreoffice.fence import fence_in
from converters.libreoffice.orders import Order, TurnedDown


class Server:
    def __init__(self, context: Any) -> None:
        self._context = context
        try:
            fence_in(context)
            serve(self._handle)
        finally:
            os._exit(0)

    def _handle(self, request: bytearray, files: list[BinaryIO]) -> bytes:
        # Fields that print a file's name or path can only find these.
        source, target = Path("document").absolute(), Path("document.pdf").absolute()
        try:
            with source.open("wb") as copy:
                shutil.copyfileobj(files[0], copy)
            left_out = convert(self._context, source, target, Order(*json.loads(request)))
            with target.open("rb") as pdf:
                shutil.copyfileobj(pdf, files[1])
        except TurnedDown as reason:
            return json.dumps(str(reason)).encode()
        finally:
            source.unlink(missing_ok=True)
            target.unlink(missing_ok=True)
        return json.dumps(sorted(left_out)).encode()


g_ImplementationHelper = unohelper.ImplementationHelper()  # noqa: N816 - the name that LibreOffice looks for
g_ImplementationHelper.addImplementation(Server, "inkout.Server", ("inkout.Server",))
