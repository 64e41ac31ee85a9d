from typing import Any

from django import forms

from devices.desktop.interface import DEFAULT_HOTKEY, HOTKEYS
from streams.setting import Choice, Setting, Switch

NO_HOTKEY = "off"


class Days(forms.IntegerField):
    def to_python(self, value: Any) -> int | None:
        return 0 if str(value).strip().lower() == "off" else super().to_python(value)


HOTKEY: Setting[str] = Setting(
    "dictation.hotkey",
    DEFAULT_HOTKEY,
    Choice(
        choices=[(key, key.replace("_", " ").title()) for key in (*HOTKEYS, NO_HOTKEY)],
        label="Hotkey",
        help_text="Hold it to talk, or tap it twice to keep talking. Escape cancels.",
    ),
    section="Dictation",
)
HISTORY_DAYS: Setting[int] = Setting(
    "dictation.history_days",
    7,
    Days(
        min_value=0,
        max_value=3650,
        label="Days of history",
        help_text="How long your own dictations are kept. 0 keeps none, and deletes any.",
    ),
    section="Dictation",
)
MAX_SESSIONS: Setting[int] = Setting(
    "devices.max_sessions",
    1,
    forms.IntegerField(
        min_value=1,
        max_value=8,
        label="Audio sessions at once",
        help_text="How many devices may send audio at the same time. They share the one model.",
    ),
    section="Programs and devices",
)
ALLOW_TYPING: Setting[bool] = Setting(
    "devices.allow_typing",
    False,
    Switch(
        label="Allow devices to type into the front app",
        help_text="Only devices that have the typing permission can, and never Enter or Tab.",
    ),
    section="Programs and devices",
)
