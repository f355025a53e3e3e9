"""Where one of Hermes' provider settings leads. Hermes' own resolver would log in and fetch catalogues."""

from dataclasses import dataclass

from hermes_cli.config import get_env_value

from ...profile import Json
from ..vendors import Recipient

OPENROUTER = "https://openrouter.ai/api/v1"


@dataclass(frozen=True)
class Endpoint:
    provider: str
    model: str
    url: str
    """Empty where the settings do not tell."""

    @classmethod
    def of(cls, provider: object, model: object = "", base_url: object = "") -> "Endpoint":
        name = _canonical(str(provider or "custom").strip().lower())
        return cls(name, str(model or ""), str(base_url or "").strip() or _address(name))

    @classmethod
    def listed(cls, entry: Json) -> "Endpoint":
        return cls.of(entry.get("provider"), entry.get("model"), entry.get("base_url"))

    @property
    def recipient(self) -> Recipient:
        if self.url and self.provider != "copilot-acp":
            return Recipient.at(self.url, self.model)
        return Recipient.named(self.provider)

    @property
    def is_refused(self) -> bool:
        """Whether it takes a transport that inkout cannot inspect. On Bedrock, only Claude comes by httpx."""
        return self.provider == "copilot-acp" or (self.provider == "bedrock" and "anthropic.claude" not in self.model)


def main_endpoint(config: Json) -> Endpoint | None:
    """None where no provider is set up. Of a mixture of agents, the aggregator, which the side tasks use too."""
    from hermes_cli.auth import PROVIDER_REGISTRY, get_active_provider
    from hermes_cli.runtime_provider import _anthropic_base_url_override_ok

    provider, model, base_url = _main_settings(config)
    if provider == "moa":
        return Endpoint.listed(mixture(config)["aggregator"])
    if provider == "auto":
        found = "custom" if base_url else next(iter(providers_with_keys()), None) or get_active_provider()
        if not found:
            return None
        provider = found
    # `model.base_url` is often left over from an earlier provider, and only some of them obey it.
    known = PROVIDER_REGISTRY.get(provider := _canonical(provider))
    obeys = provider == "custom" or (known and known.auth_type == "api_key")
    if provider == "anthropic":
        obeys = _anthropic_base_url_override_ok(base_url)
    return Endpoint.of(provider, model, base_url if obeys else "")


def mixture(config: Json) -> Json:
    """The preset, where the main model is a mixture of agents."""
    from hermes_cli.moa_config import resolve_moa_preset

    provider, model, _ = _main_settings(config)
    return dict(resolve_moa_preset(config.get("moa"), model)) if provider == "moa" else {}


def providers_with_keys() -> dict[str, str]:
    """From provider to the variable that holds its key, in the order in which Hermes tries them."""
    from hermes_cli.auth import PROVIDER_REGISTRY, has_usable_secret

    variables = {"openrouter": ["OPENROUTER_API_KEY"]} | {
        name: known.api_key_env_vars
        for name, known in PROVIDER_REGISTRY.items()
        if known.auth_type == "api_key" and name not in ("copilot", "lmstudio")
    }
    keys: dict[str, str] = {}
    for name, its in variables.items():
        for variable in its:
            if has_usable_secret(get_env_value(variable)) and variable not in keys.values():
                keys.setdefault(name, variable)
    return keys


def _main_settings(config: Json) -> tuple[str, str, str]:
    """Provider, model and URL."""
    from hermes_cli.runtime_provider import resolve_requested_provider

    model = config["model"] if isinstance(config.get("model"), dict) else {"default": config.get("model")}
    name = model.get("default") or model.get("model") or ""
    return resolve_requested_provider(), str(name), str(model.get("base_url") or "").strip()


def _canonical(provider: str) -> str:
    from hermes_cli.auth import AuthError, resolve_provider
    from hermes_cli.runtime_provider import _get_named_custom_provider

    if provider == "auto" or _get_named_custom_provider(provider):
        return provider
    try:
        return str(resolve_provider(provider))
    except AuthError:
        return provider


def _address(provider: str) -> str:
    from hermes_cli.auth import PROVIDER_REGISTRY
    from hermes_cli.runtime_provider import _get_named_custom_provider

    if own := _get_named_custom_provider(provider):
        return str(own["base_url"])
    if known := PROVIDER_REGISTRY.get(provider):
        return str(get_env_value(known.base_url_env_var) or known.inference_base_url)
    if provider == "openrouter":
        return str(get_env_value("OPENROUTER_BASE_URL") or OPENROUTER)
    if provider == "custom":
        return str(get_env_value("CUSTOM_BASE_URL") or get_env_value("OPENAI_BASE_URL") or "")
    return ""
