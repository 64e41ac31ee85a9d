"""Takes the voiceprint of someone whom the owner asked to have remembered, from their lines."""

from collections.abc import Iterator

from asgiref.sync import sync_to_async
from django.db import transaction

from meetings.corrections import voices
from meetings.documents.talking import talking_ms
from meetings.errors import MeetingError
from meetings.models import SOURCES, Entry, Speaker, Voice
from meetings.work import diarizing, replay
from meetings.work.failures import reason_for
from streams.audio import pcm
from streams.engine.engine import Engine
from streams.engine.speakers import stage
from streams.engine.speakers.turns import Voiceprint

ENOUGH_MS = 120_000


async def learn(engine: Engine, speaker: Speaker) -> None:
    """A failure goes to the meeting's `speakers_problem`."""
    entries = await sync_to_async(_longest_lines)(speaker)
    try:
        found = await stage.find_speakers(
            engine, _pieces(speaker, entries), diarizing.LABEL, count=1
        )
        if not found.voiceprints:
            raise MeetingError("No clear speech was found in their lines.")
    except Exception as error:
        await sync_to_async(_give_up)(speaker, reason_for(error))
    else:
        speech_ms = talking_ms(entries)
        await sync_to_async(_remember)(speaker, found.voiceprints[0], speech_ms)


def _longest_lines(speaker: Speaker) -> list[Entry]:
    """Short ones are the likeliest to be somebody else's."""
    chosen, total_ms = [], 0
    for entry in sorted(speaker.entries.all(), key=lambda e: -e.duration_ms):
        if total_ms < ENOUGH_MS:
            chosen.append(entry)
            total_ms += entry.duration_ms
    return chosen


def _pieces(speaker: Speaker, entries: list[Entry]) -> Iterator[pcm.Samples]:
    for source in SOURCES:
        if own := [entry for entry in entries if entry.source == source]:
            pieces = replay.only_during(own, replay.track(speaker.meeting.folder, source))
            yield from (piece for piece in pieces if piece.any())


@transaction.atomic
def _remember(speaker: Speaker, voiceprint: Voiceprint, speech_ms: int) -> None:
    if wanted := Speaker.objects.filter(id=speaker.id, voice_wanted=True).first():
        stored = voiceprint.astype("<f4").tobytes()
        try:
            voices.learn(wanted, Voice(name=wanted.name, voiceprint=stored, speech_ms=speech_ms))
        except MeetingError as error:
            _give_up(wanted, str(error))


@transaction.atomic
def _give_up(speaker: Speaker, reason: str) -> None:
    if Speaker.objects.filter(id=speaker.id, voice_wanted=True).update(voice_wanted=False):
        problem = f"The voice of {speaker.label} could not be remembered. {reason}"
        speaker.meeting.change(speakers_problem=problem)
