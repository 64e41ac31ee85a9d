"""A meeting as Markdown or subtitles."""

import re
from dataclasses import replace

from meetings import echo, times
from meetings.models import Entry, Meeting
from streams import subtitles

MARKUP = re.compile(r"[\\`*_\[\]<>#|~]|&(?=#?\w+;)")


def render(meeting: Meeting, entries: list[Entry], form: str) -> str:
    if form == "md":
        return markdown(meeting, entries)
    cues = [
        replace(cue, speaker=entry.speaker)
        for entry in entries
        for cue in subtitles.cues([echo.segment_of(entry)])
    ]
    cues.sort(key=lambda cue: cue.start_ms)
    return subtitles.srt(cues) if form == "srt" else subtitles.vtt(cues)


def markdown(meeting: Meeting, entries: list[Entry]) -> str:
    facts = times.local(meeting.timestamp_ms), times.clock(meeting.duration_ms), meeting.state
    blocks = [
        f"# {_plain(meeting.title)}",
        " · ".join(facts),
        *(f"> {_plain(warning)}" for warning in meeting.warnings),
    ]
    if meeting.notes_summary:
        # Notes are Markdown already, but a model's words must not become HTML or load an image.
        blocks += ["## Notes", re.sub(r"\\|<|!(?=\[)", r"\\\g<0>", meeting.notes_summary)]
    blocks.append("## Transcript")
    blocks += [f"**{e.speaker}** [{times.clock(e.start_ms)}] {_plain(e.text)}" for e in entries]
    return "\n\n".join(blocks) + "\n"


def _plain(text: str) -> str:
    return MARKUP.sub(r"\\\g<0>", " ".join(text.split()))
