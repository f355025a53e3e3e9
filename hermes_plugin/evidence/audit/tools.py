"""Tools that reach beyond this machine. The model writes their arguments, so they get what it knows."""

import re
from collections.abc import Iterator
from dataclasses import replace

from hermes_cli.config import get_env_value

from ...profile import Json, load_settings
from ..language import say
from ..vendors import Recipient
from .finding import SETTINGS, Change, Finding, Guard, Level, unused
from .gateways import enabled_platforms
from .services import recipient_of, unguarded

CLOUD_BROWSERS = {"browser-use": "BROWSER_USE_API_KEY", "browserbase": "BROWSERBASE_API_KEY"}
"""Hermes takes the first that has a key, unless `browser.cloud_provider` is set."""
MEDIA = {"image_gen": "image_generate", "video_gen": "video_generate", "x_search": "x_search"}
"""From toolset to tool."""


def web(config: Json) -> Iterator[Finding]:
    from tools.web_tools import _get_capability_backend, check_web_api_key

    in_use = _is_on("web", config) and check_web_api_key()
    for capability in ("search", "extract"):
        name = f"web-{capability}"
        if in_use:
            backend = recipient_of(_get_capability_backend(capability))
            yield _tool(name, say(f"route.{name}"), f"web_{capability}", [backend], _disabling(config, "web"))
        else:
            yield unused(name)


def browser(config: Json) -> Iterator[Finding]:
    settings = config.get("browser") or {}
    cloud = settings.get("cloud_provider") or next(
        (name for name, key in CLOUD_BROWSERS.items() if get_env_value(key)), ""
    )
    addresses = {
        "BROWSER_CDP_URL": get_env_value("BROWSER_CDP_URL"),
        "browser.cdp_url": settings.get("cdp_url"),
        "CAMOFOX_URL": get_env_value("CAMOFOX_URL"),
    }
    key, address = next(((key, address) for key, address in addresses.items() if address), ("", ""))
    if not _is_on("browser", config):
        yield unused("browser")
    elif address and not Recipient.at(address).local:
        yield unguarded("browser", Recipient.at(address), Change(key, ""))
    elif not address and cloud not in ("", "local", "camofox"):
        yield unguarded("browser", recipient_of(cloud), Change("browser.cloud_provider", "local"))
    else:
        yield _tool("browser", say("route.browser"), "browser_", [], _disabling(config, "browser"))


def media(config: Json) -> Iterator[Finding]:
    for toolset, tool in MEDIA.items():
        name = toolset.replace("_", "-")
        provider = (config.get(toolset) or {}).get("provider") or ("fal" if get_env_value("FAL_KEY") else "")
        provider = "xai" if toolset == "x_search" else provider
        if provider and _is_on(toolset, config):
            yield _tool(name, say(f"route.{name}"), tool, [Recipient.named(provider)], _disabling(config, toolset))
        else:
            yield unused(name)


def mcp_servers(config: Json) -> Iterator[Finding]:
    from hermes_cli.tools_config import enabled_mcp_server_names

    if not (names := sorted(enabled_mcp_server_names(config))):
        yield unused("mcp")
    for name in names:
        url, tools = config["mcp_servers"][name].get("url"), re.sub(r"\W", "_", name, flags=re.ASCII)
        title, switch = say("route.mcp_server", name=name), Change(f"mcp_servers.{name}.enabled", False)
        finding = _tool(f"mcp.{tools}", title, f"mcp__{tools}__", [Recipient.at(url)] if url else [], switch)
        # Hermes' writer would take the dot for a level of its own.
        yield replace(finding, by_hand=say("mend.edit")) if "." in name and switch in finding.changes else finding


def shell(config: Json) -> Iterator[Finding]:
    backend = str((config.get("terminal") or {}).get("backend") or "local")
    if backend not in ("local", "docker", "singularity"):
        finding = unguarded("remote-files", recipient_of(backend), Change("terminal.backend", "local"))
        # Hermes keeps a copy of this setting in `.env`.
        yield replace(finding, changes=(*finding.changes, Change("TERMINAL_ENV", "local")))
    if _is_on("terminal", config) or _is_on("code_execution", config):
        finding = _tool("shell", say("route.shell"), "terminal", [], _disabling(config, "terminal", "code_execution"))
        yield replace(finding, detail=say("finding.shell")) if finding.level is Level.AMBER else finding
    else:
        yield unused("shell")


def _tool(name: str, title: str, tools: str, recipients: list[Recipient], switch: Change) -> Finding:
    """`tools` is how their names start."""
    listed = load_settings().real_value_tools
    others = [pattern for pattern in listed if not _may_match(pattern, tools)]
    if others != listed:
        unlisting = Change(f"{SETTINGS}.real_value_tools", others)
        return Finding(name, Level.RED, Guard.NOTHING, title, say("finding.real_values"), (*recipients,), (unlisting,))
    return Finding(name, Level.AMBER, Guard.WITHHOLDS, title, say("finding.tool"), (*recipients,), (switch,))


def _may_match(pattern: str, start: str) -> bool:
    literal, *wildcards = re.split(r"[*?\[]", pattern)
    return literal.startswith(start) or (bool(wildcards) and start.startswith(literal))


def _is_on(toolset: str, config: Json) -> bool:
    from hermes_cli.tools_config import _get_platform_tools

    return any(toolset in _get_platform_tools(config, platform) for platform in ["cli", *enabled_platforms(config)])


def _disabling(config: Json, *toolsets: str) -> Change:
    disabled = (config.get("agent") or {}).get("disabled_toolsets") or []
    return Change("agent.disabled_toolsets", list(dict.fromkeys([*disabled, *toolsets])))
