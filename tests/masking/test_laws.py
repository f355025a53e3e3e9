"""What must hold for every input, tried on texts that are built to be awkward."""

import json
from contextlib import suppress
from itertools import pairwise
from random import Random

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import inkout
from fixtures.people import LANGUAGES, invent_person, phrases
from pipeline.masking.placeholders import placeholder_pattern
from pipeline.policy import Pattern, Policy

# The patterns hide values with quotes, backslashes and line breaks, whatever the model makes of them.
POLICY = Policy(patterns=(Pattern(r"(?s)«.{0,30}?»"), Pattern(r"90210\d{3}")))
VALUES = ['«Niall "Ned" O\'Varra»', "«C:\\tmp\\new»", "«two\nlines»", "«Jörg 😀»", "«JÖRG 😀»", "pia.sandt@example.org"]
DEBRIS = [
    *("[PERSON_1]", "[TERM_1]", "[TERM_2b]", "[EMAIL_1]", "[TERM_", "1]", "[", "]", "{", "}", '{"a": "', '"}', '["'),
    *('"', "\\", "\\n", "\\u005b", ",", ":", " ", "\n", "\r\n", "\ufeff", "\ufffc", "\ud83d", "\0", "90210123", "and"),
]

plain = st.lists(st.sampled_from(VALUES + DEBRIS) | st.text(max_size=4), max_size=8).map("".join)
spaced = st.lists(st.sampled_from([*VALUES, "[TERM_1]", "[EMAIL_2]", '"', "\\", "\n", "and"]), max_size=4).map(" ".join)
scalars = st.none() | st.booleans() | st.sampled_from([0, -1.5e-7, 90210123, -90210456.5])


def dumped(values):
    return st.builds(json.dumps, values, ensure_ascii=st.booleans(), indent=st.sampled_from([None, 1]))


def containers(strings):
    def around(inner):
        return st.lists(inner, max_size=3) | st.dictionaries(strings, inner, max_size=3)

    return around(st.recursive(scalars | strings, lambda inner: around(inner) | dumped(around(inner)), max_leaves=5))


documents = dumped(containers(plain))
texts = plain | documents | st.builds(str.join, st.sampled_from(["\n", ": "]), st.lists(plain | documents, max_size=3))


def law(*strategies):
    steady = settings(max_examples=150, derandomize=True, deadline=None, database=None)
    return lambda test: settings(steady, suppress_health_check=list(HealthCheck))(given(*strategies)(test))


def shape(value):
    """What is left of data, and of the JSON in its strings, without the keys and scalars."""
    if isinstance(value, str) and value.startswith(("{", "[")):
        with suppress(ValueError):
            return "in a string", shape(json.loads(value))
    if isinstance(value, dict | list):
        return type(value), [shape(item) for item in (value.values() if isinstance(value, dict) else value)]
    return None


@law(st.lists(texts, min_size=1, max_size=3))
def test_a_session_restores_every_text_exactly(conversation):
    session = inkout.Session(policy=POLICY)
    masked = [session.redact(text) for text in conversation]
    assert [session.restore(text) for text in masked] == conversation


@law(containers(plain))
def test_a_session_restores_all_data_exactly(data):
    session = inkout.Session(policy=POLICY)
    assert repr(session.restore_data(session.redact_data(data))) == repr(data)


@law(texts, st.sets(st.integers(0, 200)))
def test_a_stream_restores_alike_wherever_it_is_cut(text, cuts):
    session = inkout.Session(policy=POLICY)
    masked = session.redact(text)
    chunks = [masked[start:end] for start, end in pairwise([0, *sorted(cuts), None])]
    assert "".join(session.restore_stream(chunks)) == "".join(session.restore_stream(masked)) == text


@law(texts)
def test_redact_is_deterministic_and_idempotent(text):
    masked = inkout.redact(text, policy=POLICY)
    assert inkout.redact(text, policy=POLICY) == masked
    assert inkout.redact(masked, policy=POLICY) == masked


@pytest.mark.parametrize("language", LANGUAGES)
def test_redact_is_idempotent_on_prose(language):
    random, words = Random(7), phrases(language)
    personal = [sentence.format(**invent_person(language, random)) for sentence in words["personal"]]
    for text in [*personal, " ".join(personal).lower(), "\n".join(personal + words["plain"])]:
        masked = inkout.redact(text)
        assert inkout.redact(masked) == masked


@law(texts)
def test_redact_replaces_what_scan_reports_and_nothing_else(text):
    rest, position = inkout.redact(text, policy=POLICY), 0
    for found in inkout.scan(text, policy=POLICY):
        assert position <= found.start < found.end
        assert rest.startswith(text[position : found.start])
        rest = rest[found.start - position :]
        placeholder = placeholder_pattern(POLICY).search(rest)
        quote = rest[: placeholder.start()]
        assert quote.lstrip("\\") in ("", '"')
        rest, position = rest[placeholder.end() + len(quote) :], found.end
    assert rest == text[position:]


@law(dumped(containers(spaced)))
def test_json_keeps_its_shape_at_every_level_and_loses_its_values(text):
    masked = inkout.redact(text, policy=POLICY)
    assert shape(json.loads(masked)) == shape(json.loads(text))
    assert not any(word in masked for word in ("Niall", "tmp", "lines", "sandt", "90210"))
