"""Ordinary files from other projects' test sets end as their index expects."""

import csv

from inkout import Artifact
from inkout.documents import sanitize_all
from workers.options import parse_options


def test_each_file_ends_as_expected(shared, tmp_path):
    folder = shared / "data" / "files"
    with (folder / "INDEX.tsv").open(encoding="utf-8") as index:
        rows = list(csv.DictReader(index, delimiter="\t"))
    results = sanitize_all([folder / row["name"] for row in rows], tmp_path, parse_options(limits="attachment"))
    ended = {}
    for row, (_, outcome) in zip(rows, results, strict=True):
        pages = str(len(Artifact(outcome.artifact).pages)) if outcome.artifact and row["pages"] else ""
        ended[row["name"]] = ("clean" if outcome.artifact else f"{outcome.status}:{outcome.reason}", pages)
    assert ended == {row["name"]: (row["expected"], row["pages"]) for row in rows}
    assert len(list(tmp_path.iterdir())) == sum(row["expected"] == "clean" for row in rows)
