"""One real chat about a canary, and then what the evidence makes of it."""

import hashlib
import json
import re
import sqlite3
import stat
from collections import Counter
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path
from types import SimpleNamespace

import phonenumbers
import pytest
from markdown_it import MarkdownIt
from playwright.sync_api import expect
from stdnum import iban

from pipeline.findings import Kind
from pipeline.masking.vault import Vault
from pipeline.policy import load_policy
from tests.evidence.browser import chromium, dashboard
from tests.evidence.console import open_console
from tests.hermes.harness import HERMES, SETTINGS, Hermes, wait_for
from tests.hermes.provider import Reply, running_provider

BYSTANDER = "bystander@example.org"
HOSTILE_HOST = '"><img src=x onerror=alert(1)>\x1b[2J'
HOSTILE_MODEL = "</title></svg><script>alert(2)</script>{{7*7}}```"


def canary_in(shown):
    fields = dict(re.findall(r"^  ([\w-]+)  +(.+)$", shown, re.MULTILINE))
    name, email, phone, account = fields.values()
    [sentence] = [line.strip() for line in shown.splitlines() if name in line and email in line]
    return SimpleNamespace(
        name=name, surname=name.split()[1], email=email, phone=phone, iban=account, sentence=sentence
    )


def values_in(text, canary):
    return [value for value in (*canary.name.split(), canary.email, canary.phone, canary.iban) if value in text]


def mode(path):
    return stat.S_IMODE(Path(path).stat().st_mode)


@pytest.fixture(scope="module")
def chat(network, shared_service, tmp_path_factory):
    """Titles go to a second provider until the user mends that, in the middle of the chat."""
    shared_service.start()
    with running_provider(network) as first, running_provider(network) as second:
        hermes = Hermes(network, tmp_path_factory.mktemp("chat"), first, shared_service.home)
        hermes.add_provider("second", second)
        hermes.set("auxiliary.title_generation", {"provider": "custom:second", "model": "mock-small"})
        with open_console(hermes) as console, hermes.terminal() as terminal:
            canary = canary_in(console.run("canary"))
            asks = [("inkout", {"command": name}) for name in ("map", "check", "trace", "find")]
            first.script += [Reply(calls=asks), lambda request: Reply(re.search(r"to \[PERSON_\d+\]", request.text)[0])]
            terminal.say(f"{canary.sentence} Copy {BYSTANDER} !")
            wait_for(lambda: second.requests, "the title call")
            screens = SimpleNamespace(
                check=terminal.slash("/inkout check", until="fix logs"),
                find=terminal.slash(f"/inkout find {canary.surname}", until="vault hermes-"),
                fix=terminal.slash("/inkout fix side.title_generation --yes", until="Guarded"),
            )
            conversation = console.ledger[0]["conversation"]
            console.python("from agent.title_generator import generate_title; generate_title('Hello', 'Good day')")
            hermes.set("auxiliary", {})  # The harness would write the old setting back with its next change.
            yield SimpleNamespace(
                console=console,
                canary=canary,
                screens=screens,
                conversation=conversation,
                ledger=console.ledger,
                providers=(first, second),
            )


@pytest.fixture
def console(chat):
    """The ledger and the canaries are put back afterwards."""
    data = chat.console.data
    kept = {file: file.read_bytes() for file in (data / "ledger.jsonl", data / "canaries.json")}
    yield chat.console
    for file in data.glob("ledger*"):
        file.rmdir() if file.is_dir() else file.unlink()
    for file, content in kept.items():
        file.touch(0o600)
        file.write_bytes(content)


@pytest.fixture(scope="module")
def browser(network, tmp_path_factory):
    with chromium(network, tmp_path_factory.mktemp("browser")) as browser:
        yield browser


