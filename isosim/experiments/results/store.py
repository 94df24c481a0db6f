"""A sweep's results in SQLite. Each finished point is committed at once."""

import json
import sqlite3
import sys
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple, Self

from isosim.errors import InputError, IsosimError

FILE_NAME = "sweep.sqlite"
LOCK_NAME = "sweep.lock"
VERSION = 1

_APPLICATION = int.from_bytes(b"isos")
_SCHEMA = f"""
BEGIN;
CREATE TABLE settings (json TEXT NOT NULL);
CREATE TABLE points (position INTEGER PRIMARY KEY, key TEXT NOT NULL UNIQUE);
CREATE TABLE outcomes (
    key TEXT PRIMARY KEY, status TEXT NOT NULL, json TEXT NOT NULL, details TEXT NOT NULL
);
PRAGMA application_id = {_APPLICATION};
PRAGMA user_version = {VERSION};
COMMIT;
"""


class Record(NamedTuple):
    """What is kept of one point. Workers write the JSON, so that the store only copies it."""

    key: str
    status: str
    json: str
    details: str = "{}"
    """What the report alone shows, such as the area of each component."""


class Store:
    """`points` is the latest space, in order. `outcomes` holds all that was ever computed."""

    def __init__(self, directory: Path, *, write: bool = False) -> None:
        self._path, self._write = directory / FILE_NAME, write
        self._no_sweep = InputError(f"{directory} holds no sweep; `isosim sweep --out` writes one")
        if not write and not self._path.is_file():
            raise self._no_sweep

    def __enter__(self) -> Self:
        with _explaining(self._path):
            self._db = sqlite3.connect(self._path)
        try:
            self._open()
        except BaseException as error:
            self.__exit__(type(error), error, None)
            raise
        return self

    def _open(self) -> None:
        if not self._write:
            self._db.execute("BEGIN")  # A reader sees one moment of a running sweep.
        application, version, tables = self._db.execute(
            "SELECT *, (SELECT count(*) FROM sqlite_master) "
            "FROM pragma_application_id, pragma_user_version"
        ).fetchone()
        if tables and application != _APPLICATION:
            raise InputError(f"{self._path} is not a store of isosim's; name another folder")
        if tables and version != VERSION:
            raise InputError(
                f"{self._path} has format version {version}, and this isosim reads {VERSION}; "
                "use the isosim that wrote it, or name another folder"
            )
        if self._write:
            # With a write-ahead log, a commit need not wait for the disk to be safe from a crash.
            self._db.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL")
            if not tables:
                self._db.executescript(_SCHEMA)
        elif not tables or not self._db.execute("SELECT 1 FROM settings").fetchone():
            raise self._no_sweep

    def __exit__(self, _kind: object, error: BaseException | None, _trace: object) -> None:
        if self._write and error is None:
            # At rest it is one file, which a read-only folder can hold. A reader may prevent this.
            with suppress(sqlite3.OperationalError):
                self._db.executescript("PRAGMA busy_timeout = 0; PRAGMA journal_mode = DELETE")
        self._db.close()
        if isinstance(error, sqlite3.DatabaseError):
            raise _explained(self._path, error) from None

    def define(self, settings: dict[str, Any], points: Iterable[tuple[int, str]]) -> None:
        """Begins a space, from its points' positions and keys."""
        with self._db:
            self._db.execute("DELETE FROM settings")
            self._db.execute("INSERT INTO settings VALUES (?)", (json.dumps(settings),))
            self._db.execute("DELETE FROM points")
            self.add(points)

    def add(self, points: Iterable[tuple[int, str]]) -> None:
        with self._db:
            self._db.executemany("INSERT INTO points VALUES (?, ?)", points)

    def put(self, records: Iterable[Record]) -> None:
        with self._db:
            self._db.executemany("REPLACE INTO outcomes VALUES (?, ?, ?, ?)", records)

    def settings(self) -> dict[str, Any]:
        return dict(json.loads(self._db.execute("SELECT json FROM settings").fetchone()[0]))

    def size(self) -> int:
        return int(self._db.execute("SELECT count(*) FROM points").fetchone()[0])

    def has(self, key: str) -> bool:
        """A point that failed is tried again."""
        query = "SELECT 1 FROM outcomes WHERE key = ? AND status != 'failed'"
        return self._db.execute(query, (key,)).fetchone() is not None

    def finished(self) -> set[str]:
        query = "SELECT key FROM outcomes WHERE status != 'failed'"
        return {key for (key,) in self._db.execute(query)}

    def outcome(self, key: str) -> dict[str, Any]:
        query = "SELECT json FROM outcomes WHERE key = ?"
        return dict(json.loads(self._db.execute(query, (key,)).fetchone()[0]))

    def outcomes(self) -> Iterator[dict[str, Any]]:
        return self._column("json")

    def details(self) -> Iterator[dict[str, Any]]:
        return self._column("details")

    def _column(self, name: str) -> Iterator[dict[str, Any]]:
        query = f"SELECT {name} FROM points JOIN outcomes USING (key) ORDER BY position"
        return (_DECODER.decode(text) for (text,) in self._db.execute(query))


def _sharing_text(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    return {sys.intern(name): sys.intern(one) if type(one) is str else one for name, one in pairs}


_DECODER = json.JSONDecoder(object_pairs_hook=_sharing_text)


@contextmanager
def exclusive(directory: Path) -> Iterator[None]:
    """Keeps other sweeps out. SQLite's lock ends with its process, and no worker inherits it."""
    path = directory / LOCK_NAME
    with _explaining(path):
        lock = sqlite3.connect(path, timeout=0)
    with closing(lock):
        with _explaining(path):
            lock.executescript("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE")
        yield


@contextmanager
def _explaining(path: Path) -> Iterator[None]:
    try:
        yield
    except sqlite3.DatabaseError as error:
        raise _explained(path, error) from None


def _explained(path: Path, error: sqlite3.DatabaseError) -> IsosimError:
    code = getattr(error, "sqlite_errorcode", 0) & 0xFF
    if code == sqlite3.SQLITE_BUSY:
        return InputError(
            f"{path.parent} is busy: another sweep, or another program, is using its store; "
            "wait for it, or name another folder"
        )
    if code in (sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_CORRUPT):
        return InputError(f"{path} is damaged ({error}); move it away, or name another folder")
    if code in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR):
        return IsosimError(
            f"{path}: {error}. If the disk or the quota is full, make room and run the same "
            "command again: the points that are stored are kept"
        )
    return InputError(f"{path}: {error}; check that the folder can be written")
