import json

import pytest

from inkout.service.launch import running_service
from tests.hermes.harness import HERMES, Hermes, Service
from tests.hermes.network import NoIsolation, isolated_network
from tests.hermes.provider import running_provider
from tests.hermes.routes import Chat


@pytest.fixture(scope="session")
def network():
    if not HERMES.exists():
        pytest.skip("Hermes is not installed; `make test` installs it")
    try:
        with isolated_network() as network:
            yield network
    except NoIsolation as error:
        pytest.skip(str(error))


@pytest.fixture(scope="session")
def shared_service(network, tmp_path_factory):
    service = Service(network, tmp_path_factory.mktemp("inkout"))
    yield service
    service.kill()


@pytest.fixture
def service(shared_service):
    """Running, even if the last test killed it."""
    shared_service.start()
    return shared_service


@pytest.fixture
def provider(network, tmp_path):
    """What it received is left in `requests.json`, for whoever has to explain a failure."""
    with running_provider(network) as provider:
        yield provider
    (tmp_path / "requests.json").write_text(json.dumps([request.body for request in provider.requests], indent=1))


@pytest.fixture
def mode():
    """The provider's protocol. Parametrize it to try the others."""
    return "chat"


@pytest.fixture
def hermes(network, tmp_path, provider, service, mode):
    return Hermes(network, tmp_path, provider, service.home, mode)


@pytest.fixture(scope="session")
def plain_service(tmp_path_factory):
    """Outside the isolated network, and so also where there is none."""
    with running_service(tmp_path_factory.mktemp("plain") / "home", "--workers", "1") as service:
        yield service


@pytest.fixture
def chat(plain_service):
    return Chat(plain_service)
