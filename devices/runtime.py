"""This app's part of the running server."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial

import dictation.runtime
from common.tasks import background
from devices.activity import ActivityLog
from devices.keyring import Keyring
from devices.network.network import Listen, Network
from devices.realtime import session as realtime
from devices.realtime.client_secrets import ClientSecrets
from devices.v1.sessions import Sessions
from dictation.desktop.interface import Problem


class Runtime:
    def __init__(self, desktop: dictation.runtime.Runtime, listen: Listen) -> None:
        self.speech = speech = desktop.speech
        self.keyring = Keyring()
        self.client_secrets = ClientSecrets(self.keyring)
        self.activity = ActivityLog()
        self.network = Network(listen, partial(self.activity.note_refusal, "(network)", "(any)"))
        self.sessions = Sessions(desktop, self.keyring)
        speech.database.rule_queries += [
            "SELECT * FROM devices_device",
            "SELECT * FROM devices_ownertoken",
        ]
        speech.presence.observers.append(self.activity.note_visit)
        speech.live.topics["network"] = lambda: self.network.state
        desktop.senders += [self.sessions.senders, partial(realtime.senders, speech.sessions)]
        desktop.checks.append(self._problems)

    async def follow_tokens(self) -> None:
        """Cuts off whoever has lost their token, or the permission that they are using."""
        try:
            await self.keyring.refresh()
        finally:
            presence = self.speech.presence
            # The dashboard has no token.
            for visit in [visit for visit in presence.visits.values() if visit.caller.key]:
                visit.caller = self.keyring.now(visit.caller) or visit.caller
                if not self.keyring.allows(visit.caller, visit.needs):
                    # A revocation has its one row already, however many connections it ends.
                    outcome = "permission_removed" if self.keyring.now(visit.caller) else "closed"
                    presence.end(visit, "cancelled" if visit.inside else outcome)
                    visit.cut()

    def _problems(self) -> list[Problem]:
        problem = self.network.problem
        return [Problem("Paired devices can't connect.", problem)] if problem else []


_current: Runtime | None = None


def current() -> Runtime:
    assert _current, "The server is not running."
    return _current


@asynccontextmanager
async def running(listen: Listen) -> AsyncIterator[Runtime]:
    global _current
    _current = runtime = Runtime(dictation.runtime.current(), listen)
    async with (
        background(runtime.activity.run()),
        background(runtime.network.keep_trying()),
    ):
        try:
            followers = runtime.follow_tokens, runtime.network.follow_settings
            async with runtime.speech.database.following(*followers):
                yield runtime
        finally:
            # Here, so that the log still hears how each visit ended.
            await runtime.speech.engine.close()
            await runtime.network.close()
