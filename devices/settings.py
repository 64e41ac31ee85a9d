from django import forms

from streams.setting import Setting, Switch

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
