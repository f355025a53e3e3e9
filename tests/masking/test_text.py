import csv
import io
import re

import pytest

import inkout
from pipeline.detection.detector import Detector
from pipeline.findings import Kind
from pipeline.limits import Limits
from pipeline.policy import Pattern, Policy

FILLER = "The committee will meet again next week to discuss the budget. "
SOURCE = 'owner = "{}"\n\nsend(email=email, first_name=user.first_name)\n'
STATEMENT = "Depot Frau {}: 40 Stück ISIN DE000ZZ9TST2, 1.284,50 EUR, Valuta 03.02.2026"
LOG_LINE = "Thu Mar 05 14:32:09 CET 2026 worker 4821 exited after 0.73 s"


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
        (SOURCE.format("ines.kolbe@example.org"), SOURCE.format("[EMAIL_1]")),
        (STATEMENT.format("Ilka Rautenstrauch"), STATEMENT.format("[PERSON_1]")),
        (LOG_LINE, LOG_LINE),
        ("", ""),
    ],
)
def test_only_the_value_changes(text, masked):
    assert inkout.redact(text) == masked


def test_the_end_of_a_long_text_is_masked():
    assert inkout.redact(FILLER * 450 + "Please call Marisol Thackwray.") == FILLER * 450 + "Please call [PERSON_1]."


@pytest.mark.parametrize("delimiter", ",;\t")
@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
def test_csv_keeps_its_cells(delimiter, quoting):
    def written(*rows):
        file = io.StringIO()
        header = ["first name", "surname", "street", "postcode", "city", "amount"]
        csv.writer(file, delimiter=delimiter, quoting=quoting).writerows([header, *rows])
        return file.getvalue()

    text = written(
        ["Rose", "Winter", "Via dei Tigli 4", "60999", "Frankfurt am Main", "17.00"], [], ["Ilka"] + [""] * 5
    )
    masked = written(
        ["[PERSON_1]", "[PERSON_2]", "[ADDRESS_1]", "[ADDRESS_2]", "[ADDRESS_3]", "17.00"],
        [],
        ["[PERSON_3]"] + [""] * 5,
    )
    assert inkout.redact(text) == masked


@pytest.mark.parametrize("gap", ["", FILLER * 70], ids=["near", "far"])
def test_what_shows_only_once_a_value_is_gone_goes_too(gap):
    policy = Policy(kinds=frozenset({Kind.TERM}), patterns=(Pattern("«.»"), Pattern(r"(?<=[^»] )\d{3}x")))
    masked = inkout.redact(f"{gap}«a» 123x {gap}«b» 456x{gap}", policy=policy)
    assert masked == f"{gap}[TERM_1] [TERM_2] {gap}[TERM_3] [TERM_4]{gap}"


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


def test_a_file_that_was_edited_while_masked_gets_its_values_back():
    session, contacts = inkout.Session(), "- surname: O'Varra\r\n  phone: '+49 30 23125 042'\r\n  retries: 3\r\n"
    masked = session.redact(contacts)
    assert masked == "- surname: [PERSON_1]\r\n  phone: '[PHONE_1]'\r\n  retries: 3\r\n"
    assert session.restore(masked.replace("retries: 3", "retries: 5")) == contacts.replace("retries: 3", "retries: 5")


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


def test_without_its_model_nothing_is_masked_by_halves(tmp_path):
    with pytest.raises(inkout.UsageError, match="lacks"):
        inkout.redact("corin@example.org", policy=Policy(model=str(tmp_path)))


def test_a_broken_detector_releases_nothing_and_the_next_call_works(monkeypatch):
    session = inkout.Session()
    with monkeypatch.context() as patch:
        patch.setattr(Detector, "candidates_in_fields", lambda _, fields: {}[fields[0][1]])
        with pytest.raises(inkout.Failed, match="KeyError") as failure:
            session.redact("corin@example.org")
    assert "corin" not in str(failure.value)
    assert session.redact("corin@example.org") == "[EMAIL_1]"
