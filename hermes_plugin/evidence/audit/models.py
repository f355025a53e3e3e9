"""The routes to models. inkout masks on all of them, so the question is who gets the masked conversation."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from ...profile import Json, load_settings
from ..language import say, task_name
from .endpoints import Endpoint, main_endpoint, mixture, providers_with_keys
from .finding import SETTINGS, Change, Finding, Guard, Level, unused

UNPINNED = {"provider": "auto", "model": "", "base_url": "", "api_mode": ""}


def main(config: Json) -> Iterator[Finding]:
    if not (endpoint := main_endpoint(config)):
        yield unused("main")
        return
    finding = _route("main", say("route.main"), [endpoint], Level.GREEN, say("finding.masked"))
    runtime = config["model"].get("openai_runtime") if isinstance(config["model"], dict) else None
    if runtime == "codex_app_server" and endpoint.provider in ("openai", "openai-codex"):
        finding = replace(_refused(finding), changes=(Change("model.openai_runtime", "auto"),))
    elif finding.guard is Guard.REFUSES:
        finding = replace(finding, by_hand=say("mend.other_provider"))
    yield finding
    if advisers := [Endpoint.listed(entry) for entry in mixture(config).get("reference_models", [])]:
        finding = _route("advisers", say("route.advisers"), advisers, Level.AMBER, say("finding.advisers"))
        yield finding if finding.changes else replace(finding, by_hand=say("mend.other_provider"))


def fallbacks(config: Json) -> Iterator[Finding]:
    from hermes_cli.fallback_config import get_fallback_chain

    changes = [Change(key, []) for key in ("fallback_providers", "fallback_model") if config.get(key)]
    yield _fallbacks("fallbacks", say("route.fallbacks"), get_fallback_chain(config), changes, config)
    for task, settings in _tasks(config).items():
        if chain := settings.get("fallback_chain"):
            title = say("route.side_fallbacks", task=task_name(task))
            changes = [Change(f"auxiliary.{task}.fallback_chain", [])]
            yield _fallbacks(f"fallbacks.{task}", title, chain, changes, config)


def side_tasks(config: Json) -> Iterator[Finding]:
    from agent.auxiliary_client import _resolve_task_provider_model

    usual = main_endpoint(config)
    for task, settings in _tasks(config).items():
        name, title = f"side.{task}", say("route.side_task", task=task_name(task))
        provider, model, base_url, *_ = _resolve_task_provider_model(task)
        if task == "title_generation" and settings.get("enabled") is False:
            yield Finding(name, Level.GREEN, Guard.NEEDLESS, title, say("finding.unused"))
            continue
        if provider.lower() in ("auto", "main") and not base_url:
            endpoint = usual and replace(usual, model=model or usual.model)
        else:
            endpoint = Endpoint.of(provider, model, base_url)
        yield _pinned(name, title, endpoint, usual, _changes(f"auxiliary.{task}", settings, UNPINNED))


def subagents(config: Json) -> Iterator[Finding]:
    settings, usual = config.get("delegation") or {}, main_endpoint(config)
    if settings.get("provider") or settings.get("base_url"):
        endpoint: Endpoint | None = Endpoint.listed(settings)
    else:
        endpoint = usual and replace(usual, model=settings.get("model") or usual.model)
    changes = _changes("delegation", settings, UNPINNED | {"provider": ""})
    yield _pinned("subagents", say("route.subagents"), endpoint, usual, changes)


def spare_keys(config: Json) -> Iterator[Finding]:
    """When the main provider fails, a side task on `auto` tries every provider that has a key."""
    from agent.auxiliary_client import _resolve_task_provider_model

    usual = main_endpoint(config)
    keys = {Endpoint.of(provider): variable for provider, variable in providers_with_keys().items()}
    spare = {to: variable for to, variable in keys.items() if not usual or to.recipient.host != usual.recipient.host}
    automatic = {task: its for task, its in _tasks(config).items() if _resolve_task_provider_model(task)[0] == "auto"}
    if not (spare and automatic):
        yield unused("spare-keys")
        return
    detail = say("finding.spare_keys", variables=", ".join(spare.values()))
    pinned = {"provider": "main", "base_url": ""}
    changes = [change for task, its in automatic.items() for change in _changes(f"auxiliary.{task}", its, pinned)]
    yield _route("spare-keys", say("route.spare-keys"), list(spare), Level.AMBER, detail, changes)


def _tasks(config: Json) -> dict[str, Json]:
    return {task: settings for task, settings in (config.get("auxiliary") or {}).items() if isinstance(settings, dict)}


def _changes(section: str, settings: Json, wanted: dict[str, str]) -> list[Change]:
    return [Change(f"{section}.{key}", value) for key, value in wanted.items() if (settings.get(key) or "") != value]


def _fallbacks(name: str, title: str, chain: list[Json], changes: list[Change], config: Json) -> Finding:
    usual = main_endpoint(config)
    if others := [to for to in map(Endpoint.listed, chain) if not usual or to.recipient != usual.recipient]:
        return _route(name, title, others, Level.AMBER, say("finding.fallback"), changes)
    return _like_main(name, title, usual) if chain else unused("fallbacks")


def _pinned(name: str, title: str, to: Endpoint | None, usual: Endpoint | None, changes: list[Change]) -> Finding:
    """A second provider is red, since it gets parts of every chat while the screen names only the first."""
    if not to or (usual and to.recipient == usual.recipient):
        return _like_main(name, title, usual)
    if usual and to.recipient.host == usual.recipient.host:
        return _route(name, title, [to], Level.AMBER, say("finding.second_maker"), changes)
    detail = say("finding.second_provider") + (f" {say('finding.own_model')}" if to.recipient.local else "")
    return _route(name, title, [to], Level.RED, detail, changes)


def _like_main(name: str, title: str, usual: Endpoint | None) -> Finding:
    """The main model's own finding says what is wrong with that route."""
    guard = _route(name, title, [usual], Level.GREEN, "").guard if usual else Guard.MASKS
    return Finding(name, Level.GREEN, guard, title, say("finding.like_main"))


def _route(
    name: str, title: str, endpoints: list[Endpoint], level: Level, detail: str, changes: Sequence[Change] = ()
) -> Finding:
    """`level`, `detail` and `changes` hold unless the endpoints are trusted or refused."""
    settings = load_settings()
    finding = Finding(name, level, Guard.MASKS, title, detail, tuple(to.recipient for to in endpoints), tuple(changes))
    trusted = [to for to in endpoints if to.url and settings.trusts(to.url)]
    if remote := [to for to in trusted if not to.recipient.local]:
        harmless = [
            entry
            for entry in settings.trusted_endpoints
            if not any(replace(settings, trusted_endpoints=[entry]).trusts(to.url) for to in remote)
        ]
        distrust = (Change(f"{SETTINGS}.trusted_endpoints", harmless),)
        return replace(
            finding, level=Level.RED, guard=Guard.TRUSTS, detail=say("finding.trusted_remote"), changes=distrust
        )
    if trusted == endpoints:
        return replace(finding, level=Level.GREEN, guard=Guard.TRUSTS, detail=say("finding.trusted_local"), changes=())
    return _refused(finding) if all(to.is_refused for to in endpoints) else finding


def _refused(finding: Finding) -> Finding:
    return replace(finding, level=Level.AMBER, guard=Guard.REFUSES, detail=say("finding.refused"))
