"""Takes the voiceprint of someone whom the owner asked to have remembered, from their lines."""

from collections.abc import Iterator

from asgiref.sync import sync_to_async
from django.db import transaction

from meetings.corrections import voices
from meetings.documents.speaker_shares import talking_ms
from meetings.errors import MeetingError
from meetings.models import SOURCES, Entry, Job, Meeting, Speaker, Voice
from meetings.work import diarizing, replay
from streams.audio import pcm
from streams.engine.engine import Engine
from streams.engine.speakers import stage
from streams.engine.speakers.turns import Voiceprint

ENOUGH_MS = 120_000


async def learn(engine: Engine, job: Job) -> None:
    speaker = await Speaker.objects.aget(jobs=job)
    entries = await sync_to_async(_longest_lines)(speaker)
    pieces = _pieces(job.meeting, entries)
    found = await stage.find_speakers(engine, pieces, diarizing.LABEL, count=1)
    if not found.voiceprints:
        raise MeetingError("No clear speech was found in their lines.")
    await sync_to_async(_remember)(job, speaker, found.voiceprints[0], talking_ms(entries))


def _longest_lines(speaker: Speaker) -> list[Entry]:
    """Short ones are the likeliest to be somebody else's."""
    chosen, total_ms = [], 0
    for entry in sorted(speaker.entries.all(), key=lambda e: -e.duration_ms):
        if total_ms < ENOUGH_MS:
            chosen.append(entry)
            total_ms += entry.duration_ms
    return chosen


def _pieces(meeting: Meeting, entries: list[Entry]) -> Iterator[pcm.Samples]:
    for source in SOURCES:
        if own := [entry for entry in entries if entry.source == source]:
            pieces = replay.only_during(own, replay.track(meeting, source))
            yield from (piece for piece in pieces if piece.any())


@transaction.atomic
def _remember(job: Job, speaker: Speaker, voiceprint: Voiceprint, speech_ms: int) -> None:
    job.end()
    speaker.refresh_from_db()
    stored = voiceprint.astype("<f4").tobytes()
    voices.learn(speaker, Voice(name=speaker.name, voiceprint=stored, speech_ms=speech_ms))
