"""A line can wrap at any space of a value."""

import pytest

import inkout

VALUES = [
    ("He gave us", "QQ 53 09 94 C"),
    ("He gave us", "943 476 5919"),
    ("He gave us", "756 9217 0769 85"),
    ("He gave us", "DE 123 456 789"),
    ("He gave us", "RSS MRA 85T10 A562 S"),
    ("He gave us", "DE13 9999 9999 0004 7110 82"),
    ("He gave us", "4111 1111 1111 1111"),
    ("He gave us", "+49 30 23125 042"),
    ("Please call", "020 7946 0123"),
    ("It came under customer number", "KD 53 09 94 X"),
    ("She was born on", "14 March 1989"),
    ("She lives at", "27b Quillmere Lane, Leeds LS99 4ZZ"),
    ("Please call", "Marisol de la Peña"),
]


@pytest.mark.parametrize(("lead", "value"), VALUES)
def test_a_wrapped_value_is_hidden_whole(lead, value):
    for space in (at for at, character in enumerate(value) if character == " "):
        text = f"{lead} {value[:space]}\n{value[space + 1 :]} and then left."
        assert [text[found.start : found.end].split() for found in inkout.scan(text)] == [value.split()]
