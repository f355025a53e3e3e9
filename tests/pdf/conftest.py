import pytest

from tests.pdf.handmade import Reader


@pytest.fixture
def read(tmp_path):
    return Reader(tmp_path)
