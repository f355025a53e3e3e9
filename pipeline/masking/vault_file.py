"""Named vaults on disk: one SQLite file each, to which rows are only ever added."""

import re
import secrets
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

from pipeline.errors import Failed, Reason, UsageError
from pipeline.findings import Kind
from pipeline.home import home_folder
from pipeline.masking.entries import Entry
from pipeline.masking.placeholders import Form

FORMAT = 1
WAIT_FOR_WRITERS_S = 60
TABLES = (
    "CREATE TABLE vault (id TEXT, template TEXT, language TEXT)",
    """CREATE TABLE entries (
        number INTEGER, variant INTEGER, kind TEXT, value BLOB, is_number INTEGER, escapes BLOB, depth INTEGER,
        UNIQUE (kind, number, variant)
    )""",
)


class Row(NamedTuple):
    number: int
    variant: int
    entry: Entry


class Header(NamedTuple):
    id: str
    """Tells a vault from an earlier one of the same name."""
    form: Form


class Transaction:
    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database

    def header(self) -> Header | None:
        """None until the first writer has made the tables."""
        [version] = self._database.execute("PRAGMA user_version").fetchone()
        if version == 0:
            return None
        if version != FORMAT:
            raise UsageError(f"The vault has format {version}, and this inkout reads format {FORMAT}. Update inkout.")
        identity, template, language = self._database.execute("SELECT * FROM vault").fetchone()
        return Header(identity, Form(template, language))

    def create(self, form: Form) -> None:
        for statement in (*TABLES, f"PRAGMA user_version = {FORMAT}"):
            self._database.execute(statement)
        self._database.execute("INSERT INTO vault VALUES (?, ?, ?)", (secrets.token_hex(8), *form))

    def count(self) -> int:
        return int(self._database.execute("SELECT count(*) FROM entries").fetchone()[0]) if self.header() else 0

    def rows_after(self, count: int) -> Iterator[Row]:
        rows = self._database.execute("SELECT * FROM entries WHERE rowid > ? ORDER BY rowid", (count,))
        for number, variant, kind, value, is_number, escapes, depth in rows:
            yield Row(number, variant, Entry(Kind(kind), _text(value), bool(is_number), _text(escapes), depth))

    def add(self, rows: Iterable[Row]) -> None:
        self._database.executemany(
            "INSERT INTO entries VALUES (?, ?, ?, ?, ?, ?, ?)",
            (
                (number, variant, kind, _blob(value), is_number, _blob(escapes), depth)
                for number, variant, (kind, value, is_number, escapes, depth) in rows
            ),
        )


@contextmanager
def transaction(path: Path, *, write: bool) -> Iterator[Transaction]:
    """One connection for each use, so that threads, forks and `forget_vault` need no care."""
    try:
        if write:
            _create_private(path)
        address = f"{path.as_uri()}?mode=rw" if path.exists() else ":memory:"
        with closing(sqlite3.connect(address, WAIT_FOR_WRITERS_S, isolation_level=None, uri=True)) as database:
            database.execute("BEGIN IMMEDIATE" if write else "BEGIN")
            yield Transaction(database)
            database.execute("COMMIT")
    except (sqlite3.Error, OSError) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        remedy = "Check the disk, put a backup in its place, or use another vault."
        raise Failed(Reason.INTERNAL, f"The vault {path.stem!r} cannot be used ({cause}). {remedy}") from None


def vault_path(name: str) -> Path:
    if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9_.-]{0,99}", name):
        raise UsageError("A vault's name starts with a letter or digit, and has up to 100 of A-Z a-z 0-9 _ . -")
    return home_folder("vaults") / f"{name}.sqlite"


def existing_vault(name: str) -> Path:
    if not (path := vault_path(name)).exists():
        raise UsageError(f"There is no vault named {name!r}. `inkout vault list` shows those that exist.")
    return path


def vault_names() -> list[str]:
    return sorted(path.stem for path in home_folder("vaults").glob("*.sqlite"))


def count_values(name: str) -> int:
    with transaction(existing_vault(name), write=False) as file:
        return file.count()


def forget_vault(name: str) -> None:
    path = existing_vault(name)
    path.unlink()
    path.with_name(f"{path.name}-journal").unlink(missing_ok=True)


def _create_private(path: Path) -> None:
    # Closing any descriptor of a file drops this process's SQLite locks on it, so only a new file is opened.
    if not path.exists():
        path.touch(mode=0o600)


def _blob(text: str) -> bytes:
    """A Python string can hold half of a surrogate pair, which SQLite's text cannot."""
    return text.encode(errors="surrogatepass")


def _text(blob: bytes) -> str:
    return blob.decode(errors="surrogatepass")
