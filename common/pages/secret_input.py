"""The field for an API key, which never goes back to the browser."""

import secrets
from collections import deque
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.http import QueryDict

# Keys from forms that came back unsaved, each under the ticket that its form carries instead.
_unsaved: deque[tuple[str, str]] = deque(maxlen=32)


class SecretInput:
    """What one submission asks for a secret: a new value, its removal, or no change."""

    def __init__(self, name: str, data: QueryDict | None, *, saved: bool, version: str) -> None:
        sent: Any = data or {}
        self.saved, self.version = saved, version
        self.ticket: str = sent.get(f"{name}-ticket", "")
        typed = sent.get(name, "").strip()
        self.remove = f"{name}-remove" in sent and not typed
        held = "" if self.remove else dict(_unsaved).get(self.ticket, "")
        self.value: str = typed or held

    @property
    def changed(self) -> bool:
        return bool(self.value or self.remove or self.ticket)

    @property
    def placeholder(self) -> str:
        return "Typed, not saved yet" if self.ticket else "Saved" if self.saved else ""

    def clean(self, field: forms.Field) -> str:
        """Holds a good value, in case the rest of the form is not saved this time."""
        lost = self.ticket and not self.value and not self.remove
        self.ticket = ""
        if lost:
            raise ValidationError("The key that you typed was not saved. Type it again.")
        if value := field.clean(self.value):
            self.ticket = secrets.token_urlsafe()
            _unsaved.append((self.ticket, value))
        return str(value)