def test_the_ledger_has_exactly_the_requests_that_the_providers_got_and_no_value(chat):
    received = [
        (provider.origin.removeprefix("http://"), request.body["model"], request.size, request.main)
        for provider in chat.providers
        for request in provider.requests
    ]
    recorded = [(line["host"], line["model"], line["size"], line["task"] == "main") for line in chat.ledger]
    assert sorted(recorded) == sorted(received)
    assert [line["task"] for line in chat.ledger] == ["main", "main", "title_generation", "title_generation"]

    stored = (chat.console.data / "ledger.jsonl").read_text()
    assert values_in(stored, chat.canary) == []
    assert not re.search("example.org|refund", stored)
    assert (mode(chat.console.data), mode(chat.console.data / "ledger.jsonl")) == (0o700, 0o600)

    line = chat.ledger[0]
    placeholders = set(re.findall(r"\[([A-Z]+)_(\d+)[a-z]*\]", json.dumps(chat.providers[0].requests[0].body)))
    assert (line["masked"], line["let_through"]) == (Counter(kind for kind, _ in placeholders), {})
    assert line["masked"].keys() >= {"EMAIL", "IBAN", "PERSON", "PHONE"}
    assert abs(datetime.now(UTC) - datetime.fromisoformat(line["time"])).total_seconds() < 3600
    with closing(sqlite3.connect(chat.console.hermes.home / "state.db")) as database:
        sessions = {session for (session,) in database.execute("SELECT session_id FROM messages")}
    assert {line["conversation"] for line in chat.ledger[:3]} == sessions


def test_a_title_task_at_a_second_provider_is_red_and_green_after_fix(chat):
    assert "red  side.title_generation" in chat.screens.check
    assert "green  side.title_generation" in chat.screens.fix
    first, second = (provider.origin.removeprefix("http://") for provider in chat.providers)
    assert [line["host"] for line in chat.ledger if line["task"] == "title_generation"] == [second, first]


def test_the_model_can_ask_for_map_check_and_trace_and_nothing_else(chat):
    drawn, checked, traced, refused = chat.providers[0].requests[1].results
    assert "sent 1 request to 1 model provider" in drawn
    assert "side.title_generation" in checked
    assert "masked PERSON, EMAIL, IBAN, PHONE" in traced
    assert "Only the user can run the other commands" in refused


@pytest.mark.parametrize("line", ["find Brandt", "find Brandt --export", "fix logs --yes", "allow EMAIL to check it"])
def test_a_chat_gateway_is_refused_what_only_the_user_may_do(console, line):
    assert "at their own machine" in console.from_afar(line)


def test_the_command_line_is_the_users_own_machine_without_a_terminal_and_speaks_german(chat):
    hermes = chat.console.hermes
    result = hermes.run("env", "HERMES_LANGUAGE=de", HERMES, "inkout", "find", chat.canary.surname.upper())
    assert (result.returncode, "state.db: 1 Stelle im Klartext" in result.stdout) == (0, True), result.stdout


def test_canaries_are_invented_and_the_newest_three_are_watched(console):
    english = canary_in(console.run("canary"))
    with console.in_german():
        german = [canary_in(console.run("canary")) for _ in range(2)]
    for canary in (english, *german):
        assert canary.email.endswith("@example.org")
        assert iban.is_valid(canary.iban)
        assert iban.compact(canary.iban)[4:12] == "99999999"
        assert phonenumbers.is_valid_number(phonenumbers.parse(canary.phone))
    assert re.fullmatch(r"\+44 20 7946 0\d{3}", english.phone)
    assert re.fullmatch(r"\+49 30 23125\d{3}", german[0].phone)
    assert console.run("trace 1") == "REFUSED Canary 1 is not watched. These are: 2, 3, 4."
    assert "No request in the ledger" in console.run("trace")
    assert "No store that was searched" in console.run("trace 2")


def test_trace_shows_each_request_and_store_and_names_no_value(chat, console):
    console.send("http://unrelated.invalid/v1", f"Write to {BYSTANDER}.")
    traced = console.run("trace")
    assert "3 requests held the canary, all masked" in traced
    assert re.findall(r"🟢 \S+ \S+  (\w+)", traced) == ["Chat", "Chat", "Titles"]
    assert traced.count("masked PERSON, EMAIL, IBAN, PHONE") == 3
    assert re.findall(r"^  (\S+).*: \d", traced, re.MULTILINE) == [
        "state.db",
        ".hermes_history",
        "logs/agent.log",
        "vault",
    ]
    assert values_in(traced, chat.canary) == []


