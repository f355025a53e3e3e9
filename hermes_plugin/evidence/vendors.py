"""Who stands behind a host, a model or one of Hermes' names for a service."""

import ipaddress
import re
import tomllib
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path
from urllib.parse import urlsplit

from .language import inert, say

LOCAL_NAME = re.compile(r"[\w-]+|.+\.(localhost|local|internal|lan|home\.arpa)")


@dataclass(frozen=True)
class Vendor:
    name: str
    country: str
    """Of its head office, which need not be that of its servers."""
    domains: str = ""
    services: str = ""
    models: str = ""
    aggregator: bool = False

    def __str__(self) -> str:
        return f"{self.name} ({self.country})"


@dataclass(frozen=True)
class Recipient:
    host: str
    """With its port. Where Hermes' settings give no address, their name for the service."""
    vendor: Vendor | None = None
    model_vendor: Vendor | None = None
    """Only behind an aggregator. A company that runs open weights itself passes nothing on."""
    local: bool = False

    @classmethod
    @lru_cache
    def at(cls, address: str, model: str = "") -> "Recipient":
        """From a URL or a host. Only the host is kept, since the rest of a URL can hold a key."""
        host, name = say("recipient.unreadable"), ""
        with suppress(ValueError):
            parts = urlsplit(address if "://" in address else f"//{address}")
            host, name = parts.netloc.rpartition("@")[2].lower(), (parts.hostname or "").rstrip(".")
        vendor = _first(lambda vendor: any(f".{name}".endswith(f".{domain}") for domain in vendor.domains.split()))
        return cls(host, vendor, _maker(model) if vendor and vendor.aggregator else None, _is_local(name))

    @classmethod
    def named(cls, service: str) -> "Recipient":
        return cls(service, _first(lambda vendor: service in vendor.services.split()))

    @property
    def vendors(self) -> list[Vendor]:
        return [vendor for vendor in (self.vendor, self.model_vendor) if vendor]

    @property
    def title(self) -> str:
        if self.vendor:
            return " → ".join(map(str, self.vendors))
        return say("recipient.local" if self.local else "recipient.unknown")

    def __str__(self) -> str:
        return self.title if self.vendor else f"{inert(self.host)} ({self.title})"


@cache
def vendors() -> list[Vendor]:
    table = tomllib.loads(Path(__file__).with_name("vendors.toml").read_text(encoding="utf-8"))
    return [Vendor(name, **facts) for name, facts in table.items()]


def _first(fits: Callable[[Vendor], bool]) -> Vendor | None:
    return next(filter(fits, vendors()), None)


def _maker(model: str) -> Vendor | None:
    """The first word that is known decides: `nousresearch/hermes-3-llama-3.1` is not Meta's."""
    makers = {family: vendor for vendor in vendors() for family in vendor.models.split()}
    return next((makers[word] for word in re.findall("[a-z]+", model.lower()) if word in makers), None)


def _is_local(name: str) -> bool:
    try:
        return not ipaddress.ip_address(name).is_global
    except ValueError:
        return bool(LOCAL_NAME.fullmatch(name))
