"""The dialogs in which the owner says who spoke."""

from typing import Any

from django.http import QueryDict

from meetings import runtime
from meetings.corrections import speakers
from meetings.documents.speaker_shares import speaker_shares
from meetings.errors import LINE_GONE, Conflict, MeetingError
from meetings.models import MAX_NAME_LENGTH, Meeting, Speaker, Voice, clean_title
from meetings.pages.dialogs import Dialog
from meetings.pages.forms import SpeakerOptions
from meetings.tracks import COMPRESSED

NEW_SPEAKER = "new"
SAME_PERSON = {"same": True, "other": False}


class EditSpeaker(Dialog):
    template_name = "meetings/edit_speaker.html"
    text_field = "name"

    def load(self, **ids: int) -> None:
        self.speaker = _speaker(self.meeting, str(ids["speaker_id"]))

    def stored(self) -> dict[str, str]:
        return {"name": self.speaker.name}

    def get_context_data(self, **context: Any) -> dict[str, Any]:
        lanes = speaker_shares(self.meeting)
        return context | {
            "speaker": self.speaker,
            "sample": next((lane.sample for lane in lanes if lane.speaker == self.speaker), None),
            "others": [lane.speaker for lane in lanes if lane.speaker not in (None, self.speaker)],
            "playable": (self.meeting.folder / COMPRESSED).exists(),
            "remembered": Voice.objects.filter(learned_from=self.speaker).exists(),
            "max_name_length": MAX_NAME_LENGTH,
        }

    def act(self, form: QueryDict) -> None:
        if "into" in form:
            speakers.merge(self.speaker, _speaker(self.meeting, form.get("into", "")))
        elif "name" in form:
            self._rename(form)
        elif self.speaker.recognized and ("confirm" in form or "reject" in form):
            self.require_unchanged(form, "name", "The name")
            (speakers.confirm if "confirm" in form else speakers.reject)(self.speaker)

    def _rename(self, form: QueryDict) -> None:
        speaker, name = self.speaker, self.value_to_save(form, "name", "The name")
        remember, same_person = "remember" in form, SAME_PERSON.get(form.get("person", ""))
        if speaker.voice and clean_title(name) not in ("", speaker.name) and same_person is None:
            raise MeetingError(f"Say whether this is still {speaker.name}, or someone else.")
        # Saving also confirms a name, which must be one that the owner saw.
        if remember or name == form.get("name"):
            speakers.rename(speaker, name, remember, same_person)


class ReassignLine(Dialog):
    template_name = "meetings/reassign_line.html"

    def load(self, **ids: int) -> None:
        if not (entry := self.meeting.entries.filter(id=ids["entry_id"]).first()):
            raise MeetingError(LINE_GONE)
        self.entry = entry

    def stored(self) -> dict[str, str]:
        return {"speaker": str(self.entry.said_by_id or "")}

    def get_context_data(self, **context: Any) -> dict[str, Any]:
        return context | {"entry": self.entry, "speakers": self.meeting.speakers.all()}

    def act(self, form: QueryDict) -> None:
        chosen, stored = form.get("speaker", ""), self.stored()["speaker"]
        if stored not in (chosen, form.get("speaker_was", stored)):
            raise Conflict("This line was given to another speaker somewhere else.")
        speaker = None if chosen == NEW_SPEAKER else _speaker(self.meeting, chosen)
        speakers.reassign(self.entry, speaker)


class FindSpeakers(Dialog):
    template_name = "meetings/find_speakers.html"

    def stored(self) -> dict[str, str]:
        shared = "on" if self.meeting.shared_microphone else ""
        return {"count": str(self.meeting.speaker_count or ""), "shared_microphone": shared}

    def get_context_data(self, **context: Any) -> dict[str, Any]:
        return context | {"options": SpeakerOptions(initial=context["values"])}

    def act(self, form: QueryDict) -> None:
        runtime.current().require_enabled()
        subjects = {"count": "The number", "shared_microphone": "Sharing the microphone"}
        values = {name: self.value_to_save(form, name, what) for name, what in subjects.items()}
        speakers.request(self.meeting, **SpeakerOptions.read(values))


def _speaker(meeting: Meeting, speaker_id: str) -> Speaker:
    for speaker in meeting.speakers.all():
        if str(speaker.id) == speaker_id:
            return speaker
    raise MeetingError("That speaker is no longer in this meeting.")
