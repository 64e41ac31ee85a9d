from typing import Any

from django import template

from meetings.corrections import own_notes, retranscription
from meetings.models import Meeting
from streams.engine.models import catalog

register = template.Library()
register.filter("notes_version", own_notes.version)


@register.filter
def whole_seconds(ms: int) -> int:
    return ms // 1000


@register.inclusion_tag("meetings/again_work.html")
def again_work(meeting: Meeting) -> dict[str, Any]:
    job = retranscription.of(meeting)
    model = job and catalog.from_stored(job.model)
    return {"meeting": meeting, "job": job, "model": model, "failed": retranscription.FAILED}
