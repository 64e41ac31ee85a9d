"""Transcribing a complete meeting again. Bad requests raise MeetingError.

Whoever agrees to lose the edits passes their `editing.digest`, so that later ones are asked about.
"""

from django.db import transaction

from meetings import storage, tracks
from meetings.corrections import editing
from meetings.errors import MeetingError
from meetings.models import Entry, Meeting, Retranscription, Status
from meetings.work import attribution
from streams.engine.models.catalog import Model

FAILED = "Transcribing again failed, and the transcript is as it was."
LINE_FIELDS = "source", "start_ms", "end_ms", "text", "words"
State = Retranscription.State


def of(meeting: Meeting) -> Retranscription | None:
    return Retranscription.objects.filter(meeting=meeting).defer("lines").first()


def check(meeting: Meeting) -> None:
    if meeting.status != Status.COMPLETE:
        advice = " Use `hex meetings retry`." if meeting.status == Status.FAILED else ""
        raise MeetingError(f"Only a complete meeting can be transcribed again.{advice}")
    if not tracks.has_audio(meeting.folder):
        raise MeetingError("This meeting's audio is gone, so it can't be transcribed again.")


@transaction.atomic
def request(meeting: Meeting, model: Model, language: str, droppable_edits: str = "") -> None:
    """It takes the place of an earlier request, unless that is the same and still under way."""
    meeting.refresh_from_db()
    check(meeting)
    _check_agreed(meeting, droppable_edits)
    earlier = Retranscription.objects.filter(meeting=meeting)
    same = earlier.filter(model=model.name, language=language, state=State.WANTED)
    if not same.filter(droppable_edits=droppable_edits).exists():
        earlier.delete()
        earlier.create(
            meeting=meeting, model=model.name, language=language, droppable_edits=droppable_edits
        )


def cancel(meeting: Meeting) -> bool:
    """Also drops a transcript that is held, or the news of a failure. False if there was none."""
    unfinished = Retranscription.objects.filter(meeting=meeting).exclude(state=State.DONE)
    return bool(unfinished.delete()[0])


@transaction.atomic
def finish(job: Retranscription, entries: list[Entry]) -> None:
    wanted = Retranscription.objects.filter(id=job.id, state=State.WANTED)
    if not wanted.exists():
        return
    if editing.digest(job.meeting) in ("", job.droppable_edits):
        _replace_transcript(job.meeting, entries)
    else:
        lines = [[getattr(entry, name) for name in LINE_FIELDS] for entry in entries]
        wanted.update(state=State.HELD, lines=lines, worker="")


@transaction.atomic
def accept(meeting: Meeting, droppable_edits: str) -> None:
    """Uses the new transcript that was held because of edits."""
    if not (job := Retranscription.objects.filter(meeting=meeting, state=State.HELD).first()):
        raise MeetingError("No new transcript is waiting.")
    _check_agreed(meeting, droppable_edits)
    fields = (dict(zip(LINE_FIELDS, line, strict=True)) for line in job.lines)
    _replace_transcript(meeting, [Entry(meeting=meeting, **each) for each in fields])


def _check_agreed(meeting: Meeting, droppable_edits: str) -> None:
    if editing.digest(meeting) not in ("", droppable_edits):
        raise MeetingError("Lines were edited since you were asked. This would drop them too.")


def _replace_transcript(meeting: Meeting, entries: list[Entry]) -> None:
    meeting.refresh_from_db()
    lines = attribution.carry_over(meeting, entries)
    attribution.keep_only(meeting, lines)
    meeting.drop_unused_speakers()
    Retranscription.objects.filter(meeting=meeting).update(state=State.DONE, lines=[], worker="")
    # The earlier transcript had too little to tell who spoke.
    unknown = [line for line in lines if not line.said_by_id and not line.known_speaker]
    if 2 * len(unknown) > len(lines):
        meeting.change(speakers_wanted=True, speakers_problem="")
    storage.revise(meeting)
