"""The walk through a request: values go from every role, and all else keeps its bytes."""

import json
import re

import pytest

from tests.hermes.routes import Refusal

CACHED = {"cache_control": {"type": "ephemeral"}}
UNTOUCHED = "keep@example.org"
SCHEMA = {"type": "object", "properties": {"to": {"type": "string", "description": f"Such as {UNTOUCHED}"}}}
ARGUMENTS = {"to": "<arguments>", "copies": 2}
RESULT = json.dumps({"rows": [{"email": "<result>"}], "ok": True})
TOOL = {"name": "mail", "description": "Sends as <description>."}
REQUESTS = {
    # Each `<place>` gets an address of its own.
    "chat_completions": {
        "model": "m",
        "user": "<account>",
        "extra_body": {"note": "<extra>", "provider": {"order": ["first"]}},
        "tools": [{"type": "function", "function": TOOL | {"parameters": SCHEMA}}],
        "messages": [
            {"role": "system", "content": [{"type": "text", "text": "You work for <system>.", **CACHED}]},
            {"role": "developer", "content": "It comes from <developer>."},
            {"role": "user", "content": "I am <user>."},
            {
                "role": "assistant",
                "content": "Hello <assistant>.",
                "reasoning_content": "It is <thought>.",
                "reasoning_details": [{"type": "reasoning.text", "text": UNTOUCHED, "signature": "s"}],
                "tool_calls": [
                    {
                        "id": "call_4111111111111111",
                        "type": "function",
                        "function": {"name": "mail", "arguments": json.dumps(ARGUMENTS)},
                    }
                ],
            },
            {"role": "tool", "tool_call_id": "call_4111111111111111", "content": RESULT},
        ],
    },
    "codex_responses": {
        "model": "m",
        "prompt_cache_key": "4111111111111111",
        "instructions": "You work for <system>.",
        "tools": [{"type": "function", **TOOL, "parameters": SCHEMA}],
        "input": [
            {"role": "user", "content": [{"type": "input_text", "text": "I am <user>."}]},
            {"type": "reasoning", "encrypted_content": "c", "summary": [{"type": "summary_text", "text": UNTOUCHED}]},
            {"type": "reasoning", "summary": [{"type": "summary_text", "text": "It is <thought>."}]},
            {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": "Hi <assistant>."}]},
            {"type": "function_call", "call_id": "c1", "name": "mail", "arguments": json.dumps(ARGUMENTS)},
            {"type": "function_call_output", "call_id": "c1", "output": RESULT},
        ],
    },
    "anthropic_messages": {
        "model": "m",
        "metadata": {"user_id": "<account>"},
        "system": [{"type": "text", "text": "You work for <system>.", **CACHED}],
        "tools": [TOOL | {"input_schema": SCHEMA} | CACHED],
        "messages": [
            {"role": "user", "content": "I am <user>."},
            {
                "role": "assistant",
                "content": [
                    {"type": "thinking", "thinking": UNTOUCHED, "signature": "s"},
                    {"type": "redacted_thinking", "data": "4111111111111111"},
                    {"type": "text", "text": "Hello <assistant>."},
                    {"type": "tool_use", "id": "t1", "name": "mail", "input": ARGUMENTS},
                ],
            },
            {"role": "user", "content": [{"type": "tool_result", "tool_use_id": "t1", "content": RESULT, **CACHED}]},
        ],
    },
    ":generateContent": {
        "systemInstruction": {"parts": [{"text": "You work for <system>."}]},
        "tools": [{"functionDeclarations": [TOOL | {"parameters": SCHEMA}]}],
        "contents": [
            {"role": "user", "parts": [{"text": "I am <user>."}]},
            {
                "role": "model",
                "parts": [{"functionCall": {"name": "mail", "args": ARGUMENTS}, "thoughtSignature": "s"}],
            },
            {"role": "user", "parts": [{"functionResponse": {"name": "mail", "response": {"output": RESULT}}}]},
        ],
    },
}


def filled(request):
    return json.loads(re.sub(r"<(\w+)>", r"\1.canary@example.net", json.dumps(request)))


@pytest.mark.parametrize("protocol", REQUESTS)
def test_every_role_is_masked_and_nothing_else_changes(chat, protocol):
    request = filled(REQUESTS[protocol])
    masked = chat.send(request, protocol=protocol)

    assert re.sub(r"\[EMAIL_\d+\]", "<>", json.dumps(masked)) == re.sub(r"<\w+>", "<>", json.dumps(REQUESTS[protocol]))
    assert chat.restore(masked) == request
    assert chat.send(request, protocol=protocol) == masked
    assert chat.send(masked, protocol=protocol) == masked, "our placeholders pass unchanged"


@pytest.mark.parametrize("protocol", ["chat_completions", "codex_responses", "anthropic_messages"])
def test_a_main_request_explains_placeholders_in_two_lines_after_what_is_cached(chat, protocol):
    masked = chat.send(filled(REQUESTS[protocol]), protocol=protocol, main=True)

    system = masked.get("instructions") or masked.get("system") or masked["messages"][0]["content"]
    note = system.partition("\n\n")[2] if isinstance(system, str) else system[1]["text"]
    assert re.fullmatch(r".*\[PERSON_n\].*\nCopy placeholders exactly.*", note)


@pytest.mark.parametrize(
    "shape",
    [
        {"query": "corin@example.org"},
        {"messages": [{"role": "user", "content": [{"type": "hologram", "data": "corin@example.org"}]}]},
        {"input": [[4821, 77, 9]]},
    ],
)
def test_an_unknown_shape_is_refused(chat, shape):
    with pytest.raises(Refusal, match="cannot inspect"):
        chat.send(shape)


def test_a_text_beyond_the_limit_is_refused(chat):
    with pytest.raises(Refusal, match="10,000,000 bytes"):
        chat.say("x" * 10_000_001)


def test_history_changes_only_where_a_new_value_touches_it(chat):
    history = [{"role": "user", "content": text} for text in ("Ask corin@example.org.", "Is 48201937 done?", "Thanks.")]
    before = chat.send({"messages": history})["messages"]
    after = chat.send({"messages": [*history, {"role": "user", "content": "Customer number: 48201937"}]})["messages"]

    assert [message["content"] for message in before] == ["Ask [EMAIL_1].", "Is 48201937 done?", "Thanks."]
    assert [message["content"] for message in after[:3]] == ["Ask [EMAIL_1].", "Is [ID_1] done?", "Thanks."]


def test_a_value_found_in_one_conversation_is_covered_in_the_next(chat):
    chat.say("Customer number: 48201937")
    assert chat.another().say("Is 48201937 done?") == "Is [ID_1] done?"


def test_hermes_own_wording_stays_even_where_it_holds_a_value(chat):
    own = "For example, write to Mr Corin Ashgrove about it."
    prompt = f"You serve Mr Corin Ashgrove.\n{own}\nAshgrove is in a hurry."
    masked = chat.say(prompt, role="system", stock=[own])
    assert masked == f"You serve Mr [PERSON_1].\n{own}\n[PERSON_2] is in a hurry."


def test_half_a_character_passes(chat):
    assert chat.say("cut \ud83d corin@example.org") == "cut \ud83d [EMAIL_1]"


def test_a_listing_is_read_without_its_line_numbers_and_keeps_them(chat):
    lines = "7|id,customer number\n8|1,48201937\n9|\n10|Pay to DE13 9999 9999\n11|0004 7110 82 today\n12|end"
    masked = json.loads(chat.result(json.dumps({"content": lines, "total_lines": 12})))
    assert masked["content"] == "7|id,customer number\n8|1,[ID_1]\n9|\n10|Pay to [IBAN_1] today\n12|end"
