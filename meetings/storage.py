"""Changes that touch a meeting's row, its search entry and its files together."""

import json
import logging
from contextlib import suppress
from itertools import islice

from django.db import DatabaseError, transaction

from common import disk
from common.files import drop_unfinished, sync_folder, write_private
from meetings import layout, queries, tracks
from meetings.chat import note_basis
from meetings.documents import formats
from meetings.errors import MeetingError
from meetings.models import Entry, Job, Kind, Meeting, Status, clean_title, root
from meetings.recovery import leftovers, manifest
from meetings.retention import expired
from meetings.search import index
from meetings.settings import RETENTION, new_meetings_get_notes
from meetings.work import attribution
from streams.engine import marks

logger = logging.getLogger(__name__)

FAILED = "Transcription failed."
# The server waits for `tidy` at its start, so a long list gets its manifests over several calls.
MAX_NEW_MANIFESTS = 100


def complete(meeting: Meeting, findings: attribution.Findings | None = None) -> None:
    """The files are written before the commit: whoever reads `complete` must find them."""
    with transaction.atomic():
        meeting.refresh_from_db()
        if findings:
            attribution.apply(meeting, findings)
        meeting.change(status=Status.COMPLETE, files_stale=False)
        meeting.jobs.filter(kind=Kind.FINISH).update(state=Job.State.DONE)
        if findings and not attribution.is_final(meeting, findings):
            meeting.want_speakers()
        if new_meetings_get_notes():
            Job.want(Kind.NOTES, meeting=meeting)
        entries = queries.without_word_times(meeting)
        _warn_of_marks(meeting, entries)
        write_files(meeting, entries)
        index.put(meeting, entries)
    tracks.drop_uncompressed(meeting.folder)
    refresh_files()


@transaction.atomic
def revise_speakers(meeting: Meeting, findings: attribution.Findings) -> None:
    meeting.refresh_from_db()
    attribution.apply(meeting, findings)
    revise(meeting)


def write_files(meeting: Meeting, entries: list[Entry]) -> None:
    """Call it in a transaction, which keeps other writers out."""
    for name in "transcript.json", "transcript.md":
        drop_unfinished(meeting.folder / name)
    manifest.write(meeting, meeting.folder)
    described = [queries.describe_entry(entry) for entry in entries]
    transcript = json.dumps({"version": 1, "entries": described}, ensure_ascii=False)
    write_private(meeting.folder / "transcript.json", transcript.encode())
    write_private(meeting.folder / "transcript.md", formats.markdown(meeting, entries).encode())
    sync_folder(meeting.folder)


@transaction.atomic
def revise(meeting: Meeting, **fields: object) -> None:
    """For a change to anything that the index or the files also hold."""
    if meeting.change(**fields, files_stale=True):
        meeting.refresh_from_db()
        entries = queries.transcript(meeting)
        if meeting.status == Status.COMPLETE:
            _warn_of_marks(meeting, entries)
        note_basis.follow(meeting, entries)
        index.put(meeting, entries)
        transaction.on_commit(refresh_files)


def _warn_of_marks(meeting: Meeting, entries: list[Entry]) -> None:
    """The warning follows the marks, so it goes once the owner has written the words in."""
    marked = [entry.segment for entry in entries if any(m in entry.text for m in marks.WARNINGS)]
    others = [w for w in meeting.warnings if not w.startswith(tuple(marks.WARNINGS.values()))]
    meeting.change(warnings=[*others, *marks.warnings(marked)])


def stale_ids() -> list[str]:
    stale = Meeting.objects.filter(files_stale=True).exclude(status=Status.STARTING)
    return list(stale.values_list("id", flat=True))


def refresh_files() -> None:
    """Writes the files that lag behind the database. One that fails waits for the next call."""
    for meeting_id in stale_ids():
        try:
            _refresh_files_of(meeting_id)
        except (OSError, DatabaseError) as error:
            logger.error("The files of meeting %s could not be updated: %s", meeting_id, error)


@transaction.atomic
def _refresh_files_of(meeting_id: str) -> None:
    """The transaction keeps a slow writer from putting an older version over a newer one."""
    if meeting := Meeting.objects.filter(id=meeting_id, files_stale=True).first():
        if meeting.folder.is_dir():
            if meeting.status == Status.COMPLETE:
                write_files(meeting, queries.without_word_times(meeting))
            else:
                manifest.write(meeting, meeting.folder)
        meeting.change(files_stale=False)


def rename(meeting: Meeting, title: str) -> None:
    revise(meeting, given_title=clean_title(title))


@transaction.atomic
def reopen(meeting: Meeting) -> None:
    """Makes this process the worker of a failed meeting, which carries on after its last line."""
    meeting.refresh_from_db()
    if meeting.status != Status.FAILED:
        raise MeetingError(f"Only a failed meeting can be retried. This one is {meeting.state}.")
    warnings = [w for w in meeting.warnings if not w.startswith(FAILED)]
    meeting.change(warnings=warnings, files_stale=True)
    Job.want(Kind.FINISH, meeting=meeting).claim()


def fail(meeting: Meeting, reason: str) -> None:
    fields = {"status": Status.FAILED, "warnings": [*meeting.warnings, f"{FAILED} {reason}"]}
    try:
        revise(meeting, **fields)
    except Exception:
        # That also indexes the transcript, which may be the very step that fails.
        meeting.change(**fields)


def delete(meeting: Meeting) -> None:
    # A full disk that ends a recording may also keep that from being stored.
    recording = meeting.state == Status.RECORDING and disk.is_recording()
    if recording or meeting.state == Status.STARTING:
        raise MeetingError("This meeting is being recorded. Stop it first.")
    remove([meeting])


def tidy() -> None:
    """Applies the retention setting, and sees to imports and files that were cut short."""
    leftovers.clear()
    if old := list(expired(RETENTION.get())):
        remove(old)
    # A full disk must not keep the server from starting.
    with suppress(DatabaseError):
        _ask_for_missing_manifests()
    refresh_files()


def _ask_for_missing_manifests() -> None:
    """Version 0.1 wrote none."""
    folders = (root() / each for each in Meeting.objects.values_list("id", flat=True))
    lacking = (f.name for f in folders if f.is_dir() and not (f / layout.MANIFEST).exists())
    if ids := list(islice(lacking, MAX_NEW_MANIFESTS)):
        Meeting.objects.filter(id__in=ids).update(files_stale=True)


def remove(meetings: list[Meeting]) -> None:
    """Each goes whole or not at all. On a full disk, each makes room for the next."""
    # A killed backup holds links to their files.
    leftovers.clear()
    for meeting in meetings:
        meeting_id, folder = meeting.id, meeting.folder
        try:
            with transaction.atomic():
                index.remove(meeting)
                meeting.delete()
                # Inside the transaction, so that a backup never finds half a meeting.
                with suppress(FileNotFoundError):
                    folder.rename(leftovers.leaving(meeting_id))
                    sync_folder(root())
        finally:
            leftovers.settle_deletion(meeting_id)
