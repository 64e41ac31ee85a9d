"""This app's part of the running server."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import streams.runtime
from devices.activity import ActivityLog
from devices.keyring import Keyring
from devices.v1.sessions import Sessions
from streams.tasks import background


class Runtime:
    def __init__(self, speech: streams.runtime.Runtime) -> None:
        self.speech = speech
        self.keyring = Keyring()
        self.activity = ActivityLog()
        self.sessions = Sessions(speech, self.keyring)
        speech.presence.observers.append(self.activity.note_visit)

    async def follow_tokens(self) -> None:
        """Cuts off whoever has lost their token, or the permission that they are using."""
        try:
            await self.keyring.refresh()
        finally:
            presence = self.speech.presence
            for visit in list(presence.visits.values()):
                visit.caller = self.keyring.now(visit.caller) or visit.caller
                if not self.keyring.allows(visit.caller, visit.needs):
                    presence.end(visit, "revoked")
                    visit.cut()


_current: Runtime | None = None


def current() -> Runtime:
    assert _current, "The server is not running."
    return _current


@asynccontextmanager
async def running() -> AsyncIterator[Runtime]:
    global _current
    _current = runtime = Runtime(streams.runtime.current())
    await runtime.speech.database.follow(runtime.follow_tokens)
    async with background(runtime.activity.run()):
        try:
            yield runtime
        finally:
            # Here, so that the log still hears how each visit ended.
            await runtime.speech.engine.close()
