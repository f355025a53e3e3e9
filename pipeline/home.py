"""Where inkout keeps its state."""

import os
from pathlib import Path

import platformdirs


def home_folder(*parts: str) -> Path:
    """Return `INKOUT_HOME` or a folder below it, created for its owner alone."""
    folder = Path(os.environ.get("INKOUT_HOME") or platformdirs.user_data_path("inkout")).absolute()
    for part in ("", *parts):
        folder /= part
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder
