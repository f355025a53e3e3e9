import cv2
import pytest
from PIL import Image

import inkout
from converters.looking import look


@pytest.fixture
def sanitized(tmp_path):
    """Sanitize a file or pixels, and return the artifact and its first page."""

    def run(source, **options):
        if hasattr(source, "shape"):
            Image.fromarray(source).save(tmp_path / "page.png", compress_level=1)
            source = tmp_path / "page.png"
        artifact = inkout.sanitize(source, tmp_path / "out", **options)
        return artifact, cv2.imread(str(artifact.pages[0]), cv2.IMREAD_GRAYSCALE)

    return run


@pytest.fixture
def seen():
    return lambda pixels: look(pixels, ("Latin",), whole_page=True).reading
