"""Files that only the user can read."""

import os
import tempfile
from pathlib import Path

from ..profile import data_folder


def private_path(*parts: str) -> Path:
    """A place in the plugin's folder."""
    path = data_folder().joinpath(*parts).absolute()
    path.parent.mkdir(mode=0o700, exist_ok=True)
    return path


def write_private(path: Path, content: bytes) -> Path:
    """The file appears whole, with mode 0600."""
    descriptor, draft = tempfile.mkstemp(dir=path.parent, prefix=".draft-")
    try:
        with os.fdopen(descriptor, "wb") as file:
            file.write(content)
        return Path(draft).replace(path)
    finally:
        Path(draft).unlink(missing_ok=True)
