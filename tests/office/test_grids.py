"""Ruled tables, drawn with a typewriter: `|` is a wall, `-` a floor, and `+` both."""

import re

from pipeline.layout import lay_out, text_of
from pipeline.page import Box, Word

WIDE, HIGH = 10, 16


def read(drawing):
    lines = drawing.strip("\n").split("\n")
    words, rules = [], []
    for row, line in enumerate(lines):
        for word in re.finditer(r"[^ |+-]+", line):
            box = Box(word.start() * WIDE, row * HIGH - 8, word.end() * WIDE, row * HIGH + 8)
            words.append(Word(word[0], box, box))
        for run in re.finditer(r"[-+]{2,}", line):
            rules.append(Box(run.start() * WIDE, row * HIGH, (run.end() - 1) * WIDE, row * HIGH + 1))
    for column in range(max(map(len, lines))):
        for run in re.finditer(r"[|+]{2,}", "".join(line[column : column + 1] or " " for line in lines)):
            rules.append(Box(column * WIDE, run.start() * HIGH, column * WIDE + 1, (run.end() - 1) * HIGH))
    return [block.replace("\t", "|").split("\n") for block in text_of(lay_out(words, rules)).split("\n\n")]


def test_a_header_holds_past_empty_rows_and_subheadings_but_not_past_a_gap():
    assert read("""
+--------------------+
|All of our staff    |
+------+------+------+
|Name  |Unit  |Room  |
+------+------+------+
|Ada   |Sales |1     |
+------+------+------+
|      |      |      |
+------+------+------+
|The night shift     |
+------+------+------+
|Tom   |      |2     |
+------+------+------+
|                    |
+------+------+------+
|Item  |Price |      |
+------+------+------+
|Desk  |90    |      |
+------+------+------+
""") == [
        ["All of our staff"],
        ["Name|Unit|Room", "Ada|Sales|1", "The night shift||", "Tom||2"],
        ["Item|Price", "Desk|90"],
    ]


def test_a_header_whose_fill_hides_its_walls_keeps_its_columns():
    assert read("""
+---------------------+
|Full name  Unit  Room|
+----------+-----+----+
|Ada Brandt|Sales|1   |
+----------+-----+----+
""") == [["Full name|Unit|Room", "Ada Brandt|Sales|1"]]


def test_rows_without_rules_stay_under_a_ruled_header():
    assert read("""
+-----------+------+------+
|Name       |Unit  |Room  |
+-----------+------+------+
|Ada Brandt  Sales  1     |
|Tom Hale    Store  2     |
|Pia Sandt   Sales  3     |
+-------------------------+
""") == [["Name|Unit|Room", "Ada Brandt|Sales|1", "Tom Hale|Store|2", "Pia Sandt|Sales|3"]]


def test_gutters_part_the_columns_that_have_no_wall():
    assert read("""
+-----+--------------+
|Name |Unit     Room |
+-----+--------------+
|Ada  |Sales    1    |
+-----+--------------+
|Tom  |Store    2    |
+-----+--------------+
""") == [["Name|Unit|Room", "Ada|Sales|1", "Tom|Store|2"]]


def test_cells_that_wrap_side_by_side_stay_one_row():
    assert read("""
+-----+---------+------+------+
|Name |Address  |Note  |More  |
+-----+---------+------+------+
|Ada  |Flat 6   |one   |four  |
|     |Mill Lane|two   |five  |
|     |Leeds    |three |six   |
+-----+---------+------+------+
""") == [["Name|Address|Note|More", "Ada|Flat 6 Mill Lane Leeds|one two three|four five six"]]


def test_a_header_of_two_levels_ends_in_one_full_row():
    assert read("""
+-----+-------------+
|Name |Connections  |
|     +------+------+
|     |Mail  |Phone |
+-----+------+------+
|Ada  |none  |0301  |
+-----+------+------+
""")[-1] == ["Name|Mail|Phone", "Ada|none|0301"]


def test_tables_side_by_side_stay_apart():
    assert read("""
+-----+-----+
|Name |Unit |   +-----+-----+
+-----+-----+   |Item |Price|
|Ada  |Sales|   +-----+-----+
+-----+-----+   |Desk |90   |
                +-----+-----+
""") == [["Name|Unit", "Ada|Sales"], ["Item|Price", "Desk|90"]]
