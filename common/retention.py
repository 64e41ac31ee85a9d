"""What a setting that says how long things are kept would delete."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, TypeVar

from django.utils import timezone

from common import aging
from common.settings_registry import find

T = TypeVar("T")


@dataclass(frozen=True)
class RetentionRule(Generic[T]):
    """It knows its setting by key, since that setting is declared with this rule's methods."""

    key: str
    seconds: Callable[[T], float]
    """How long a value keeps things. Forever is infinity."""

    things_before: Callable[[float], str]
    """Such as "3 dictations", for a Unix time. Empty if there are none."""

    def stored_seconds(self) -> float:
        return self.seconds(find(self.key).get())

    def deletes(self, value: T) -> str:
        if (seconds := self.seconds(value)) == math.inf or seconds > self.stored_seconds():
            return ""
        return self.things_before(timezone.now().timestamp() - seconds)

    def note_change(self, value: T) -> None:
        aging.note_change(self.key, self.stored_seconds(), self.seconds(value))
