"""Files on this machine that the model may see only as sanitized pages and text."""

import os
from pathlib import Path

from . import client

DOCUMENTS = ".pdf .doc .docx .docm .odt .rtf .xls .xlsx .xlsm .ods .ppt .pptx .pptm .odp"
PICTURES = ".png .jpg .jpeg .tif .tiff .webp .gif .bmp .heic .heif"
SUFFIXES = frozenset(f"{DOCUMENTS} {PICTURES}".split())
SIGNATURES = (b"%PDF-", b"\x89PNG", b"\xff\xd8\xff", b"II*\0", b"MM\0*", b"{\\rtf")
"""Hermes would hand over such a file's source, whatever its name."""
MOST_BYTES = 256 * 2**20
"""Only spares the memory. The service applies the real limits, which are lower."""


def is_document(path: Path) -> bool:
    from agent.file_safety import get_read_block_error

    if not os.access(path, os.R_OK) or not path.is_file() or get_read_block_error(str(path)):
        return False
    with path.open("rb") as file:
        return path.suffix.lower() in SUFFIXES or file.read(8).startswith(SIGNATURES)


def read(path: Path, conversation: str, first_page: int = 1) -> str:
    """Return the sanitized text under a heading that leads to its pages, or a notice that says why there is none."""
    if path.stat().st_size > MOST_BYTES:
        return _notice("(too_large) Split it into smaller files.")
    return str(client.call("document", conversation, path.read_bytes(), first_page=first_page)["text"])


def read_reference(reference: str, conversation: str) -> str:
    """Read what `@file:REFERENCE` names. It is empty for what is no document: Hermes inlines text files itself."""
    from agent.runtime_cwd import resolve_agent_cwd

    workspace = resolve_agent_cwd().resolve()
    try:
        path = (workspace / Path(reference).expanduser()).resolve()
        if not path.is_relative_to(workspace):
            return _notice("It lies outside the working directory.")
        return read(path, conversation) if is_document(path) else ""
    except (OSError, RuntimeError, ValueError):
        return _notice("It cannot be opened.")


def _notice(reason: str) -> str:
    return f"[inkout: a file was left out. {reason}]"
