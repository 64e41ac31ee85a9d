"""Picks the style of one of the owner's dictations, and writes its text in it."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

from common.outbound.endpoint import ServiceError
from common.outbound.services import Access
from common.settings_registry import Setting
from dictation import app_rules
from dictation.rewriting import rewrite
from dictation.style_settings import (
    APP_RULES,
    BUILT_IN,
    DEFAULT_STYLE,
    OWN_STYLES,
    REWRITING,
    WAIT_SECONDS,
    label_of,
)
from streams.engine.events import Final
from streams.engine.text import one_line
from streams.settings import changes_wanted
from streams.styles.apply import commands, style_final
from streams.styles.style import Change, Style

WARM_UP = Final("It is on Monday, no, Friday.", (), 0)


class Written(NamedTuple):
    text: str
    warning: str = ""
    """Why the text is not in the style that was asked for."""


@dataclass(frozen=True)
class ChosenStyle:
    name: str
    base: Style
    changes: frozenset[Change]
    instruction: str
    wait_seconds: float
    service: Callable[[], Access]
    """Asked when the text is ready, since the owner may lock it while they speak."""

    warning: str = ""

    def terms(self, language: str) -> tuple[str, ...]:
        """For the decoder to listen for."""
        return commands(self.base, language, self.changes)

    async def prepare(self, language: str) -> None:
        """Loads what the style needs while the owner speaks, so that no text waits for it."""
        await asyncio.to_thread(style_final, WARM_UP, self.base, language, self.changes)

    async def write(self, final: Final, language: str, *, private: bool) -> Written:
        """`private` text, such as a password, never goes to the chat service."""
        text = style_final(final, self.base, language, self.changes).text
        if private or not self.instruction or not any(map(str.isalnum, text)):
            return Written(text, self.warning)
        try:
            answer = await rewrite(self.service(), self.instruction, text, self.wait_seconds)
        except ServiceError as error:
            left_out = f"The instruction of {label_of(self.name)} was not applied. {error}"
            return Written(text, f"{self.warning} {left_out}".strip())
        return Written(one_line(answer) if self.base is Style.TERMINAL else answer, self.warning)


def style_for(app: str, named: str = "") -> ChosenStyle:
    """The named style, else the app's, else the default. For the server's event loop."""
    return _choose(app, named, lambda setting: setting.live, REWRITING.live)


def stored_style_for(app: str, named: str = "") -> ChosenStyle:
    """The same from the database, for pages and commands."""
    access = REWRITING.stored()
    return _choose(app, named, Setting.get, lambda: access)


def _choose(
    app: str, named: str, value: Callable[[Setting[Any]], Any], service: Callable[[], Access]
) -> ChosenStyle:
    own = value(OWN_STYLES)
    wanted = named, app_rules.style_of(app, value(APP_RULES)), value(DEFAULT_STYLE)
    name = next((n for n in wanted if n in own or n in dict(BUILT_IN)), Style.PROSE.value)
    missing = named and named != name
    return ChosenStyle(
        name=name,
        base=Style(own[name]["base"] if name in own else name),
        changes=changes_wanted(value),
        instruction=own[name]["instruction"] if name in own else "",
        wait_seconds=value(WAIT_SECONDS),
        service=service,
        warning=f"There is no style {named}, so {name} was used." if missing else "",
    )
