"""What `inkout doctor` looks at."""

import importlib
import os
import shutil
import sys
from collections.abc import Iterator
from typing import NamedTuple

from converters import office
from converters.runner import active_sandbox
from converters.tessdata import missing_languages
from inkout.hermes import install as hermes_install
from pipeline.home import home_folder
from pipeline.policy import Policy


class Check(NamedTuple):
    subject: str
    passed: bool
    detail: str = ""


PROGRAMS = [
    # What it is, its program, and its name in apt and in Homebrew.
    ("Poppler, for scanned PDFs", "pdftoppm", "poppler-utils", "poppler"),
    ("Tesseract, for verify", "tesseract", "tesseract-ocr", "tesseract"),
    ("Redis, for serve", "redis-server", "redis-server", "redis"),
]


def checks(policy: Policy) -> Iterator[Check]:
    yield _installed("LibreOffice, for Office files", office.missing_programs(), "libreoffice")
    for subject, program, apt, brew in PROGRAMS:
        yield _installed(subject, [] if shutil.which(program) else [apt], brew)
    missing = missing_languages(policy.ocr_languages)
    models = [f"tesseract-ocr-{'script-latn' if name == 'Latin' else name.lower()}" for name in missing]
    yield _installed(f"OCR models ({', '.join(policy.ocr_languages)})", models, "tesseract-lang")
    yield _opencv()
    yield _detector(policy)
    yield _sandbox()
    yield (home := _home())
    if home.passed:
        yield from map(Check._make, hermes_install.diagnose())


def _installed(subject: str, missing_apt: list[str], brew: str) -> Check:
    command = f"brew install {brew}" if sys.platform == "darwin" else f"sudo apt install {' '.join(missing_apt)}"
    return Check(subject, False, f"missing. Run: {command}") if missing_apt else Check(subject, True)


def _opencv() -> Check:
    try:
        importlib.import_module("cv2")
    except ImportError:
        return _installed("OpenCV's system libraries", ["libgl1", "libglib2.0-0"], "opencv")
    return Check("OpenCV", True)


def _detector(policy: Policy) -> Check:
    from pipeline.detection.detector import detector_for

    found = detector_for(policy).find("Please call Marisol Thackwray or write to marisol@example.org.")
    return Check("Detector", bool(found), "" if found else "finds nothing in a sample sentence. Check the policy.")


def _sandbox() -> Check:
    sandbox = active_sandbox()
    if sandbox == "none" and sys.platform == "linux":
        return Check("Sandbox", False, "none, so parsers run unconfined. Run: sudo apt install bubblewrap libseccomp2")
    return Check("Sandbox", True, sandbox)


def _home() -> Check:
    try:
        if os.access(home := home_folder(), os.W_OK):
            return Check("INKOUT_HOME", True, str(home))
    except OSError:
        pass
    return Check("INKOUT_HOME", False, "cannot be written to. Set it to a folder of your own.")