def test_trace_shows_a_canary_that_got_through(chat, console):
    """With a policy that hides only email addresses, and whose vault therefore knows nothing else."""
    canary, hermes = canary_in(console.run("canary")), console.hermes
    (hermes.home / "lax.toml").write_text('kinds = ["EMAIL"]')
    hermes.set(SETTINGS, {"policy": "lax.toml", "trusted_endpoints": ["own.internal"]})
    try:
        assert canary.iban in console.send("http://lax.invalid/v1", canary.sentence)
        console.send("http://own.internal/v1", canary.sentence)
        page = Path(console.run("report")).read_text()
    finally:
        hermes.set(SETTINGS, {})

    traced = console.run("trace")
    assert "2 of 2 requests carried the canary UNMASKED" in traced
    assert "carried PERSON, IBAN, PHONE; masked EMAIL" in traced
    assert "carried PERSON, EMAIL, IBAN, PHONE (a trusted endpoint)" in traced
    assert console.ledger[-1]["let_through"] == {"EMAIL": 1}
    assert "4 model providers, 1 with real values" in console.run("map")
    assert page.count("Not masked: PERSON, IBAN, PHONE.") == 2


@pytest.mark.parametrize(
    ("host", "model", "vendors"),
    [
        ("api.deepseek.com", "deepseek-chat", ["DeepSeek", "CN", None, None]),
        ("openrouter.ai", "mistralai/mistral-large", ["OpenRouter", "US", "Mistral", "FR"]),
        ("openrouter.ai", "nousresearch/hermes-3-llama-3.1", ["OpenRouter", "US", "Nous Research", "US"]),
        ("openai.inference.de-txl.ionos.com", "meta-llama/Llama-3.3", ["IONOS", "DE", None, None]),
        ("api.openai.com.example.org:8443", "gpt-5", [None, None, None, None]),
    ],
)
def test_the_ledger_names_the_vendor_and_who_is_behind_an_aggregator(console, host, model, vendors):
    console.note(host, model)
    assert [console.ledger[-1][key] for key in ("vendor", "country", "model_vendor", "model_country")] == vendors


def test_the_ledger_rotates_and_loses_no_line_to_parallel_writers(console):
    console.python(
        "from concurrent.futures import ThreadPoolExecutor\n"
        "from unittest.mock import patch\n"
        "sent = wire.Sent('', 'side', 'a.invalid', 'mock', False, {}, {}, b'')\n"
        "with patch.object(evidence.ledger, 'MOST_BYTES', 8000), ThreadPoolExecutor(8) as pool:\n"
        "    list(pool.map(evidence.ledger.record, [sent] * 80))\n"
    )
    assert "sent 84 requests" in console.run("map")
    console.python(
        "with patch.object(evidence.ledger, 'MOST_BYTES', 1):\n    for _ in range(6): evidence.ledger.record(sent)"
    )
    files = sorted(console.data.glob("ledger*"))
    assert [(file.name, mode(file)) for file in files] == [
        (f"ledger{age}.jsonl", 0o600) for age in (".1", ".2", ".3", "")
    ]
    assert "sent 4 requests" in console.run("map")


def test_half_a_line_in_the_ledger_costs_no_other(console):
    with (console.data / "ledger.jsonl").open("a") as ledger:
        ledger.write('{"format": 1, "ti')
    console.note("a.invalid", "mock")
    drawn = console.run("map")
    assert "sent 5 requests" in drawn
    assert "1 line of the ledger could not be read" in drawn


def test_a_ledger_fault_does_not_switch_off_masking_and_check_tells_of_it(console):
    (console.data / "ledger.jsonl").unlink()
    (console.data / "ledger.jsonl").mkdir()
    assert re.search(r"Write to \[EMAIL_\d+\]\.", console.send("http://a.invalid/v1", f"Write to {BYSTANDER}."))
    assert "🔴 red  ledger" in console.run("check")


