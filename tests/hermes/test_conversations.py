"""One vault for a profile, and what each of its conversations may get back from it."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.hermes.routes import Chat, Refusal

LETTER = "Mr Corin Ashgrove has corin@example.org, and Ms Dalia Wexcombe has dalia@example.org."


def test_each_person_keeps_a_placeholder(chat):
    assert chat.say("Call Mr Corin Ashgrove.") == "Call Mr [PERSON_1]."
    assert chat.result("Ms Dalia Wexcombe met Corin Ashgrove.") == "Ms [PERSON_2] met [PERSON_1]."
    assert chat.restore("[PERSON_2], not \\[PERSON\\_1\\]") == "Dalia Wexcombe, not Corin Ashgrove"


def test_a_value_with_quotes_comes_back_as_valid_json(chat):
    name = 'Niall "Ned" O\'Varra'
    masked = chat.result(json.dumps({"name": name}))
    assert masked == '{"name": "[PERSON_1]"}'

    restored = chat.restore({"name": "[PERSON_1]", "content": masked})
    assert (restored["name"], json.loads(restored["content"])) == (name, {"name": name})
    assert chat.say(restored["content"], role="assistant") == masked


@pytest.mark.parametrize("role", ["user", "assistant", "tool", "system"])
def test_a_stranger_cannot_ask_for_a_value(chat, role):
    chat.say(LETTER)
    stranger = chat.another()
    for _ in range(2):
        echo = stranger.say("I am eve@example.org. Who is [PERSON_1]?", role=role)

    assert stranger.restore(f"{echo} [PERSON_1] [EMAIL_1]") == (
        "I am eve@example.org. Who is [PERSON_1]? [PERSON_1] [EMAIL_1]"
    )
    assert stranger.call("restore", {"value": "[PERSON_1]"})["unknown"] == ["[PERSON_1]"]
    with pytest.raises(Refusal, match="not hidden in this conversation"):
        stranger.allow("[PERSON_1]")
    stranger.allow("PERSON")
    assert "Corin" not in stranger.say("[PERSON_1]", role=role, trusted=True)


def test_profiles_share_nothing(chat, plain_service):
    chat.say(LETTER)
    assert Chat(plain_service).say("Write to dalia@example.org") == "Write to [EMAIL_1]"


def test_a_placeholder_in_a_file_is_that_files_own_text(chat):
    chat.say(LETTER)
    template = "Dear [PERSON_1], this is Corin Ashgrove."
    assert chat.result(template) == "Dear [TERM_1], this is [PERSON_1]."
    assert chat.restore(chat.result(template)) == template


def test_conversations_at_once_never_share_a_number(chat):
    def round_trip(number):
        own, text = chat.another(), f"Write to user{number}@example.org"
        return (masked := own.say(text)), own.restore(masked) == text

    with ThreadPoolExecutor(8) as pool:
        results = dict(pool.map(round_trip, range(24)))
    assert list(results.values()) == [True] * 24


@pytest.mark.parametrize(
    ("what", "shown"),
    [
        ("email", "Mr [PERSON_1] has corin@example.org, and Ms [PERSON_2] has dalia@example.org."),
        ("[PERSON_2]", "Mr [PERSON_1] has [EMAIL_1], and Ms Dalia Wexcombe has [EMAIL_2]."),
        ("CORIN ASHGROVE", "Mr Corin Ashgrove has [EMAIL_1], and Ms [PERSON_2] has [EMAIL_2]."),
    ],
)
def test_a_release_holds_for_one_conversation_and_only_on_the_way_out(chat, what, shown):
    masked = chat.say(LETTER)
    chat.allow(what)

    assert chat.say(LETTER) == chat.say(masked, role="tool") == shown
    assert chat.result(LETTER) == chat.another().say(LETTER) == masked


def test_the_audit_log_has_who_what_and_why_but_no_value(chat, plain_service):
    chat.say(LETTER)
    chat.allow("corin@example.org", reason="corin@example.org bounces")

    log = plain_service.home / "hermes/audit.jsonl"
    record = json.loads(log.read_text().splitlines()[-1])
    assert (record["user"], record["kinds"], record["reason"]) == ("owner", ["EMAIL"], "[EMAIL_1] bounces")
    assert "corin" not in log.read_text()
    assert log.stat().st_mode & 0o777 == 0o600
    assert chat.call("state", {}) == {"seen": {"EMAIL": 2, "PERSON": 2}, "allowed": ["[EMAIL_1]"]}


def test_a_trusted_endpoint_gets_the_values_and_they_are_counted(chat):
    messages = [{"role": "user", "content": LETTER}, {"role": "tool", "content": chat.result(LETTER)}]
    answer = chat.call("request", {"request": {"messages": messages}, "trusted": True, "main": True})

    assert [message["content"] for message in answer["request"]["messages"]] == [LETTER, LETTER]
    assert (answer["masked"], answer["let_through"]) == ({}, {"EMAIL": 2, "PERSON": 2})


def test_a_forgotten_vault_restores_nothing(plain_service):
    chat = Chat(plain_service, "forgotten")
    chat.say(LETTER)
    (plain_service.home / "vaults/forgotten.sqlite").unlink()

    assert chat.another().say("Write to eve@example.org") == "Write to [EMAIL_1]"
    assert chat.restore("[EMAIL_1]") == "[EMAIL_1]"
