"""A meeting in any format, for `hex meetings show` and the page alike."""

import json

from meetings import queries, times
from meetings.documents import formats
from meetings.documents.contents import Contents, Selection
from meetings.models import Meeting

EXPORTS = {
    "docx": "application/vnd.openxmlformats-officedocument.wordprocessingml.document",
    "txt": "text/plain",
    "md": "text/markdown",
    "srt": "text/plain",
    "vtt": "text/vtt",
    "json": "application/json",
}


def export(
    meeting: Meeting,
    form: str,
    start: queries.Offset = None,
    end: queries.Offset = None,
    *,
    own_notes: bool = False,
) -> str | bytes:
    to_ms = None if end is None else times.offset_ms(end)
    selection = Selection(times.offset_ms(start or 0), to_ms, own_notes)
    if form == "json":
        shown = queries.show(meeting.id, start, end)
        if own_notes:
            shown["own_notes"] = meeting.own_notes
            shown["bookmarks"] = list(meeting.bookmarks.values("at_ms", "label"))
        return json.dumps(shown) + "\n"
    entries = queries.entries_between(meeting, start, end)
    if form == "docx":
        from meetings.documents import word  # Late, so that the commands start without lxml.

        return word.document(Contents.of(meeting, entries, selection))
    return formats.render(meeting, entries, form, selection)
