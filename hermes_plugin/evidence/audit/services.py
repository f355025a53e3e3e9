"""Services that Hermes itself hands the conversation to, with no tool call between."""

from collections.abc import Iterator
from dataclasses import replace

from hermes_cli.config import get_env_value

from ...profile import Json
from ..language import say
from ..vendors import Recipient
from .finding import Change, Finding, Guard, Level, stays_here, unused

OWN_SERVERS = {
    "hindsight": "HINDSIGHT_API_URL",
    "honcho": "HONCHO_BASE_URL",
    "mem0": "MEM0_HOST",
    "openviking": "OPENVIKING_ENDPOINT",
    "retaindb": "RETAINDB_BASE_URL",
    "supermemory": "SUPERMEMORY_BASE_URL",
    "firecrawl": "FIRECRAWL_API_URL",
    "searxng": "SEARXNG_URL",
    "langfuse": "HERMES_LANGFUSE_BASE_URL",
    "ssh": "TERMINAL_SSH_HOST",
}
"""The variables that point a service to another address."""
LOCAL_VOICES = ("piper", "kittentts", "neutts")
VOICES_BY_HTTPX = ("openai", "deepinfra", "mistral")
"""Their requests name a model and an input, so the wire guard masks them."""
LISTENERS_BY_HTTPX = ("openai", "groq", "deepinfra", "mistral")
"""The wire guard refuses their uploads."""


def recipient_of(service: str) -> Recipient:
    address = service in OWN_SERVERS and get_env_value(OWN_SERVERS[service])
    return Recipient.at(address) if address else Recipient.named(service)


def unguarded(name: str, recipient: Recipient, change: Change) -> Finding:
    """A server of the user's own is amber, since we cannot see whether it passes things on."""
    level = Level.AMBER if recipient.local else Level.RED
    return Finding(name, level, Guard.NOTHING, say(f"route.{name}"), say(f"gets.{name}"), (recipient,), (change,))


def memory(config: Json) -> Iterator[Finding]:
    provider = str((config.get("memory") or {}).get("provider") or "").strip()
    if provider in ("", "holographic"):
        yield stays_here("memory")
    else:
        yield unguarded("memory", recipient_of(provider), Change("memory.provider", ""))


def tracing(config: Json) -> Iterator[Finding]:
    enabled = (config.get("plugins") or {}).get("enabled") or []
    if tracers := [name for name in enabled if name.rpartition("/")[2] in ("langfuse", "nemo_relay")]:
        others = Change("plugins.enabled", [name for name in enabled if name not in tracers])
        yield unguarded("tracing", recipient_of(tracers[0].rpartition("/")[2]), others)
    else:
        yield unused("tracing")


def speech(config: Json) -> Iterator[Finding]:
    provider = str((config.get("tts") or {}).get("provider") or "edge").strip().lower()
    if provider in LOCAL_VOICES:
        yield stays_here("speech")
        return
    finding = unguarded("speech", Recipient.named(provider), Change("tts.provider", "piper"))
    if provider in VOICES_BY_HTTPX:
        yield replace(finding, level=Level.AMBER, guard=Guard.MASKS, detail=say("finding.masked"))
    elif (config.get("voice") or {}).get("auto_tts"):
        yield finding
    else:
        yield replace(finding, level=Level.AMBER, detail=say("finding.speech_on_request"))


def dictation(config: Json) -> Iterator[Finding]:
    settings = config.get("stt") or {}
    provider = str(settings.get("provider") or "local")
    finding = unguarded("dictation", Recipient.named(provider), Change("stt.provider", "local"))
    if settings.get("enabled") is False:
        yield unused("dictation")
    elif provider in ("local", "local_command"):
        yield stays_here("dictation")
    elif provider in LISTENERS_BY_HTTPX:
        yield replace(finding, level=Level.AMBER, guard=Guard.REFUSES, detail=say("finding.refused"))
    else:
        yield finding
