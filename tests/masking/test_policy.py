import re
from pathlib import Path

import pytest

import inkout
from pipeline.findings import Kind
from pipeline.masking.placeholders import LABELS, Form, bare_label
from pipeline.policy import PRESETS, load_policy


@pytest.fixture
def policy_file(tmp_path):
    def write(text, encoding="utf-8"):
        (tmp_path / "policy.toml").write_bytes(text.encode(encoding))
        return tmp_path / "policy.toml"

    return write


def test_the_example_in_the_manual_does_what_it_says(policy_file):
    [example] = re.findall(r"```toml\n(.*?)```", (Path(__file__).parents[2] / "docs/policy.md").read_text(), re.DOTALL)
    text = "Project Nightjar, ticket HR-204817: write to help@example.org or pia@example.org from 93.184.216.34"
    masked = "[BEGRIFF_1], ticket [KENNUNG_1]: write to help@example.org or [EMAIL_1] from 93.184.216.34"
    assert inkout.redact(text, policy=policy_file(example)) == masked


@pytest.mark.parametrize(
    ("toml", "kinds"),
    [
        ("", PRESETS["default"].kinds),
        ('extends = "strict"\nkeep = ["URL"]', set(Kind) - {Kind.URL}),
        ('kinds = ["EMAIL"]\nhide = ["DATE"]', {Kind.EMAIL, Kind.DATE}),
    ],
)
def test_a_file_changes_the_kinds_of_a_preset(policy_file, toml, kinds):
    assert load_policy(policy_file(toml)).kinds == kinds


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_file_may_be_saved_by_any_editor(policy_file, encoding):
    assert load_policy(policy_file('always_hide = ["Zaunkönig"]\r\n', encoding)).always_hide == ("Zaunkönig",)


def test_a_model_folder_is_found_from_the_file(policy_file, tmp_path):
    (tmp_path / "tuned").mkdir()
    assert load_policy(policy_file('model = "tuned"')).model == str(tmp_path / "tuned")


@pytest.mark.parametrize(
    ("toml", "cause"),
    [
        ("format = 2", "format = 1"),
        ("hide = [", "end of document"),
        ('allways_hide = ["Nightjar"]', "no setting 'allways_hide'.*always_hide"),
        ('always_hide = "Nightjar"', "Expected `array`.*always_hide"),
        ('always_hide = [" "]', "always_hide"),
        ('always_hide = ["Nightjar"]\nkeep = ["TERM"]', "TERM, which it does not hide"),
        ('hide = ["NAME"]', "'NAME'.*PERSON, ADDRESS"),
        ('kinds = ["NAME"]', "'NAME'.*PERSON, ADDRESS"),
        ('hide = ["IP"]\nkeep = ["IP"]', "both"),
        ('extends = "lax"', "'lax'.*default, strict"),
        ('language = "fr"', "'fr'.*en, de, it"),
        ("threshold = 3", "threshold"),
        ('placeholder = "{kind}_{number}"', "two different marks"),
        ('placeholder = "%{kind}_{number}%"', "two different marks"),
        ('placeholder = "[{kind}]"', "{number}"),
        ('[[patterns]]\nregex = "Nightjar("', "Pattern 1"),
        ('scripts = ["Klingon"]', "Unicode script"),
        ('model = "nowhere"', "not a folder"),
    ],
)
def test_a_mistake_is_named_without_quoting_a_term(policy_file, toml, cause):
    with pytest.raises(inkout.UsageError, match=cause) as error:
        load_policy(policy_file(toml))
    assert "Nightjar" not in str(error.value)


@pytest.mark.parametrize("name", ["strikt", ""])
def test_an_unknown_name_is_no_policy(name):
    with pytest.raises(inkout.UsageError, match="default or strict"):
        load_policy(name)


@pytest.mark.parametrize("language", LABELS)
def test_each_kind_has_a_label_of_its_own(language):
    assert len({Form("", language).label(kind) for kind in Kind}) == len(Kind)


def test_placeholders_take_the_form_and_language_of_the_policy(policy_file):
    policy = load_policy(policy_file('language = "it"\nplaceholder = "{{{kind} {number}}}"'))
    session, text = inkout.Session(policy=policy), "tel. +39 02 1234 5678, {{TELEFONO 1}}"
    assert session.redact(text) == "tel. {{TELEFONO 1}}, {{TERMINE 1}}"
    assert session.restore(session.redact(text)) == text
    assert bare_label(Kind.FACE, policy) == "{{VOLTO}}"
