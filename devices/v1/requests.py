"""What a device may ask of a new session."""

from typing import Any, Literal

from pydantic import BaseModel, Field

from common.http.bodies import parse
from common.http.errors import ApiError
from streams.audio import pcm
from streams.styles.style import Style

DEFAULT_SECONDS = 60
MAX_SECONDS = 120
AUDIO_FORMAT = {"format": "pcm_s16le", "sample_rate": pcm.SAMPLE_RATE, "channels": 1}


class NewSession(BaseModel):
    max_seconds: float = Field(DEFAULT_SECONDS, ge=1, le=MAX_SECONDS)
    style_name: Literal["prose", "chat", "terminal", "verbatim"] | None = Field(None, alias="style")

    @property
    def style(self) -> Style:
        return Style(self.style_name or Style.VERBATIM)


class NewAudioSession(NewSession):
    format: Literal["pcm_s16le"] = "pcm_s16le"
    sample_rate: float = Field(pcm.SAMPLE_RATE, ge=pcm.SAMPLE_RATE, le=pcm.SAMPLE_RATE)
    channels: float = Field(1, ge=1, le=1)
    deliver: Literal["none", "insert"] = "none"
    language: str | None = None
    concurrent: bool = False


def bad_request(message: str) -> ApiError:
    return ApiError(400, "bad_request", message)


def new_session(request: dict[str, Any] | bytes) -> NewSession:
    return parse(NewSession, request, bad_request)


# These two are kept for programs written for version 0.1.
def max_seconds_of(request: dict[str, Any] | bytes) -> float:
    return new_session(request).max_seconds


def wants_typing(request: dict[str, Any]) -> bool:
    return parse(NewAudioSession, request, bad_request).deliver == "insert"
