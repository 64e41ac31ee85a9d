"""This app's part of the running server."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import streams.runtime
from devices.keyring import Keyring


class Runtime:
    def __init__(self) -> None:
        self.keyring = Keyring()


_current: Runtime | None = None


def current() -> Runtime:
    assert _current, "The server is not running."
    return _current


@asynccontextmanager
async def running() -> AsyncIterator[Runtime]:
    global _current
    _current = runtime = Runtime()
    await streams.runtime.current().database.follow(runtime.keyring.refresh)
    yield runtime
