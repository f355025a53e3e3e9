import pytest

from pipeline.detection.known import KnownValues
from pipeline.detection.spans import merged
from pipeline.findings import Kind


@pytest.fixture
def spread(by_rules):
    def marked(value, kind, text, *, ocr=False):
        known = KnownValues()
        known.add(value, Kind(kind))
        text = text.replace("«", "").replace("»", "")
        return by_rules.marked(text, merged(known.find(text, ocr=ocr), text))

    return marked


@pytest.mark.parametrize(
    ("value", "kind", "text"),
    [
        ("Marisol Thackwray", "PERSON", "«THACKWRAY», «Marisol»; «Thackwray»'s and «Thackwrays» file"),
        ("Marisol Thackwray", "PERSON", "/home/«mthackwray»/«Marisol_Thackwray»_cv.pdf, «MarisolThackwray»"),
        ("Marisol Thackwray", "PERSON", "«Marisol\nThack-\nwray», q=«Marisol%20Thackwray», «thackwray»92"),
        ("Marisol Thackwray", "PERSON", '«Marisol»\t«Thackwray»\n"«Marisol»","«Thackwray»"'),
        ("Jörg Müllerhöfer", "PERSON", r"«MUELLERHOEFER», «Mullerhofer», «J\u00f6rg»"),
        ("Ann Ott", "PERSON", "«Ann» and «Ott», but Annual, Otto, cannot, OTT and an n"),
        ("Will Winter", "PERSON", "«Will» said so. Will you come im Winter? We will, in winter. «Winter» agreed."),
        ("Corin The Tall Ashgrove", "PERSON", "«Ashgrove» wrote it. It is called The End."),
        ("Ines von der Lühe", "PERSON", "«Ines» geht von der Bahn, in es"),
        ("K-88412307", "ID", "«K 88412307», RE-2026-«88412307»/A, 2026«88412307»01, but 88412308"),
        ("44719", "ID", "«44719», but 447.19, 44719.50, 0.44719 and 1447190"),
        ("+49 30 23125 042", "PHONE", "«03023125042», «+493023125042»"),
        ("DE13 9999 9999 0004 7110 82", "IBAN", "«de13999999990004711082»"),
        ("Am Erlenzaun 14a, 60999 Frankfurt", "ADDRESS", "«Am Erlenzaun 14a» liegt in Frankfurt"),
        ("!hunter22#", "SECRET", "try «!hunter22#» again"),
        ("password", "SECRET", "the password is wrong"),
        ("marisol.thackwray@example.org", "EMAIL", "ask «Thackwray» at example.org"),
    ],
)
def test_a_known_value_is_covered_as_a_whole_word(spread, value, kind, text):
    assert spread(value, kind, text) == text


@pytest.mark.parametrize("misread", ["Thackvvray", "Tbackwray", "Thack wray", "7hackwray", "Thackwrayand", "Thakwrav"])
def test_a_name_read_cleanly_once_is_covered_where_it_was_read_badly(spread, misread):
    text = f"as «{misread}» said on Thursday"
    assert spread("Marisol Thackwray", "PERSON", text, ocr=True) == text


def test_a_similar_word_stays_where_nothing_was_misread(spread):
    assert spread("Marisol Thackwray", "PERSON", "Thackeray wrote") == "Thackeray wrote"


def test_a_value_reaches_earlier_texts(by_rules):
    texts = ["«Thackwray» signed «88412307».", "Surname: «Thackwray»\nCustomer no.: «88412307»"]
    assert by_rules(*texts) == texts


def test_known_values_carry_over_to_later_calls(by_rules):
    known, detector = KnownValues(), by_rules.detector
    detector.settle(["Surname: Thackwray"], [detector.candidates("Surname: Thackwray")], known=known)
    [[found]] = detector.settle(["ask Thackwray"], [[]], known=known)
    assert (found.start, found.end, found.kind, len(known)) == (4, 13, Kind.PERSON, 1)


def test_a_value_is_found_where_a_long_text_is_parted(monkeypatch):
    monkeypatch.setattr("pipeline.detection.known.PART", 10)
    monkeypatch.setattr("pipeline.detection.known.OVERLAP", 20)
    known = KnownValues()
    known.add("Thackwray", Kind.PERSON)
    for indent in range(40):
        assert {found.start for found in known.find(f"{' ' * indent}Thackwray, not Mcthackwray")} == {indent}


def test_a_weak_guess_is_covered_only_as_it_was_written_and_keeps_its_score():
    known = KnownValues()
    known.add("Ledgerly", Kind.PERSON, 0.1)
    assert [(found.start, found.score) for found in known.find("Ledgerly and ledgerly_client")] == [(0, 0.1)]
    known.add("Ledgerly", Kind.PERSON, 0.9)
    assert [found.score for found in known.find("Ledgerly and ledgerly_client")] == [0.9, 0.9]
