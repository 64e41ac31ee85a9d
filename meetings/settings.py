from django import forms

from common.outbound.chat import CHAT
from common.outbound.services import Use
from common.settings_registry import Setting, Switch, section
from meetings import retention
from meetings.retention import FOREVER
from meetings.retention_field import Retention
from streams.audio.sources import SPEAKERS
from streams.settings import MICROPHONE
from streams.source_field import SourceField

MEETINGS = section("Meetings", 40)

ENABLED: Setting[bool] = Setting(
    "meetings.enabled",
    True,
    Switch(
        label="Record and finish meetings",
        help_text="While it is off, nothing is recorded and interrupted meetings wait. "
        "Files that you drop on the dashboard are still transcribed.",
    ),
    section=MEETINGS,
)
OTHER_SIDE: Setting[str] = Setting(
    "meetings.other_side",
    SPEAKERS,
    SourceField(
        lambda: OTHER_SIDE.get(),
        lambda now: {SPEAKERS: "Speakers"} | now.microphones | now.outputs,
        label="The other side",
        help_text="Where a call's other people are recorded from, starting with the next meeting. "
        "A Mac needs a loopback device here, since it can't record its speakers.",
    ),
    section=MEETINGS,
    warning=lambda: (
        "The other side is also your microphone, so your words will count as theirs."
        if OTHER_SIDE.get() == MICROPHONE.get()
        else ""
    ),
)
RETENTION: Setting[str] = Setting(
    "meetings.retention",
    FOREVER,
    Retention(
        label="Keep meetings for",
        help_text="Forever, or some days, weeks or months. Older ones are deleted, audio and all.",
    ),
    section=MEETINGS,
    meaning=retention.meaning,
    deletes=retention.RULE.deletes,
    before_change=[retention.RULE.note_change],
)
FINISHED_EVENT: Setting[bool] = Setting(
    "labs.meeting_finished_event",
    False,
    Switch(
        label="Tell programs of finished meetings",
        help_text="Programs with the owner token can then follow /meetings/events and /events. "
        "They get a meeting's id, but none of its text.",
    ),
    section=MEETINGS,
)
NOTES = CHAT
AUTOMATIC_NOTES = Use(
    NOTES,
    "notes.automatic",
    label="Write notes for every new meeting",
    sends="the transcript of every new meeting and imported file",
)
USUAL_INSTRUCTION = "The summary is one short paragraph on what was discussed, and what came of it."
NOTES_INSTRUCTION: Setting[str] = Setting(
    "notes.instruction",
    USUAL_INSTRUCTION,
    forms.CharField(
        required=False,
        max_length=1000,
        widget=forms.Textarea(attrs={"rows": 4}),
        label="Instruction for notes",
        help_text="What the notes should be like: their length, language or focus. "
        "Empty means the usual one.",
    ),
    section=NOTES.title,
)
LABS = {"meeting-finished-event": FINISHED_EVENT}


def new_meetings_get_notes() -> bool:
    return bool(NOTES.url.get()) and AUTOMATIC_NOTES.switch.get()
