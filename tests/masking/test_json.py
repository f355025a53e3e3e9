import json
from collections import namedtuple
from datetime import date
from decimal import Decimal

import pytest

import inkout
from pipeline.policy import Policy

NIALL = 'Niall "Ned" O\'Varra'


@pytest.mark.parametrize(
    ("text", "masked"),
    [
        (
            '{"sku":4820193375,"build":"2.14.0.7","commit":"9c1e47b0d2a35f6688e1b7c40d93a2f5e6071b8c","phone":"+49 30 23125 042"}',  # noqa: E501
            '{"sku":4820193375,"build":"2.14.0.7","commit":"9c1e47b0d2a35f6688e1b7c40d93a2f5e6071b8c","phone":"[PHONE_1]"}',
        ),
        (
            r'{"msg":"unknown user \u0022pia.sandt@example.org\u0022"}',
            r'{"msg":"unknown user \u0022[EMAIL_1]\u0022"}',
        ),
        (
            r'{"log":"{\"to\":\"\\ud83d\\ude00\\npia\\u0040example.org\"}"}',
            r'{"log":"{\"to\":\"\\ud83d\\ude00\\n[EMAIL_1]\"}"}',
        ),
        (
            '{ "a" :1.50E+3 ,\r\n\t"a":NaN, "pia@example.org" : [] }',
            '{ "a" :1.50E+3 ,\r\n\t"a":NaN, "[EMAIL_1]" : [] }',
        ),
        ('{"phone": [3023125042], "n": 3}', '{"phone": ["[PHONE_1]"], "n": 3}'),
        (r'"{\"phone\": 3023125042}"', r'"{\"phone\": \"[PHONE_1]\"}"'),
        (
            '\ufeff{"phone":3023125042}\r\n\r\n{"phone":3023125043}',
            '\ufeff{"phone":"[PHONE_1]"}\r\n\r\n{"phone":"[PHONE_2]"}',
        ),
        ('starting\n{"phone":3023125042}\n{"to":"pia@example.org', 'starting\n{"phone":"[PHONE_1]"}\n{"to":"[EMAIL_1]'),
        ('```json\n{\n  "phone": 3023125042\n}\n```', '```json\n{\n  "phone": "[PHONE_1]"\n}\n```'),
        ('14:32 INFO got {"phone": 3023125042}\r\n', '14:32 INFO got {"phone": "[PHONE_1]"}\r\n'),
        ('phone\tmore\n3023125042\t{"a": 1}\n3023125043\t{}', 'phone\tmore\n[PHONE_1]\t{"a": 1}\n[PHONE_2]\t{}'),
        ("4111111111111111", "[CARD_1]"),
    ],
)
def test_every_other_byte_stays_and_the_value_comes_back(text, masked):
    session = inkout.Session()
    assert inkout.redact(text) == session.redact(text) == masked
    assert session.restore(masked) == text


@pytest.mark.parametrize(
    "table",
    [
        lambda header, rows: [header, *rows],
        lambda header, rows: {"values": [["Staff"], [], header, *rows]},
        lambda header, rows: {"columns": header, "index": [0, 1], "data": rows},
    ],
)
def test_a_header_row_is_evidence_for_its_columns(table):
    header = ["done", "tags", "surname", "phone", "sku"]
    data = table(header, [[True, ["a, b", 2], "Winter", 3023125042, 4820193375], [None, {}, "Long", None, 7]])
    masked = table(
        header, [[True, ["a, b", 2], "[PERSON_1]", "[PHONE_1]", 4820193375], [None, {}, "[PERSON_2]", None, 7]]
    )
    assert inkout.redact_data(data) == json.loads(inkout.redact(json.dumps(data))) == masked


def test_a_header_row_does_not_reach_another_table():
    data = {"people": [["sku", "phone"], [1, 3023125042]], "stock": [[1, 4820193375]]}
    assert inkout.redact_data(data) == {**data, "people": [["sku", "phone"], [1, "[PHONE_1]"]]}


