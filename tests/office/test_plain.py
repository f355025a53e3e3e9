import json

import pytest

from converters.office.plain import as_quoted_table, wrapped
from pipeline.errors import Reason, Refused

TABLE = '"Name","Amount"\n"Kolbe, Ines","1,50"\n"Pia Sandt","2,75"\n'


@pytest.mark.parametrize(
    "text",
    [
        'Name,Amount\n"Kolbe, Ines","1,50"\nPia Sandt,"2,75"',
        "Name;Amount\nKolbe, Ines;1,50\nPia Sandt;2,75\n",
        "Name\tAmount\nKolbe, Ines\t1,50\nPia Sandt\t2,75\n",
        "sep=;\nName ;Amount\nKolbe, Ines;1,50\nPia Sandt;2,75\n",
    ],
)
def test_a_table_reads_the_same_whatever_parts_its_cells(text):
    assert as_quoted_table(text) == TABLE


@pytest.mark.parametrize(
    "text",
    [
        "Staff list\n\nName,Town\nInes,Leeds\n\nPia,Bath\n",
        "name, town, team\nInes, Leeds, Sales\nPia, Bath, Stores\n",
        "Ines,ines@example.org,1984\nPia,pia@example.org,1990\n",
        "Name,Town,Note\nInes,Leeds\nPia,Bath,new\nCorin,York\n",
        'Name,Size\nDisk,5" wide\nTape,"half" inch\n',
    ],
)
def test_untidy_tables_are_tables(text):
    assert as_quoted_table(text)


@pytest.mark.parametrize(
    "text",
    [
        "Dear Ines,\n\nthank you, and see you soon.\n\nBest regards,\nPia",
        "Kolbe, Ines\nSandt, Pia\n",
        "Well, yes, I think so\nBut no, not now, later\n",
        "2026-03-05 14:32:09,123 INFO started\n2026-03-05 14:32:10,456 INFO done\n",
        "int a = 1;\nint b = 2;\n",
        "def f():\n\treturn 1\n\treturn 2\n",
        '{"a":1,"b":2,"c":3}\n{"a":4,"b":5,"c":6}\n',
        "| a | b |\n|---|---|\n| 1,5 | 2 |\n",
        'a,b,c\n1,2,3\n4,"never closed\n',
    ],
)
def test_prose_code_and_logs_are_no_tables(text):
    assert as_quoted_table(text) is None


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_cells_stay_text(convert, encoding):
    cells = ["Müller", "=1+1", "00123", "4111111111111111", "+4930123456", "1-2", "1e5", "TRUE", "'quoted"]
    header = [f"field{number}" for number in range(len(cells))]
    text = "\r\n".join([";".join(header), ";".join(cells)])
    assert convert(text.encode(encoding)).text.split() == [*header, *cells]


def test_the_escapes_of_json_are_shown_as_the_text_that_they_stand_for(convert):
    record = {"name": "\x1b[32mJürgen\x1b[0m", "note": "Dear\nPia \ud83d", "path": "C:\\new"}
    assert convert(json.dumps(record).encode()).text == '{"name": "Jürgen", "note": "Dear\nPia ", "path": "C:\\new"}'


def test_zeros_that_pad_a_value_are_dropped(convert):
    assert convert(b"Name,Town\nInes\0\0,Leeds\n").text.split() == ["Name", "Town", "Ines", "Leeds"]


def test_empty_rows_do_not_count_towards_the_page_limit(convert):
    assert convert(b"Name;Town\nInes;Leeds\n" + b";\n" * 5000, pages=1).text.split() == [
        "Name",
        "Town",
        "Ines",
        "Leeds",
    ]


def test_markdown_stays_as_it_was_typed(convert):
    text = "# Notes\n\n**Ines** <b>wrote</b> [here](http://example.org) &amp; <!-- there -->\n"
    assert convert(text.encode()).text.split() == text.split()


def test_a_long_line_never_breaks_inside_a_value(convert):
    addresses = [f"given-name.family-name{number}@example.org" for number in range(30)]
    token = "x" * 300
    text = convert(f"{' '.join(addresses)}\n{json.dumps(addresses, separators=',:')}\n{token}".encode()).text
    assert all(text.count(address) == 2 for address in addresses)
    assert token in text


def test_wrapping_loses_nothing():
    text = "word " * 100 + "\n\n" + "y" * 1000 + "\n  last"
    assert "".join(wrapped(text)) == text.replace("\n", "")


@pytest.mark.parametrize(("text", "reason"), [(b" \r\n", Reason.EMPTY), (b"a,b,c\n" * 10**4, Reason.TOO_MANY_PAGES)])
def test_blank_and_endless_text_is_refused(convert, text, reason):
    with pytest.raises(Refused) as refusal:
        convert(text, pages=20)
    assert refusal.value.reason is reason
