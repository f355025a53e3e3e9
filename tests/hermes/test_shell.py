"""A command gets a value only within a path that exists, and then as one word."""

import subprocess

import pytest

from hermes_plugin.shell import restore_paths

VALUES = {"[PERSON_1]": "Niall O'Varra", "[PERSON_2]": "Dalia Wexcombe", "[TERM_1]": "$(touch ran)"}


@pytest.fixture
def folder(tmp_path):
    for name in ("clients/Niall O'Varra/notes.txt", "$(touch ran)"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text("found")
    return tmp_path


@pytest.mark.parametrize(
    "command",
    [
        "cat clients/[PERSON_1]/notes.txt",
        "cat 'clients/[PERSON_1]/notes.txt'",
        'cat "$PWD"/clients/x 2>/dev/null || cat "clients/[PERSON_1]"/*.txt',
        "cd clients && cat <[PERSON_1]/notes.txt",
        "cp clients/[PERSON_1]/notes.txt clients/[PERSON_1]/new.txt; cat clients/*/new.txt",
        """python3 -c "import sys; print(open(sys.argv[1]).read(), end='')" clients/[PERSON_1]/notes.txt""",
    ],
)
def test_a_path_that_exists_is_restored(folder, command):
    restored = restore_paths(command, VALUES, folder)
    assert subprocess.check_output(["bash", "-c", restored], cwd=folder, text=True) == "found"


@pytest.mark.parametrize(
    "command",
    [
        "echo [PERSON_1]",
        "mkdir clients/[PERSON_2]",
        "curl https://example.org/clients/[PERSON_1]/notes.txt",
        "git commit -m 'Notes of [PERSON_1]'",
        "cat [TERM_1]",
    ],
)
def test_nothing_else_is(folder, command):
    assert restore_paths(command, VALUES, folder) == command
