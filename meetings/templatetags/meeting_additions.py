from django import template

from meetings.corrections import own_notes, retranscription
from meetings.models import Meeting

register = template.Library()
register.filter("notes_version", own_notes.version)
register.filter("job", Meeting.job)
register.filter("model", retranscription.model_of)


@register.filter
def whole_seconds(ms: int) -> int:
    return ms // 1000
