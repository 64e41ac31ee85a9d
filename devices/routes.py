"""Every route that takes a token, and what may be sent to it. Anything else is refused."""

import re
from dataclasses import dataclass
from functools import cached_property

from streams.api.bodies import Body

SMALL = Body(1024, "request-too-large")
JSON = Body(1024, "request-too-large", required=True)
LIVE_AUDIO = Body(262_144, "audio-too-large", required=True)
AUDIO_FILE = Body(2 * 1024**3, "audio-too-large", seconds=900, required=True)


@dataclass(frozen=True)
class Route:
    method: str
    path: str
    body: Body = SMALL

    @cached_property
    def pattern(self) -> re.Pattern[str]:
        return re.compile(self.path.replace("{id}", "[^/]+"))


ROUTES = (
    Route("GET", "/health"),
    Route("GET", "/capabilities"),
    Route("GET", "/models"),
    Route("POST", "/models/{id}/prepare"),
    Route("POST", "/transcriptions", AUDIO_FILE),
    Route("POST", "/streams", JSON),
    Route("POST", "/streams/{id}/audio", LIVE_AUDIO),
    Route("GET", "/streams/{id}/events"),
    Route("POST", "/streams/{id}/finish"),
    Route("POST", "/streams/{id}/heartbeat"),
    Route("POST", "/streams/{id}/cancel"),
)


def at(path: str) -> list[Route]:
    return [route for route in ROUTES if route.pattern.fullmatch(path)]
