import os
import shutil
import subprocess
import zipfile
from typing import NamedTuple

import pypdfium2
import pytest

from converters import office, sandbox
from converters.admission import admit
from converters.runner import close_children
from pipeline.limits import Limits
from pipeline.page import LeftOut, PageRange


class Shown(NamedTuple):
    pages: list[str]
    left_out: set[LeftOut]
    pdf: pypdfium2.PdfDocument

    @property
    def text(self):
        return "\n".join(self.pages)


@pytest.fixture
def use_sandbox(monkeypatch):
    def use(name):
        if not sandbox.works(name):
            pytest.skip(f"{name} does not work on this machine")
        monkeypatch.setenv("INKOUT_SANDBOX", name)
        close_children()

    yield use
    if "INKOUT_SANDBOX" in os.environ:
        close_children()


@pytest.fixture
def convert(tmp_path):
    """Takes a path, bytes, or a document of python-docx, openpyxl or python-pptx."""

    def run(source, wanted=None, **limits):
        path, target = tmp_path / "Dalia_Wexcombe_results", tmp_path / "converted.pdf"
        if hasattr(source, "save"):
            source.save(path)
        else:
            path.write_bytes(source if isinstance(source, bytes) else source.read_bytes())
        left_out = office.convert(path, admit(path, Limits(**limits)), target, Limits(**limits), wanted or PageRange())
        pdf = pypdfium2.PdfDocument(target.read_bytes())
        return Shown([page.get_textpage().get_text_bounded().replace("\r", "") for page in pdf], left_out, pdf)

    return run


@pytest.fixture(scope="session")
def save_as(tmp_path_factory):
    """Has a LibreOffice of its own write the formats that no Python library writes."""
    profile = tmp_path_factory.mktemp("profile")

    def run(document, saved_as, extension):
        source = tmp_path_factory.mktemp("saved") / f"file.{saved_as}"
        document.save(source)
        if extension != saved_as:
            command = [shutil.which("soffice"), f"-env:UserInstallation={profile.as_uri()}", "--convert-to", extension]
            subprocess.run([*command, source], cwd=source.parent, check=True, capture_output=True)
        return source.with_suffix(f".{extension}")

    return run


@pytest.fixture
def repack(tmp_path):
    """Saves a document with members added, or changed by a function."""

    def run(document, changes):
        original, changed = tmp_path / "original.zip", tmp_path / "changed.zip"
        document.save(original)
        with zipfile.ZipFile(original) as source, zipfile.ZipFile(changed, "w", zipfile.ZIP_DEFLATED) as target:
            members = {name: source.read(name) for name in source.namelist()}
            for name, content in (members | changes).items():
                target.writestr(name, content(members[name]) if callable(content) else content)
        return changed

    return run
