"""Replaces, restores and removes a meeting's notes. Bad requests raise MeetingError."""

from django.db import transaction

from meetings import storage, times
from meetings.chat.note_basis import Basis
from meetings.errors import MeetingError
from meetings.models import Job, Kind, Meeting

MAX_PREVIOUS = 5


@transaction.atomic
def add(meeting: Meeting, title: str, summary: str, basis: Basis) -> None:
    """The current notes become the previous ones, unless they are the same."""
    versions = meeting.notes_versions
    versions.filter(title=title, summary=summary).delete()
    # Ids give the order, and notes that were brought back are now the latest.
    for replaced in versions.filter(current=True):
        replaced.delete()
        replaced.current = False
        replaced.save()
    # The longest stay, so that no run of poor answers pushes good notes out.
    if previous := list(versions.order_by("-id")):
        previous.remove(max(previous, key=lambda version: len(version.summary)))
        versions.filter(id__in=[version.id for version in previous[MAX_PREVIOUS - 1 :]]).delete()
    versions.create(**basis.version_fields(title, summary))
    _announce(meeting, notes_parts={})


@transaction.atomic
def restore(meeting: Meeting) -> None:
    """Goes one version back, and from the oldest round to the newest."""
    versions = meeting.notes_versions
    others = versions.filter(current=False).order_by("-id")
    older = others.filter(id__lt=versions.filter(current=True).values("id")[:1])
    if not (previous := older.first() or others.first()):
        raise MeetingError("This meeting has no previous notes.")
    versions.update(current=False)
    versions.filter(id=previous.id).update(current=True)
    meeting.jobs.filter(kind=Kind.NOTES, state=Job.State.FAILED).delete()
    _announce(meeting)


@transaction.atomic
def remove(meeting: Meeting) -> None:
    """For good, with the previous ones and any that are being written."""
    meeting.notes_versions.all().delete()
    meeting.jobs.filter(kind=Kind.NOTES).delete()
    storage.revise(
        meeting,
        notes_title="",
        notes_summary="",
        notes_at_ms=None,
        notes_outdated=False,
        notes_parts={},
    )


def _announce(meeting: Meeting, **fields: object) -> None:
    meeting.refresh_from_db(fields=["notes_at_ms"])
    at_ms = max(times.now_ms(), (meeting.notes_at_ms or 0) + 1)
    storage.revise(meeting, **fields, notes_at_ms=at_ms, notes_unannounced=True)
