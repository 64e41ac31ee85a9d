"""Replaces, restores and removes a meeting's notes. Bad requests raise MeetingError."""

from django.db import transaction

from meetings import storage, times
from meetings.errors import MeetingError
from meetings.models import NOTES_IDLE, Meeting
from meetings.note_basis import Basis


@transaction.atomic
def add(meeting: Meeting, title: str, summary: str, basis: Basis) -> None:
    """The current notes become the previous ones, unless they are the same."""
    versions = meeting.notes_versions
    versions.filter(current=True, title=title, summary=summary).delete()
    if versions.filter(current=True).exists():
        versions.filter(current=False).delete()
        versions.update(current=False)
    versions.create(**basis.version_fields(title, summary))
    _announce(meeting, **NOTES_IDLE, notes_parts={})


@transaction.atomic
def restore(meeting: Meeting) -> None:
    """Swaps the current notes and the previous ones, so doing it again takes it back."""
    if not (previous := meeting.notes_versions.filter(current=False).first()):
        raise MeetingError("This meeting has no previous notes.")
    meeting.notes_versions.update(current=False)
    meeting.notes_versions.filter(id=previous.id).update(current=True)
    _announce(meeting)


@transaction.atomic
def remove(meeting: Meeting) -> None:
    """For good, with the previous ones and any that are being written."""
    meeting.notes_versions.all().delete()
    storage.revise(
        meeting,
        **NOTES_IDLE,
        notes_title="",
        notes_summary="",
        notes_at_ms=None,
        notes_outdated=False,
        notes_problem="",
        notes_parts={},
    )


def _announce(meeting: Meeting, **fields: object) -> None:
    meeting.refresh_from_db(fields=["notes_at_ms"])
    at_ms = max(times.now_ms(), (meeting.notes_at_ms or 0) + 1)
    storage.revise(meeting, **fields, notes_at_ms=at_ms, notes_problem="", notes_unannounced=True)