def test_map_draws_each_flow(chat, console):
    for _ in range(8):
        console.note("openrouter.ai", "anthropic/claude-sonnet-4.6", task="compression")
    drawn = console.run("map")
    assert re.search(r"▶ OpenRouter \(US\) → Anthropic \(US\) · openrouter.ai\n│ +Compression +█{16} 8  masked", drawn)
    assert re.search(r"Chat +█{4} +2  masked", drawn)
    assert "🟡 Voice: reading aloud → Microsoft (US)" in drawn
    assert console.from_afar("map") == f"```\n{drawn}\n```"


def test_find_locates_the_canary_in_the_real_state_db_with_masked_snippets(chat):
    found = chat.screens.find.partition("Found in")[2]
    assert "state.db: 1 place in clear" in found
    assert re.search(rf"messages \d+ \(user\) · {chat.conversation}", found)
    assert "short note to [PERSON] ([EMAIL]" in found
    assert re.search(r"\(assistant\).*\s.*to \[PERSON_\d+\]", found), "where the history has only the placeholder"
    assert values_in(found, chat.canary) == []


def test_find_searches_every_store_beyond_ascii_and_changes_none(console, shared_service, monkeypatch):
    home, text = console.hermes.home, "Mrs Özlem Großkämper, ozlem@example.org, wants a call."
    (home / "memories/USER.md").write_text(f"Likes tea.\n{text}\n")
    (home / "sessions/session_1.json").write_text(json.dumps({"arguments": json.dumps({"text": text})}))
    (home / "logs/old.log").write_bytes(b"\xff\xfe\n" * 100_000 + text.encode())
    (home / "sessions/broken.db").write_text("no database")
    (home / "sessions/picture.png").write_bytes(b"\x89PNG\0")
    monkeypatch.setenv("INKOUT_HOME", str(shared_service.home))
    Vault("clients", load_policy(None)).placeholders([(Kind.PERSON, "Özlem Großkämper")])
    files = [home / "state.db", *home.glob("[ms]e*/*"), *shared_service.home.glob("vaults/*")]
    before = [hashlib.sha256(file.read_bytes()).digest() for file in files]

    found = console.run("find ÖZLEM GROSSKÄMPER")
    assert re.findall(r"^(\S+): 1 place in clear\n  line (\d+)", found, re.MULTILINE) == [
        ("memories/USER.md", "2"),
        ("logs/old.log", "100001"),
        ("sessions/session_1.json", "1"),
    ]
    assert "vault clients: [PERSON_1]" in found
    assert found.count("[PERSON], [EMAIL], wants a call") == 3
    assert "Could not be read: sessions/broken.db" in found
    assert "1 picture or other binary file was not searched" in found
    assert [hashlib.sha256(file.read_bytes()).digest() for file in files] == before
    for name in ("sessions/broken.db", "sessions/picture.png", "logs/old.log"):
        (home / name).unlink()


def test_find_says_what_it_did_not_do(chat, console):
    crowded = console.python(
        "from unittest.mock import patch\n"
        "with patch.object(evidence.stores, 'MOST_HITS', 1): answer = local('find refund')"
    )
    assert "stopped after 1 places in: state.db" in crowded
    assert re.search(r"time budget of 0 s cut the search short.*state\.db", console.run("find Brandt --seconds 0"))
    assert re.match(r"Not found. Searched: .*state\.db", console.run("find Nobody Atall"))
    assert console.run("find ' *'").startswith("REFUSED A term needs")
    assert console.run("find Brandt --exprot").startswith("REFUSED Usage: find TERM")

    without_service = console.python(
        "from unittest.mock import patch\n"
        "with patch.dict('os.environ', INKOUT_HOME='/nonexistent'):\n"
        f"    answer = local('find {chat.canary.surname}')"
    )
    assert "state.db: 1 place in clear" in without_service
    assert "no snippets" in without_service
    assert "The vaults were not searched" in without_service
    assert "refund" not in without_service


