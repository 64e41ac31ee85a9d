"""Brings the data folder up to date before a command uses it."""

import sqlite3
from contextlib import closing
from pathlib import Path

from django.conf import settings
from django.core.management import call_command
from django.db import DatabaseError, connection
from django.db.migrations.executor import MigrationExecutor
from filelock import FileLock

from common import control, disk, erasing, folders, scratch
from common.errors import OwnerError
from common.folders import database_file
from hexsite.backup import staging
from hexsite.trouble import DAMAGED
from meetings import layout
from meetings.recovery import leftovers


def backup_file() -> Path:
    return database_file().with_suffix(".before-upgrade.sqlite3")


def folder_lock() -> FileLock:
    """Held while the database is made, upgraded or restored."""
    return FileLock(settings.DATA_DIR / "hexsite-migrate.lock")


def open_data_folder() -> None:
    folders.make_private(settings.DATA_DIR)
    # Two first commands at once would both create the tables.
    with folder_lock():
        staging.settle()
        # The first connection makes this file, even to read.
        if not database_file().with_suffix(".sqlite3-shm").exists():
            disk.spare.lend(disk.A_LITTLE)
        executor = MigrationExecutor(connection)
        applied, graph = executor.loader.applied_migrations, executor.loader.graph
        if applied.keys() - graph.nodes.keys():
            raise OwnerError(
                f"{database_file()} was written by a newer Hexsite, and is left as it is. "
                "Upgrade Hexsite to open it."
            )
        if not applied:
            layout.set_uploads_aside()
            _migrate()
        elif executor.migration_plan(graph.leaf_nodes()):
            _upgrade()
        # With the copy go the logs that a kill leaves beside it.
        for path in settings.DATA_DIR.glob(f"{backup_file().name}*"):
            path.unlink()
    leftovers.clear()
    # Listed first, so that a server which starts meanwhile keeps its own.
    if (uploads := list(settings.DATA_DIR.glob("hexsite-uploads/*"))) and not control.is_running():
        for path in uploads:
            scratch.remove(path)


def require_sound_database() -> None:
    """Damage is better found at the start than by the one query that runs into it."""
    with connection.cursor() as cursor:
        if cursor.execute("PRAGMA quick_check(1)").fetchone() != ("ok",):
            raise DatabaseError(DAMAGED.format(database_file()))


def _upgrade() -> None:
    if control.is_running():
        raise OwnerError("An older Hexsite is running. Stop it, so that its data can be upgraded.")
    # Each migration is a transaction, so even after a kill the database is the better copy.
    backup_file().unlink(missing_ok=True)
    _copy(database_file(), backup_file())
    try:
        _migrate()
    except Exception as error:
        connection.close()
        _copy(backup_file(), database_file())
        backup_file().unlink()
        raise OwnerError(f"The database could not be upgraded, and is as it was: {error}") from None


def _migrate() -> None:
    erasing.make_rewrite_due()
    call_command("migrate", verbosity=0, skip_checks=True)


def _copy(source: Path, target: Path) -> None:
    with closing(sqlite3.connect(source)) as reading, closing(sqlite3.connect(target)) as writing:
        reading.backup(writing)
