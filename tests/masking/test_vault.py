import json
import sqlite3
import stat
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

import inkout
from pipeline.findings import Kind
from pipeline.masking.vault import Vault
from pipeline.masking.vault_file import Transaction, forget_vault, vault_names, vault_path
from pipeline.policy import Policy

WRITER = """
import json, sys
from pipeline.findings import Kind
from pipeline.masking.vault import Vault
from pipeline.policy import Policy
vault, values = Vault("shared", Policy()), [f"{owner}{n}" for n in range(15) for owner in (sys.argv[1], "all")]
print(flush=True)
input()
print(json.dumps({value: vault.placeholders([(Kind.TERM, value)])[0] for value in values}))
"""


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("INKOUT_HOME", str(tmp_path / "home ?#%"))


def issue(vault, *values, kind=Kind.PERSON):
    return " ".join(vault.placeholders([(kind, value) for value in values]))


def values_of(vault, placeholders):
    return [entry.value for entry in vault.entries(placeholders).values()]


@pytest.mark.parametrize(
    ("kind", "values", "endings"),
    [
        (Kind.PERSON, ["Corin Ashgrove", "CORIN  ASHGROVE", "Ashgrove, Corin", "Corin Ashgrove"], "1 1b 1c 1"),
        (Kind.PERSON, ["Corin Ashgrove", "Ashgrove", "Dalia Ashgrove", "C. Ashgrove"], "1 2 3 4"),
        (Kind.PERSON, ["Jörg Ott", "Jo\u0308rg\r\nOtt", "Jörg Ot\u00adt", "Jorg Ott"], "1 1b 1c 2"),
        (Kind.PHONE, ["+49 30 23125042", "0049 (0)30 23125-042", "+49 30 23125043"], "1 1b 2"),
        (Kind.IBAN, ["DE13 9999 9999 0004 7110 82", "de13999999990004711082"], "1 1b"),
        (Kind.SECRET, ["hunter2", "Hunter2"], "1 2"),
    ],
)
def test_only_plain_variants_share_a_number(kind, values, endings):
    assert issue(Vault(None, Policy()), *values, kind=kind) == " ".join(f"[{kind}_{end}]" for end in endings.split())


def test_any_number_of_variants_get_placeholders_of_their_own():
    vault = Vault(None, Policy())
    values = [f"Ann{' ' * (1 + n // 200)}Lee{' ' * (n % 200)}" for n in range(18_000)]
    placeholders = vault.placeholders([(Kind.PERSON, value) for value in values])
    assert all(map(vault.form.pattern.fullmatch, placeholders))
    assert values_of(vault, placeholders) == values


def test_a_named_vault_outlives_its_session():
    text = r'{"phone": 3023125042, "to": "j\u00f6rg@example.org", "password": "violet-\ud83dotter-91"}'
    masked = inkout.Session(vault="case").redact(text)
    later = inkout.Session(vault="case")
    assert later.restore(masked) == text
    assert later.redact("3023125042, pia@example.org") == "[PHONE_1b], [EMAIL_2]"


def test_only_the_owner_can_read_a_vault():
    issue(Vault("case", Policy()), "Corin Ashgrove")
    path = vault_path("case")
    assert [stat.S_IMODE(one.stat().st_mode) for one in (path, path.parent)] == [0o600, 0o700]


def test_nothing_is_written_without_a_name_or_by_restoring():
    inkout.Session().redact("pia@example.org")
    assert inkout.Session(vault="case").restore("[EMAIL_1]") == "[EMAIL_1]"
    assert vault_names() == []


def test_processes_agree_on_every_number():
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    writers = [subprocess.Popen([sys.executable, "-c", WRITER, owner], **pipes) for owner in "abc"]
    for writer in writers:
        writer.stdout.readline()
    with ThreadPoolExecutor() as threads:
        results = list(threads.map(lambda writer: json.loads(writer.communicate("\n")[0]), writers))
    vault = Vault("shared", Policy())
    assert all(values_of(vault, list(result.values())) == list(result) for result in results)
    assert len({placeholder for result in results for placeholder in result.values()}) == 60


def test_threads_can_share_a_session():
    session, texts = inkout.Session(vault="case"), [f"user{number}@example.org" for number in range(24)]
    with ThreadPoolExecutor(4) as threads:
        assert [session.restore(masked) for masked in list(threads.map(session.redact, texts))] == texts


def test_a_forgotten_vault_is_gone_also_for_whoever_has_it_open():
    vault = Vault("case", Policy())
    issue(vault, "Corin Ashgrove")
    forget_vault("case")
    assert list(vault_path("case").parent.iterdir()) == []
    assert issue(Vault("case", Policy()), "Dalia Wexcombe") == "[PERSON_1]"
    assert values_of(vault, ["[PERSON_1]"]) == ["Dalia Wexcombe"]
    assert not vault.known().find("Corin Ashgrove")


def test_a_number_that_missed_the_disk_was_never_issued(monkeypatch):
    def full_disk(*_):
        raise sqlite3.OperationalError("database or disk is full")

    vault = Vault("case", Policy())
    issue(vault, "Corin Ashgrove")
    with monkeypatch.context() as patch:
        patch.setattr(Transaction, "add", full_disk)
        with pytest.raises(inkout.Failed, match="disk is full"):
            issue(vault, "Dalia Wexcombe")
    assert issue(vault, "Ilka Ott", "Corin Ashgrove") == "[PERSON_2] [PERSON_1]"


def test_a_vault_keeps_the_form_of_its_placeholders():
    italian = Policy(language="it", placeholder="<{kind}_{number}>")
    assert issue(Vault("case", italian), "Corin Ashgrove") == "<PERSONA_1>"
    assert inkout.Session(vault="case").restore("<PERSONA_1>") == "Corin Ashgrove"
    with pytest.raises(inkout.UsageError, match="<TELEFONO_1>"):
        inkout.Session(vault="case").redact("pia@example.org")


def test_a_damaged_or_newer_vault_is_left_alone():
    vault_path("damaged").write_text("not a database")
    with pytest.raises(inkout.Failed, match="cannot be used"):
        issue(Vault("damaged", Policy()), "Corin Ashgrove")
    assert vault_path("damaged").read_text() == "not a database"
    with closing(sqlite3.connect(vault_path("newer"))) as database:
        database.execute("PRAGMA user_version = 2")
    with pytest.raises(inkout.UsageError, match="format 2"):
        issue(Vault("newer", Policy()), "Corin Ashgrove")


@pytest.mark.parametrize("name", ["", "../case", "a/b", ".hidden", "case\n", "x" * 101])
def test_a_name_cannot_be_a_path(name):
    with pytest.raises(inkout.UsageError, match="vault's name"):
        inkout.Session(vault=name)
