import pytest

from pipeline.detection import own_rules
from pipeline.errors import Failed
from pipeline.findings import Kind
from pipeline.policy import Pattern, Policy


@pytest.mark.parametrize(
    ("settings", "text"),
    [
        ({"always_hide": ("Project Heron", "C++", "★")}, "«project\nheron», «PROJECT_HERON», «C++», «★», C, Herons"),
        ({"never_hide": ("help@example.org", "example")}, "HELP@example.org, «pia@example.org»"),
        ({"never_hide": ("Oberwieser",)}, "Frau Oberwieser, Herr «Lüttenkamp», Oberwieser"),
        ({"patterns": (Pattern(r"ZX-\d{4}"), Pattern(r"room (?P<value>\d+)"))}, "«ZX-\u200b1234» in room «12»"),
        ({"patterns": (Pattern(r"[A-Z]+_\d|q*"),)}, "[PERSON_1] and «AB_2»"),
        ({"kinds": Policy().kinds - {Kind.EMAIL}}, "pia@example.org, «+49 30 23125 042»"),
        ({"scripts": ("Latin", "Cyrillic")}, "Привет, «Γιώργος»"),
        (
            {"kinds": frozenset(Kind)},
            "On «3 May 2026», «03.02.2026» or «May 4», see «https://example.org/a?b=1». You may 2.",
        ),
        ({"kinds": frozenset(Kind)}, "geb. «03.05.1980», version 1.2.3 at 14:32"),
    ],
)
def test_the_policy_decides(rules_with, settings, text):
    assert rules_with(**settings)(text) == text


def test_a_pattern_that_runs_away_fails_closed(rules_with, monkeypatch):
    monkeypatch.setattr(own_rules, "SECONDS_A_MILLION_CHARACTERS", 0.01)
    with pytest.raises(Failed, match="pattern of the policy"):
        rules_with(patterns=(Pattern(r"(a|aa)+$"),))("a" * 100 + "!")
