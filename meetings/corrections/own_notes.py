"""The notes and bookmarks that the owner adds to a meeting. Bad requests raise MeetingError."""

import hashlib

from django.db import transaction

from common.wording import clock
from meetings import storage
from meetings.errors import Conflict, MeetingError
from meetings.models import Bookmark, Kind, Meeting, Status, clean_title
from streams.engine.text import without_controls

MAX_LENGTH = 100_000
MAX_BOOKMARKS = 500


def version(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]


@transaction.atomic
def save(meeting: Meeting, text: str, expected_version: str | None = None) -> None:
    """Raises Conflict unless the stored notes have that `version`. Updates `meeting`."""
    if len(text) > MAX_LENGTH:
        raise MeetingError(f"Your notes can have {MAX_LENGTH:,} characters at most.")
    _refresh(meeting)
    if (text := _cleaned(text)) == meeting.own_notes:
        return
    if expected_version not in (None, version(meeting.own_notes)):
        raise Conflict("These notes were changed somewhere else.")
    storage.revise(meeting, own_notes=text)


@transaction.atomic
def append(meeting: Meeting, line: str) -> None:
    _refresh(meeting)
    save(meeting, "\n".join(filter(None, (meeting.own_notes.rstrip("\n"), line))))


@transaction.atomic
def allow_use(meeting: Meeting, allowed: bool) -> None:
    """Says whether the chat model is shown these notes and the bookmarks."""
    _refresh(meeting)
    if allowed == meeting.use_own_notes:
        return
    if not allowed and (job := meeting.job(Kind.NOTES)) and job.running:
        job.delete()
    storage.revise(meeting, use_own_notes=allowed, notes_parts={})


@transaction.atomic
def add_bookmark(meeting: Meeting, label: str = "", at_ms: int | None = None) -> Bookmark:
    """Without a time, it marks the present moment of a recording."""
    _refresh(meeting)
    if at_ms is None:
        if meeting.state != Status.RECORDING:
            raise MeetingError("This meeting is not being recorded, so the bookmark needs a time.")
        at_ms = meeting.duration_ms
    if at_ms // 1000 > meeting.duration_ms // 1000:
        raise MeetingError(f"This meeting ends at {clock(meeting.duration_ms)}.")
    if meeting.bookmarks.count() >= MAX_BOOKMARKS:
        raise MeetingError(f"A meeting has {MAX_BOOKMARKS} bookmarks at most.")
    # Not get_or_create: clearing a label can leave two that are alike.
    fields = {"at_ms": at_ms, "label": clean_title(label)}
    bookmark = meeting.bookmarks.filter(**fields).first() or meeting.bookmarks.create(**fields)
    storage.revise(meeting)
    return bookmark


@transaction.atomic
def label_bookmark(meeting: Meeting, bookmark_id: int, label: str) -> None:
    if meeting.bookmarks.filter(id=bookmark_id).update(label=clean_title(label)):
        storage.revise(meeting)


@transaction.atomic
def remove_bookmark(meeting: Meeting, bookmark_id: int) -> None:
    if meeting.bookmarks.filter(id=bookmark_id).delete()[0]:
        storage.revise(meeting)


def _refresh(meeting: Meeting) -> None:
    try:
        meeting.refresh_from_db()
    except Meeting.DoesNotExist:
        raise MeetingError("This meeting was deleted.") from None


def _cleaned(text: str) -> str:
    """Spaces, tabs and empty lines stay, since the owner may be in the middle of typing."""
    # The added line break keeps `splitlines` from dropping the owner's last one.
    lines = f"{text}\r\n".splitlines()
    return "\n".join("\t".join(map(without_controls, line.split("\t"))) for line in lines)
