"""Works out a manifest for a folder that has none: version 0.1's, or one where it is damaged."""

import re
from contextlib import suppress
from itertools import count
from pathlib import Path

from pydantic import BaseModel

from common.text_files import text_of
from meetings import tracks
from meetings.documents.contents import OUTDATED_REMARK
from meetings.errors import MeetingError
from meetings.models import MICROPHONE, OWNER, SPEAKERS, UNCONFIRMED, NamedBy, Status, clean_title
from meetings.recovery.manifest import EntryRow, Manifest, MeetingRow, Milliseconds, SpeakerRow
from meetings.work import replay

UNTITLED = re.compile(r"Meeting \d{4}-\d\d-\d\d \d\d:\d\d")
ESCAPE = re.compile(r"\\([!-/:-@\[-`{-~])")


class Line(BaseModel):
    source: str
    start_ms: Milliseconds
    end_ms: Milliseconds
    text: str
    speaker: str | None = None
    recognized: bool = False


class Transcript(BaseModel):
    entries: list[Line]


def read(folder: Path) -> Manifest:
    lines = _lines(folder)
    if lines is None and not tracks.has_audio(folder):
        raise MeetingError("It has neither audio nor a transcript that can be read.")
    track_count, duration_ms = _audio(folder)
    duration_ms = max([duration_ms, *(line.end_ms for line in lines or [])])
    # A recording has two tracks and its id holds its start. An import has one, and its end.
    start_ms = int(folder.name.partition("-")[0]) - (duration_ms if track_count == 1 else 0)
    status = Status.TRANSCRIBING if lines is None else Status.COMPLETE
    meeting = MeetingRow(timestamp_ms=start_ms, ended_ms=start_ms + duration_ms, status=status)
    _read_markdown(folder / "transcript.md", meeting)
    if lines is None and not tracks.present(folder):
        meeting.status = Status.COMPLETE
        meeting.warnings.append("Its transcript was lost. Transcribe it again to get a new one.")
    return _with_speakers(meeting, lines or [])


def _lines(folder: Path) -> list[Line] | None:
    try:
        return Transcript.model_validate_json((folder / "transcript.json").read_bytes()).entries
    except (FileNotFoundError, ValueError):
        return None


def _audio(folder: Path) -> tuple[int, int]:
    """The number of tracks and their length. Zeros if the audio is gone or damaged."""
    with suppress(MeetingError), replay.compressed(folder) as audio:
        return audio.open().channels, audio.stated_duration_ms or 0
    return len(tracks.present(folder)), tracks.duration_ms(folder)


def _read_markdown(path: Path, meeting: MeetingRow) -> None:
    if not path.exists():
        return
    text = re.sub(r"\r\n?", "\n", text_of(path.read_bytes(), errors="replace"))
    # Notes may have such a heading too, but a line of the transcript can't.
    head, _, notes = text.rsplit("\n\n## Transcript\n", 1)[0].partition("\n\n## Notes\n\n")
    title = _unescaped("".join(re.findall(r"\A# (.*)", head)))
    meeting.given_title = "" if UNTITLED.fullmatch(title) else clean_title(title)
    meeting.warnings = [*map(_unescaped, re.findall(r"(?m)^> (.*)", head))]
    if notes:
        meeting.notes_title, meeting.notes_outdated = meeting.given_title, OUTDATED_REMARK in notes
        written = notes.removeprefix(OUTDATED_REMARK).replace(UNCONFIRMED, "")
        meeting.notes_summary = _unescaped(written)
        meeting.notes_at_ms = round(path.stat().st_mtime * 1000)


def _unescaped(markdown: str) -> str:
    return ESCAPE.sub(r"\1", markdown)


def _with_speakers(meeting: MeetingRow, lines: list[Line]) -> Manifest:
    recognized = {line.speaker: line.recognized for line in lines if line.speaker}
    numbers = {SPEAKERS[MICROPHONE]: OWNER}
    for label in recognized:
        if found := re.fullmatch(r"Speaker ([0-9]{1,3})", label):
            numbers[label] = int(found[1])
    free = (number for number in count(1) if number not in numbers.values())
    speakers = [
        SpeakerRow(number=numbers[label])
        if label in numbers
        else SpeakerRow(
            number=next(free), name=label, named_by=NamedBy.VOICE if guessed else NamedBy.OWNER
        )
        for label, guessed in recognized.items()
    ]
    places = {label: place for place, label in enumerate(recognized)}
    entries = [
        EntryRow.model_validate({**dict(line), "speaker": places.get(line.speaker or "")})
        for line in lines
    ]
    return Manifest(meeting=meeting, speakers=speakers, entries=entries)
