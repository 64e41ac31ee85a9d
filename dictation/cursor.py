"""Fits the owner's text to what is at the cursor, and takes it back."""

import asyncio
import time
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass, replace

from dictation import joining, line_breaks
from dictation.desktop.typist import FocusSnapshot, NotTyped, Typed, Typist, typeable
from dictation.joining import Stop
from dictation.style_settings import APP_RULES
from dictation.writing import style_for
from streams.styles.style import Style

COMPARED_LENGTH = 100
ERASED_WITHIN_SECONDS = 2
UNKNOWN_APP = (
    "Line breaks were typed as spaces, in case this app is a terminal. "
    "If it is not, give it a style on the Dictation page."
)
TOUCHED = "Something was typed or clicked since the last dictation."
CHANGED = "The text before the cursor is no longer the last dictation."


@dataclass(frozen=True)
class Text:
    written: str
    style: Style = Style.VERBATIM
    language: str = "auto"
    stop: Stop = Stop.NONE


@dataclass(frozen=True, repr=False)
class _Last:
    typed: Typed
    stop: Stop
    before: str
    erased: str
    """The full stop that it replaced, which taking it back restores."""


class Cursor:
    def __init__(self, typist: Typist, vocabulary: Callable[[], tuple[str, ...]]) -> None:
        """`vocabulary` gives the owner's terms, which keep their capitals."""
        self._typist, self._vocabulary = typist, vocabulary
        self._last: _Last | None = None

    async def write(self, text: Text, focus: FocusSnapshot) -> str:
        """Returns a warning, or nothing. Raises NotTyped."""
        async with self._typist.turn:
            field, app = await self._typist.field(focus), focus.target.app if focus.target else ""
            breaks = line_breaks.allowed_in(app, field, APP_RULES.live, style_for(app).base)
            lines = [typeable(line) for line in f"{text.written}\n".splitlines()]
            keys = "\n".join(lines) if breaks else typeable(text.written)
            before, erased = await self._typist.before_cursor(field, focus), ""
            if text.style in (Style.PROSE, Style.CHAT):
                keys = line_breaks.with_list_apart(before, keys)
                erased, keys = await self._join(before, keys, text.language, focus)
            else:
                keys = joining.spaced(before, keys)
            if erased:
                await self._typist.erase(len(erased), focus)
            self._last = _Last(await self._typist.enter(keys, focus), text.stop, before, erased)
        return UNKNOWN_APP if breaks is None and len(lines) > 1 else ""

    async def take_back(self, focus: FocusSnapshot) -> None:
        """Raises NotTyped, which says why not."""
        async with self._typist.turn:
            last = await self._erasable(focus)
            await self._erase(last.typed, focus)
            if last.erased:
                await self._typist.enter(last.erased, focus)
            # The next text follows what was there before, which the app may not tell.
            self._typist.last = replace(last.typed, text=last.before, at=time.monotonic())

    async def _join(
        self, before: str, keys: str, language: str, focus: FocusSnapshot
    ) -> tuple[str, str]:
        """What to erase, and what to type."""
        last, terms = self._last, self._vocabulary()
        if keys and last and last.typed is self._typist.recent(focus) and _ends(before, last.typed):
            stop = joining.full_stop(before)
            runs_on = joining.runs_on(before.removesuffix(stop), keys, language)
            if last.stop is Stop.TYPED and runs_on and await self._may_mend(focus):
                return stop, joining.continued(before[:-1], keys, language, terms)
            if last.stop is Stop.DROPPED and not runs_on:
                stop = stop if await self._may_mend(focus) else ""
                return "", stop + joining.spaced(before + stop, keys)
        return "", joining.continued(before, keys, language, terms)

    async def _may_mend(self, focus: FocusSnapshot) -> bool:
        try:
            await self._erasable(focus)
        except NotTyped:
            return False
        return True

    async def _erasable(self, focus: FocusSnapshot) -> _Last:
        typist, last = self._typist, self._last
        if not last or not last.typed.text:
            raise NotTyped("There is no dictation to take back.")
        if focus.secure:
            raise NotTyped(focus.refusal)
        if not focus.target:
            raise NotTyped("This desktop can't erase text safely.")
        if focus.target != last.typed.target:
            raise NotTyped("Another window is in front.")
        if last.typed is not typist.last or last.typed.inputs != typist.inputs:
            raise NotTyped(TOUCHED)
        before = (await typist.field(focus)).before
        if before is None and not await typist.sees_keys():
            raise NotTyped("This desktop doesn't tell whether anything was typed or clicked since.")
        if before is not None and not _ends(before, last.typed):
            raise NotTyped(CHANGED)
        return last

    async def _erase(self, typed: Typed, focus: FocusSnapshot) -> None:
        left = typed.text
        if not any(map(_clusters, left)):
            self._last = None
            await self._typist.erase(len(left), focus)
            return
        # One Backspace takes a whole cluster in some apps and a part in others, so we watch.
        if (before := (await self._typist.field(focus)).before) is None:
            raise NotTyped("This app doesn't tell how many Backspaces these characters need.")
        self._last = None
        while left:
            if self._typist.inputs != typed.inputs:
                raise NotTyped(TOUCHED)
            await self._typist.erase(1, focus)
            before = await self._next_before(before, focus)
            left = left[:-1]
            while not _plain(before).endswith(_plain(left[-COMPARED_LENGTH:])):
                left = left[:-1]

    async def _next_before(self, before: str, focus: FocusSnapshot) -> str:
        deadline = time.monotonic() + ERASED_WITHIN_SECONDS
        while time.monotonic() < deadline:
            if (now := (await self._typist.field(focus)).before) is not None and now != before:
                return now
            await asyncio.sleep(0.01)
        raise NotTyped("The app stopped erasing.")


def _ends(before: str, typed: Typed) -> bool:
    return _plain(before).endswith(_plain(typed.text[-COMPARED_LENGTH:]))


def _plain(text: str) -> str:
    """Apps have their own spaces and line ends, and curl apostrophes."""
    return text.replace("\r\n", "\n").translate(str.maketrans("\r\v\u2028\xa0’", "\n\n\n '"))


def _clusters(character: str) -> bool:
    """Whether it joins its neighbour: an accent, a vowel sign, or a part of an emoji or a flag."""
    return (
        unicodedata.category(character) in ("Mn", "Mc", "Me", "Cf")
        or "\U0001f1e6" <= character <= "\U0001f1ff"
        or "\U0001f3fb" <= character <= "\U0001f3ff"
        or "\u1100" <= character <= "\u11ff"
        or character in "\u0e33\u0eb3\uff9e\uff9f"
    )
