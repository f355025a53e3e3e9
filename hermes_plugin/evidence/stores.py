"""Searches what Hermes keeps on this machine. It changes nothing."""

import os
import re
import sqlite3
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

from .. import client
from ..profile import Json, hermes_home, vault_name
from .language import inert, moment, say
from .terms import ESCAPED_SPACE, Term, readable

BUDGET_S = 20
MOST_HITS = 10_000
"""In each store."""
EXPORTS = "plugin-data/inkout/exports"
STORES = (
    "memories",
    "state.db",
    "*.db",
    ".hermes_history",
    "logs",
    "sessions",
    "pastes",
    "cron",
    EXPORTS,
    "state-snapshots",
    "backups",
    "images",
    "cache",
    "*_cache",
)
"""Below `HERMES_HOME`, those first that matter most if the time runs out."""
CONTEXT = 400
"""Characters on each side of a match."""
NEAR = 200
"""An export shows this much of it, and the rest is for the detector."""
BLOCK_BYTES = 2**18


@dataclass(frozen=True)
class Hit:
    store: str
    place: str
    conversation: str
    time: str
    text: str
    """The match in its context, unmasked."""
    start: int
    end: int
    by_placeholder: bool
    """The store has only the placeholder here, and the vault has the value."""


@dataclass(frozen=True)
class Kept:
    vault: str
    placeholder: str
    value: str


@dataclass
class Result:
    budget_s: float
    hits: list[Hit] = field(default_factory=list)
    kept: list[Kept] = field(default_factory=list)
    searched: list[str] = field(default_factory=list)
    unfinished: list[str] = field(default_factory=list)
    """The stores that the time did not suffice for."""
    crowded: list[str] = field(default_factory=list)
    unreadable: list[str] = field(default_factory=list)
    binary_files: int = 0
    vault_fault: str = ""

    @property
    def by_store(self) -> dict[str, list[Hit]]:
        stores: dict[str, list[Hit]] = {}
        for hit in self.hits:
            stores.setdefault(hit.store, []).append(hit)
        return stores

    @property
    def by_vault(self) -> dict[str, list[Kept]]:
        vaults = dict.fromkeys(kept.vault for kept in self.kept)
        return {vault: [kept for kept in self.kept if kept.vault == vault] for vault in vaults}

    @property
    def gaps(self) -> list[str]:
        """A sentence for each way in which the search is incomplete."""
        gaps = [
            self.unfinished and say("stores.cut_short", seconds=self.budget_s, stores=", ".join(self.unfinished)),
            self.crowded and say("stores.crowded", most=MOST_HITS, stores=", ".join(self.crowded)),
            self.unreadable and say("stores.unreadable", files=", ".join(self.unreadable)),
            self.binary_files and say("stores.binary", count=self.binary_files),
            self.vault_fault and say("stores.no_vaults", reason=self.vault_fault),
        ]
        return [gap for gap in gaps if isinstance(gap, str) and gap]


def search(terms: list[str], budget_s: float = BUDGET_S) -> Result:
    """Find the terms, and the placeholders that stand for them in Hermes' history."""
    result = Result(budget_s)
    try:
        answer = client.call("lookup", "", {"terms": terms, "every_vault": True})
        result.kept = list(dict.fromkeys(Kept(*kept) for _, *kept in answer["kept"]))
    except client.Blocked as error:
        result.vault_fault = str(error)
    searcher = _Searcher(terms, result)
    for store in _stores():
        try:
            searcher.search(store)
            result.searched.append(_name(store))
        except _OutOfTime:
            result.unfinished.append(_name(store))
    return result


def summary(hits: list[Hit]) -> str:
    """How many places of one store hold the value, and how many its placeholder."""
    indirect = sum(hit.by_placeholder for hit in hits)
    counts = {"stores.in_clear": len(hits) - indirect, "stores.as_placeholder": indirect}
    return ", ".join(say(key, count=count) for key, count in counts.items() if count)


class _OutOfTime(Exception):
    pass


