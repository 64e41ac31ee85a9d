"""The refusals and streamed events that OpenAI's file routes share."""

from collections.abc import AsyncGenerator, Callable
from contextlib import aclosing

from common.http.errors import ApiError
from common.http.replies import Json
from devices import dialects
from devices.openai import probabilities
from devices.openai.diarized import Labeller
from streams.engine import text
from streams.engine.clips import Position
from streams.engine.events import Final, Segment
from streams.transcript import FileEvents, warnings_of


def bad_field(field: str, message: str) -> ApiError:
    return ApiError(400, "bad_request", message, param=field)


async def deltas(
    event: Position | Segment | Final,
    rest: FileEvents,
    labeller: Labeller | None,
    extra: Callable[[Final], Json],
    logprobs: bool,
) -> AsyncGenerator[Json]:
    previous = ""
    try:
        async with aclosing(rest):
            while not isinstance(event, Final):
                if isinstance(event, Segment) and labeller:
                    for segment in labeller.segments([event]):
                        yield {**_delta(previous, segment["text"]), "segment_id": segment["id"]}
                        previous = segment["text"]
                        yield segment
                elif isinstance(event, Segment):
                    tokens = probabilities.logprobs([event], previous) if logprobs else {}
                    yield {**_delta(previous, event.text), **tokens}
                    previous = event.text
                event = await anext(rest)
        done = {"type": "transcript.text.done", "text": event.text}
        yield {**done, **warnings_of(event), **extra(event)}
    except ApiError as error:
        yield {"type": "error", "error": dialects.in_openai(error)[1]}


def _delta(previous: str, segment: str) -> Json:
    return {"type": "transcript.text.delta", "delta": text.continuing(previous, segment)}
