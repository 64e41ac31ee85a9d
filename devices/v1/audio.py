"""`/v1/audio`: a device's own audio."""

import time
from typing import Any

from common.http.bodies import parse
from common.http.errors import ApiError
from devices import runtime
from devices.network.limits import Quota
from devices.v1.requests import NewAudioSession, bad_request
from devices.v1.socket import SessionSocket
from streams.engine.models.catalog import UnsupportedLanguage


class AudioConsumer(SessionSocket):
    @property
    def quota(self) -> Quota | None:
        """Only what comes over the network has one."""
        visit = self.scope["visit"]
        return runtime.current().network.quotas[visit.caller.key] if visit.address else None

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None) -> None:
        try:
            if quota := self.quota:
                quota.bytes.charge(len(text_data or bytes_data or b""), time.monotonic(), "bytes")
        except ApiError as error:
            # Audio that was not taken would leave a hole in the session.
            if self.session and self.session.active:
                self.session.fail(error.code, str(error))
            else:
                self.refuse(error)
        else:
            await super().receive(text_data, bytes_data)

    async def op_start(self, request: dict[str, Any]) -> None:
        if self.quota:
            self.quota.starts.charge(1, time.monotonic(), "session starts")
        asked = parse(NewAudioSession, request, bad_request)
        asked.language = _checked(asked.language)
        await self.before_start()
        sessions = runtime.current().sessions
        session = self.session = await sessions.start_audio(self.scope["visit"], asked, self.tell)
        self.tell({"type": "ready", "session": session.id, "max_bytes": session.max_bytes})

    def take_audio(self, frame: bytes) -> None:
        session = self.own_session()
        if session.finishing:
            raise ApiError(409, "no_session", "This session's audio has ended.")
        session.push(frame, time.monotonic())

    async def op_end(self, request: dict[str, Any]) -> None:
        self.own_session().end(time.monotonic())

    async def op_cancel(self, request: dict[str, Any]) -> None:
        self.own_session().cancel()


def _checked(name: str | None) -> str | None:
    try:
        return name and runtime.current().speech.engine.checked_language(name)
    except UnsupportedLanguage as error:
        raise bad_request(str(error)) from None
