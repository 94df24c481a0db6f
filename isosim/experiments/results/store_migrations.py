"""Brings a sweep's store that an earlier release wrote up to today's form."""

import sqlite3
from pathlib import Path
from typing import Any

from isosim.experiments.config import folder
from isosim.experiments.config.fabrics import EARLIER_AREA
from isosim.experiments.evaluation.sampling import Spread
from isosim.experiments.results.records import SPREAD_COLUMNS


def migrate(db: sqlite3.Connection, directory: Path, *, write: bool) -> None:
    """Adds the tables that a release lacked. A reader's are temporary, and leave its file alone."""
    present = {name for (name,) in db.execute("SELECT name FROM sqlite_master")}
    create = "CREATE TABLE" if write else "CREATE TEMPORARY TABLE"
    for table in sorted({"measurements", "steps"} - present):
        db.execute(f"{create} {table} (key TEXT PRIMARY KEY, json TEXT NOT NULL)")
    if "unfinished_search" not in present:
        db.execute(f"{create} unfinished_search (budget INTEGER NOT NULL)")
        # The only sign that a search ended was that it wrote its results.
        if not (directory / folder.RESULTS).exists():
            db.execute(
                "INSERT INTO unfinished_search SELECT json_extract(json, '$.search.budget') "
                "FROM settings WHERE json_valid(json) AND json_extract(json, '$.search.budget')"
            )
    if write:
        db.commit()


def migrate_errors(outcome: dict[str, Any]) -> None:
    """Works a mean's error out anew, as cfabf64's two standard errors are too narrow."""
    # Only later releases have an energy, whose error would be widened twice.
    if outcome.get("cycles_deviation") and "energy_uj" not in outcome:
        spread = Spread(*(outcome[name] for name in SPREAD_COLUMNS))
        outcome["errors"] = spread.widen(outcome["errors"], outcome["cycles"])


def migrate_area(outcome: dict[str, Any]) -> None:
    """cfabf64 left the memories out of standard cells' area, so its fronts stay on the logic."""
    if outcome.get("kge") and "total_kge" not in outcome:
        outcome[EARLIER_AREA] = "kge"
