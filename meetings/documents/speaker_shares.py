from dataclasses import dataclass

from meetings import queries
from meetings.models import Entry, Meeting, Speaker

MAX_SAMPLE_MS = 8000


@dataclass(frozen=True)
class Sample:
    source: str
    """The track that it is on."""

    start_ms: int
    end_ms: int


@dataclass(frozen=True)
class SpeakerShare:
    speaker: Speaker | None
    """None for the lines of a track that has not been given speakers."""

    label: str
    """Empty where nobody is known."""

    turns: list[Entry]
    share: float
    """Of all the talking, from 0 to 1."""

    @property
    def talking_ms(self) -> int:
        return talking_ms(self.turns)

    @property
    def sample(self) -> Sample | None:
        """From the middle of their longest line, where a neighbour is least likely to be heard."""
        if not self.turns:
            return None
        longest = max(self.turns, key=lambda entry: entry.duration_ms)
        earliest = (longest.start_ms + longest.end_ms - MAX_SAMPLE_MS) // 2
        starts = (longest.start_ms, *(word.start_ms for word in longest.segment.words))
        start_ms = next((start for start in starts if start >= earliest), earliest)
        return Sample(longest.source, start_ms, min(start_ms + MAX_SAMPLE_MS, longest.end_ms))

    @property
    def recognized(self) -> bool:
        return bool(self.speaker and self.speaker.recognized)


def speaker_shares(meeting: Meeting, entries: list[Entry] | None = None) -> list[SpeakerShare]:
    """The owner comes first, and then the others by their number."""
    entries = queries.transcript(meeting) if entries is None else entries
    lines: dict[tuple[Speaker | None, str], list[Entry]] = {
        (speaker, speaker.label): [] for speaker in meeting.speakers.all()
    }
    for entry in entries:
        lines.setdefault((entry.said_by, entry.speaker), []).append(entry)
    total_ms = talking_ms(entries) or 1
    return [
        SpeakerShare(speaker, label, own, talking_ms(own) / total_ms)
        for (speaker, label), own in lines.items()
        if own or (speaker and speaker.name)
    ]


def talking_ms(entries: list[Entry]) -> int:
    return sum(entry.duration_ms for entry in entries)
