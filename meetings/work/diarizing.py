"""Finds who spoke in a meeting's audio. Only progress is stored, so a crash just starts it over."""

from collections.abc import Iterator
from contextlib import suppress

from asgiref.sync import sync_to_async
from django.db import transaction

from meetings import queries, storage
from meetings.models import FINDING_SPEAKERS, MICROPHONE, SOURCES, Entry, Job, Meeting, Status
from meetings.work import replay
from meetings.work.attribution import CHANNELS, Findings
from streams.audio import pcm
from streams.engine.engine import Engine
from streams.engine.models.catalog import SPEAKERS, ModelError
from streams.engine.speakers import stage
from streams.engine.speakers.turns import Turn

LABEL = "A meeting's speakers"


async def fetch_models(engine: Engine) -> None:
    """Run it beside the transcription, to have them in time. A later search reports a failure."""
    with suppress(ModelError):
        await engine.prepare(SPEAKERS)


async def find_again(engine: Engine, job: Job) -> None:
    """The job for a complete meeting."""
    await sync_to_async(_revise)(job, await find(engine, job))


@transaction.atomic
def _revise(job: Job, findings: Findings) -> None:
    job.end()
    storage.revise_speakers(job.meeting, findings)


async def find(engine: Engine, job: Job) -> Findings:
    """A recording's two tracks are searched as one, so that one count covers everybody."""
    await (meeting := job.meeting).arefresh_from_db()
    wishes, count = meeting.speaker_wishes, meeting.speaker_count
    entries = await sync_to_async(queries.transcript)(meeting)
    spoken = {
        source: own
        for source in SOURCES
        if (own := [entry for entry in entries if entry.source == source])
        and not (source == MICROPHONE and meeting.microphone_is_owner)
    }
    if not spoken:
        return Findings(**wishes)
    apart = meeting.imported and len(spoken) > 1
    # A transcript does not wait for a download, unless the owner has asked for speakers.
    if not (meeting.status == Status.COMPLETE or count or engine.store.installed(SPEAKERS)):
        return Findings(**wishes, turns={s: [] for s in spoken if apart}, postponed=True)

    def report(done_ms: int) -> None:
        job.report(FINDING_SPEAKERS, done_ms, (1 if apart else len(spoken)) * meeting.duration_ms)

    report(0)
    if apart:
        rows = pcm.as_rows(replay.track(meeting, source) for source in SOURCES)
        found = await stage.find_speakers(
            engine, rows, LABEL, count=count, channels=[*CHANNELS.values()], on_progress=report
        )
        turns = {s: [t for t in found.turns if t.channel == CHANNELS[s]] for s in SOURCES}
        return Findings(**wishes, turns=turns, voiceprints=found.voiceprints)
    spans: dict[str, range] = {}
    pieces = _pieces(meeting, spoken, spans)
    found = await stage.find_speakers(engine, pieces, LABEL, count=count, on_progress=report)
    turns = {source: _within(found.turns, span) for source, span in spans.items()}
    return Findings(**wishes, turns=turns, voiceprints=found.voiceprints)


def _pieces(
    meeting: Meeting, spoken: dict[str, list[Entry]], spans: dict[str, range]
) -> Iterator[pcm.Samples]:
    """One track after the other. Notes in `spans` where each lies."""
    length = 0
    for source, entries in spoken.items():
        start, pieces = length, replay.track(meeting, source)
        if source == MICROPHONE and len(spoken) > 1:
            # A trace of the other side's echo between its lines is no further speaker.
            pieces = replay.only_during(entries, pieces)
        for piece in pieces:
            length += len(piece)
            yield piece
        spans[source] = range(pcm.to_ms(start), pcm.to_ms(length))


def _within(turns: tuple[Turn, ...], span: range) -> list[Turn]:
    """The turns of one track, on that track's clock."""
    return [
        Turn(turn.speaker, max(turn.start_ms - span.start, 0), turn.end_ms - span.start)
        for turn in turns
        if turn.end_ms > span.start and turn.start_ms < span.stop
    ]
