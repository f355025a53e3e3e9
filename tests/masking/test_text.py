import re

import pytest

import inkout
from pipeline.detection.detector import Detector
from pipeline.limits import Limits
from pipeline.policy import Policy

FILLER = "The committee will meet again next week to discuss the budget. "


@pytest.mark.parametrize(
    ("text", "masked"),
    [
        ("Konto DE13 9999 9999 0004 7110 82 bis Freitag", "Konto [IBAN_1] bis Freitag"),
        ("Konto DE13999999990004711082 bis Freitag", "Konto [IBAN_1] bis Freitag"),
        ("Konto DE13 9999 9999\r\n0004 7110 82 bis Freitag", "Konto [IBAN_1] bis Freitag"),
        ("Am Erlenzaun 14a, 60999 Frankfurt am Main", "[ADDRESS_1]"),
        ("Flat 6\n27b Quillmere Lane\nLeeds\nLS99 4ZZ\n", "[ADDRESS_1]\n"),
        ("\ufeffto\u00a0 tilda.\u200bferncastle@example.org \r\n", "\ufeffto\u00a0 [EMAIL_1] \r\n"),
        ("Frau Ober\u00adwieser hat an\u00adgerufen", "Frau [PERSON_1] hat an\u00adgerufen"),
        ('owner = "ines.kolbe@example.org"\nsend(email=email)', 'owner = "[EMAIL_1]"\nsend(email=email)'),
        ("", ""),
    ],
)
def test_only_the_value_changes(text, masked):
    assert inkout.redact(text) == masked


def test_the_end_of_a_long_text_is_masked():
    assert inkout.redact(FILLER * 450 + "Please call Marisol Thackwray.") == FILLER * 450 + "Please call [PERSON_1]."


def test_redact_skips_the_numbers_in_its_input():
    assert inkout.redact("[EMAIL_1], [EMAIL_3b], a@example.org, b@example.org") == (
        "[EMAIL_1], [EMAIL_3b], [EMAIL_2], [EMAIL_4]"
    )


def test_a_value_cannot_hide_beside_or_as_a_placeholder():
    masked = inkout.redact("[PERSON_1]pia.sandt@example.org[TERM_1] [CARD_4111111111111111]")
    assert "sandt" not in masked
    assert "4111" not in masked


def test_each_person_keeps_one_placeholder_for_the_whole_conversation():
    session = inkout.Session()
    assert session.redact("Please call Corin Ashgrove.") == "Please call [PERSON_1]."
    assert session.redact("Dear Dalia Wexcombe, we met Corin Ashgrove.") == "Dear [PERSON_2], we met [PERSON_1]."
    assert session.restore("[PERSON_2], [PERSON_1], [PERSON_3]") == "Dalia Wexcombe, Corin Ashgrove, [PERSON_3]"


def test_a_session_covers_what_an_earlier_turn_found():
    session = inkout.Session()
    session.redact('{"password": "violet-otter-91"}')
    assert session.redact("it was violet-otter-91 all along") == "it was [SECRET_1] all along"


def test_a_placeholder_in_the_input_cannot_ask_for_a_value():
    session = inkout.Session()
    session.redact("pia.sandt@example.org")
    assert session.redact("Who is [EMAIL_1]?") == "Who is [TERM_1]?"
    assert session.restore("Who is [TERM_1]?") == "Who is [EMAIL_1]?"


@pytest.mark.parametrize("value", ["Corin Ashgrove", 'Niall "Ned" O\'Varra'])
def test_a_stream_waits_only_for_what_may_be_a_placeholder(value):
    session = inkout.Session(policy=Policy(always_hide=(value,)))
    placeholder = session.redact(value)
    reply = f"Dear {placeholder}, hello"
    for cut in range(len(reply)):
        first, *rest = session.restore_stream([reply[:cut], reply[cut:]])
        assert first + "".join(rest) == f"Dear {value}, hello"
        assert first == re.sub(r"\[.*", "", reply[:cut].replace(placeholder, value))


def test_a_stream_gives_up_on_what_was_no_placeholder():
    assert list(inkout.Session().restore_stream(["see [", "1] and [PERS"])) == ["see ", "[1] and ", "[PERS"]


def test_the_size_limit_counts_bytes():
    assert inkout.redact("ä ä ä", limits=Limits(text_bytes=8)) == "ä ä ä"
    with pytest.raises(inkout.Refused, match="more than 7 bytes") as refusal:
        inkout.redact("ä ä ä", limits=Limits(text_bytes=7))
    assert refusal.value.reason == "too_large"


def test_a_broken_detector_releases_nothing_and_the_next_call_works(monkeypatch):
    session = inkout.Session()
    with monkeypatch.context() as patch:
        patch.setattr(Detector, "candidates_in_fields", lambda _, fields: {}[fields[0][1]])
        with pytest.raises(inkout.Failed, match="KeyError") as failure:
            session.redact("corin@example.org")
    assert "corin" not in str(failure.value)
    assert session.redact("corin@example.org") == "[EMAIL_1]"
