"""`check` and `fix` on real Hermes settings. The outside hosts in them are only read, and never called."""

import copy
import re
from types import SimpleNamespace

import pytest

from tests.evidence.console import open_console
from tests.hermes.harness import SETTINGS, Hermes

KEY = "not-a-real-key-123"
OPENROUTER = {"model": {"provider": "openrouter", "default": "anthropic/claude-sonnet-4.6"}}
DEEPSEEK = {"provider": "deepseek", "model": "deepseek-chat"}
MASKS, REFUSES, PARTLY, NOT = "Guarded: inkout masks", "Guarded: inkout sends nothing", "Partly guarded", "Not guarded"


@pytest.fixture(scope="module")
def shared_console(network, tmp_path_factory):
    folder = tmp_path_factory.mktemp("check")
    with open_console(Hermes(network, folder, SimpleNamespace(origin="http://127.0.0.1:9"), folder)) as console:
        yield console


@pytest.fixture
def console(shared_console, request):
    hermes = shared_console.hermes
    config, variables = copy.deepcopy(hermes.config), shared_console.python("import os; answer = dict(os.environ)")
    yield shared_console
    # The mark makes the harness write the file again, which a fix may have changed.
    hermes.config = config | {"last_test": request.node.name}
    (hermes.home / ".env").unlink(missing_ok=True)
    shared_console.python(f"os.environ.clear(); os.environ.update({variables!r})")


def configure(console, settings):
    """Keys in capitals go into `.env`."""
    variables = {key: value for key, value in settings.items() if key.isupper()}
    (console.hermes.home / ".env").write_text("".join(f"{key}={value}\n" for key, value in variables.items()))
    for key in settings.keys() - variables.keys():
        console.hermes.set(key, copy.deepcopy(settings[key]))


def findings(shown):
    """By id, each with its level and all of its text."""
    found = re.findall(r"^[🟢🟡🔴] (\w+)  (\S+)  (.*(?:\n   .*)*)", shown, re.MULTILINE)
    return {name: SimpleNamespace(level=level, text=text) for level, name, text in found}


def finding(console, name):
    return findings(console.run("check --all"))[name]


def test_every_way_out_has_a_finding_and_only_those_that_are_not_green_show_by_default(console):
    everything = findings(console.run("check --all"))
    tasks = console.python(
        "from hermes_cli.config import DEFAULT_CONFIG\n"
        "answer = [task for task, its in DEFAULT_CONFIG['auxiliary'].items() if isinstance(its, dict)]"
    )
    routes = "main fallbacks memory web-search web-extract browser speech dictation mcp gateways dumps retention"
    assert everything.keys() >= {*routes.split(), *(f"side.{task}" for task in tasks)}
    assert len(tasks) > 10
    assert all(re.search("[Gg]uard", each.text) for each in everything.values())

    shown = findings(console.run("check"))
    assert {name: each.level for name, each in shown.items()} == dict.fromkeys(
        ["speech", "browser", "shell", "retention", "logs"], "amber"
    )
    assert all("Setting: " in each.text for each in shown.values())


