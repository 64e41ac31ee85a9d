"""The engine's events as the Hex protocol spells them."""

from common.http.replies import Json
from streams.engine.events import Cancelled, Event, Failed, Final, Partial, Segment


def segment(value: Segment) -> Json:
    return {
        "segment": value.index,
        "startMs": value.start_ms,
        "endMs": value.end_ms,
        "text": value.text,
    }


def final(value: Final) -> Json:
    segments = [segment(each) for each in value.segments]
    return {"text": value.text, "segments": segments, "durationMs": value.duration_ms}


def event(value: Event) -> Json:
    match value:
        case Partial(index, stable, tentative):
            # With Whisper, all of it is tentative.
            return {"type": "partial", "segment": index, "stable": stable, "tentative": tentative}
        case Segment():
            return {"type": "segment", **segment(value)}
        case Final():
            return {"type": "final", **final(value)}
        case Failed(code, message):
            return {"type": "error", "code": code, "message": message}
        case Cancelled():
            return {"type": "cancelled"}
