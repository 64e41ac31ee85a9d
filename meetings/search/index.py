"""The full-text index: one FTS5 row for each meeting, numbered by its start."""

from django.db import connection, transaction

from common import erasing
from meetings.models import Entry, Meeting
from meetings.search import ranking
from meetings.search.candidates import COLUMNS, rows
from meetings.search.query import Query
from meetings.search.ranking import Document, Matches
from meetings.search.words import fold

# How many meetings have their passages ranked. Fixed, so that a limit does not change the order.
PAGE_LENGTH = 50


def put(meeting: Meeting, entries: list[Entry]) -> None:
    new = document(meeting, entries)
    columns = zip(_stored(meeting.timestamp_ms), new, strict=True)
    # A transcript that only grows leaves nothing to erase.
    if any({*was.split("\n")} - {"", *now.split("\n")} for was, now in columns):
        transaction.on_commit(erasing.words_removed.set)
    with connection.cursor() as cursor:
        cursor.execute(
            f"REPLACE INTO meetings_search (rowid, {COLUMNS}) VALUES (%s, %s, %s, %s, %s)",
            [meeting.timestamp_ms, *new],
        )


def remove(meeting: Meeting) -> None:
    with connection.cursor() as cursor:
        cursor.execute("DELETE FROM meetings_search WHERE rowid = %s", [meeting.timestamp_ms])
    transaction.on_commit(erasing.words_removed.set)


def ranked(query: Query, starts: list[int]) -> dict[int, Matches]:
    """These meetings in the order of their best passages, those with the exact phrase first."""
    found = {start: Matches(_stored(start), query) for start in starts}
    weights = ranking.weights(each.passages for each in found.values())
    order = sorted(found, key=lambda at: (not found[at].is_exact, -found[at].score(weights)))
    return {start: found[start] for start in order}


def document(meeting: Meeting, entries: list[Entry]) -> Document:
    # Not `You` or `Speaker 1`, which would match every meeting.
    names = [entry.said_by.name if entry.said_by else "" for entry in entries]
    columns = [meeting.title], notes_lines(meeting), names, [entry.text for entry in entries]
    return Document(*("\n".join(map(fold, lines)) for lines in columns))


def notes_lines(meeting: Meeting) -> list[str]:
    labels = meeting.bookmarks.values_list("label", flat=True)
    texts = meeting.notes_title, meeting.notes_summary, meeting.own_notes, *labels
    return "\n".join(texts).split("\n")


def _stored(start: int) -> Document:
    found = [*rows(f"SELECT {COLUMNS} FROM meetings_search WHERE rowid = %s", start)]
    # It may have been deleted since it was found.
    return Document(*found[0]) if found else Document("", "", "", "")
