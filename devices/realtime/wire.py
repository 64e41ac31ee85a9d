"""The events that the server sends, in OpenAI's shapes."""

import secrets

from common.http.errors import ApiError
from common.http.replies import Json
from devices import dialects
from devices.openai import hints, probabilities
from streams.engine.events import Failed, Final
from streams.engine.live_turns.turn import (
    Answered,
    Committed,
    Delta,
    SpeechStarted,
    SpeechStopped,
    TurnEvent,
)

TRANSCRIPTION = "conversation.item.input_audio_transcription"
LOGPROBS = "item.input_audio_transcription.logprobs"


def new_id(kind: str) -> str:
    return f"{kind}_{secrets.token_hex(10)}"


def event(kind: str, **fields: object) -> Json:
    return {"type": kind, "event_id": new_id("event"), **fields}


def error(problem: ApiError, cause: str | None = None) -> Json:
    """`cause` is the `event_id` of the client's event."""
    return event("error", error={**dialects.in_openai(problem)[1], "event_id": cause})


def as_error(failure: Failed) -> ApiError:
    return ApiError(503, failure.code, failure.message, reason=failure.reason)


class Items:
    """Words what happens to turns, which the protocol calls items."""

    def __init__(self) -> None:
        self.beta = self.logprobs = False
        self._prefix = new_id("item")
        self._committed: str | None = None
        self._answered: str | None = None

    def events(self, happened: TurnEvent) -> list[Json]:
        turn = happened.turn
        item_id = f"{self._prefix}_{turn.number}"
        match happened:
            case SpeechStarted():
                kind = "input_audio_buffer.speech_started"
                return [event(kind, item_id=item_id, audio_start_ms=turn.start_ms)]
            case SpeechStopped(at_ms=at_ms):
                kind = "input_audio_buffer.speech_stopped"
                return [event(kind, item_id=item_id, audio_end_ms=at_ms)]
            case Committed():
                return self._commit(item_id)
            case Delta(text=text):
                kind = f"{TRANSCRIPTION}.delta"
                return [event(kind, item_id=item_id, content_index=0, delta=text)]
            case Answered(result=result):
                return self._answer(item_id, result, ((turn.end_ms or 0) - turn.start_ms) / 1000)

    def _commit(self, item_id: str) -> list[Json]:
        previous, self._committed = self._committed, item_id
        added = "conversation.item.created" if self.beta else "conversation.item.added"
        return [
            event("input_audio_buffer.committed", item_id=item_id, previous_item_id=previous),
            event(added, item=_item(item_id, None), previous_item_id=previous),
        ]

    def _answer(self, item_id: str, result: Final | Failed, seconds: float) -> list[Json]:
        previous, self._answered = self._answered, item_id
        about = {"item_id": item_id, "content_index": 0}
        if isinstance(result, Failed):
            described = dialects.in_openai(as_error(result))[1]
            return [event(f"{TRANSCRIPTION}.failed", **about, error=described)]
        usage = {"type": "duration", "seconds": seconds}
        heard = {"transcript": result.text, **hints.heard(result.language)}
        heard |= probabilities.logprobs(result.segments) if self.logprobs else {}
        completed = event(f"{TRANSCRIPTION}.completed", **about, **heard, usage=usage)
        item = _item(item_id, result.text)
        done = event("conversation.item.done", item=item, previous_item_id=previous)
        return [completed] if self.beta else [completed, done]


def _item(item_id: str, transcript: str | None) -> Json:
    return {
        "id": item_id,
        "object": "realtime.item",
        "type": "message",
        "status": "completed",
        "role": "user",
        "content": [{"type": "input_audio", "transcript": transcript}],
    }
