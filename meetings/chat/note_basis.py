"""What notes were written from, and how they read now that the transcript may have changed.

A label in the notes stands for the speech that had it when they were written. Whoever has that
speech now is meant, however the speakers were named, merged or found again in between.
"""

import hashlib
import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypedDict

from meetings.chat import mentions
from meetings.models import SPEAKERS, SYSTEM, Entry, Meeting, NotesVersion, Speaker, clean_title

UNKNOWN = "Someone"
# Who has less than this of a label's speech, beside the one who has most, is not named for it.
MIN_SHARE = 1 / 4
MARKUP = re.compile(r"[*`|~]|\b_|_\b")

Span = tuple[str, int, int]


class Role(TypedDict):
    speech: list[Span]
    """The track, start and end of each line."""

    speaker: int | None
    """The id of the one who last had it to themselves."""


@dataclass(frozen=True)
class Basis:
    roles: dict[str, Role]
    transcript_digest: str
    used_own_notes: bool

    @classmethod
    def of(cls, entries: list[Entry], used_own_notes: bool) -> "Basis":
        """For notes that are written from these lines now."""
        lines = _by_label(entries, lambda entry: entry.confirmed_speaker)
        return cls(_roles(lines), digest(entries), used_own_notes)

    def version_fields(self, title: str, summary: str) -> dict[str, Any]:
        found = mentions.mentioned(f"{title}\n{summary}", self.roles)
        nobody = Role(speech=[], speaker=None)
        return {
            "title": title,
            "summary": summary,
            "roles": {label: self.roles.get(label, nobody) for label in found},
            "transcript_digest": self.transcript_digest,
            "used_own_notes": self.used_own_notes,
        }


def assumed_version(
    title: str, summary: str, entries: list[Entry], corrected: bool, has_own_notes: bool
) -> dict[str, Any]:
    """The fields for notes of versions 0.1 and 0.2, which may use any label that a line has had."""
    tracks = {label: [e for e in entries if e.source == own] for own, label in SPEAKERS.items()}
    roles = _roles(tracks | _by_label(entries, lambda entry: entry.speaker))
    fields = Basis(roles, digest(entries), has_own_notes).version_fields(title, summary)
    speaker_is_gone = fields["roles"].keys() - roles.keys()
    if corrected or speaker_is_gone or any(entry.edited for entry in entries):
        fields["transcript_digest"] = ""
    return fields


def digest(entries: list[Entry]) -> str:
    """Of the words, and of which lines are one person's. Names and numbers don't count."""
    places: dict[object, int] = {}
    lines = [(places.setdefault(e.said_by_id or e.speaker, len(places)), e.text) for e in entries]
    return hashlib.sha256(ascii(lines).encode()).hexdigest()


def follow(meeting: Meeting, entries: list[Entry]) -> None:
    """Brings the notes in the meeting's row up to date. Call it in a transaction."""
    if version := meeting.notes_versions.filter(current=True).first():
        meeting.change(**shown(version, entries, list(meeting.speakers.all())))
        version.save(update_fields=["roles"])


def shown(version: NotesVersion, entries: list[Entry], speakers: list[Speaker]) -> dict[str, Any]:
    """The meeting's columns for these notes. Notes in each role who has it now."""
    speech = _Speech(entries)
    speaking = {entry.said_by_id for entry in entries}
    # Finding the speakers again can leave a name without lines. It is still the right one.
    waiting = {
        s.id: s.name for s in speakers if s.name and not s.recognized and s.id not in speaking
    }
    in_use = {speaker.default_label for speaker in speakers}
    names = {}
    for label, role in version.roles.items():
        holders = speech.holders(role["speech"])
        if role["speaker"] in waiting:
            names[label] = waiting[role["speaker"]]
        elif holders and not (label == SPEAKERS[SYSTEM] and len(holders) > 1):
            names[label] = " or ".join(line.qualified_speaker for line in holders)
            role["speaker"] = holders[0].said_by_id if len(holders) == 1 else None
        else:
            names[label] = UNKNOWN if label in in_use else label
    said = [entry.text for entry in entries]
    escaped = {k: v if k == v else MARKUP.sub(r"\\\g<0>", v) for k, v in names.items()}
    renamer = mentions.Renamer(names, said)
    has_old_name = renamer.leaves_old_name(f"{version.title}\n{version.summary}")
    return {
        "notes_title": clean_title(renamer.rename(version.title)),
        "notes_summary": mentions.Renamer(escaped, said).rename(version.summary),
        "notes_outdated": has_old_name or version.transcript_digest != digest(entries),
    }


class _Speech:
    """Who speaks when in the transcript."""

    def __init__(self, entries: list[Entry]) -> None:
        self._lines = sorted(entries, key=_span)
        self._spans = [*map(_span, self._lines)]
        self._by_span = dict(zip(self._spans, self._lines, strict=True))
        self._longest_ms = max((entry.duration_ms for entry in entries), default=0)

    def holders(self, spans: list[Span]) -> list[Entry]:
        """A line of each speaker who has much of that speech, the one with most first."""
        talking_ms: Counter[str] = Counter()
        lines = {}
        for source, start, end in spans:
            for line in self._during(source, start, end):
                shared_ms = min(end, line.end_ms) - max(start, line.start_ms)
                if line.speaker and shared_ms > 0:
                    talking_ms[line.speaker] += shared_ms
                    lines[line.speaker] = line
        least = MIN_SHARE * max(talking_ms.values(), default=0)
        return [lines[label] for label, ms in talking_ms.most_common() if ms >= least]

    def _during(self, source: str, start: int, end: int) -> list[Entry]:
        # A line that is still there must not be confused with one that talks over it.
        if same := self._by_span.get((source, start, end)):
            return [same]
        first = bisect_left(self._spans, (source, start - self._longest_ms))
        return self._lines[first : bisect_left(self._spans, (source, end))]


def _by_label(entries: list[Entry], label_of: Callable[[Entry], str]) -> dict[str, list[Entry]]:
    """A speaker who has a name answers to their number too."""
    lines = defaultdict(list)
    for entry in entries:
        for label in {label_of(entry), entry.said_by.default_label if entry.said_by else ""}:
            lines[label].append(entry)
    return lines


def _roles(lines: dict[str, list[Entry]]) -> dict[str, Role]:
    return {
        label: Role(speech=[*map(_span, own)], speaker=_only_speaker(own))
        for label, own in lines.items()
        if label and own
    }


def _only_speaker(lines: list[Entry]) -> int | None:
    first, *others = {line.said_by_id for line in lines}
    return None if others else first


def _span(entry: Entry) -> Span:
    return entry.source, entry.start_ms, entry.end_ms
