"""Finds who spoke in a meeting's audio. Only progress is stored, so a crash just starts it over."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from asgiref.sync import sync_to_async
from django.db import DatabaseError

from meetings import queries, workers
from meetings.models import MICROPHONE, SOURCES, Entry, Meeting, Status
from meetings.work import replay
from meetings.work.attribution import Findings
from meetings.work.failures import reason_for
from meetings.work.watching import Withdrawn, percent, while_wanted
from streams.audio import pcm
from streams.engine.engine import Engine
from streams.engine.models.catalog import SPEAKERS, ModelError
from streams.engine.speakers import stage
from streams.engine.speakers.turns import Turn

LABEL = "A meeting's speakers"
REPORT_SECONDS = 1


async def fetch_models(engine: Engine) -> None:
    """Run it beside the transcription, to have them in time. A later search reports a failure."""
    with suppress(ModelError):
        await engine.prepare(SPEAKERS)


async def find(engine: Engine, meeting: Meeting) -> Findings:
    """A failure is the findings' `problem`. If the owner's wishes change, it starts over.

    Raises Meeting.DoesNotExist if the meeting is deleted meanwhile, and Withdrawn if the
    owner cancels the search of a complete one.
    """
    try:
        await sync_to_async(meeting.change)(speakers_worker=workers.identity(), speakers_progress=0)
        while not (findings := await _Search(meeting).run(engine)):
            pass
        return findings
    finally:
        with suppress(DatabaseError):
            await sync_to_async(meeting.change)(speakers_worker="")


class _Search:
    """Two tracks are searched as one recording, so that one count covers everybody."""

    def __init__(self, meeting: Meeting) -> None:
        self._meeting = meeting
        self._spans: dict[str, range] = {}
        self._done_ms = 0

    async def run(self, engine: Engine) -> Findings | None:
        """None if the owner's wishes changed first."""
        meeting, wishes = self._meeting, await self._wishes()
        entries = await sync_to_async(queries.transcript)(meeting)
        spoken = {
            source: own
            for source in SOURCES
            if (own := [entry for entry in entries if entry.source == source])
            and not (source == MICROPHONE and meeting.microphone_is_owner)
        }
        if not spoken:
            return wishes
        # A transcript does not wait for a download, unless the owner has asked for speakers.
        asked = meeting.status == Status.COMPLETE or wishes.count
        if not (asked or engine.store.installed(SPEAKERS)):
            return replace(wishes, postponed=True)

        async def report() -> bool:
            await self._report(len(spoken) * meeting.duration_ms)
            return await self._wishes() == wishes

        return await while_wanted(self._search(engine, spoken, wishes), report, REPORT_SECONDS)

    async def _search(
        self, engine: Engine, spoken: dict[str, list[Entry]], wishes: Findings
    ) -> Findings:
        try:
            found = await stage.find_speakers(
                engine, self._pieces(spoken), LABEL, count=wishes.count, on_progress=self._advance
            )
        except Exception as error:
            return replace(wishes, problem=reason_for(error))
        turns = {source: _within(found.turns, span) for source, span in self._spans.items()}
        return replace(wishes, turns=turns, voiceprints=found.voiceprints)

    def _pieces(self, spoken: dict[str, list[Entry]]) -> Iterator[pcm.Samples]:
        length = 0
        for source, entries in spoken.items():
            start, pieces = length, replay.track(self._meeting.folder, source)
            if source == MICROPHONE and len(spoken) > 1:
                # Between its own lines it hears the other side, whose echo is no further speaker.
                pieces = replay.only_during(entries, pieces)
            for piece in pieces:
                length += len(piece)
                yield piece
            self._spans[source] = range(pcm.to_ms(start), pcm.to_ms(length))

    def _advance(self, done_ms: int) -> None:
        self._done_ms = done_ms

    async def _report(self, total_ms: int) -> None:
        if (progress := percent(self._done_ms, total_ms)) != self._meeting.speakers_progress:
            with suppress(DatabaseError):
                await sync_to_async(self._meeting.change)(speakers_progress=progress)

    async def _wishes(self) -> Findings:
        fields = ["speaker_count", "shared_microphone", "speakers_wanted"]
        await self._meeting.arefresh_from_db(fields=fields)
        if self._meeting.status == Status.COMPLETE and not self._meeting.speakers_wanted:
            raise Withdrawn
        return Findings(self._meeting.speaker_count, self._meeting.shared_microphone)


def _within(turns: tuple[Turn, ...], span: range) -> list[Turn]:
    """The turns of one track, on that track's clock."""
    return [
        Turn(turn.speaker, max(turn.start_ms - span.start, 0), turn.end_ms - span.start)
        for turn in turns
        if turn.end_ms > span.start and turn.start_ms < span.stop
    ]
