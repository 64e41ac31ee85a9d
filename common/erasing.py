"""Takes whatever was deleted or overwritten off the disk.

`secure_delete` zeroes a row where it is, which leaves copies in three places:

- the write-ahead log, until it is truncated;
- the search index, until its parts are merged;
- the unused middle of a page from which the row once moved, until the database is rewritten.
  That is about one row in 300.

The last two take time in proportion to the whole database, so a large one gets them less often.
"""

import os
import sqlite3
import threading
import time
from contextlib import closing
from pathlib import Path

from common import disk, folders

# A checkpoint holds writers back while it waits for readers, so each try is short.
TRY_SECONDS = 0.05
MERGE_PAGES = 100
# About 1,500 levels.
MAX_STRUCTURE_BYTES = 3000
SMALL_BYTES = 4 * disk.MB
# Spares the disk: between two rewrites, a second passes for every 20 kB of the database.
REST_BYTES_A_SECOND, MIN_REST_SECONDS = 20_000, 60
STAMP = "hexsite-erased"

words_removed = threading.Event()
"""Set once this process has taken words out of the search index."""


def erase(*, merge: bool, rewrite: bool, wait_seconds: float = 0) -> None:
    """Raises a storage error if the database stays busy, or the disk lacks the room."""
    database = folders.database_file()
    merge = rewrite or (merge and words_removed.is_set())
    if not (merge or _stat(database.with_name(f"{database.name}-wal"))[0]):
        return
    with closing(sqlite3.connect(database, TRY_SECONDS, isolation_level=None)) as own:
        _truncate_log(own, wait_seconds)
        if not merge:
            return
        words_removed.clear()
        try:
            own.execute("PRAGMA busy_timeout=2000")
            merge_indexes(own, database.parent)
            if rewrite:
                vacuum(own, database)
        except BaseException:
            words_removed.set()
            raise
        finally:
            _truncate_log(own, wait_seconds)
    if rewrite:
        _stamp().touch(0o600)
        os.utime(_stamp(), ns=(database.stat().st_mtime_ns,) * 2)


def is_small() -> bool:
    return _stat(folders.database_file())[0] <= SMALL_BYTES


def rewrite_is_due() -> bool:
    """The stamp has the time that the database had after the last one. Version 0.2 left none."""
    (size, changed), (_, rewritten) = _stat(folders.database_file()), _stat(_stamp())
    rest = max(MIN_REST_SECONDS, size / REST_BYTES_A_SECOND)
    return changed != rewritten and abs(time.time() - rewritten) > rest


def make_rewrite_due() -> None:
    _stamp().unlink(missing_ok=True)


def merge_indexes(database: sqlite3.Connection, folder: Path) -> None:
    """As `optimize` does, but in short transactions that let other writers in."""
    database.execute("PRAGMA secure_delete=ON")
    indexes = "SELECT name FROM sqlite_master WHERE sql LIKE 'CREATE VIRTUAL TABLE % USING fts5(%'"
    for (name,) in database.execute(indexes).fetchall():
        if database.execute(f"SELECT min(segid) < max(segid) FROM {name}_idx").fetchone()[0]:
            _merge(database, name, folder)


def _merge(database: sqlite3.Connection, name: str, folder: Path) -> None:
    def did_work(command: str, pages: int | None = None) -> bool:
        disk.require_room(folder, modest=True)
        before = database.total_changes
        database.execute(f"INSERT INTO {name} ({name}, rank) VALUES (?, ?)", [command, pages])
        return database.total_changes - before > 1

    # Each merge adds levels to this record, and at 2,000 SQLite 3.40 takes the index for damaged.
    (structure,) = database.execute(f"SELECT block FROM {name}_data WHERE id = 10").fetchone()
    if len(structure) > MAX_STRUCTURE_BYTES:
        did_work("rebuild")
    # The negative number begins a merge of all parts, and the positive one goes on with it.
    did_work("merge", -MERGE_PAGES)
    while did_work("merge", MERGE_PAGES):
        time.sleep(0.005)


def vacuum(database: sqlite3.Connection, path: Path) -> None:
    disk.require_room(path.parent, path.stat().st_size, modest=True)
    # Otherwise a copy of everything passes through the system's temporary folder.
    database.execute("PRAGMA temp_store=MEMORY")
    database.execute("VACUUM")


def _truncate_log(database: sqlite3.Connection, wait_seconds: float) -> None:
    """A reader that began before the change still needs the old pages."""
    database.execute(f"PRAGMA busy_timeout={TRY_SECONDS * 1000:.0f}")
    deadline = time.monotonic() + wait_seconds
    while database.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]:
        if time.monotonic() > deadline:
            raise sqlite3.OperationalError("the database is busy")
        time.sleep(TRY_SECONDS)


def _stamp() -> Path:
    return folders.data() / STAMP


def _stat(path: Path) -> tuple[int, float]:
    """Its size and its time."""
    try:
        found = path.stat()
    except FileNotFoundError:
        return 0, 0
    return found.st_size, found.st_mtime
