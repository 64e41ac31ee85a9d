"""Reads a track back for the models, a piece at a time, whether or not it has been compressed."""

import threading
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import numpy as np

from meetings import tracks
from meetings.errors import MeetingError
from meetings.models import MICROPHONE, SOURCES, SYSTEM, Entry, Meeting
from meetings.work.echo.canceller import cancel
from streams.audio import pcm
from streams.audio.files import AudioFile

SAMPLES_PER_MS = pcm.SAMPLE_RATE // 1000
# The echo canceller learns the room from this much audio before the point where work resumes.
WARM_UP_MS = 15_000


def track(meeting: Meeting, source: str) -> Iterator[pcm.Samples]:
    """A recorded microphone's comes without the echo of the other side."""
    pieces = stored(meeting.folder, source)
    if source == MICROPHONE and not meeting.imported and SYSTEM in sources(meeting.folder):
        pieces = cancel(pieces, stored(meeting.folder, SYSTEM))
    yield from pieces


def resume(
    meeting: Meeting, source: str, from_ms: int, whole: threading.Event | None
) -> Iterator[pcm.Samples]:
    """The same for an open meeting, from any point. For `whole`, see `tracks.read`."""
    folder = meeting.folder
    if source != MICROPHONE or meeting.imported or SYSTEM not in tracks.present(folder):
        yield from tracks.read(folder, source, from_ms, whole)
        return
    start_ms = max(from_ms - WARM_UP_MS, 0)
    unwanted = (from_ms - start_ms) * SAMPLES_PER_MS
    heard, played = (tracks.read(folder, each, start_ms, whole) for each in (MICROPHONE, SYSTEM))
    for piece in cancel(heard, played):
        if len(piece) > unwanted or not len(piece):
            yield piece[unwanted:]
        unwanted = max(unwanted - len(piece), 0)


def stored(folder: Path, source: str) -> Iterator[pcm.Samples]:
    if source in tracks.present(folder):
        yield from tracks.read(folder, source)
        return
    # A meeting with one track has one channel, whichever track that is.
    with compressed(folder, SOURCES.index(source)) as audio:
        yield from audio.pieces()


def sources(folder: Path) -> list[str]:
    """The tracks that there are. A single one is the microphone's."""
    if present := tracks.present(folder):
        return present
    with compressed(folder) as audio:
        return list(SOURCES[: audio.open().channels])


def only_during(entries: Iterable[Entry], pieces: Iterable[pcm.Samples]) -> Iterator[pcm.Samples]:
    """Silences the audio between these entries, and ends with the last."""
    spans = deque(sorted((e.start_ms * SAMPLES_PER_MS, e.end_ms * SAMPLES_PER_MS) for e in entries))
    position = 0
    for piece in pieces:
        while spans and spans[0][1] <= position:
            spans.popleft()
        if not spans:
            return
        kept = np.zeros_like(piece)
        for start, end in spans:
            if start >= position + len(piece):
                break
            inside = slice(max(start - position, 0), max(end - position, 0))
            kept[inside] = piece[inside]
        yield kept
        position += len(piece)


@contextmanager
def compressed(folder: Path, channel: int = 0) -> Iterator[AudioFile]:
    path = folder / tracks.COMPRESSED
    try:
        with path.open("rb") as file, closing(AudioFile(file, channel=channel)) as audio:
            yield audio
    except FileNotFoundError:
        raise MeetingError("Its audio is gone.") from None
    except pcm.InvalidAudio:
        raise MeetingError("Its audio is damaged.") from None
