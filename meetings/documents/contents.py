"""What an export says about a meeting, whatever its format."""

from dataclasses import dataclass, replace

from common.wording import clock
from meetings import times
from meetings.models import INTERRUPTED, NOTES_OUTDATED, Entry, Meeting, Status
from streams.engine import text
from streams.engine.text import clean_line

# One speaker's lines are joined into paragraphs, each with a time to find it by.
PARAGRAPH_MS, PARAGRAPH_PAUSE_MS = 45_000, 5000
OUTDATED_REMARK = f"*{NOTES_OUTDATED}*\n\n"

WHY_UNFINISHED: dict[str, str] = {
    Status.STARTING: "the meeting was still being recorded",
    Status.RECORDING: "the meeting was still being recorded",
    Status.TRANSCRIBING: "the meeting was still being transcribed",
    Status.FAILED: "the transcription failed",
    INTERRUPTED: "the meeting was interrupted",
}


@dataclass(frozen=True)
class Selection:
    """Which parts of a meeting are exported."""

    from_ms: int = 0
    to_ms: int | None = None
    own_notes: bool = False
    """The owner's notes and bookmarks were not written for others, so they must be asked for."""


WHOLE = Selection()


@dataclass(frozen=True)
class Paragraph:
    speaker: str
    start_ms: int
    end_ms: int
    text: str


@dataclass(frozen=True)
class Contents:
    """All of it is plain text, except for `notes`."""

    title: str
    facts: str
    cautions: list[str]
    notes: str
    own_notes: str
    bookmarks: list[str]
    unconfirmed: str
    lines: list[Paragraph]

    @classmethod
    def of(cls, meeting: Meeting, entries: list[Entry], selection: Selection = WHOLE) -> "Contents":
        lines = [
            Paragraph(clean_line(e.qualified_speaker), e.start_ms, e.end_ms, clean_line(e.text))
            for e in entries
        ]
        names = dict.fromkeys(line.speaker for line in lines if line.speaker)
        facts = times.local(meeting.timestamp_ms), _length(meeting.duration_ms), ", ".join(names)
        guesses = sorted({e.speaker for e in entries if e.said_by and e.said_by.recognized})
        unconfirmed = f"Recognized by voice, not confirmed: {clean_line(', '.join(guesses))}"
        cautions = why_partial(meeting, selection), *map(clean_line, meeting.warnings)
        return cls(
            title=clean_line(meeting.title),
            facts=" · ".join(filter(None, facts)),
            cautions=[caution for caution in cautions if caution],
            notes=OUTDATED_REMARK * meeting.notes_outdated + meeting.summary,
            own_notes=text.clean_text(meeting.own_notes) if selection.own_notes else "",
            bookmarks=_bookmarks(meeting, selection) if selection.own_notes else [],
            unconfirmed=unconfirmed if guesses else "",
            lines=[line for line in lines if line.text],
        )

    def paragraphs(self) -> list[Paragraph]:
        joined: list[Paragraph] = []
        for line in self.lines:
            if joined and _continues(last := joined[-1], line):
                said = text.join([last.text, line.text])
                joined[-1] = replace(last, end_ms=line.end_ms, text=said)
            else:
                joined.append(line)
        return joined


def why_partial(meeting: Meeting, selection: Selection = WHOLE) -> str:
    """A sentence for the reader. Empty if the export has the whole of a complete meeting."""
    reasons = []
    end = meeting.duration_ms if selection.to_ms is None else selection.to_ms
    if selection.from_ms or end < meeting.duration_ms:
        last = "the end" if selection.to_ms is None else clock(end)
        reasons.append(f"only from {clock(selection.from_ms)} to {last}")
    if unfinished := WHY_UNFINISHED.get(meeting.state):
        reasons.append(unfinished)
    return f"Partial transcript: {', and '.join(reasons)}." if reasons else ""


def _continues(paragraph: Paragraph, line: Paragraph) -> bool:
    return (
        line.speaker == paragraph.speaker
        and line.start_ms - paragraph.start_ms < PARAGRAPH_MS
        and line.start_ms - paragraph.end_ms < PARAGRAPH_PAUSE_MS
    )


def _bookmarks(meeting: Meeting, selection: Selection) -> list[str]:
    marks = meeting.bookmarks.filter(at_ms__gte=selection.from_ms)
    if selection.to_ms is not None:
        marks = marks.filter(at_ms__lte=selection.to_ms)
    return [clean_line(f"[{clock(mark.at_ms)}] {mark.label}") for mark in marks]


def _length(ms: int) -> str:
    if ms < 59_500:
        return f"{round(ms / 1000)} s"
    return times.hours_and_minutes(ms)
