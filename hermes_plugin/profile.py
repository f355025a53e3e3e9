"""The Hermes profile at work: its settings, its vault and its folder."""

import hashlib
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

Json = dict[str, Any]


@dataclass(frozen=True)
class Settings:
    """`plugins.entries.inkout.settings` in Hermes' `config.yaml`."""

    policy: str
    """Empty for the service's own."""
    trusted_endpoints: list[str]
    real_value_tools: list[str]
    timeout_s: float

    def trusts(self, url: str) -> bool:
        return any(_lies_under(url, endpoint) for endpoint in self.trusted_endpoints)


def raw_settings() -> Json:
    from hermes_cli.config import load_config_readonly

    section = load_config_readonly()
    for key in ("plugins", "entries", "inkout", "settings"):
        section = section.get(key) or {}
    return dict(section)


def load_settings() -> Settings:
    raw = raw_settings()
    policy, timeout_s = str(raw.get("policy") or ""), float(raw.get("timeout_s") or 300)
    if policy.endswith(".toml"):
        policy = str(hermes_home() / Path(policy).expanduser())
    return Settings(policy, _listed(raw.get("trusted_endpoints")), _listed(raw.get("real_value_tools")), timeout_s)


def hermes_home() -> Path:
    from hermes_constants import get_hermes_home

    return Path(get_hermes_home())


def vault_name() -> str:
    return "hermes-" + hashlib.sha256(bytes(hermes_home().resolve())).hexdigest()[:12]


def data_folder() -> Path:
    folder = hermes_home() / "plugin-data" / "inkout"
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder


def _listed(setting: object) -> list[str]:
    """`hermes config set` can only store a list as one string."""
    words = setting if isinstance(setting, list) else str(setting or "").strip("[]").replace(",", " ").split()
    return [str(word).strip("'\"") for word in words]


def _lies_under(url: str, endpoint: str) -> bool:
    given, trusted = urlsplit(url), urlsplit(endpoint if "//" in endpoint else f"//{endpoint}")
    return (
        given.netloc.lower() == trusted.netloc.lower()
        and trusted.scheme in ("", given.scheme)
        and f"{given.path}/".startswith(f"{trusted.path.rstrip('/')}/")
    )
