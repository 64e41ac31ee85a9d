"""What a setting is. Each app declares its own in its `settings` module."""

import dataclasses
import json
import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Generic, TypeVar, cast

from django import forms
from django.core.exceptions import ValidationError
from django.core.validators import RegexValidator
from django.db import transaction

from common.errors import OwnerError
from common.models import StoredSetting

T = TypeVar("T")

_places: dict[str | None, int] = {None: 0}
_declared: dict[str, "Setting[Any]"] = {}
_snapshot: dict[str, StoredSetting] = {}


class Switch(forms.BooleanField):
    """Django's own field takes any unknown word for true."""

    WORDS = {"true": True, "on": True, "yes": True, "1": True}
    WORDS |= {"false": False, "off": False, "no": False, "0": False}

    def __init__(self, *, label: str, help_text: str) -> None:
        super().__init__(required=False, label=label, help_text=help_text)

    def to_python(self, value: object) -> bool:
        word = str(value).strip().lower()
        if word not in self.WORDS:
            raise ValidationError("Enter true or false.")
        return self.WORDS[word]


class Choice(forms.ChoiceField):
    def to_python(self, value: object) -> str:
        return re.sub("[- ]", "_", str(value).strip().lower())

    def validate(self, value: str) -> None:
        if not self.valid_value(value):
            raise ValidationError(f"Pick one of: {', '.join(dict(self.choices))}.")  # type: ignore[arg-type]


class Parsed(forms.CharField):
    """`parse` gives the text to store, or raises OwnerError or ValueError with the reason."""

    def __init__(self, parse: Callable[[str], str], **options: Any) -> None:
        super().__init__(**options)
        self._parse = parse

    def clean(self, value: Any) -> str:
        typed = super().clean(value)
        try:
            return self._parse(typed) if typed else ""
        except (OwnerError, ValueError) as error:
            raise ValidationError(str(error)) from None


class Secret(forms.CharField):
    """It is never shown, so on a page an empty field leaves it as it is."""

    widget = forms.PasswordInput(attrs={"autocomplete": "new-password"})
    default_validators = [RegexValidator(r"\A[!-~]*\Z", "Use visible ASCII characters only.")]


@dataclass(frozen=True)
class Setting(Generic[T]):
    """The form field checks what the owner types, and holds the label and the explanation."""

    key: str
    default: T | Callable[[], T]
    field: forms.Field
    section: str | None = None
    """Its heading on the Settings page. Without one, it is set on a page of its own."""

    before_change: list[Callable[[T], str | None]] = dataclasses.field(default_factory=list)
    """Each gets the new value, and may return a sentence about what else it changed."""

    meaning: Callable[[T], str] = lambda value: ""
    """Spells out a value that could be misread."""

    deletes: Callable[[T], str] = lambda value: ""
    """What a value would delete, such as "3 dictations". The owner is asked first."""

    warning: Callable[[], str] = lambda: ""
    """Why the stored value is not in effect, if it is not."""

    def __post_init__(self) -> None:
        _declared[self.key] = self

    def get(self) -> T:
        return self._value_of(StoredSetting.objects.filter(key=self.key).first())

    @property
    def live(self) -> T:
        """The value as the server last saw it, for code on the event loop."""
        return self._value_of(_snapshot.get(self.key))

    @property
    def live_since(self) -> datetime | None:
        return _snapshot[self.key].changed_at if self.key in _snapshot else None

    def clean(self, typed: object) -> T:
        try:
            return cast(T, self.field.clean(typed))
        except ValidationError as error:
            raise ValidationError(f"{self.key}: {' '.join(error.messages)}") from None

    def set(self, typed: object) -> list[str]:
        """Returns sentences about what else was changed."""
        value = self.clean(typed)
        with transaction.atomic():
            side_effects = [observer(value) for observer in self.before_change]
            StoredSetting(self.key, value).save()
        return [*filter(None, side_effects)]

    def keep_default(self) -> None:
        """Stores the default, where it must not change with the environment."""
        StoredSetting.objects.get_or_create(key=self.key, defaults={"value": self._value_of(None)})

    def display(self) -> str:
        value = self.get()
        if isinstance(self.field, Secret):
            return "(set)" if value else ""
        return (
            json.dumps(value, ensure_ascii=False) if isinstance(value, bool | dict) else str(value)
        )

    def _value_of(self, stored: StoredSetting | None) -> T:
        if stored:
            return cast(T, stored.value)
        return self.default() if callable(self.default) else self.default


def section(title: str, place: int) -> str:
    """Declares a heading of the Settings page. Lower places come first."""
    _places[title] = place
    return title


def all_settings() -> list[Setting[Any]]:
    return sorted(_declared.values(), key=lambda setting: _places[setting.section])


def find(key: str) -> Setting[Any]:
    wanted = key.strip().lower().replace("-", "_")
    for setting in all_settings():
        if setting.key == wanted:
            return setting
    raise ValidationError(f"There is no setting {key!r}. See `hex settings list`.")


async def refresh_snapshot() -> None:
    global _snapshot
    _snapshot = {stored.key: stored async for stored in StoredSetting.objects.all()}