def test_data_may_be_200_levels_deep():
    def nested(value):
        return json.loads('{"a":[' * 100 + f'"{value}"' + "]}" * 100)

    assert inkout.redact_data(nested("pia@example.org")) == nested("[EMAIL_1]")


def test_a_value_is_escaped_for_the_place_where_it_lands():
    session = inkout.Session(policy=Policy(always_hide=(NIALL,)))
    placeholder = session.redact(NIALL)
    call = json.dumps({"name": placeholder, "body": json.dumps([placeholder])})
    assert json.loads(session.restore(call)) == {"name": NIALL, "body": json.dumps([NIALL])}
    assert session.redact(session.restore(call)) == call
    assert session.restore(f'He signs "{placeholder}".') == f'He signs "{NIALL}".'


def test_text_that_masking_turns_into_json_comes_back_as_it_was():
    session, text = inkout.Session(policy=Policy(always_hide=(NIALL,))), f'["{NIALL}"]'
    assert json.loads(session.redact(text))
    assert session.restore(session.redact(text)) == text


def test_an_escaped_spelling_reads_plainly_outside_json():
    session = inkout.Session()
    [placeholder] = json.loads(session.redact(r'["j\u00f6rg@example.org"]'))
    assert session.restore(f"Write to {placeholder}") == "Write to jörg@example.org"


def test_a_number_stays_a_string_where_json_needs_one():
    session = inkout.Session()
    session.redact('{"phone": 3023125042}')
    assert session.restore('{"[PHONE_1]": "call [PHONE_1]"}') == '{"3023125042": "call 3023125042"}'


def test_json_may_be_200_levels_deep():
    assert inkout.redact("[" * 200 + '"pia@example.org"' + "]" * 200) == "[" * 200 + '"[EMAIL_1]"' + "]" * 200


@pytest.mark.parametrize(
    "text", ["[" * 201 + "]" * 201, "[" * 100_000, "[" * 150 + json.dumps("[" * 51 + "]" * 51) + "]" * 150], ids=len
)
def test_deeper_json_is_refused(text):
    with pytest.raises(inkout.Refused, match="200 levels"):
        inkout.redact(text)


def test_data_is_copied_with_its_types():
    pair = namedtuple("Pair", "left right")
    data = {"pia@example.org": pair({"pia@example.org"}, (1, 2.5, None, True)), "phone": 3023125042, "sum": Decimal(7)}
    before = repr(data)
    masked = inkout.redact_data(data)
    assert masked == {"[EMAIL_1]": ({"[EMAIL_1]"}, (1, 2.5, None, True)), "phone": "[PHONE_1]", "sum": Decimal(7)}
    assert type(masked["[EMAIL_1]"]) is pair
    assert repr(data) == before


def test_a_key_is_evidence_for_values_of_any_type():
    data = {"date_of_birth": date(1984, 3, 9), "shipped": date(2026, 2, 3)}
    assert inkout.redact_data(data) == {"date_of_birth": "[BIRTHDATE_1]", "shipped": date(2026, 2, 3)}


@pytest.mark.parametrize("keys", [["content"], "content"])
def test_keys_choose_what_is_masked_at_any_depth(keys):
    data = {"c": "a@example.org", "messages": [{"id": b"raw", "content": [{"text": "a@example.org"}]}]}
    masked = {"c": "a@example.org", "messages": [{"id": b"raw", "content": [{"text": "[EMAIL_1]"}]}]}
    assert inkout.redact_data(data, keys) == masked


def test_data_that_cannot_be_looked_into_is_refused():
    with pytest.raises(inkout.Refused, match="bytes"):
        inkout.redact_data({"body": b"pia@example.org"})
    loop = []
    loop.append(loop)
    with pytest.raises(inkout.Refused, match="200 levels"):
        inkout.redact_data(loop)
