from tests.hermes.conftest import network, shared_service

__all__ = ["network", "shared_service"]
