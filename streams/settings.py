from collections.abc import Callable, Sequence
from typing import Any

from django import forms

from common import folders
from common.addresses import USUAL_PORT
from common.outbound.services import PinnableService
from common.settings_registry import Parsed, Setting, Switch, section
from streams.audio.sources import DEFAULT_MICROPHONE
from streams.engine import languages
from streams.engine.models import catalog, choosing
from streams.engine.models.catalog import DEFAULT_UPLOADS, MAX_UPLOADS, Model
from streams.engine.models.store import ModelStore
from streams.language_field import LanguagesField
from streams.source_field import SourceField
from streams.styles.style import Change


def parse_language(typed: str) -> str:
    return catalog.from_stored(MODEL.get()).checked_language(typed)


def language_choices() -> list[tuple[str, Any]]:
    model = catalog.from_stored(MODEL.get())
    named = [(code, languages.NAMES[code]) for code in languages.BY_NAME]
    spoken = [pair for pair in named if model.speaks(pair[0])]
    lacked = [pair for pair in named if pair not in spoken]
    return [*spoken, ("These need another model", lacked)] if lacked else [*spoken]


def readable_languages() -> dict[str, str]:
    """The codes and names of those that the chosen model, or an installed one, has."""
    return choosing.readable(catalog.from_stored(MODEL.get()), model_store())


def language_warning(model: Model, language: str, spoken: Sequence[str]) -> str:
    """Why the language that is set, or one that the owner speaks, won't be read."""
    if not model.speaks(language):
        name = languages.name_of(language)
        return f"{model.title} has no {name}, so the language is Automatic while it is in use."
    unread = choosing.unread(model, spoken, model_store()) if language == languages.AUTO else []
    if not unread:
        return ""
    if model.hands_over:
        return choosing.lack(model, unread[0])
    return f"{model.title} has no {languages.name_of(unread[0])}. Pick another model."


def spoken_languages(value: Callable[[Setting[str]], str] = Setting.get) -> tuple[str, ...]:
    """On the event loop, `value` must read the live setting."""
    return tuple(value(LANGUAGES).split(","))


def model_store() -> ModelStore:
    return ModelStore(folders.models())


def first_model() -> Model:
    """Version 0.1 chose by the locale. If only that choice is installed, it stays."""
    now, before = map(choosing.default, (languages.of_user(), languages.of_locale()))
    installed = model_store().installed
    return before if now != before and installed(before) and not installed(now) else now


def keep_first_choice() -> None:
    """A service manager's locale, or a new language for the menus, must not change the model."""
    MODEL.keep_default()
    LANGUAGES.keep_default()


def _language_warning() -> str:
    return language_warning(catalog.from_stored(MODEL.get()), LANGUAGE.get(), spoken_languages())


def _model_warning() -> str:
    is_remote = catalog.from_stored(MODEL.get()) == catalog.REMOTE
    refusal = REMOTE_SERVICE.stored().refusal() if is_remote else None
    return f"{_language_warning()} {refusal or ''}".strip()


SPEECH = section("Speech", 10)
DICTATION = section("Dictation", 20)
PROGRAMS = section("Programs and devices", 30)

MODEL: Setting[str] = Setting(
    "model",
    lambda: first_model().name,
    Parsed(
        lambda typed: catalog.find(typed).name,
        label="Model",
        help_text="The speech model that dictation and streams share.",
    ),
    warning=_model_warning,
)
LANGUAGES: Setting[str] = Setting(
    "languages",
    lambda: ",".join(dict.fromkeys([languages.of_user(), "en"])),
    LanguagesField(
        label="Languages you speak",
        help_text="Such as: Chinese, English. Their models are kept ready, and speech that could "
        "be in several languages is taken for one of these.",
    ),
    section=SPEECH,
    warning=_language_warning,
)
LANGUAGE: Setting[str] = Setting(
    "language",
    languages.AUTO,
    Parsed(
        parse_language,
        label="Language",
        help_text="Automatic finds the language of each passage. Pick one to have all speech read "
        "as that language.",
        widget=forms.Select(choices=language_choices),  # type: ignore[arg-type]
    ),
    section=SPEECH,
    warning=_language_warning,
)
MICROPHONE: Setting[str] = Setting(
    "microphone",
    DEFAULT_MICROPHONE,
    SourceField(
        lambda: MICROPHONE.get(),
        lambda now: {DEFAULT_MICROPHONE: "The system's default"} | now.microphones,
        label="Microphone",
        help_text="Used for dictation, for meetings, and by devices that may use the microphone.",
    ),
    section=DICTATION,
)
MAX_STREAMS: Setting[int] = Setting(
    "streams.max_live",
    1,
    forms.IntegerField(
        min_value=1,
        max_value=32,
        label="Streams at once",
        help_text="How many programs may use /streams at the same time. They share the one model.",
    ),
    section=PROGRAMS,
)
PORT: Setting[int] = Setting(
    "server.port",
    USUAL_PORT,
    forms.IntegerField(
        min_value=0,
        max_value=65535,
        label="Port",
        help_text="Hexsite's port on 127.0.0.1, from its next start. 0 picks a free one each time.",
    ),
    section=PROGRAMS,
)
REMOTE_SERVICE = PinnableService(
    "remote",
    title=section("Remote engine", 60),
    sends="all the speech that it transcribes, and your vocabulary",
    about="An OpenAI-compatible transcription service. To use it, pick the remote model.",
    # Even a port on this computer may be a tunnel to another.
    always_guarded=True,
)
REMOTE_UPLOADS: Setting[int] = Setting(
    "remote.max_uploads",
    DEFAULT_UPLOADS,
    forms.IntegerField(
        min_value=1,
        max_value=MAX_UPLOADS,
        label="Uploads at once",
        help_text="How many pieces of speech the service gets at the same time.",
    ),
    section=REMOTE_SERVICE.title,
)
STYLE_CHANGES: dict[Change, Setting[bool]] = {
    change: Setting(f"styles.{change}", True, Switch(label=change.label, help_text=change.label))
    for change in Change
}


def changes_wanted(value: Callable[[Setting[bool]], bool] = Setting.get) -> frozenset[Change]:
    """What a style may change. On the event loop, `value` must read the live settings."""
    return frozenset(change for change, switch in STYLE_CHANGES.items() if value(switch))


def language_for(model: Model, language: str) -> str:
    """The chosen language may be one that a model picked later lacks."""
    return language if model.speaks(language) else languages.AUTO
