"""Keeps a form that was left open from undoing a change made elsewhere.

A field has a hidden twin, `initial-NAME`, with what was stored when the page was drawn.
"""

from collections.abc import Mapping
from typing import Any

from django.core.exceptions import ValidationError

from common.models import StoredSetting
from common.settings_registry import Setting


def is_stale(sent: Mapping[str, Any], name: str, stored: object) -> bool:
    return not _same(sent.get(f"initial-{name}", stored), stored)


def is_untouched(sent: Mapping[str, Any], name: str) -> bool:
    return f"initial-{name}" in sent and _same(sent[f"initial-{name}"], sent.get(name))


def conflict(subject: str, now: object) -> ValidationError:
    shown = f"\u201c{now}\u201d" if str(now) else "empty"
    return ValidationError(
        f"{subject} was changed somewhere else, and is now {shown}. Save again to replace that."
    )


def version_of(setting: Setting[Any]) -> str:
    """The twin of a value that a page may not hold, or that may be changed and changed back."""
    stored = StoredSetting.objects.filter(key=setting.key).first()
    return stored.changed_at.isoformat() if stored else ""


def _same(first: object, second: object) -> bool:
    """A browser sends its own line breaks."""
    texts = ["" if each is None else str(each) for each in (first, second)]
    return texts[0].splitlines() == texts[1].splitlines()
