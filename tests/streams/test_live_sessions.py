import asyncio
from unittest.mock import Mock

import pytest

from common.http.errors import ApiError
from common.presence import Caller, Presence
from streams.engine.slot import State
from streams.pages.microphone import DOOR
from streams.sessions import session as rules
from streams.sessions.admission import LiveSessions
from streams.sessions.session import LEASE_EXPIRED, LiveSession
from tests.support.hex import PATIENCE


def test_a_door_gets_its_cap_its_lease_and_its_place_among_the_connected(monkeypatch):
    async def use_the_door():
        presence = Presence()
        sessions = LiveSessions(Mock(quitting=False, held=Mock(state=State.READY)), presence)

        def admit():
            sessions.admit(DOOR, session := LiveSession(Caller("", "A tab")))
            return session

        first, *_ = [admit() for _ in range(DOOR.cap.max_live())]
        with pytest.raises(ApiError, match="Too many"):
            admit()
        assert [visit.route for visit in presence.visits.values()] == [DOOR.route] * 4
        presence.visits[1].cut()
        assert first.ending == rules.Cancelled()
        monkeypatch.setattr(rules, "LEASE_SECONDS", 0.01)
        assert await admit().ended(PATIENCE) == LEASE_EXPIRED
        assert (len(presence.visits), first in sessions.of(LiveSession)) == (3, False)

    asyncio.run(use_the_door())