class _Searcher:
    def __init__(self, terms: list[str], result: Result) -> None:
        values = "|".join(Term(term).pattern.pattern for term in terms)
        placeholders = "|".join(re.escape(kept.placeholder) for kept in result.by_vault.get(vault_name(), []))
        self._value = re.compile(values, re.IGNORECASE)
        self._placeholder = re.compile(placeholders or r"\A(?!)")
        self._result = result
        self._deadline = time.monotonic() + result.budget_s

    def search(self, store: Path) -> None:
        before = len(self._result.hits)
        self._result.hits.extend(islice(self._in_store(store), MOST_HITS))
        if len(self._result.hits) - before == MOST_HITS:
            self._result.crowded.append(_name(store))

    def _in_store(self, store: Path) -> Iterator[Hit]:
        self._check_time()
        for path in _files(store, self._result.unreadable):
            self._check_time()
            try:
                yield from self._in_database(path) if path.suffix == ".db" else self._in_file(path)
            except (OSError, sqlite3.Error):
                self._result.unreadable.append(_name(path))

    def _in_file(self, path: Path) -> Iterator[Hit]:
        with path.open("rb") as file:
            if b"\0" in file.peek()[:1024]:
                self._result.binary_files += 1
                return
            first_line = 1
            while lines := file.readlines(BLOCK_BYTES):
                text = readable(b"".join(lines).decode(errors="replace"))
                for match in self._matches(text, by_line=True):
                    place = say("stores.line", number=first_line + text.count("\n", 0, match.start()))
                    yield self._hit(match, path, place)
                first_line += len(lines)

    def _in_database(self, path: Path) -> Iterator[Hit]:
        with closing(sqlite3.connect(f"{path.absolute().as_uri()}?mode=ro", uri=True)) as database:
            database.text_factory = lambda stored: stored.decode(errors="replace")
            database.row_factory = sqlite3.Row
            tables = _tables(database)
            parents = _parent_sessions(database) if path.name == "state.db" and "sessions" in tables else {}
            for table in tables:
                for number, found in enumerate(database.execute(f"SELECT * FROM {_quoted(table)}"), 1):
                    row = dict(found)
                    # A message is often stored twice: as it was typed, and as it was sent.
                    for text in dict.fromkeys(value for value in row.values() if isinstance(value, str)):
                        for match in self._matches(readable(text), by_line=False):
                            yield self._hit(match, path, *_whereabouts(table, number, row, parents))

    def _matches(self, text: str, *, by_line: bool) -> Iterator[re.Match[str]]:
        """Those that stand close together count as one place."""
        self._check_time()
        for pattern in self._value, self._placeholder:
            position = 0
            while match := pattern.search(text, position):
                yield match
                self._check_time()
                line_end = text.find("\n", match.end(), match.end() + NEAR) if by_line else -1
                position = line_end if line_end >= 0 else match.end() + NEAR // 2

    def _hit(self, match: re.Match[str], path: Path, place: str, conversation: str = "", written: str = "") -> Hit:
        before = match.string[max(0, match.start() - CONTEXT) : match.start()]
        after = match.string[match.end() : match.end() + CONTEXT]
        if path.suffix != ".db":
            before, after = before.rpartition("\n")[2], after.partition("\n")[0]
        before, found, after = (ESCAPED_SPACE.sub(" ", part) for part in (before, match[0], after))
        text, indirect = before + found + after, match.re is self._placeholder
        return Hit(_name(path), place, conversation, written, text, len(before), len(before + found), indirect)

    def _check_time(self) -> None:
        if time.monotonic() > self._deadline:
            raise _OutOfTime


def _stores() -> list[Path]:
    found = [path for pattern in STORES for path in sorted(hermes_home().glob(pattern))]
    long_results = Path(tempfile.gettempdir(), "hermes-results")
    return [path for path in dict.fromkeys([*found, long_results]) if path.exists()]


def _files(store: Path, unreadable: list[str]) -> Iterator[Path]:
    walk = os.walk(store, onerror=lambda error: unreadable.append(_name(Path(error.filename))))
    paths = (Path(folder, name) for folder, _, names in walk for name in sorted(names)) if store.is_dir() else [store]
    # SQLite reads these itself, and closing one would drop the locks that this process has on it.
    return (path for path in paths if path.is_file() and not path.name.endswith((".db-wal", ".db-shm", ".db-journal")))


def _name(path: Path) -> str:
    home = hermes_home()
    return inert(str(path.relative_to(home) if path.is_relative_to(home) else path))


def _tables(database: sqlite3.Connection) -> list[str]:
    """Without the full-text indexes, which only repeat other tables."""
    tables = dict(map(tuple, database.execute("SELECT name, rootpage FROM sqlite_master WHERE type = 'table'")))
    indexes = tuple(f"{name}_" for name, root_page in tables.items() if not root_page)
    return [name for name, root_page in tables.items() if root_page and not name.startswith(indexes)]


def _parent_sessions(database: sqlite3.Connection) -> dict[str, str]:
    return dict(
        map(tuple, database.execute("SELECT id, parent_session_id FROM sessions WHERE parent_session_id != ''"))
    )


def _whereabouts(table: str, number: int, row: Json, parents: dict[str, str]) -> tuple[str, str, str]:
    """Place, conversation and time. As in the ledger, a conversation is named by the first of its sessions."""
    role = f" ({row['role']})" if "role" in row else ""
    session, passed = str(row.get("id" if table == "sessions" else "session_id") or ""), set()
    while session in parents and session not in passed:
        passed.add(session)
        session = parents[session]
    written = row.get("timestamp") or row.get("started_at")
    place = f"{table} {row.get('id', number)}{role}"
    return inert(place), inert(session), moment(written) if isinstance(written, float) else ""


def _quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'
