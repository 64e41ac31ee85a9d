"""The filters of the meetings' templates."""

import hashlib
from datetime import date, datetime

from django import template
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString

from common.wording import clock
from meetings import times
from meetings.chat import rendering
from meetings.corrections import own_notes, retranscription
from meetings.models import (
    MICROPHONE,
    NOTES_OUTDATED,
    OWNER,
    SPEAKERS,
    Entry,
    Kind,
    Meeting,
    Speaker,
)
from meetings.search.highlighting import highlight
from streams.engine.models.catalog import MULTILINGUAL
from streams.settings import model_store
from streams.templatetags.figures import size

# In speakers.css, besides the owner's. More speakers than this share them.
COLOURS = 7
# About a lane's width in pixels.
MAX_BARS = 300

register = template.Library()
register.filter("clock", clock)
register.filter("job", Meeting.job)
register.filter("model", retranscription.model_of)
register.filter("notes_version", own_notes.version)


@register.filter
def download_offer(meeting: Meeting) -> str:
    """The label of the button that gets a model for its unknown language, if it has one."""
    if not retranscription.needs_download(meeting):
        return ""
    if model_store().installed(MULTILINGUAL):
        return f"Read it again with {MULTILINGUAL.title}"
    return f"Download {MULTILINGUAL.title} ({size(MULTILINGUAL.download_bytes)}) and read it again"


@register.filter
def seconds(ms: int) -> str:
    """With its fraction, since the whole second may still belong to the line before."""
    return str(ms / 1000)


@register.filter
def whole_seconds(ms: int) -> int:
    return ms // 1000


@register.filter
def moment(ms: int) -> datetime:
    return datetime.fromtimestamp(ms / 1000)


@register.filter
def day_name(day: date) -> str:
    today = date.today()
    written = f"{day:%A}, {day.day} {day:%B}" + (f" {day.year}" if day.year != today.year else "")
    return {0: "Today", 1: "Yesterday"}.get((today - day).days, written)


@register.filter
def duration(ms: int) -> str:
    """With units, since `12:30` beside a date reads as a time of day."""
    if ms < 60_000:
        return f"{max(ms // 1000, 1)} s"
    return times.hours_and_minutes(ms)


@register.filter
def speaker(source: str) -> str:
    return SPEAKERS[source]


@register.filter
def minus(value: int, other: int) -> int:
    return value - other


@register.filter
def colour(speaker: Speaker | None, label: str = "") -> str:
    """A CSS class. Lines without a speaker of their own have none, unless they are the owner's."""
    if speaker and speaker.number != OWNER:
        return f"voice-{(speaker.number - 1) % COLOURS + 1}"
    return "voice-0" if speaker or label == SPEAKERS[MICROPHONE] else ""


@register.filter
def percent(share: float) -> str:
    return "<1%" if 0 < share < 0.01 else f"{share:.0%}"


@register.filter
def bars(turns: list[Entry], duration_ms: int) -> list[tuple[int, int]]:
    """A lane's starts and ends, with turns joined that could not be told apart on it."""
    joined: list[tuple[int, int]] = []
    for turn in turns:
        if joined and turn.end_ms - joined[-1][1] < duration_ms / MAX_BARS:
            joined[-1] = joined[-1][0], max(joined[-1][1], turn.end_ms)
        else:
            joined.append((turn.start_ms, turn.end_ms))
    return joined


@register.filter
def notes_html(meeting: Meeting) -> SafeString:
    return rendering.html(meeting.summary, meeting.entries.values_list("start_ms", flat=True))


@register.filter
def notes_digest(meeting: Meeting) -> str:
    """Changes when the notes' card would."""
    job = meeting.job(Kind.NOTES)
    work = job and (job.state, job.running, job.stage, job.problem)
    notes = meeting.notes_title, meeting.summary, meeting.notes_at_ms, meeting.notes_outdated
    shown = work, *notes, meeting.title, meeting.use_own_notes
    return hashlib.sha256(ascii(shown).encode()).hexdigest()[:16]


@register.simple_tag
def outdated_notes_remark() -> str:
    return NOTES_OUTDATED


@register.filter
def repeats_private_notes(meeting: Meeting) -> bool:
    """The model was shown own notes, which the owner does not allow now."""
    guided = meeting.notes_versions.filter(current=True, used_own_notes=True)
    return not meeting.use_own_notes and guided.exists()


@register.filter
def has_previous_notes(meeting: Meeting) -> bool:
    return meeting.notes_versions.filter(current=False).exists()


@register.filter
def highlighted(text: str, query: str) -> SafeString:
    pieces = (
        [format_html("<mark>{}</mark>", piece) if matches else piece]
        for piece, matches in highlight(text, query)
    )
    return format_html_join("", "{}", pieces)
