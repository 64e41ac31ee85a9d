"""Finds the line that a command names, and prints it."""

from meetings import times
from meetings.documents import formats
from meetings.models import Entry, Meeting
from streams.engine.text import clean_text


def line_at(meeting: Meeting, offset: str, label: str | None) -> Entry:
    from meetings.corrections import speakers

    speaker = speakers.find(meeting, label) if label else None
    return speakers.line_at(meeting, times.offset_ms(offset), speaker)


def quote(entry: Entry) -> str:
    return formats.plain_line(entry.start_ms, entry.qualified_speaker, clean_text(entry.text))
