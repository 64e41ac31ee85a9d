"""What follows a change to the database, whichever code made it: erasing, and the spare space.

It runs as a command ends, before a dashboard request is answered, and in the server's background.
"""

import asyncio
import logging
import time
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any

from django.db import connections
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.backends.signals import connection_created
from django.dispatch import receiver

from common import control, disk, erasing, scratch
from common.models import StoredSetting
from hexsite.trouble import STORAGE_ERRORS

logger = logging.getLogger(__name__)

LOOK_SECONDS = 2
WAIT_SECONDS = 2
# The background rests this many times as long as it has worked.
REST_FACTOR = 10
# To delete, the owner may need to sign in, to shorten a retention or to empty a key.
SPARE_TABLES = '"django_session"', '"auth_user"', f'"{StoredSetting._meta.db_table}"'


@dataclass
class Use:
    """What one command or request has done with the database."""

    opened: bool = False
    changed: bool = False
    committed: bool = False
    """Whether a change is known to last, even if the command then fails."""

    def commit(self) -> None:
        self.committed = True


_use: ContextVar[Use | None] = ContextVar("use", default=None)


@contextmanager
def after_command() -> Iterator[None]:
    _use.set(use := Use())
    succeeded = False
    try:
        yield
        succeeded = True
    finally:
        connections.close_all()
        # A command that failed without writing may have found the database damaged.
        if use.changed or (use.opened and succeeded):
            due = erasing.rewrite_is_due() and not control.is_running()
            if use.changed or due or erasing.words_removed.is_set():
                tell = use.committed or (use.changed and succeeded)
                _erase_before_exit(rewrite=due or erasing.is_small(), tell=tell)
        if use.opened or disk.spare.lent:
            disk.spare.refill()


@asynccontextmanager
async def after_request() -> AsyncIterator[None]:
    """In a large database, the slow steps are left to `run`."""
    _use.set(use := Use())
    yield
    if use.changed:
        await asyncio.to_thread(_erase_before_reply)


async def run(in_a_hurry: Callable[[], bool]) -> None:
    """For the server's own changes, and for what a request or a command left undone."""
    # A process may have been killed before its turn to merge.
    erasing.words_removed.set()
    while True:
        began = time.monotonic()
        if not in_a_hurry():
            await asyncio.to_thread(_look)
        await asyncio.sleep(max(LOOK_SECONDS, REST_FACTOR * (time.monotonic() - began)))


def _look() -> None:
    scratch.sweep()
    with suppress(*STORAGE_ERRORS):
        erasing.erase(merge=True, rewrite=erasing.rewrite_is_due() and not disk.is_recording())
    disk.spare.refill()


def _erase_before_reply() -> None:
    with suppress(*STORAGE_ERRORS):
        small = erasing.is_small()
        rewrite = small and not disk.is_recording()
        erasing.erase(merge=small, rewrite=rewrite, wait_seconds=WAIT_SECONDS)
    disk.spare.refill()


def _erase_before_exit(*, rewrite: bool, tell: bool) -> None:
    try:
        erasing.erase(merge=True, rewrite=rewrite, wait_seconds=WAIT_SECONDS)
    except STORAGE_ERRORS as error:
        with suppress(OSError):
            erasing.make_rewrite_due()
        if tell:
            logger.warning("Anything removed is erased from the disk later: %s", error)


@receiver(connection_created)
def _watch_statements(connection: BaseDatabaseWrapper, **_: object) -> None:
    if _execute not in connection.execute_wrappers:
        connection.execute_wrappers.insert(0, _execute)


def _execute(execute: Callable[..., Any], sql: str, params: Any, many: bool, context: Any) -> Any:
    if _may_use_spare(sql):
        disk.spare.lend()
    result = execute(sql, params, many, context)
    if use := _use.get():
        use.opened = True
        counted = context["cursor"].rowcount > 0
        # An INSERT may overwrite, and with RETURNING it has no count yet.
        use.changed |= counted or sql.startswith("INSERT")
        if counted and not use.committed:
            context["connection"].on_commit(use.commit)
    return result


def _may_use_spare(sql: str) -> bool:
    if sql.startswith("DELETE"):
        # That log deletes only as it adds.
        return '"devices_activity"' not in sql
    return sql.startswith(("INSERT", "UPDATE")) and any(name in sql for name in SPARE_TABLES)