# Settings, the finding that they cause, its level, words in it, and its level after `fix`.
MENDED = [
    ({"auxiliary.compression": DEEPSEEK}, "side.compression", "red", ["DeepSeek (CN)", MASKS], "green"),
    (
        {"auxiliary.vision": {"base_url": f"https://me:{KEY}@api.mistral.ai/v1?key={KEY}", "api_key": KEY}},
        "side.vision",
        "red",
        ["Mistral (FR)", 'auxiliary.vision.base_url: ""'],
        "green",
    ),
    (
        OPENROUTER | {"auxiliary.approval.model": "google/gemini-3-flash"},
        "side.approval",
        "amber",
        ["OpenRouter (US) → Google (US)"],
        "green",
    ),
    (
        {
            "fallback_providers": [DEEPSEEK | {"api_key": KEY}],
            "fallback_model": {"provider": "grok", "model": "grok-4"},
        },
        "fallbacks",
        "amber",
        ["DeepSeek (CN), xAI (US)", "fallback_providers: []", MASKS],
        "green",
    ),
    ({"auxiliary.vision.fallback_chain": [DEEPSEEK]}, "fallbacks.vision", "amber", ["DeepSeek (CN)"], None),
    ({"delegation": DEEPSEEK}, "subagents", "red", ["DeepSeek (CN)"], "green"),
    ({"OPENROUTER_API_KEY": KEY}, "spare-keys", "amber", ["OpenRouter (US)", "OPENROUTER_API_KEY"], "green"),
    (OPENROUTER | {f"{SETTINGS}.trusted_endpoints": ["openrouter.ai", "localhost:1"]}, "main", "red", [NOT], "green"),
    (
        {"model": {"provider": "openai-codex", "openai_runtime": "codex_app_server"}},
        "main",
        "amber",
        [REFUSES],
        "green",
    ),
    ({"memory.provider": "honcho"}, "memory", "red", ["Plastic Labs (US)", NOT, 'memory.provider: ""'], "green"),
    ({"memory.provider": "mem0", "MEM0_HOST": "http://localhost:8888"}, "memory", "amber", ["(local)"], "green"),
    ({"plugins.enabled": ["inkout", "observability/langfuse"]}, "tracing", "red", ['["inkout"]'], "green"),
    ({"TAVILY_API_KEY": KEY}, "web-search", "amber", ["Tavily (US)", PARTLY], "green"),
    (
        {
            "TAVILY_API_KEY": KEY,
            "EXA_API_KEY": KEY,
            "web.extract_backend": "exa",
            f"{SETTINGS}.real_value_tools": "web_*",
        },
        "web-extract",
        "red",
        ["Exa (US)", NOT],
        "amber",
    ),
    ({"BROWSERBASE_API_KEY": KEY}, "browser", "red", ["Browserbase (US)", NOT], "amber"),
    ({"BROWSER_CDP_URL": f"wss://browser.example.org?token={KEY}"}, "browser", "red", ["browser.example.org"], "amber"),
    ({"agent.disabled_toolsets": ["web"]}, "browser", "amber", ['["web", "browser"]', PARTLY], "green"),
    ({"FAL_KEY": KEY}, "image-gen", "amber", ["fal (US)"], "green"),
    ({"voice.auto_tts": True}, "speech", "red", ["Microsoft (US)", NOT], "green"),
    ({"stt.provider": "elevenlabs"}, "dictation", "red", ["ElevenLabs (US)", NOT], "green"),
    ({"stt.provider": "groq"}, "dictation", "amber", ["Groq (US)", REFUSES], "green"),
    ({"mcp_servers.my-crm.url": f"https://crm.example.org/{KEY}"}, "mcp.my_crm", "amber", ["crm.example.org"], None),
    (
        {"mcp_servers.crm.command": "crm", f"{SETTINGS}.real_value_tools": ["mcp__crm__add", "mcp__other__*"]},
        "mcp.crm",
        "red",
        ['real_value_tools: ["mcp__other__*"]'],
        "amber",
    ),
    ({"terminal.backend": "modal"}, "remote-files", "red", ["Modal (US)"], None),
    ({"TELEGRAM_BOT_TOKEN": KEY}, "gateway.telegram", "red", ["Telegram (AE)", NOT], None),
    ({"slack.enabled": True}, "gateway.slack", "red", ["Setting: slack.enabled: false"], None),
    ({"HERMES_DUMP_REQUESTS": "1"}, "dumps", "red", [".env: HERMES_DUMP_REQUESTS=false"], "green"),
    ({"sessions.write_json_snapshots": True}, "snapshots", "amber", [], None),
    ({}, "logs", "amber", ['logging.level: "WARNING"'], "green"),
]


@pytest.mark.parametrize(("settings", "name", "level", "words", "mended"), MENDED, ids=[case[1] for case in MENDED])
def test_a_way_out_is_found_and_mended(console, settings, name, level, words, mended):
    configure(console, settings)
    shown = console.run("check")
    before = findings(shown)[name]
    assert (before.level, [word for word in words if word not in before.text]) == (level, [])

    done = console.run(f"fix {name} --yes")
    assert done.startswith("Changed:"), done
    after = findings(console.run("check --all")).get(name)
    assert (after and after.level) == mended
    assert KEY not in shown + done


@pytest.mark.parametrize(
    ("settings", "name", "level", "words"),
    [
        ({"model": "claude-sonnet-4-6", "ANTHROPIC_API_KEY": KEY}, "main", "green", "Anthropic (US)"),
        (
            {"model": {"provider": "anthropic", "base_url": "https://openrouter.ai/api/v1"}},
            "main",
            "green",
            "Anthropic",
        ),
        (
            {"model": {"provider": "ollama", "base_url": "http://gpu.lan:11434/v1"}},
            "main",
            "green",
            "gpu.lan:11434 (local)",
        ),
        ({"model": {"provider": "bedrock", "default": "amazon.nova-pro"}}, "main", "amber", REFUSES),
        ({"model": {"provider": "moa", "default": "default"}}, "advisers", "amber", "DeepSeek (CN)"),
        ({"auxiliary.title_generation": DEEPSEEK | {"enabled": False}}, "side.title_generation", "green", "is off"),
        ({"auxiliary.vision.provider": "custom:mock"}, "side.vision", "green", "main model"),
        (
            {"auxiliary.vision.provider": "lmstudio", f"{SETTINGS}.trusted_endpoints": "127.0.0.1:1234"},
            "side.vision",
            "green",
            "real values",
        ),
        ({"sessions": {"auto_prune": True, "retention_days": 30}}, "retention", "green", "after 30 days"),
        ({"memory": "honcho"}, "memory", "red", "could not be checked"),
        (
            OPENROUTER | {f"{SETTINGS}.home_region": "eu"},
            "main",
            "amber",
            "OpenRouter (US), Anthropic (US) are outside",
        ),
        (
            {"model.provider": "nous", "model.default": "qwen/qwen3", f"{SETTINGS}.home_region": "US"},
            "main",
            "amber",
            "Alibaba (CN) is outside",
        ),
        (OPENROUTER | {f"{SETTINGS}.home_region": ["EU", "US"]}, "main", "green", MASKS),
        (
            {"providers.mock.base_url": "https://api.mistral.ai/v1", f"{SETTINGS}.home_region": "EU"},
            "main",
            "green",
            "(FR)",
        ),
        (
            {"providers.mock.base_url": "https://notmistral.ai/v1", f"{SETTINGS}.home_region": "EU"},
            "main",
            "amber",
            "unknown",
        ),
        ({"TAVILY_API_KEY": KEY, f"{SETTINGS}.home_region": False}, "web-search", "red", "outside your home region"),
        ({f"{SETTINGS}.home_region": "Germany"}, "home-region", "amber", "GERMANY"),
    ],
)
def test_settings_are_read_as_hermes_reads_them(console, settings, name, level, words):
    configure(console, settings)
    found = finding(console, name)
    assert (found.level, words in found.text) == (level, True), found.text


