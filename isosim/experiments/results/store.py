"""A sweep's results in SQLite. Each finished point is committed at once.

Every table names a point by its key, a digest of all that its figures rest on (`point_key`). An
outcome's `json` has the design, its figures before any limit is applied, and the digests of the
files that plug-ins read. Its `details` have the breakdown. No record has a checksum.

While a sweep runs, and after one is stopped, its latest points are in the write-ahead log beside
the database. A power cut can cost those, and leaves the rest intact.
"""

import json
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any

from isosim.errors import InputError, IsosimError
from isosim.experiments.config import folder
from isosim.experiments.config.loading import Settings
from isosim.experiments.results.measurements import KeptMeasurement
from isosim.experiments.results.records import Record, sound_outcome
from isosim.experiments.results.store_migrations import migrate, migrate_area, migrate_errors
from isosim.registry.plugins import LOADER

VERSION = 1
"""Of the format. A store holds it in `PRAGMA user_version`, and another version is refused."""

_APPLICATION = int.from_bytes(b"isos")
_SCHEMA = f"""
BEGIN;
CREATE TABLE settings (json TEXT NOT NULL);
CREATE TABLE points (position INTEGER PRIMARY KEY, key TEXT NOT NULL UNIQUE);
CREATE TABLE outcomes (
    key TEXT PRIMARY KEY, status TEXT NOT NULL, json TEXT NOT NULL, details TEXT NOT NULL
);
-- It has a row until a search ends.
CREATE TABLE unfinished_search (budget INTEGER NOT NULL);
-- What `confirm` measured of an outcome.
CREATE TABLE measurements (key TEXT PRIMARY KEY, json TEXT NOT NULL);
-- What `explore` worked out on its way, so that it can resume.
CREATE TABLE steps (key TEXT PRIMARY KEY, json TEXT NOT NULL);
PRAGMA application_id = {_APPLICATION};
PRAGMA user_version = {VERSION};
COMMIT;
"""
_TEXTS = "CAST(json AS BLOB), CAST(details AS BLOB)"
"""As bytes, since SQLite's own decoding would end a whole query at one damaged row."""
_LOCKING_FAILURES = (
    sqlite3.SQLITE_IOERR_LOCK,
    sqlite3.SQLITE_IOERR_SHMLOCK,
    sqlite3.SQLITE_IOERR_SHMMAP,
)
_STORED_SETTINGS = {"seed", "objectives", "limits", "weights", "folder"}


class Store:
    """`points` is the latest space, in order. `outcomes` holds all that was ever computed."""

    def __init__(self, db: sqlite3.Connection, path: Path) -> None:
        self._db, self._path = db, path

    def define(
        self, settings: Settings, points: Iterable[tuple[int, str]], budget: int | None = None
    ) -> None:
        """Begins a space, from its points' positions and keys.

        A search gives its `budget`, adds points as it chooses them, and then calls `end_search`.
        """
        with self._db:
            self._db.execute("DELETE FROM settings")
            text = json.dumps(settings.model_dump())
            self._db.execute("INSERT INTO settings VALUES (?)", (text,))
            self._db.execute("DELETE FROM unfinished_search")
            if budget is not None:
                self._db.execute("INSERT INTO unfinished_search VALUES (?)", (budget,))
            self._db.execute("DELETE FROM points")
            self.add(points)

    def add(self, points: Iterable[tuple[int, str]]) -> None:
        """Extends the latest space by further positions and keys."""
        with self._db:
            self._db.executemany("INSERT INTO points VALUES (?, ?)", points)

    def end_search(self) -> None:
        """Notes that no more points will come, even if the budget is not spent."""
        with self._db:
            self._db.execute("DELETE FROM unfinished_search")

    def put(self, records: Sequence[Record]) -> None:
        """Commits the records together. What was stored or measured under their keys is gone."""
        with self._db:
            keys = [(record.key,) for record in records]
            self._db.executemany("DELETE FROM measurements WHERE key = ?", keys)
            self._db.executemany("REPLACE INTO outcomes VALUES (?, ?, ?, ?)", records)

    def forget(self, keys: Iterable[str]) -> None:
        """Drops records that are to be replaced, so that a stopped sweep shows none of them."""
        with self._db:
            self._db.executemany("DELETE FROM outcomes WHERE key = ?", zip(keys))

    def put_measurement(self, key: str, measurement: KeptMeasurement) -> None:
        """Commits what the tools measured of a point, beside its record."""
        with self._db:
            self._db.execute("REPLACE INTO measurements VALUES (?, ?)", (key, measurement.text()))

    def drop_measurement(self, key: str) -> None:
        """Forgets a measurement that no longer holds."""
        with self._db:
            self._db.execute("DELETE FROM measurements WHERE key = ?", (key,))

    def measurements(self) -> dict[str, KeptMeasurement]:
        """By their points' keys. A damaged one is left out, and `confirm` stores it again."""
        stored = self._db.execute("SELECT key, CAST(json AS BLOB) FROM measurements")
        return {key: sound for key, text in stored if (sound := KeptMeasurement.parse(text))}

    def put_step(self, key: str, text: str) -> None:
        """Commits the answer to a step of an exploration."""
        with self._db:
            self._db.execute("REPLACE INTO steps VALUES (?, ?)", (key, text))

    def step(self, key: str) -> bytes | None:
        """That answer, if there is one."""
        query = "SELECT CAST(json AS BLOB) FROM steps WHERE key = ?"
        return next((text for (text,) in self._db.execute(query, (key,))), None)

    def keys_by_id(self) -> dict[str, str]:
        """The key of each sound point of the space."""
        outcomes = ((key, sound_outcome(*texts)) for key, *texts in self._texts())
        return {outcome["id"]: key for key, outcome in outcomes if outcome}

    def settings(self) -> Settings:
        """The top-level keys of the latest config."""
        (text,) = self._db.execute("SELECT CAST(json AS BLOB) FROM settings").fetchone()
        with suppress(ValueError, RecursionError, InputError):
            stored = json.loads(text.decode())
            if isinstance(stored, dict) and stored.keys() >= _STORED_SETTINGS:
                return Settings.parse(stored)
        raise InputError(
            f"{self._path}: the stored settings are damaged; run the sweep again, which writes "
            "them anew and keeps the finished points"
        )

    def planned(self) -> int:
        """How many points the latest sweep has once it is finished. A search may end on fewer."""
        chosen: int = self._db.execute("SELECT count(*) FROM points").fetchone()[0]
        query = "SELECT CAST(budget AS INTEGER) FROM unfinished_search"
        return max([chosen, *(budget for (budget,) in self._db.execute(query))])

    def finished(self, key: str) -> Record | None:
        """A point's record. None if it is new, damaged, failed, or rests on a file that changed."""
        texts = self._texts_of(key)
        if texts is None:
            return None
        outcome = sound_outcome(*texts)
        if outcome is None or outcome["status"] == "failed":
            return None
        if LOADER.has_changed(outcome.get("files_read", {})):
            return None
        return Record(key, outcome["status"], *(text.decode() for text in texts))

    def is_damaged(self, key: str) -> bool:
        """Whether a point has a record that cannot be read."""
        texts = self._texts_of(key)
        return texts is not None and sound_outcome(*texts) is None

    def outcome(self, key: str) -> dict[str, Any]:
        """The design and figures of a point that is known to be stored and sound."""
        query = "SELECT json FROM outcomes WHERE key = ?"
        return dict(json.loads(self._db.execute(query, (key,)).fetchone()[0]))

    def outcomes(self) -> Iterator[dict[str, Any] | None]:
        """The design and figures of each stored point of the space. None for a damaged one.

        One that was confirmed has its `KeptMeasurement` under `measured`.
        """
        measurements = self.measurements()
        for key, *texts in self._texts():
            outcome = sound_outcome(*texts)
            if outcome:
                migrate_errors(outcome)
                migrate_area(outcome)
            if outcome and key in measurements:
                outcome["measured"] = measurements[key]
            yield outcome

    def details(self) -> Iterator[dict[str, Any]]:
        """The breakdown of each sound point, in the order of `outcomes`."""
        sound = (texts[1] for _, *texts in self._texts() if sound_outcome(*texts))
        return map(json.loads, sound)

    def _texts_of(self, key: str) -> tuple[bytes, bytes] | None:
        query = f"SELECT {_TEXTS} FROM outcomes WHERE key = ?"
        return next(self._db.execute(query, (key,)), None)

    def _texts(self) -> Iterator[tuple[Any, ...]]:
        """The key, the outcome and the details of each stored point of the space."""
        query = f"SELECT key, {_TEXTS} FROM points JOIN outcomes USING (key) ORDER BY position"
        return self._db.execute(query)


