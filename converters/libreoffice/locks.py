"""Documents that are locked against editing, where LibreOffice ignores our changes without a word."""

import re
from pathlib import Path

LOCKS = re.compile(
    rb' (table|text):(structure-)?protected="true"'
    rb'|(?<=config:name=")(LoadReadonly|ModifyPasswordInfo|RedlineProtectionKey)'
)
HIDDEN_BY_LOCK = b'style:cell-protect="hidden-and-protected" style:print-content="%s"'


class Locked(Exception):
    """Holds the name of the filter that writes this kind of document as one XML file."""


def remove_locks(flat_xml: Path) -> None:
    """No password is needed: such a lock encrypts nothing. Cells that it hides stay unprinted."""
    xml = LOCKS.sub(b"", flat_xml.read_bytes())
    flat_xml.write_bytes(xml.replace(HIDDEN_BY_LOCK % b"true", HIDDEN_BY_LOCK % b"false"))
