from pathlib import Path

import pytest


@pytest.fixture(scope="session", autouse=True)
def private_home(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("INKOUT_HOME", str(tmp_path_factory.mktemp("home")))
        patch.delenv("INKOUT_REDIS_URL", raising=False)
        yield


@pytest.fixture(scope="session")
def shared():
    folder = Path(__file__).parents[2] / "shared"
    if not (folder / "data").is_dir():
        pytest.skip("the public sample files are not in ../shared/data")
    return folder
