"""Changes a file before LibreOffice opens it, where afterwards would be too late."""

from __future__ import annotations

import re
import shutil
from pathlib import Path
from xml.parsers.expat import ExpatError
from zipfile import ZipFile

from converters.libreoffice.orders import Order, TurnedDown
from converters.libreoffice.unseen_xml import without_unseen

DRAWN_PARTS = re.compile(r"(?i)(word/(?!styles|settings)|ppt/slide\w+/|xl/drawings/)[^/]+\.xml")
SHEETS = re.compile(r"(?i)xl/worksheets/[^/]+\.xml")
STYLES = "word/styles.xml"
# LibreOffice rounds such a height to nothing, and then takes the default. One point is still too low to be shown.
NO_HEIGHT = re.compile(rb' ht="0(\.\d*)?"(?=[^<>]*>)')
LINKED_PICTURE = re.compile(rb":blip [^<>]*:link=")
TABLE_STYLE = re.compile(rb'<w:style w:type="table"( w:customStyle="1")? w:styleId="([^"]*)">')
STYLE_IN_USE = re.compile(rb""":(?:tblStyle|basedOn)\s[^<>"']*["']([^<>"']*)""")
LATENT_STYLES = re.compile(rb"<w:lsdException [^<>]*/>")


def mend(path: Path, order: Order) -> set[str]:
    """Return what was left out."""
    if order.import_filter == "Rich Text Format":
        return _mend_rtf(path)
    return _mend_package(path) if order.import_filter.endswith("2007 XML") else set()


def _mend_rtf(path: Path) -> set[str]:
    """LibreOffice looks ahead for this word, and reads the file that follows it whatever the settings say."""
    rtf = path.read_bytes()
    if b"INCLUDEPICTURE" not in rtf:
        return set()
    path.write_bytes(rtf.replace(b"INCLUDEPICTURE", b"INCLUDE{}PICTURE"))
    return {"linked content"}


def _mend_package(path: Path) -> set[str]:
    left_out: set[str] = set()
    changed, in_use = {}, set()
    with ZipFile(path) as package:
        for name in filter(DRAWN_PARTS.fullmatch, package.namelist()):
            xml = package.read(name)
            in_use.update(STYLE_IN_USE.findall(xml))
            try:
                seen, kinds = without_unseen(xml)
            except ExpatError:
                raise TurnedDown("corrupt") from None
            left_out |= kinds | ({"linked content"} if LINKED_PICTURE.search(xml) else set())
            if seen != xml:
                changed[name] = seen
        for name in filter(SHEETS.fullmatch, package.namelist()):
            xml, count = NO_HEIGHT.subn(b' ht="1"', package.read(name))
            if count:
                changed[name] = xml
        # In a large file, packing it again costs more than its styles do.
        if STYLES in package.namelist() and package.getinfo(STYLES).file_size > path.stat().st_size / 10:
            changed[STYLES] = _without_unused_styles(package.read(STYLES), in_use)
        if changed:
            _pack_again(package, changed, path)
    return left_out


def _without_unused_styles(styles: bytes, in_use: set[bytes]) -> bytes:
    """Templates bring a hundred table styles, which take LibreOffice longer than all the rest of a letter."""
    in_use = in_use | set(STYLE_IN_USE.findall(styles))
    kept = []
    for part in styles.split(b"</w:style>"):
        style = TABLE_STYLE.match(part.lstrip())
        if not style or style[2] in in_use:
            kept.append(part)
    return LATENT_STYLES.sub(b"", b"</w:style>".join(kept))


def _pack_again(package: ZipFile, changed: dict[str, bytes], path: Path) -> None:
    # The open package outlives its name.
    path.unlink()
    with ZipFile(path, "w") as mended:
        for name in package.namelist():
            if name in changed:
                mended.writestr(name, changed[name])
            else:
                with package.open(name) as source, mended.open(name, "w") as target:
                    shutil.copyfileobj(source, target)