def test_gateways_are_those_that_hermes_would_start(console):
    settings = {"TELEGRAM_BOT_TOKEN": KEY, "DISCORD_BOT_TOKEN": KEY, "platforms.discord.enabled": False}
    configure(
        console, settings | {"WEBHOOK_ENABLED": "true", "platforms.webhook.enabled": False, "API_SERVER_ENABLED": "no"}
    )
    ours = {name.removeprefix("gateway.") for name in findings(console.run("check")) if name.startswith("gateway.")}
    theirs = console.python(
        "from hermes_cli.config import reload_env; from gateway.config import load_gateway_config; reload_env()\n"
        "answer = [platform.value for platform, its in load_gateway_config().platforms.items() if its.enabled]"
    )
    assert ours == set(theirs) == {"telegram", "webhook"}
    assert "remove from .env: WEBHOOK_ENABLED" in console.run("fix gateway.webhook --yes")


def test_fix_keeps_comments_and_secrets_and_needs_the_users_yes(console):
    file = console.hermes.home / "config.yaml"
    console.hermes.save_config()
    written = "# Mine.\nplugins:\n  enabled: [inkout]\nmemory:\n  provider: honcho  # for now\n  key: ${SECRET}\n"
    file.write_text(written)

    assert console.run("fix memory").startswith("Nothing was changed")
    assert console.from_afar("fix memory").startswith("Nothing was changed")
    assert "at their own machine" in console.from_afar("fix memory --yes")
    assert "at their own machine" in console.from_afar("fix —yes memory")
    assert console.run("fix nonsense --yes").startswith(
        "REFUSED There is no finding “nonsense”. These are open: memory"
    )
    assert file.read_text() == written

    backup = re.search(r"old settings are in (\S+)\.", console.run("fix memory --yes"))[1]
    assert file.read_text().split() == written.replace("honcho", "''").split()
    assert (console.data / backup / "config.yaml").read_text() == written
    assert console.run("fix memory --yes").startswith("There is nothing to mend")


def test_nothing_that_deletes_chats_is_applied(console):
    dump = console.hermes.home / "sessions/request_dump_1.json"
    dump.write_text("{}")
    console.hermes.save_config()
    before = (console.hermes.home / "config.yaml").read_bytes()

    assert re.match(r"(?s)REFUSED .*sessions.auto_prune: true.*never applies", console.run("fix retention --yes"))
    assert re.match(r"(?s)REFUSED .*deletes no chats", console.run("fix dump-files --yes"))
    assert (console.hermes.home / "config.yaml").read_bytes() == before
    dump.unlink()


def test_fix_rolls_back_when_its_second_step_fails(console):
    configure(console, {"terminal.backend": "modal"})
    console.hermes.save_config()
    before = (console.hermes.home / "config.yaml").read_bytes()

    answer = console.python(
        "from unittest.mock import patch\n"
        "with patch('hermes_cli.config.save_env_value', side_effect=OSError): answer = local('fix remote-files --yes')"
    )
    assert answer == "REFUSED Hermes could not write the setting (OSError). Everything is as it was before."
    assert (console.hermes.home / "config.yaml").read_bytes() == before
    assert finding(console, "remote-files").level == "red"


def test_fix_rolls_back_what_an_administrator_overrules(console, tmp_path):
    (tmp_path / "config.yaml").write_text("memory: {provider: honcho}")
    console.python(f"os.environ['HERMES_MANAGED_DIR'] = {str(tmp_path)!r}")
    before = (console.hermes.home / "config.yaml").read_bytes()

    assert console.run("fix memory --yes").startswith("REFUSED The new setting had no effect")
    assert (console.hermes.home / "config.yaml").read_bytes() == before


def test_it_speaks_german(console):
    configure(console, {"auxiliary.title_generation": DEEPSEEK})
    with console.in_german():
        found = finding(console, "side.title_generation")
        assert (found.level, "Nebenaufgabe „Titel“" in found.text) == ("rot", True)
        assert "nur am eigenen Rechner" in console.from_afar("fix side.title_generation --yes")
        assert "🟢 grün  side.title_generation" in console.run("fix side.title_generation --yes")
        assert console.run("check everything") == "REFUSED Aufruf: check [--all]"
