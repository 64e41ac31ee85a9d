import hashlib
import re

from django import template
from django.utils.html import escape
from django.utils.safestring import SafeString

from meetings.chat import rendering
from meetings.models import NOTES_OUTDATED, Kind, Meeting

register = template.Library()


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
def with_commands(message: str) -> SafeString:
    """A message for the terminal has its commands in backticks."""
    return SafeString(re.sub(r"`([^`]+)`", r"<code>\1</code>", escape(message)))


@register.filter
def seconds(ms: int) -> str:
    return str(ms / 1000)
