"""The built-in model, on documents that the training grammar did not write. «People» and ‹addresses› are marked."""

import re
from itertools import pairwise
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pipeline.detection.tagger import BUILT_IN_MODEL, NETWORK_FILE, Tagger
from pipeline.errors import UsageError
from pipeline.findings import Kind

MARKED = (Path(__file__).parent / "documents.txt").read_text(encoding="utf-8").split("\n----\n")
TAGGER = Tagger()


def unmarked(text):
    return re.sub("[«»‹›]", "", text)


def values(text, threshold=None):
    return [(text[found.start : found.end], found.kind) for found in TAGGER.tag([text], threshold)[0]]


def mistakes(marked):
    """The values that stay partly visible, and the plain words that are hidden."""
    text = unmarked(marked)
    personal = [found for found in TAGGER.tag([text])[0] if found.kind in (Kind.PERSON, Kind.ADDRESS)]
    hidden = {at for found in personal for at in range(found.start, found.end)}
    leaked, lost, start = [], [], 0
    for index, part in enumerate(re.split("[«»‹›]", marked)):
        words = {word[0]: start + word.start() in hidden for word in re.finditer(r"\w+", part)}
        if index % 2 == 0:
            lost += [word for word, is_hidden in words.items() if is_hidden]
        elif not all(words.values()):
            leaked.append(part)
        start += len(part)
    return leaked, lost


@pytest.mark.parametrize("written", [str, str.upper, str.lower])
def test_hides_the_people_and_little_else(written):
    results = [mistakes(written(text)) for text in MARKED]
    leaked = [value for its_leaked, _ in results for value in its_leaked]
    lost = [word for _, its_lost in results for word in its_lost]
    assert leaked == []
    assert len(lost) <= 20, lost


def test_tells_the_four_kinds_apart():
    text = "Marta Kowalczyk of Brightwell Logistics Ltd flew to Lisbon. She lives at 14 Alder Road, Derby DE1 3QT."
    assert values(text) == [
        ("Marta Kowalczyk", Kind.PERSON),
        ("Brightwell Logistics Ltd", Kind.ORG),
        ("Lisbon", Kind.PLACE),
        ("14 Alder Road, Derby DE1 3QT", Kind.ADDRESS),
    ]


@pytest.mark.parametrize("between", ["\n", "\t", ", ", " and "])
def test_neighbouring_people_stay_apart(between):
    people = ["Helen Prescott", "Marco Bellandi", "Jürgen Oberholzer"]
    assert values(between.join(people)) == [(person, Kind.PERSON) for person in people]


def test_a_name_wrapped_over_two_lines_is_one_person():
    assert values("The claim was signed on Monday by Helen\nPrescott and then filed.") == [
        ("Helen\nPrescott", Kind.PERSON)
    ]


def test_what_is_masked_already_draws_no_finding():
    assert values("Dear \ufffc,\n\nplease send the form to \ufffc at \ufffc by Friday.") == []


def test_a_lower_threshold_finds_more():
    text = unmarked("\n\n".join(MARKED))
    strict, loose = (sum(len(value) for value, _ in values(text, threshold)) for threshold in (0.99, 0.001))
    assert strict < loose


def test_results_do_not_depend_on_the_batch():
    texts = [unmarked(text) for text in MARKED]
    assert TAGGER.tag(texts) == [Tagger().tag([texts[0]])[0], *(TAGGER.tag([text])[0] for text in texts[1:])]


@pytest.mark.parametrize("end", [". ", "\n", " and "])
def test_no_name_is_lost_or_split_between_windows(end):
    text = "".join(f"on day {day} we wrote to Helen Mary Prescott{end}" for day in range(500))
    assert values(text) == [("Helen Mary Prescott", Kind.PERSON)] * 500


def test_an_edit_changes_no_score_far_away():
    lines = [f"{day} parcels went to Helen Prescott on Monday.\n" for day in range(400)]
    before, after = TAGGER.tag(["".join(lines), "A few more words. " + "".join(lines)])
    assert [found.score for found in before[-300:]] == [found.score for found in after[-300:]]


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.lists(st.text(st.characters()) | st.sampled_from(["Anna Berg", "\ud800", "\n", "\0", "\u200b", "x" * 999])))
def test_findings_are_sorted_disjoint_and_inside_any_text(parts):
    text = " ".join(parts)
    borders = [border for found in TAGGER.tag([text], 0.001)[0] for border in (found.start, found.end)]
    assert all(left <= right for left, right in pairwise([0, *borders, len(text)]))


def test_a_folder_without_a_model_is_named(tmp_path):
    with pytest.raises(UsageError, match=f"lacks {NETWORK_FILE}"):
        Tagger(tmp_path)


def test_a_model_of_another_format_is_refused(monkeypatch):
    monkeypatch.setattr("pipeline.detection.tagger.MODEL_FORMAT", "0")
    with pytest.raises(UsageError, match="another version"):
        Tagger().tag(["Anna Berg"])


def test_the_model_fits_in_30_megabytes():
    assert sum(file.stat().st_size for file in BUILT_IN_MODEL.iterdir()) <= 30_000_000
