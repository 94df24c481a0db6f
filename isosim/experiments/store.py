"""A sweep's results in SQLite. Each finished point is committed at once."""

import json
import sqlite3
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, Self

from isosim.errors import InputError

FILE_NAME = "sweep.sqlite"
VERSION = 1

_SCHEMA = f"""
BEGIN;
CREATE TABLE settings (json TEXT NOT NULL);
CREATE TABLE points (position INTEGER PRIMARY KEY, key TEXT NOT NULL UNIQUE);
CREATE TABLE outcomes (key TEXT PRIMARY KEY, json TEXT NOT NULL);
PRAGMA user_version = {VERSION};
COMMIT;
"""


class Store:
    """`points` is the latest space, in order. `outcomes` holds all that was ever computed."""

    def __init__(self, directory: Path, *, create: bool = False) -> None:
        path = directory / FILE_NAME
        if not create and not path.is_file():
            raise InputError(f"{directory} holds no sweep; `isosim sweep --out` writes one")
        self._db = sqlite3.connect(path)
        (version,) = self._db.execute("PRAGMA user_version").fetchone()
        if version == 0 and create:
            self._db.executescript(_SCHEMA)
        elif version != VERSION:
            raise InputError(f"{path} has format version {version}; this isosim reads {VERSION}")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._db.close()

    def define(self, settings: dict[str, Any], keys: Iterable[str]) -> None:
        with self._db:
            self._db.execute("DELETE FROM settings")
            self._db.execute("INSERT INTO settings VALUES (?)", (json.dumps(settings),))
            self._db.execute("DELETE FROM points")
            self._db.executemany("INSERT OR IGNORE INTO points (key) VALUES (?)", zip(keys))

    def settings(self) -> dict[str, Any]:
        settings: dict[str, Any] = json.loads(
            self._db.execute("SELECT * FROM settings").fetchone()[0]
        )
        return settings

    def has(self, key: str) -> bool:
        query = "SELECT 1 FROM outcomes WHERE key = ? AND json ->> 'status' != 'failed'"
        return self._db.execute(query, (key,)).fetchone() is not None

    def put(self, key: str, outcome: dict[str, Any]) -> None:
        with self._db:
            self._db.execute("REPLACE INTO outcomes VALUES (?, ?)", (key, json.dumps(outcome)))

    def outcomes(self) -> Iterator[dict[str, Any]]:
        query = "SELECT json FROM points JOIN outcomes USING (key) ORDER BY position"
        return (json.loads(text) for (text,) in self._db.execute(query))
