import re

import pytest

from pipeline.detection.detector import Detector
from pipeline.detection.guesses import believable
from pipeline.errors import UsageError
from pipeline.findings import Finding, Kind
from pipeline.policy import Policy

CODE = "import os\n\ndef read_all(path):\n    names = os.listdir(path)\n    "
FILLER = "The committee will meet again next week to discuss the budget. "


@pytest.mark.parametrize(
    ("guess", "kind", "score", "text"),
    [
        ("Dr. Ilka Sandt", "PERSON", 0.3, "ask Dr. «Ilka Sandt» first"),
        ("Ilka\tSandt", "PERSON", 0.3, "«Ilka»\t«Sandt»"),
        ("Phil Sandt", "PERSON", 0.9, "ask «Phil Sandt» first"),
        ("Orto", "PERSON", 0.9, "firmato da «Dell'Orto»"),
        ("Born", "PERSON", 0.9, "Born: in Leeds"),
        ("cat", "PERSON", 0.9, "cat notes.txt"),
        ("Jenkins", "PERSON", 0.9, "«Jenkins» said so"),
        ("Jenkins", "PERSON", 0.99, f"{CODE}# runs on Jenkins"),
        ("LifoQueue", "PERSON", 0.99, f"{CODE}# a LifoQueue will do"),
        ("Ilka Sandt", "PERSON", 0.6, f"{CODE}# written by «Ilka Sandt»"),
        ("Kiel", "ADDRESS", 0.9, "born in Kiel"),
        ("0 1px 6px", "ADDRESS", 0.9, "box-shadow: 0 1px 6px"),
        ("in der Kattrepel 9", "ADDRESS", 0.9, "wohnt in der «Kattrepel 9»"),
    ],
)
def test_a_guess_is_weighed_and_trimmed(by_rules, guess, kind, score, text):
    plain = re.sub("[«»]", "", text)
    start = plain.index(guess)
    believed = believable([Finding(start, start + len(guess), Kind(kind), score)], plain, [])
    assert by_rules.marked(plain, believed) == text


@pytest.mark.parametrize(
    "text",
    [
        "Konto [IBAN_1] bis Freitag",
        "Größe;E-Mail\n42;«pia@example.org»",
        "Patient «Maximiliane Ott» reports mild pain",
        "Depot Frau «Ilka Rautenstrauch»: 40 Stück ISIN DE000ZZ9TST2, 1.284,50 EUR, Valuta 03.02.2026",
        "Ieri «Gianluca Ferraresi» ha firmato il contratto a Bologna.",
        "Thu Mar 05 14:32:09 CET 2026 worker 4821 exited after 0.73 s",
        'send(email=email, first_name=user.first_name)\nowner = "«ines.kolbe@example.org»"\n',
        "«Flat 6\n27b Quillmere Lane\nLeeds\nLS99 4ZZ»",
    ],
)
def test_rules_and_tagger_agree_on_what_goes(by_detector, text):
    assert by_detector(text) == text


def test_a_name_is_found_at_the_end_of_a_long_text(by_detector):
    text = f"{FILLER * 460}Please call «Marisol Thackwray»."
    assert by_detector(text) == text


def test_the_strict_policy_adds_companies_and_places():
    text = "She left Siemens and moved to Glasgow on 3 May 2026."
    found = Detector(Policy(kinds=frozenset(Kind))).find(text)
    assert [(text[one.start : one.end], one.kind) for one in found] == [
        ("Siemens", Kind.ORG),
        ("Glasgow", Kind.PLACE),
        ("3 May 2026", Kind.DATE),
    ]


def test_there_is_no_detector_without_its_model(tmp_path):
    with pytest.raises(UsageError, match="lacks"):
        Detector(Policy(model=str(tmp_path)))


def test_a_header_tells_a_town_from_its_namesake(by_detector):
    text = "Contact\tCity\tSupplier\n«Charlotte Ferraresi»\tFlorence\tMiele\n«Tobias Achterberg»\tAustin\tBosch"
    assert by_detector(text) == text
