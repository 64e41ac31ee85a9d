"""Every route that takes a token, who may call it, and with what. Anything else is refused."""

import re
from dataclasses import dataclass
from functools import cached_property

from common.http.bodies import Body
from common.presence import Caller
from devices.network import limits
from streams.api.transcriptions import AUDIO_FILE

ANYONE, AUDIO, MIC, OWNER = None, "audio", "mic", "owner"
MEETINGS = "meetings"
# No HTTP method can have a space in it.
SOCKET = "GET (WebSocket)"

SMALL = Body(1024, "request-too-large")
JSON = Body(1024, "request-too-large", required=True)
LIVE_AUDIO = Body(262_144, "audio-too-large", required=True)
V1_JSON = Body(65_536, "payload_too_large", chunks_allowed=True)
MAX_UPLOADS = MAX_READS = 32
LARGEST_OPENAI_FILE = AUDIO_FILE.most_bytes
OPENAI_FORM = Body(
    LARGEST_OPENAI_FILE + 65_536, "payload_too_large", AUDIO_FILE.seconds, chunks_allowed=True
)
NETWORK_FORM = Body(limits.LARGEST_FILE + 65_536, "payload_too_large", 120, chunks_allowed=True)


@dataclass(frozen=True)
class Route:
    method: str
    path: str
    needs: str | None
    body: Body = SMALL
    lasting: bool = False
    """The owner sees it among the connected programs, and revoking its token ends it."""

    most_at_once: int | None = None
    """For each token."""

    owner_too: bool = False
    """The owner token may call it without the permission."""

    def needs_of(self, caller: Caller) -> str | None:
        return OWNER if self.owner_too and caller.is_owner else self.needs

    @cached_property
    def pattern(self) -> re.Pattern[str]:
        return re.compile(self.path.replace("{id}", "[^/]+"))


def _upload(path: str, form: Body, most_at_once: int) -> Route:
    return Route("POST", path, AUDIO, form, lasting=True, most_at_once=most_at_once)


ROUTES = (
    Route("GET", "/health", ANYONE),
    Route("GET", "/capabilities", ANYONE),
    Route("GET", "/models", ANYONE),
    Route("POST", "/models/{id}/prepare", OWNER, lasting=True),
    Route("POST", "/transcriptions", OWNER, AUDIO_FILE, lasting=True, most_at_once=MAX_UPLOADS),
    Route("POST", "/streams", OWNER, JSON),
    Route("POST", "/streams/{id}/audio", OWNER, LIVE_AUDIO),
    Route("GET", "/streams/{id}/events", OWNER, lasting=True),
    Route("POST", "/streams/{id}/finish", OWNER),
    Route("POST", "/streams/{id}/heartbeat", OWNER),
    Route("POST", "/streams/{id}/cancel", OWNER),
    Route("POST", "/dictations", OWNER, JSON),
    Route("GET", "/dictations/{id}/levels", OWNER, lasting=True),
    Route("GET", "/dictations/{id}/audio", OWNER, lasting=True),
    Route("POST", "/dictations/{id}/finish", OWNER),
    Route("POST", "/dictations/{id}/heartbeat", OWNER),
    Route("POST", "/dictations/{id}/cancel", OWNER),
    Route("GET", "/meetings/events", MEETINGS, lasting=True, owner_too=True),
    Route("GET", "/events", MEETINGS, lasting=True, owner_too=True),
    # Lasting, so that the owner's log has each reading.
    Route("GET", "/v1/meetings", MEETINGS, lasting=True, most_at_once=MAX_READS),
    Route("GET", "/v1/meetings/search", MEETINGS, lasting=True, most_at_once=MAX_READS),
    Route("GET", "/v1/meetings/{id}", MEETINGS, lasting=True, most_at_once=MAX_READS),
    Route("GET", "/v1/capabilities", ANYONE, V1_JSON),
    Route(SOCKET, "/v1/audio", AUDIO, V1_JSON, lasting=True),
    Route("GET", "/v1/models", ANYONE, V1_JSON),
    Route("GET", "/v1/models/{id}", ANYONE, V1_JSON),
    _upload("/v1/audio/transcriptions", OPENAI_FORM, MAX_UPLOADS),
    _upload("/v1/audio/translations", OPENAI_FORM, MAX_UPLOADS),
    Route(SOCKET, "/v1/realtime", AUDIO, V1_JSON, lasting=True),
    Route("POST", "/v1/realtime/client_secrets", AUDIO, V1_JSON),
    Route("POST", "/v1/sessions", MIC, V1_JSON),
    Route("GET", "/v1/sessions/{id}", MIC, V1_JSON),
    Route("POST", "/v1/sessions/{id}/stop", MIC, V1_JSON),
    Route("POST", "/v1/sessions/{id}/cancel", MIC, V1_JSON),
    Route(SOCKET, "/v1/ws", MIC, V1_JSON, lasting=True),
)
PAIR = Route("POST", "/v1/pair", ANYONE, Body(1024, "payload_too_large", chunks_allowed=True))
NETWORK_ROUTES = (
    PAIR,
    Route("GET", "/v1/capabilities", ANYONE, V1_JSON),
    Route(SOCKET, "/v1/audio", AUDIO, V1_JSON, lasting=True, most_at_once=limits.MAX_CONNECTIONS),
)
# What the switch `network.openai` adds to those.
OPENAI_ROUTES = (
    Route("GET", "/v1/models", ANYONE, V1_JSON),
    Route("GET", "/v1/models/{id}", ANYONE, V1_JSON),
    _upload("/v1/audio/transcriptions", NETWORK_FORM, limits.MAX_UPLOADS),
    _upload("/v1/audio/translations", NETWORK_FORM, limits.MAX_UPLOADS),
    Route(
        SOCKET, "/v1/realtime", AUDIO, V1_JSON, lasting=True, most_at_once=limits.MAX_CONNECTIONS
    ),
)
