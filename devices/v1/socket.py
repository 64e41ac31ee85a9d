"""What the device API's two sockets share: ops, errors, and the session that they started."""

from typing import Any

from common.http.bodies import parse_object
from common.http.errors import ApiError
from devices import runtime
from devices.routes import V1_JSON
from devices.v1.audio_session import Session
from devices.v1.requests import bad_request
from streams.api.sockets import AudioSocket


class SessionSocket(AudioSocket):
    """An op named `start` is served by the method `op_start`."""

    session: Session | None = None

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None) -> None:
        try:
            if text_data is None:
                self.take_audio(bytes_data or b"")
            else:
                await self._obey(text_data)
        except ApiError as error:
            self.refuse(error)

    def take_audio(self, frame: bytes) -> None:
        raise bad_request("This socket takes JSON only.")

    async def op_ping(self, request: dict[str, Any]) -> None:
        self.tell({"type": "pong"})

    def own_session(self) -> Session:
        if self.session and self.session.active:
            return self.session
        raise ApiError(409, "no_session", "No session is running. Send start first.")

    async def before_start(self) -> None:
        if self.session and self.session.active:
            raise ApiError(409, "busy", "This socket's session is still active.")
        await runtime.current().speech.database.catch_up_on_rules()

    def left(self) -> None:
        if self.session:
            self.session.cancel()

    def refuse(self, error: ApiError) -> None:
        visit = self.scope["visit"]
        runtime.current().activity.note_refusal(visit.caller.name, visit.route, error.code)
        self.tell({"type": "error", "error": {"code": error.code, "message": str(error)}})

    async def _obey(self, text: str) -> None:
        request = parse_object(text) if len(text) <= V1_JSON.most_bytes else None
        if request is None:
            raise bad_request("Send a JSON object of 64 KB at most.")
        name = request.get("op")
        op = getattr(self, f"op_{name}", None) if isinstance(name, str) and name.isascii() else None
        if op is None:
            raise bad_request("Unknown op.")
        await op(request)
