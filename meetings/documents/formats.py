"""A meeting as Markdown, text or subtitles."""

import re

from common.wording import clock
from meetings.documents import plain
from meetings.documents.contents import WHOLE, Contents, Paragraph, Selection, why_partial
from meetings.models import Entry, Meeting
from streams import subtitles
from streams.engine.events import Segment
from streams.engine.text import clean_line

MARKUP = re.compile(r"[\\`*_\[\]<>#|~]|&(?=#?\w+;)")
# Notes keep their lists and emphasis. Escaped are HTML, entities, images, links and their
# definitions, and the fences of code, formulas and comments, which run on until they are closed.
UNSAFE_IN_NOTES = re.compile(
    r"\\(?![*_|])|<|&(?=#?\w+;)|!(?=\[)|\](?=[(:])|`{3,}|~{3,}|\${2,}|%{2,}"
)
TOP_HEADING = re.compile(r"^( {0,3})##?(?= |$)", re.MULTILINE)
HEADING_UNDERLINE = re.compile(r"(?<=[^\n]\n) {0,3}(?:=+|-+) *$", re.MULTILINE)


def render(meeting: Meeting, entries: list[Entry], form: str, selection: Selection = WHOLE) -> str:
    if form == "md":
        return markdown(meeting, entries, selection)
    if form == "txt":
        return plain.document(Contents.of(meeting, entries, selection))
    # WebVTT's labels are not displayed, so they are in nobody's way.
    labelled = form != "srt" or not _is_monologue(meeting)
    said = [(e.confirmed_speaker if labelled else "", e.segment) for e in entries]
    cues, partial = list(subtitles.dialogue(said)), why_partial(meeting, selection)
    if form != "srt":
        return subtitles.vtt(cues, note=partial)
    if partial:
        # SubRip has no comments. A last cue moves none of the others.
        end = cues[-1].end_ms if cues else 0
        cues += subtitles.cues([Segment(0, end, end, f"[{partial}]")])
    return subtitles.srt(cues)


def _is_monologue(meeting: Meeting) -> bool:
    """A file with one speaker, whose number would tell the viewer nothing."""
    if not meeting.imported:
        return False
    speakers = list(meeting.speakers.exclude(entries=None))
    return len(speakers) == 1 and speakers[0].confirmed_label == speakers[0].default_label


def markdown(meeting: Meeting, entries: list[Entry], selection: Selection = WHOLE) -> str:
    contents = Contents.of(meeting, entries, selection)
    blocks = [
        f"# {_plain(contents.title)}",
        _plain(contents.facts),
        *(f"> {_plain(caution)}" for caution in contents.cautions),
    ]
    sections = {
        "Notes": _contained(contents.notes),
        "My notes": _contained(contents.own_notes).replace("\n", "  \n"),
        "Bookmarks": "\n".join(f"- {_plain(bookmark)}" for bookmark in contents.bookmarks),
    }
    blocks += [f"## {name}\n\n{body}" for name, body in sections.items() if body]
    blocks += ["## Transcript", _plain(contents.unconfirmed), *map(_line, contents.lines)]
    return "\n\n".join(filter(None, blocks)) + "\n"


def _line(line: Paragraph) -> str:
    label = f"**{_plain(line.speaker)}** " if line.speaker else ""
    return f"{label}[{clock(line.start_ms)}] {_plain(line.text)}"


def plain_line(start_ms: int, speaker: str, text: str) -> str:
    label = f"{speaker}: " if speaker else ""
    return f"[{clock(start_ms)}] {label}{text}"


def _contained(notes: str) -> str:
    """A model's Markdown, which can't reach past its own section or pose as another."""
    escaped = UNSAFE_IN_NOTES.sub(lambda found: "\\" + "\\".join(found[0]), notes)
    return HEADING_UNDERLINE.sub(r"\n\g<0>", TOP_HEADING.sub(r"\1###", escaped))


def _plain(text: str) -> str:
    return MARKUP.sub(r"\\\g<0>", clean_line(text))
