"""Transcribing a complete meeting again. Bad requests raise MeetingError.

Whoever agrees to lose the edits passes their `editing.digest`, so that later ones are asked about.
"""

from django.db import transaction

from meetings import storage, tracks
from meetings.corrections import editing
from meetings.errors import MeetingError
from meetings.models import Entry, Job, Kind, Meeting, Status
from meetings.work import attribution
from streams.engine import marks
from streams.engine.languages import AUTO
from streams.engine.models.catalog import Model, from_stored

LINE_FIELDS = "source", "start_ms", "end_ms", "text", "words"


def model_of(job: Job) -> Model:
    return from_stored(job.arguments["model"])


def check(meeting: Meeting) -> None:
    if meeting.status != Status.COMPLETE:
        advice = " Use `hex meetings retry`." if meeting.status == Status.FAILED else ""
        raise MeetingError(f"Only a complete meeting can be transcribed again.{advice}")
    if not tracks.has_audio(meeting.folder):
        raise MeetingError("This meeting's audio is gone, so it can't be transcribed again.")


@transaction.atomic
def request(meeting: Meeting, model: Model, language: str, droppable_edits: str = "") -> None:
    meeting.refresh_from_db()
    check(meeting)
    _check_agreed(meeting, droppable_edits)
    arguments = {"model": model.name, "language": language, "droppable_edits": droppable_edits}
    Job.want(Kind.RETRANSCRIBE, arguments, meeting=meeting)
    if meeting.language:
        meeting.change(language=language, files_stale=True)


@transaction.atomic
def request_with_download(meeting: Meeting, held: Model) -> None:
    """For speech that no installed model knew. Edits are asked about once the result is there."""
    meeting.refresh_from_db()
    if needs_download(meeting):
        arguments = {"model": held.name, "language": AUTO, "droppable_edits": "", "download": True}
        Job.want(Kind.RETRANSCRIBE, arguments, meeting=meeting)


def needs_download(meeting: Meeting) -> bool:
    """Whether it can be read again for that reason, and is not being read already."""
    if meeting.status != Status.COMPLETE or not marks.lacks_model(meeting.warnings):
        return False
    job = meeting.job(Kind.RETRANSCRIBE)
    is_busy = job and (job.pending or job.state == Job.State.HELD)
    return not is_busy and tracks.has_audio(meeting.folder)


def cancel(meeting: Meeting) -> bool:
    """Also drops a transcript that is held, or the news of a failure. False if there was none."""
    unfinished = meeting.jobs.filter(kind=Kind.RETRANSCRIBE).exclude(state=Job.State.DONE)
    return bool(unfinished.delete()[0])


@transaction.atomic
def finish(job: Job, entries: list[Entry]) -> None:
    """The new transcript is held if it would drop edits that the owner has not agreed to lose."""
    if editing.digest(job.meeting) in ("", job.arguments["droppable_edits"]):
        job.end()
        _replace_transcript(job.meeting, entries)
    else:
        lines = [[getattr(entry, name) for name in LINE_FIELDS] for entry in entries]
        job.change(state=Job.State.HELD, result=lines)


@transaction.atomic
def accept(meeting: Meeting, droppable_edits: str) -> None:
    """Uses the new transcript that was held because of edits."""
    held = meeting.jobs.filter(kind=Kind.RETRANSCRIBE, state=Job.State.HELD)
    if not (job := held.first()):
        raise MeetingError("No new transcript is waiting.")
    _check_agreed(meeting, droppable_edits)
    fields = (dict(zip(LINE_FIELDS, line, strict=True)) for line in job.result)
    _replace_transcript(meeting, [Entry(meeting=meeting, **each) for each in fields])
    held.update(state=Job.State.DONE, result=[])


def _check_agreed(meeting: Meeting, droppable_edits: str) -> None:
    if editing.digest(meeting) not in ("", droppable_edits):
        raise MeetingError("Lines were edited since you were asked. This would drop them too.")


def _replace_transcript(meeting: Meeting, entries: list[Entry]) -> None:
    meeting.refresh_from_db()
    lines = attribution.carry_over(meeting, entries)
    attribution.keep_only(meeting, lines)
    meeting.drop_unused_speakers()
    # The earlier transcript had too little to tell who spoke.
    unknown = [line for line in lines if not line.said_by_id and not line.known_speaker]
    if 2 * len(unknown) > len(lines):
        meeting.want_speakers()
    storage.revise(meeting)
