"""A copy of a meeting's rows in its folder, from which a lost database is rebuilt."""

import json
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field

from common.files import drop_unfinished, write_private
from meetings.layout import MANIFEST
from meetings.models import Meeting, NamedBy, Status

VERSION = 1

Milliseconds = Annotated[int, Field(ge=0, lt=2**45)]
Number = Annotated[int, Field(ge=0, lt=2**15)]
Words = list[tuple[str, int, int, float | None] | tuple[str, int, int]]


class MeetingRow(BaseModel):
    timestamp_ms: Milliseconds
    ended_ms: Milliseconds
    status: Status
    given_title: str = ""
    warnings: list[str] = []
    notes_title: str = ""
    notes_summary: str = ""
    notes_at_ms: Milliseconds | None = None
    notes_outdated: bool = False
    own_notes: str = ""
    use_own_notes: bool = False
    shared_microphone: bool = False
    speaker_count: Number | None = None
    language: str = ""


class SpeakerRow(BaseModel):
    id: int | None = None
    """What the notes' roles know them by."""

    number: Number
    name: str = ""
    named_by: NamedBy = NamedBy.NOBODY


class EntryRow(BaseModel):
    source: Literal["microphone", "system"]
    start_ms: Milliseconds
    end_ms: Milliseconds
    text: str
    words: Words = []
    original_text: str | None = None
    original_words: Words = []
    speaker: int | None = None
    """Its place in the list of speakers."""


class BookmarkRow(BaseModel):
    at_ms: Milliseconds
    label: str = ""


class RoleRow(BaseModel):
    speech: list[tuple[str, int, int]]
    speaker: int | None = None


class NotesRow(BaseModel):
    current: bool
    title: str
    summary: str
    roles: dict[Annotated[str, Field(min_length=1)], RoleRow]
    transcript_digest: str
    used_own_notes: bool


class Manifest(BaseModel):
    meeting: MeetingRow
    speakers: list[SpeakerRow] = []
    entries: list[EntryRow] = []
    bookmarks: list[BookmarkRow] = []
    notes: list[NotesRow] = []


def write(meeting: Meeting, folder: Path) -> None:
    """Call it in a transaction. An unfinished meeting's lines can be had from its audio again."""
    manifest = {
        "version": VERSION,
        "meeting": Meeting.objects.values(*MeetingRow.model_fields).get(id=meeting.id),
        "bookmarks": list(meeting.bookmarks.values(*BookmarkRow.model_fields)),
        "notes": list(meeting.notes_versions.order_by("id").values(*NotesRow.model_fields)),
        **(_transcript(meeting) if meeting.status == Status.COMPLETE else {}),
    }
    drop_unfinished(folder / MANIFEST)
    write_private(folder / MANIFEST, json.dumps(manifest, ensure_ascii=False).encode())


def _transcript(meeting: Meeting) -> dict[str, Any]:
    speakers = list(meeting.speakers.values(*SpeakerRow.model_fields))
    places = {speaker["id"]: place for place, speaker in enumerate(speakers)}
    columns = [name for name in EntryRow.model_fields if name != "speaker"]
    entries = list(meeting.entries.values("said_by", *columns))
    for entry in entries:
        entry["speaker"] = places.get(entry.pop("said_by"))
    return {"speakers": speakers, "entries": entries}
