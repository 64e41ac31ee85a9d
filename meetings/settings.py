from typing import Any

from django import forms
from django.core.exceptions import ValidationError

from meetings import times
from streams.outbound import Service
from streams.setting import Setting, Switch

FOREVER = "forever"


class Retention(forms.CharField):
    """A bare number is days."""

    def clean(self, value: Any) -> str:
        text = "".join(str(super().clean(value)).lower().split()).removesuffix("days")
        text += "d" if text.isdecimal() else ""
        if text != FOREVER and not times.age_ms(text):
            raise ValidationError("Enter forever, or an age such as 30d, 2w or 36h.")
        return text


ENABLED: Setting[bool] = Setting(
    "meetings.enabled",
    True,
    Switch(
        label="Record and finish meetings",
        help_text="While it is off, nothing is recorded and interrupted meetings wait.",
    ),
    section="Meetings",
)
RETENTION: Setting[str] = Setting(
    "meetings.retention",
    FOREVER,
    Retention(
        label="Keep meetings for",
        help_text="Forever, or an age such as 30d. Older ones are deleted, with their audio.",
    ),
    section="Meetings",
)
FINISHED_EVENT: Setting[bool] = Setting(
    "labs.meeting_finished_event",
    False,
    Switch(
        label="Tell programs of finished meetings",
        help_text="Opens /meetings/events and /events to the owner token. They carry ids only.",
    ),
    section="Meetings",
)
NOTES = Service(
    "notes",
    title="Meeting notes",
    sends="the text of your meetings",
    about="An OpenAI-compatible chat service, such as http://127.0.0.1:11434/v1 for Ollama.",
)
LABS = {"meeting-finished-event": FINISHED_EVENT}
