"""Keeps LibreOffice from the network and from other files, also where there is no sandbox.

Its own settings do not cover every kind of link: a background picture in ODT would still be read.
"""

from __future__ import annotations

import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

import unohelper
from com.sun.star.ucb import IllegalIdentifierException, XContentProvider

NETWORK_SCHEME = re.compile(r"http|ftp|dav|cmis|smb|\*")


class OwnFiles(unohelper.Base, XContentProvider):  # type: ignore[misc]
    def __init__(self, all_files: Any, folders: Sequence[str]) -> None:
        self._all_files, self._folders = all_files, tuple(f"{folder}/" for folder in folders)

    def queryContent(self, identifier: Any) -> Any:  # noqa: N802
        address = urlsplit(identifier.getContentIdentifier(), allow_fragments=False)
        path = os.path.normpath(unquote(address.path))
        if address.netloc or address.query or not f"{path}/".startswith(self._folders):
            raise IllegalIdentifierException
        return self._all_files.queryContent(identifier)

    def compareContentIds(self, one: Any, other: Any) -> int:  # noqa: N802
        return int(self._all_files.compareContentIds(one, other))


def fence_in(context: Any) -> None:
    """Leave it its scratch folder and its installation."""
    folders = [str(Path.cwd()), os.environ["HOME"], *os.environ["INKOUT_OFFICE_FOLDERS"].split(os.pathsep)]
    broker = context.ServiceManager.createInstance("com.sun.star.ucb.UniversalContentBroker")
    for provider in broker.queryContentProviders():
        if provider.Scheme == "file":
            broker.registerContentProvider(OwnFiles(provider.ContentProvider, folders), "file", True)
        elif NETWORK_SCHEME.search(provider.Scheme):
            broker.deregisterContentProvider(provider.ContentProvider, provider.Scheme)
