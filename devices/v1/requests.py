"""What a device may ask of a new session."""

from typing import Literal

from pydantic import BaseModel, Field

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
