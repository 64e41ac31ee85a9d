"""Turns one track into entries, from wherever its last entry ends."""

import threading
from collections.abc import Callable
from contextlib import aclosing

from asgiref.sync import sync_to_async
from django.db import transaction
from django.db.models import Max

from meetings import queries
from meetings.errors import MeetingError
from meetings.models import Entry, Meeting
from meetings.search import index
from meetings.work import replay
from streams.engine.clips import Position, feed
from streams.engine.engine import Engine
from streams.engine.events import MODEL_CHANGED, Cancelled, Failed, Final, Segment
from streams.engine.recognizer import Hints
from streams.engine.scheduler import Priority
from streams.engine.text import one_line

# A meeting's row in the index is rewritten whole, so it is updated only each time the number of
# entries has grown by about an eighth.
INDEX_STEP_BITS = 4


async def transcribe_track(
    engine: Engine,
    meeting: Meeting,
    source: str,
    whole: threading.Event | None,
    on_progress: Callable[[int], None] = lambda done_ms: None,
) -> None:
    """Raises MeetingError if the model fails. It starts again only if the owner changes it."""
    while True:
        entries = meeting.entries.filter(source=source)
        done_ms = (await entries.aaggregate(end=Max("end_ms")))["end"] or 0
        pieces = replay.resume(meeting, source, done_ms, whole)
        events = feed(engine, pieces, Priority.BACKGROUND, "A meeting", Hints(meeting.language))
        async with aclosing(events):
            async for event in events:
                if isinstance(event, Segment):
                    await sync_to_async(_keep)(meeting, source, event, done_ms)
                elif isinstance(event, Position):
                    on_progress(done_ms + event.done_ms)
                elif isinstance(event, Cancelled):
                    raise MeetingError("It was cancelled.")
                elif isinstance(event, Final):
                    return
                elif isinstance(event, Failed) and event != MODEL_CHANGED:
                    raise MeetingError(event.message)


@transaction.atomic
def _keep(meeting: Meeting, source: str, segment: Segment, offset_ms: int) -> None:
    meeting.refresh_from_db(fields=["given_title"])
    entry_for(meeting, source, segment, offset_ms).save()
    count = meeting.entries.count()
    if count % 2 ** max(count.bit_length() - INDEX_STEP_BITS, 0) == 0:
        index.put(meeting, queries.transcript(meeting))


def entry_for(meeting: Meeting, source: str, segment: Segment, offset_ms: int = 0) -> Entry:
    return Entry(
        meeting=meeting,
        source=source,
        start_ms=offset_ms + segment.start_ms,
        end_ms=offset_ms + segment.end_ms,
        # A snippet's lines would read as other entries in the transcript's files.
        text=one_line(segment.text),
        words=[
            (one_line(w.text), offset_ms + w.start_ms, offset_ms + w.end_ms, w.confidence)
            for w in segment.words
        ],
    )
