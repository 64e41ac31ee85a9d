"""What a server has promised, as its owner would remember it."""

from collections import Counter
from dataclasses import dataclass, field
from enum import StrEnum


class Fault(StrEnum):
    LOST = "Accepted, and then lost"
    DOUBLED = "Doubled"
    STUCK = "Left unfinished or failed"
    FILES = "Files that disagree with the database"
    DATABASE = "Damaged databases"
    BACKUP = "Backups that are there, but don't restore whole"
    LEFTOVER = "Leftover files"
    ERROR = "Error replies, and tracebacks in the log"


@dataclass
class Recording:
    """Times are the wall clock's, in seconds. What has not happened is None."""

    title: str
    id: str | None = None
    accepted_at: float | None = None
    stop_asked_at: float | None = None
    kept_ms: int = 0
    interrupted: bool = False


@dataclass
class Ledger:
    uploads: dict[str, bool] = field(default_factory=dict)
    """By the file's name: whether it must be there. One that got no answer may be."""

    recordings: dict[str, Recording] = field(default_factory=dict)
    """By the meeting's id."""

    values: dict[tuple, set] = field(default_factory=dict)
    """By meeting, table, row and column: what it may hold. An unanswered edit leaves two values."""

    bookmarks: set[tuple[str, int]] = field(default_factory=set)
    notes_after: dict[str, int] = field(default_factory=dict)
    """By meeting: the time of the notes that new ones must replace."""

    replaced_lines: set[int] = field(default_factory=set)
    """The ids of those that a new transcript must replace."""

    notes_asked: Counter = field(default_factory=Counter)
    accepted: Counter = field(default_factory=Counter)

    def forget(self, meeting, upload):
        self.uploads.pop(upload, None)
        self.recordings.pop(meeting, None)
        self.notes_after.pop(meeting, None)
        self.values = {cell: held for cell, held in self.values.items() if cell[0] != meeting}
        self.bookmarks = {mark for mark in self.bookmarks if mark[0] != meeting}
