"""Each hard kind of page, judged on its final pixels. The policy names the values, so only the reading is on trial."""

import pytest

from benchmarks.scans import UNSEEN_STOCK
from fixtures import hard_pages
from fixtures.judge import judge
from pipeline.policy import Policy

BY_LOOKS_ALONE = ("handwriting", "other scripts")


@pytest.mark.parametrize(("seed", "kind"), list(enumerate(hard_pages.KINDS)))
def test_values_go_and_plain_words_stay(sanitized, tmp_path, seed, kind):
    document, _ = hard_pages.make(kind, seed, tmp_path)
    named = () if kind in BY_LOOKS_ALONE else tuple(sorted(document.values))
    artifact, _ = sanitized(document.path, policy=Policy(always_hide=named))
    verdict = judge(artifact.pages, document.known_pages())
    assert verdict.readable == []
    assert verdict.kept_percent >= 88


def test_a_blurred_value_that_reads_well_but_for_a_letter_is_covered(sanitized, tmp_path):
    document, _ = hard_pages.make("smudged", 307, tmp_path, UNSEEN_STOCK)
    artifact, _ = sanitized(document.path)
    blurred = {"21.11.1975", "Gudrun Oberkötter"}
    assert blurred <= document.values
    assert blurred.isdisjoint(judge(artifact.pages, document.known_pages()).readable)
