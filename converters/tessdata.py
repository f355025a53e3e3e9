"""Where Tesseract's models are. The tesserocr wheel brings the engine alone, and knows no folder for them."""

import os
from functools import cache
from pathlib import Path

from pipeline.errors import UsageError

USUAL_FOLDERS = (
    "/usr/share/tesseract-ocr/5/tessdata",  # Debian, Ubuntu
    "/usr/share/tesseract-ocr/4.00/tessdata",  # Ubuntu 22.04
    "/usr/share/tesseract/tessdata",  # Fedora
    "/usr/share/tessdata",  # Arch, Alpine
    "/opt/homebrew/share/tessdata",
    "/usr/local/share/tessdata",  # Homebrew on Intel, and builds from source
    "/home/linuxbrew/.linuxbrew/share/tessdata",
)
HOW_TO_INSTALL = "`apt install tesseract-ocr-script-latn` or `brew install tesseract-lang`"


@cache
def data_folder() -> Path | None:
    """`TESSDATA_PREFIX`, or else the first of the usual folders that exists."""
    chosen = os.environ.get("TESSDATA_PREFIX")
    return next((folder for folder in map(Path, [chosen] if chosen else USUAL_FOLDERS) if folder.is_dir()), None)


def missing_languages(languages: tuple[str, ...]) -> list[str]:
    return [language for language in languages if _model_name(language) is None]


def model_names(languages: tuple[str, ...]) -> str:
    """The languages as Tesseract wants them. It would pass over a missing one in silence."""
    if missing := missing_languages(languages):
        advice = f"Install it (Latin: {HOW_TO_INSTALL}), or set TESSDATA_PREFIX to its folder."
        raise UsageError(f"Tesseract has no model for {', '.join(missing)}. {advice}")
    return "+".join(filter(None, map(_model_name, languages)))


def _model_name(language: str) -> str | None:
    """Debian keeps the models for whole scripts beside the others; Homebrew and Fedora have a subfolder."""
    folder = data_folder()
    names = (language, f"script/{language}")
    return next((name for name in names if folder and (folder / f"{name}.traineddata").is_file()), None)
