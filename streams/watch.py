"""Notices what `hex` and the dashboard write to the database."""

import asyncio
import logging
import sqlite3
from collections.abc import Awaitable, Callable
from pathlib import Path

from django.db import DatabaseError

from streams.tasks import spawn

logger = logging.getLogger(__name__)

POLL_SECONDS = 0.25

Follower = Callable[[], Awaitable[None]]


class DatabaseWatch:
    """SQLite counts other connections' commits, and asking for the count takes microseconds."""

    def __init__(self, database: Path) -> None:
        self._connection = sqlite3.connect(database, timeout=0)
        self._followers: list[Follower] = []
        self.seen: int | None = None
        self._refresh: asyncio.Task[None] | None = None
        self.rule_queries: list[str] = []
        """SQL for the few rows that decide how a request is answered."""

        self._rules_applied: object = None

    async def follow(self, follower: Follower) -> None:
        """Calls `follower` now, and after each change."""
        await follower()
        self._followers.append(follower)
        self.look_again()

    def look_again(self) -> None:
        """Has the followers called soon, even if nothing is written."""
        self.seen = None

    async def catch_up(self) -> None:
        """Returns once every follower has seen what was committed before this call."""
        if self._refresh and not self._refresh.done():
            await asyncio.wait([self._refresh])
        if not self._refresh or self._refresh.done():
            version = self._version()
            if version == self.seen:
                return
            self.seen = version
            self._refresh = spawn(self._tell_followers())
        await asyncio.wait([self._refresh])

    async def catch_up_on_rules(self) -> None:
        """For requests, which must not wait for each line that a meeting or the log writes."""
        if self._rules() != self._rules_applied:
            await self.catch_up()

    async def run(self) -> None:
        try:
            while True:
                await asyncio.sleep(POLL_SECONDS)
                await self.catch_up()
        finally:
            self._connection.close()

    def _version(self) -> int | None:
        try:
            return int(self._connection.execute("PRAGMA data_version").fetchall()[0][0])
        except sqlite3.Error:
            return self.seen

    def _rules(self) -> object:
        try:
            return [self._connection.execute(query).fetchall() for query in self.rule_queries]
        except sqlite3.Error:
            return self._rules_applied

    async def _tell_followers(self) -> None:
        rules = self._rules()
        for follower in self._followers:
            try:
                await follower()
            except (DatabaseError, OSError) as error:
                logger.error("A change could not be applied: %s", error)
        self._rules_applied = rules
