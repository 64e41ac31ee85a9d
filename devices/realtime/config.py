"""A session's settings, and how an update changes them."""

from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from common.http.bodies import Model
from common.http.errors import ApiError
from common.http.replies import Json
from devices.openai import hints
from devices.openai.catalog import HELD_MODEL
from devices.realtime.formats import RATES, Encoding
from streams.api import choices
from streams.engine.engine import Engine
from streams.engine.live_turns.detector import TurnRule
from streams.engine.models.catalog import UnsupportedLanguage
from streams.engine.recognizer import Hints

# Nothing here judges whether a sentence is complete, so `semantic_vad` waits for a pause too.
SILENCE_BY_EAGERNESS = {"high": 500, "medium": 800, "auto": 800, "low": 1500}
# OpenAI detects no turns for these, so their clients commit. If both did, a commit could meet an
# empty buffer, and LiveKit gives up at that error.
CLIENT_COMMITS = ("gpt-realtime-whisper", "gpt-live-transcribe")
ERROR_CODES = {"extra_forbidden": "unknown_parameter", "missing": "missing_required_parameter"}
Name = Annotated[str, Field(max_length=200)]


def only_transcription(param: str) -> ApiError:
    message = (
        "Hexsite only transcribes. It does not answer, speak or translate. Connect with "
        '?intent=transcription, and use a session of the type "transcription".'
    )
    return ApiError(400, "transcription_only", message, param=param)


class Format(BaseModel):
    type: Encoding = Encoding.PCM
    rate: int | None = Field(default=None, exclude=True)

    @model_validator(mode="after")
    def _has_its_own_rate(self) -> Self:
        if self.rate not in (None, RATES[self.type]):
            raise ValueError(f"the rate of {self.type} is {RATES[self.type]}")
        return self


class Transcription(BaseModel):
    model: Name = HELD_MODEL
    language: Name | None = None
    languages: list[Name] | None = Field(default=None, max_length=100)
    keywords: list[Name] | None = Field(default=None, max_length=100)
    prompt: str = Field(default="", max_length=65_536)

    @property
    def hints(self) -> Hints:
        named = [self.language] if self.language else self.languages or []
        terms = hints.terms(self.keywords or ())
        prompt = hints.prompt(self.prompt, terms)
        return Hints(
            hints.one_language(named) or "", hints.expected(named), prompt=prompt, commands=terms
        )


class TurnDetection(BaseModel):
    type: Literal["server_vad", "semantic_vad"] = "server_vad"
    threshold: float = Field(default=TurnRule.threshold, ge=0, le=1)
    # It moves only the reported `audio_start_ms`, not what the model hears.
    prefix_padding_ms: int = Field(default=TurnRule.prefix_ms, ge=0, le=10_000)
    silence_duration_ms: int = Field(default=TurnRule.silence_ms, ge=0, le=60_000)
    eagerness: Literal["low", "medium", "high", "auto"] = Field(default="auto", exclude=True)

    @model_validator(mode="after")
    def _as_it_is_done(self) -> Self:
        if self.type == "semantic_vad":
            self.type, self.silence_duration_ms = "server_vad", SILENCE_BY_EAGERNESS[self.eagerness]
        return self

    @property
    def rule(self) -> TurnRule:
        return TurnRule(self.threshold, self.prefix_padding_ms, self.silence_duration_ms)


class Closed(BaseModel):
    """A misplaced format that was ignored would turn speech into noise."""

    model_config = ConfigDict(extra="forbid")


class Input(Closed):
    format: Format = Format()
    transcription: Transcription = Transcription()
    turn_detection: TurnDetection | None = TurnDetection()
    noise_reduction: Any = Field(default=None, exclude=True)


class Audio(Closed):
    input: Input = Input()


class Config(Closed):
    type: Literal["transcription"] = "transcription"
    audio: Audio = Audio()
    include: list[str] | None = None
    # A client may send back the session that it was given.
    id: Any = Field(default=None, exclude=True)
    object: Any = Field(default=None, exclude=True)

    def updated(self, changes: Any, engine: Engine) -> "Config":
        """What `changes` leaves out stays, and null is the default. Raises ApiError."""
        if not isinstance(changes, dict):
            raise ApiError(400, "invalid_value", "session must be an object.", param="session")
        if changes.get("type") not in (None, "transcription"):
            raise only_transcription("session.type")
        config = validated(Config, _merged(self.model_dump(), changes), "session")
        settings, before = config.audio.input, self.audio.input.transcription.model
        _check(settings.transcription, engine)
        model = settings.transcription.model
        newly_named = model != before and model.startswith(CLIENT_COMMITS)
        if newly_named and "turn_detection" not in changes["audio"]["input"]:
            settings.turn_detection = None
        return config

    def described(self, session_id: str) -> Json:
        fields, encoding = self.model_dump(mode="json"), self.audio.input.format.type
        if encoding is Encoding.PCM:
            fields["audio"]["input"]["format"]["rate"] = RATES[encoding]
        return {"id": session_id, "object": "realtime.transcription_session", **fields}


def validated(model: type[Model], fields: Json, *within: str) -> Model:
    try:
        return model.model_validate(fields)
    except ValidationError as error:
        first = error.errors()[0]
        param = ".".join([*within, *(str(part)[:64] for part in first["loc"])])
        code = ERROR_CODES.get(first["type"], "invalid_value")
        raise ApiError(400, code, f"{param}: {first['msg']}.", param=param) from None


def _merged(old: Json, changes: Json, depth: int = 3) -> Json:
    merged = dict(old)
    if changes.get("languages"):
        # An earlier single language would overrule them.
        merged.pop("language", None)
    for name, value in changes.items():
        if value is None and name != "turn_detection":
            merged.pop(name, None)
        elif isinstance(value, dict) and depth:
            before = old.get(name)
            merged[name] = _merged(before if isinstance(before, dict) else {}, value, depth - 1)
        else:
            merged[name] = value
    return merged


def _check(asked: Transcription, engine: Engine) -> None:
    """A name that is not one of ours, such as each of OpenAI's, means the model in use."""
    held, param = engine.held.model, "session.audio.input.transcription"
    if choices.named_model(engine, asked.model) not in (None, held):
        message = f"Live audio is read by the model in use, {held.title}. Ask for {HELD_MODEL}."
        raise ApiError(400, "model_not_found", message, param=f"{param}.model")
    try:
        for language in filter(None, [asked.language, *(asked.languages or ())]):
            engine.checked_language(language)
    except UnsupportedLanguage as error:
        raise ApiError(400, "unsupported_language", str(error), param=f"{param}.language") from None
