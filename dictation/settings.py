from typing import Any

from django import forms

from common.settings_registry import Choice, Parsed, Setting, Switch
from common.wording import counted
from dictation.desktop import combination
from dictation.desktop.interface import DEFAULT_HOTKEY
from dictation.models import RETENTION
from dictation.style_settings import style_choices
from streams.engine import languages
from streams.engine.models import catalog, choosing
from streams.settings import DICTATION, MODEL, model_store

NO_HOTKEY = "off"


class Days(forms.IntegerField):
    def to_python(self, value: Any) -> int | None:
        return 0 if str(value).strip().lower() == "off" else super().to_python(value)


def _parse_hotkey(typed: str, other: str) -> str:
    if (typed := typed.lower()) == NO_HOTKEY:
        return NO_HOTKEY
    hotkey = combination.parse(typed)
    if other != NO_HOTKEY and hotkey.overlaps(combination.parse(other)):
        raise ValueError(f"The other hotkey is {combination.title(other)}. The two must differ.")
    return str(hotkey)


def _parse_style(typed: str) -> str:
    if (name := Choice().to_python(typed)) not in (names := dict(style_choices())):
        raise ValueError(f"Pick one of: {', '.join(names)}. Leave it empty for the usual.")
    return name


def _history_meaning(days: int) -> str:
    if not days:
        return "No dictation will be kept."
    return f"Dictations will be kept for {counted(days, 'day')}."


def _parse_second_language(typed: str) -> str:
    return choosing.for_language(catalog.from_stored(MODEL.get()), typed, model_store())[1]


def second_language(model: str, language: str) -> str:
    """Its model may have been removed since. Empty means the usual language."""
    known = language and (
        catalog.from_stored(model).speaks(language) or choosing.best([language], model_store())
    )
    return language if known else ""


def _second_language_warning() -> str:
    if (language := SECOND_LANGUAGE.get()) == second_language(MODEL.get(), language):
        return ""
    name = languages.name_of(language)
    return f"No installed model has {name}, so the second hotkey uses the usual language."


def _second_style_warning() -> str:
    if not (style := SECOND_STYLE.get()) or style in dict(style_choices()):
        return ""
    return f"There is no style {style} any more, so the second hotkey uses the usual one."


PRE_ROLL: Setting[bool] = Setting(
    "dictation.pre_roll",
    False,
    Switch(
        label="Keep the microphone open",
        help_text="A dictation then includes the half second before you press the key.",
    ),
    section=DICTATION,
)
HOTKEY: Setting[str] = Setting(
    "dictation.hotkey",
    DEFAULT_HOTKEY,
    Parsed(
        lambda typed: _parse_hotkey(typed, other=SECOND_HOTKEY.get()),
        label="Hotkey",
        help_text="Hold it to talk, or tap it twice to keep talking. Escape cancels. "
        "It may be a combination such as ctrl+alt+space, a mouse button, or off.",
    ),
    section=DICTATION,
)
SECOND_HOTKEY: Setting[str] = Setting(
    "dictation.second_hotkey",
    NO_HOTKEY,
    Parsed(
        lambda typed: _parse_hotkey(typed, other=HOTKEY.get()),
        label="Second hotkey",
        help_text="Dictates in a language or a style of its own.",
    ),
)
SECOND_LANGUAGE: Setting[str] = Setting(
    "dictation.second_language",
    "",
    Parsed(
        _parse_second_language,
        required=False,
        label="Language of the second hotkey",
        help_text="The second hotkey's language. Empty means the usual one.",
    ),
    warning=_second_language_warning,
)
SECOND_STYLE: Setting[str] = Setting(
    "dictation.second_style",
    "",
    Parsed(
        _parse_style,
        required=False,
        label="Style of the second hotkey",
        help_text="The second hotkey's style, in every app. Empty means the usual one.",
    ),
    warning=_second_style_warning,
)
HISTORY_DAYS: Setting[int] = Setting(
    RETENTION.key,
    7,
    Days(
        min_value=0,
        max_value=3650,
        label="Days of history",
        help_text="How long your own dictations are kept. 0 deletes them all, and keeps no more.",
    ),
    section=DICTATION,
    meaning=_history_meaning,
    deletes=RETENTION.deletes,
    before_change=[RETENTION.note_change],
)
