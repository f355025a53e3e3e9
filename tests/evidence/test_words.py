"""Search terms and the two catalogues, which need no Hermes."""

import json
import re
import tomllib
import unicodedata
from pathlib import Path
from string import Formatter

import pytest

from hermes_plugin import evidence
from hermes_plugin.evidence.terms import Term, readable

FOLDER = Path(evidence.__file__).parent


@pytest.mark.parametrize(
    ("term", "stored"),
    [
        ("müller", "Frau MÜLLER"),
        ("Müller", unicodedata.normalize("NFD", "Müller")),
        ("Müller", "j.mueller@example.org"),
        ("Mueller", "Mül\u00adler"),
        ("Müller", json.dumps(json.dumps({"name": "Müller"}))),
        ("STRASSE", "Schloßstraße"),
        ("Weiß", "WEISS"),
        ("YILMAZ", "Yılmaz"),
        ("İpek", "ipek"),
        ("ΟΔΥΣΣΈΑΣ", "Οδυσσέας"),
        ("иванов", "ИВАНОВ"),
        ("𠮷田", json.dumps("𠮷田")),
        ("Griffin", "Griﬃn"),
        ("O'Neill", "O’Neill"),
        ("O'Neill", repr('"O\'Neill"')),
        ("Ada  Brandt", "Ada\nBrandt"),
        ("Ada Brandt", json.dumps(json.dumps("Ada\r\nBrandt"))),
        ("nina", json.dumps(r"C:\Users\nina")),
        ("DE13999999990004711082", "DE13 9999 9999 0004 7110 82"),
        ("030 23125 123", "(030) 23125-123"),
        ("a+b (c)", "A+B (C)"),
    ],
)
def test_a_term_is_found_however_it_was_stored(term, stored):
    assert Term(term).pattern.search(readable(stored))


@pytest.mark.parametrize(
    ("term", "stored"),
    [
        ("Müller", "Miller"),
        ("a.c", "abc"),
        ("%_", "xy"),
        ("123456", "123 457"),
        ("anna", "data:image/png;base64,xAnNa9"),
    ],
)
def test_other_text_is_not(term, stored):
    assert not Term(term).pattern.search(readable(stored))


def catalogue(language):
    """For each key, the fields that it takes. A singular may do without `count`."""
    sections = tomllib.loads((FOLDER / f"{language}.toml").read_text())
    return {
        f"{section}.{name}": [{field for _, field, *_ in Formatter().parse(form) if field} for form in forms]
        for section, texts in sections.items()
        for name, text in texts.items()
        for forms in [[text] if isinstance(text, str) else text]
    }


def test_german_says_all_that_english_says():
    assert catalogue("de") == catalogue("en")


def test_every_key_in_the_code_is_in_the_catalogue():
    code = "".join(file.read_text() for file in [*FOLDER.rglob("*.py"), FOLDER / "report.html"])
    keys = set(re.findall(r"""say\(\s*["']([\w-]+\.[\w-]+)["']""", code))
    assert len(keys) > 100
    assert keys - catalogue("en").keys() == set()
