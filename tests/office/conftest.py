import pytest

from converters import sandbox


@pytest.fixture
def use_sandbox(monkeypatch):
    def use(name):
        if not sandbox.works(name):
            pytest.skip(f"{name} does not work on this machine")
        monkeypatch.setenv("INKOUT_SANDBOX", name)

    return use
