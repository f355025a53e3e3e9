import shutil

import pytest

import inkout
from fixtures.content import letter
from fixtures.documents import born_digital


@pytest.fixture(scope="session")
def document(tmp_path_factory):
    return born_digital(letter("en", 8, pages=2), tmp_path_factory.mktemp("review") / "letter.pdf")


@pytest.fixture(scope="session")
def first_artifact(document, tmp_path_factory):
    return inkout.sanitize(document.path, tmp_path_factory.mktemp("out"), pdf=True)


@pytest.fixture
def artifact(first_artifact, tmp_path):
    """A copy that a test may change."""
    return inkout.Artifact(shutil.copytree(first_artifact, tmp_path / "out" / first_artifact.folder.name))
