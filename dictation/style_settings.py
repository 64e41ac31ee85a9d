"""The settings of the Dictation page."""

import json
import re
from collections.abc import Callable
from typing import Any, TypedDict

from django import forms
from django.core.exceptions import ValidationError

from common.outbound.chat import CHAT
from common.outbound.services import Use
from common.settings_registry import Choice, Setting
from dictation.app_rules import NO_RULE, app_key
from streams.styles.style import Style

MAX_APP_LENGTH = 100
MAX_INSTRUCTION_LENGTH = 2000
BUILT_IN = [(style.value, style.label) for style in Style]


class OwnStyle(TypedDict):
    base: str
    instruction: str


def style_choices() -> list[tuple[str, str]]:
    """The built-in styles, then the owner's. It reads the database."""
    return [*BUILT_IN, *((name, label_of(name)) for name in sorted(OWN_STYLES.get()))]


def label_of(name: str) -> str:
    return name.replace("_", " ").capitalize()


def clean_app(typed: str) -> str:
    app = app_key(typed)
    if not (0 < len(app) <= MAX_APP_LENGTH and app.isprintable()):
        raise ValidationError(f"Give the app's name, in {MAX_APP_LENGTH} characters at most.")
    return app


def clean_rule(app: str, style: object) -> tuple[str, str]:
    name = NO_RULE if style == NO_RULE else DEFAULT_STYLE.field.clean(style)
    return clean_app(app), name


def clean_style(name: str, style: dict[str, Any]) -> tuple[str, OwnStyle]:
    base = Choice(choices=BUILT_IN).clean(style["base"])
    text = "\n".join(str(style["instruction"] or "").strip().splitlines())
    if not (0 < len(text) <= MAX_INSTRUCTION_LENGTH and "".join(text.split()).isprintable()):
        raise ValidationError(
            f"Give an instruction, in {MAX_INSTRUCTION_LENGTH:,} characters at most."
        )
    name = Choice().to_python(name)
    if not re.fullmatch(r"[^\W_]\w{0,29}", name):
        raise ValidationError("A style's name has up to 30 letters, digits and spaces.")
    if name in dict(BUILT_IN):
        raise ValidationError(f"{label_of(name)} is built in. Pick another name.")
    return name, OwnStyle(base=base, instruction=text)


class Table(forms.Field):
    """A JSON object. An empty value is an empty one."""

    def __init__(
        self, clean_row: Callable[[str, Any], tuple[str, object]], *, label: str, help_text: str
    ) -> None:
        super().__init__(label=label, help_text=help_text)
        self._clean_row = clean_row

    def clean(self, value: Any) -> dict[str, object]:
        try:
            table = json.loads(value or "{}") if isinstance(value, str) else value
            return dict(self._clean_row(*row) for row in table.items())
        except (ValueError, AttributeError, LookupError, TypeError, RecursionError):
            raise ValidationError("Enter a JSON object, or use `hex styles`.") from None


def _fall_back_to_bases(remaining: dict[str, OwnStyle]) -> str | None:
    """Where a removed style was in use, its base takes over."""
    bases = {name: own["base"] for name, own in OWN_STYLES.get().items() if name not in remaining}
    default, rules = DEFAULT_STYLE.get(), APP_RULES.get()
    if not (used := sorted(bases.keys() & {default, *rules.values()})):
        return None
    DEFAULT_STYLE.set(bases.get(default, default))
    APP_RULES.set({app: bases.get(style, style) for app, style in rules.items()})
    return " ".join(f"{label_of(bases[name])} is now used in place of {name}." for name in used)


def _begin_rewriting(styles: dict[str, OwnStyle]) -> str | None:
    """To write an instruction for a service that is set up is to ask for that use of it."""
    before = OWN_STYLES.get()
    written = any(style != before.get(name) for name, style in styles.items())
    return REWRITING.begin() if written and CHAT.url.get() else None


DEFAULT_STYLE: Setting[str] = Setting(
    "styles.default",
    Style.PROSE.value,
    Choice(
        choices=style_choices,
        label="Default style",
        help_text="How your dictations are written, in an app that has no rule.",
    ),
)
APP_RULES: Setting[dict[str, str]] = Setting(
    "styles.apps",
    dict,
    Table(
        clean_rule, label="App rules", help_text="Your changes to the app rules. See `hex styles`."
    ),
)
OWN_STYLES: Setting[dict[str, OwnStyle]] = Setting(
    "styles.own",
    dict,
    Table(
        clean_style,
        label="Your own styles",
        help_text="Your styles with an instruction for the chat service. See `hex styles`.",
    ),
    before_change=[_fall_back_to_bases, _begin_rewriting],
)
REWRITING = Use(
    CHAT,
    "styles.use_chat",
    label="Apply the instructions of your own styles",
    sends="what you dictate in a style of your own",
)
WAIT_SECONDS: Setting[int] = Setting(
    "styles.wait_seconds",
    5,
    forms.IntegerField(
        min_value=1,
        max_value=60,
        label="Seconds to wait for the chat service",
        help_text="After that long, a style of your own types the text without its instruction.",
    ),
)