@contextmanager
def open_store(directory: Path, *, write: bool = False) -> Iterator[Store]:
    """The store in a sweep's folder. Only a writer makes one where there is none."""
    path = directory / folder.STORE
    no_sweep = InputError(f"{directory} holds no sweep; `isosim sweep --out` writes one")
    if not write and not path.is_file():
        raise no_sweep
    with _connected(path) as db:
        if not write:
            db.execute("BEGIN")  # A reader sees one moment of a running sweep.
        application, version, tables = db.execute(
            "SELECT *, (SELECT count(*) FROM sqlite_master) "
            "FROM pragma_application_id, pragma_user_version"
        ).fetchone()
        if tables and application != _APPLICATION:
            raise InputError(f"{path} is not a store of isosim's; name another folder")
        if tables and version != VERSION:
            raise InputError(
                f"{path} has format version {version}, and this isosim reads {VERSION}; "
                "use the isosim that wrote it, or name another folder"
            )
        if write:
            # With a write-ahead log, a commit need not wait for the disk to be safe from a crash.
            db.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL")
            if not tables:
                db.executescript(_SCHEMA)
        elif not tables or not db.execute("SELECT 1 FROM settings").fetchone():
            raise no_sweep
        migrate(db, directory, write=write)
        yield Store(db, path)
        if write:
            # At rest it is one file, which a read-only folder can hold. A reader may prevent this.
            with suppress(sqlite3.OperationalError):
                db.executescript("PRAGMA busy_timeout = 0; PRAGMA journal_mode = DELETE")


@contextmanager
def exclusive(directory: Path) -> Iterator[None]:
    """Keeps other sweeps out. SQLite's lock ends with its process, and no worker inherits it."""
    with _connected(directory / folder.LOCK, timeout=0) as lock:
        lock.executescript("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE")
        yield


@contextmanager
def _connected(path: Path, **options: Any) -> Iterator[sqlite3.Connection]:
    """A connection whose errors become messages that say what to do."""
    try:
        with closing(sqlite3.connect(path, **options)) as db:
            yield db
    except sqlite3.DatabaseError as error:
        raise _explained(path, error) from None


def _explained(path: Path, error: sqlite3.DatabaseError) -> IsosimError:
    extended_code = getattr(error, "sqlite_errorcode", 0)
    code = extended_code & 0xFF
    if code == sqlite3.SQLITE_PROTOCOL or extended_code in _LOCKING_FAILURES:
        return InputError(
            f"{path}: {error}. The store needs file locks and shared memory, which network file "
            "systems such as NFS and Lustre may lack; use a folder on a local disk, and copy it "
            "afterwards"
        )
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