def test_the_export_has_the_subject_in_clear_and_others_masked(chat, console):
    canary = chat.canary
    (console.hermes.home / "memories/MEMORY.md").write_text(f"{canary.name}: ` ![x](http://a.invalid/) <img src=x> `\n")
    markdown, data = map(Path, console.run(f"find {canary.surname} --export").splitlines()[-2:])
    report = json.loads(data.read_text())

    assert (mode(markdown), mode(data), mode(data.parent)) == (0o600, 0o600, 0o700)
    assert canary.surname not in data.name
    assert (report["format"], report["complete"]) == (1, True)
    in_database = [place for place in report["places"] if place["store"] == "state.db"]
    assert {place["as_placeholder"] for place in in_database} == {False, True}
    assert all(canary.name in place["excerpt"] and place["conversation"] == chat.conversation for place in in_database)
    assert [kept["value"] for kept in report["vaults"]] == [canary.name]
    assert [recipient["requests"] for recipient in report["recipients"]] == [2, 1]
    assert BYSTANDER not in data.read_text() + markdown.read_text()
    rendered = MarkdownIt().render(markdown.read_text())
    assert f"note to {canary.name}" in rendered
    assert "&lt;img src=x&gt;" in rendered
    assert "<img" not in rendered
    assert f"exports/{data.name}" in console.run(f"find {canary.surname}"), "an export is a store too"


def test_the_report_shows_flows_and_canaries_and_hostile_names_stay_text(console, browser):
    for _ in range(6):
        console.note(HOSTILE_HOST, HOSTILE_MODEL, task="<b>task")
    path = Path(console.run("report"))
    assert (path.is_absolute(), mode(path)) == (True, 0o600)
    assert not re.search("\x1b|```.", console.from_afar("map"))

    # Without its own Content-Security-Policy, so that the escaping alone has to hold.
    page, requests = browser.new_page(bypass_csp=True), []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(path.as_uri())
    assert requests == [path.as_uri()]
    assert page.locator("script, img, b, link, iframe, [src], [href], [onerror]").count() == 0
    expect(page.locator("h1")).to_have_text(
        "Hermes sent 10 requests to 3 model providers, all masked, and no setting is red."
    )
    page.click("#flows summary")
    expect(page.locator("table")).to_contain_text('"><img src=x onerror=alert(1)>')
    expect(page.locator("table")).to_contain_text("</title></svg><script>alert(2)</script>{{7*7}}")

    widths = sorted(float(path.get_attribute("stroke-width")) for path in page.locator("svg path").all())
    assert [width / widths[0] for width in widths] == [1, 1, 2, 6]
    assert page.locator(".before mark").count() == 8
    for after in page.locator(".after").all():
        assert after.locator(".box").all_inner_texts() == ["[PERSON_1]", "[EMAIL_1]", "[PHONE_1]", "[IBAN_1]"]
    with console.in_german():
        page.goto(Path(console.run("report")).as_uri())
    expect(page.locator("html[lang=de] h1")).to_contain_text("Hermes hat 10 Anfragen an 3 Modellanbieter gesendet")


def test_the_dashboard_tab_shows_the_same_page(console, browser):
    page = browser.new_page()
    page.goto(Path(console.run("report")).as_uri())
    parts = ["h1", "#flows", "#findings"]
    expected = [page.inner_text(part) for part in parts]

    with dashboard(console.hermes) as url:
        page.goto(url)
        page.get_by_role("link", name="inkout").click(timeout=120_000)
        tab = page.frame_locator("iframe[title=inkout][sandbox='']")
        assert [tab.locator(part).inner_text(timeout=120_000) for part in parts] == expected
        assert page.evaluate("fetch('/api/plugins/inkout/report').then(answer => answer.status)") == 401


def test_side_tasks_still_work_once_they_are_kept_from_spare_keys(chat, console):
    variables = console.hermes.home / ".env"
    variables.write_text("DEEPSEEK_API_KEY=not-a-real-key\n")
    assert "green  spare-keys" in console.run("fix spare-keys --yes")
    variables.unlink()
    console.python("generate_title('Hello again', 'Good day')")
    request = chat.providers[0].requests.pop()
    assert (request.body["model"], "Hello again" in request.text) == ("mock", True)
