from typing import Any

from django import forms
from django.core.exceptions import ValidationError

from streams.engine import languages
from streams.engine.models import catalog
from streams.engine.models.catalog import Model, ModelError
from streams.setting import Setting


class ModelField(forms.CharField):
    def clean(self, value: Any) -> str:
        try:
            return catalog.find(super().clean(value)).name
        except ModelError as error:
            raise ValidationError(str(error)) from None


class LanguageField(forms.CharField):
    def clean(self, value: Any) -> str:
        try:
            return catalog.from_stored(MODEL.get()).checked_language(super().clean(value))
        except ModelError as error:
            raise ValidationError(str(error)) from None


MODEL: Setting[str] = Setting(
    "model",
    lambda: catalog.default_choice()[0].name,
    ModelField(label="Model", help_text="The speech model that dictation and streams share."),
)
LANGUAGE: Setting[str] = Setting(
    "language",
    lambda: catalog.default_choice()[1],
    LanguageField(
        label="Language",
        help_text="A code such as en, de or zh, or auto. Parakeet finds the language itself.",
    ),
    section="Speech",
)
MAX_STREAMS: Setting[int] = Setting(
    "streams.max_live",
    1,
    forms.IntegerField(
        min_value=1,
        max_value=8,
        label="Streams at once",
        help_text="How many programs may use /streams at the same time. They share the one model.",
    ),
    section="Programs and devices",
)
PORT: Setting[int] = Setting(
    "server.port",
    17420,
    forms.IntegerField(
        min_value=0,
        max_value=65535,
        label="Port",
        help_text="The port on 127.0.0.1, from the next start. 0 picks a free one each time.",
    ),
    section="Programs and devices",
)


def language_for(model: Model, language: str) -> str:
    """The chosen language may be one that a model picked later lacks."""
    return language if model.speaks(language) else languages.AUTO
