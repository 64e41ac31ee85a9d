from collections.abc import Mapping
from typing import Any

from django import forms

from meetings.corrections.speakers import BAD_COUNT
from meetings.errors import MeetingError
from streams.engine.speakers.turns import MAX_SPEAKERS


class SpeakerOptions(forms.Form):
    """What the owner knows of a meeting's speakers."""

    count = forms.IntegerField(
        required=False,
        min_value=1,
        max_value=MAX_SPEAKERS,
        widget=forms.NumberInput({"placeholder": "Any", "autocomplete": "off"}),
    )
    shared_microphone = forms.BooleanField(required=False)

    @classmethod
    def read(cls, fields: Mapping[str, Any]) -> dict[str, Any]:
        form = cls(fields)
        if not form.is_valid():
            raise MeetingError(BAD_COUNT)
        return form.cleaned_data
