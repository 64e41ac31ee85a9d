"""Brings the data folder up to date before a command uses it."""

from django.conf import settings
from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from filelock import FileLock

from streams import folders


def open_data_folder() -> None:
    folders.make_private(settings.DATA_DIR)
    # Two first commands at once would both create the tables.
    with FileLock(settings.DATA_DIR / "hexsite-migrate.lock"):
        executor = MigrationExecutor(connection)
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            call_command("migrate", verbosity=0, skip_checks=True)
