"""Lists meetings again whose files outlasted the database. Their files are left as they are."""

import json
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from django.db import transaction

from common.files import sync_folder
from meetings import layout, queries, retention, times, tracks
from meetings.chat import note_basis
from meetings.errors import MeetingError
from meetings.models import OPEN, Bookmark, Entry, Job, Kind, Meeting, Status, Upload, root
from meetings.recovery import leftovers, manifest, salvage
from meetings.recovery.manifest import Manifest
from meetings.search import index
from meetings.settings import RETENTION


@dataclass
class Outcome:
    meetings: list[Meeting] = field(default_factory=list)
    salvaged: int = 0
    """How many of them had no manifest that could be read."""

    uploads: int = 0
    skipped: dict[str, str] = field(default_factory=dict)
    """The reason, by the folder's name."""


def rebuild() -> Outcome:
    outcome = Outcome()
    leftovers.clear()
    for folder in layout.unlisted():
        try:
            _recover(folder, outcome)
        except (MeetingError, OSError) as error:
            outcome.skipped[folder.name] = str(error)
        except ValueError:
            outcome.skipped[folder.name] = "Its files are damaged."
    outcome.uploads = sum(map(_queue_again, layout.unlisted_uploads()))
    return outcome


@transaction.atomic
def _recover(folder: Path, outcome: Outcome) -> None:
    # An import, a deletion or another rebuild may have been under way.
    if Meeting.objects.filter(id=folder.name).exists() or not folder.exists():
        return
    stored = _read_manifest(folder)
    found = stored or salvage.read(folder)
    meeting = Meeting(id=folder.name, **dict(found.meeting))
    if meeting.status == Status.COMPLETE:
        meeting.announced = True
        # A kill may have come just before this.
        tracks.drop_uncompressed(folder)
    elif tracks.present(folder):
        meeting.ended_ms = meeting.timestamp_ms + tracks.duration_ms(folder)
    _check_retention(meeting)
    _store(meeting, found)
    if meeting.status in OPEN:
        Job.want(Kind.FINISH, meeting=meeting)
    outcome.meetings.append(meeting)
    outcome.salvaged += stored is None


def _read_manifest(folder: Path) -> Manifest | None:
    with suppress(FileNotFoundError, ValueError, TypeError, KeyError):
        stored = json.loads((folder / layout.MANIFEST).read_bytes())
        if stored["version"] > manifest.VERSION:
            raise MeetingError("It was written by a newer Hexsite.")
        found = Manifest.model_validate(stored)
        # Without its tracks, an unfinished meeting has only what its other files hold.
        whole = found.meeting.status == Status.COMPLETE or tracks.present(folder)
        if whole or not (folder / "transcript.json").exists():
            return found
    return None


def _check_retention(meeting: Meeting) -> None:
    kept_for = RETENTION.get()
    if (age_ms := times.age_ms(kept_for)) and meeting.ended_ms < times.now_ms() - age_ms:
        raise MeetingError(
            f"It is older than {retention.period(kept_for)}, so meetings.retention would delete "
            "it. Lengthen that setting, and rebuild again."
        )


def _store(meeting: Meeting, found: Manifest) -> None:
    while twin := Meeting.objects.filter(timestamp_ms=meeting.timestamp_ms).first():
        if not meeting.imported:
            raise MeetingError(f"It starts at the same moment as meeting {twin.id}.")
        meeting.timestamp_ms -= 1
    meeting.save(force_insert=True)
    rows = (row.model_dump(exclude={"id"}) for row in found.speakers)
    speakers = dict(enumerate(meeting.speakers.create(**row) for row in rows))
    Entry.objects.bulk_create(
        Entry(
            meeting=meeting,
            said_by=None if row.speaker is None else speakers.get(row.speaker),
            **row.model_dump(exclude={"speaker"}),
        )
        for row in found.entries
    )
    Bookmark.objects.bulk_create(Bookmark(meeting=meeting, **dict(row)) for row in found.bookmarks)
    entries = queries.transcript(meeting)
    new_ids = {row.id: speakers[place].id for place, row in enumerate(found.speakers) if row.id}
    for notes in found.notes:
        for role in notes.roles.values():
            role.speaker = new_ids.get(role.speaker or 0)
        meeting.notes_versions.create(**notes.model_dump())
    if meeting.notes_summary and not found.notes:
        _adopt_notes(meeting, entries)
    index.put(meeting, entries)


def _adopt_notes(meeting: Meeting, entries: list[Entry]) -> None:
    """Those whose basis is not known."""
    written = meeting.notes_title, meeting.notes_summary, meeting.notes_outdated
    has_own_notes = bool(meeting.own_notes) or meeting.bookmarks.exists()
    fields = note_basis.assumed_version(
        meeting.notes_title, meeting.summary, entries, meeting.notes_outdated, has_own_notes
    )
    meeting.notes_versions.create(**fields)
    note_basis.follow(meeting, entries)
    if written != (meeting.notes_title, meeting.notes_summary, meeting.notes_outdated):
        meeting.change(files_stale=True)


@transaction.atomic
def _queue_again(path: Path) -> bool:
    """Its name was in the database only."""
    if not path.exists():
        return False
    arrived = times.local(round(path.stat().st_mtime * 1000))
    upload = Upload.objects.create(name=f"Recovered file from {arrived}")
    Job.want(Kind.IMPORT, upload=upload)
    path.rename(layout.upload_path(upload))
    sync_folder(root())
    return True
