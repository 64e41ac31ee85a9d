"""Types text into the window that it was meant for, and into no other."""

import asyncio
import re
import time
import unicodedata
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from threading import Event
from typing import TypeVar

from dictation import app_rules
from dictation.desktop.interface import (
    FIELD_SECONDS,
    BindsShortcuts,
    DesktopError,
    Field,
    Key,
    LayoutTyping,
    LendsClipboard,
    Part,
    Parts,
    Problem,
    Stroke,
    Target,
)
from dictation.desktop.threads import PartThread
from dictation.joining import spaced
from streams.styles.style import Style

T = TypeVar("T")

MODIFIER_SECONDS = 30
PIECE_SECONDS = 30
CONTINUES_WITHIN_SECONDS = 60
PASSWORD = "A password field has the focus."
LATE_REMEDY = "Answer any dialog that asks for permission, or start Hexsite again."


@dataclass(frozen=True)
class FocusSnapshot:
    target: Target | None
    secure: bool
    """Whether it is a password field, or may be one."""

    doubt: str = ""
    """Why it only may be."""

    @property
    def refusal(self) -> str:
        return f"{self.doubt} The text may be a password." if self.doubt else PASSWORD


@dataclass(frozen=True, repr=False)
class Typed:
    target: Target | None
    text: str
    at: float
    inputs: int
    """`Typist.inputs` when its typing began."""


class NotTyped(DesktopError):
    """The message says why, for the owner."""


def typeable(text: str) -> str:
    """Line ends and tabs become spaces. Other control characters are dropped."""
    line = " ".join(unicodedata.normalize("NFC", text).split())
    return "".join(c for c in line if unicodedata.category(c) not in ("Cc", "Cs", "Co"))


class Typist:
    def __init__(self, parts: Parts) -> None:
        self._typing = PartThread(parts.typing, "typing")
        self._hotkey = PartThread(parts.hotkey, "the hotkey")
        self._focus = PartThread(parts.focus, "the focus")
        self._clipboard = PartThread(parts.clipboard, "the clipboard")
        self._threads = self._typing, self._hotkey, self._focus, self._clipboard
        self._watching = False
        self.turn = asyncio.Lock()
        """Held around `enter` and `erase`, so that two texts are never mixed."""

        self.last: Typed | None = None
        self.inputs = 0
        """How many keys and clicks of the owner's have been seen, the hotkey aside."""

    @property
    def shortcuts(self) -> BindsShortcuts | None:
        """The hotkey part, where it is the desktop that watches the keys."""
        return part if isinstance(part := self._hotkey.part, BindsShortcuts) else None

    async def problems(self) -> list[Problem]:
        answers = await asyncio.gather(*map(_problems, self._threads))
        return list(dict.fromkeys(problem for answer in answers for problem in answer))

    async def ask_permission(self) -> None:
        """Where typing needs it. A dialog is left open for the owner."""
        if isinstance(typing := self._typing.part, LayoutTyping):
            with suppress(DesktopError):
                await self._typing.ask(typing.ask_permission)

    async def copy(self, text: str) -> bool:
        """Whether the text is now on the clipboard."""
        try:
            await self._clipboard.ask(lambda: self._clipboard.part.copy(text))
        except DesktopError:
            return False
        return True

    async def snapshot(self) -> FocusSnapshot:
        """A focus that can't be checked has no target, and counts as a password field."""
        focus = self._focus.part
        try:
            return await self._focus.ask(lambda: FocusSnapshot(focus.front(), focus.secure()))
        except DesktopError as error:
            return FocusSnapshot(None, secure=True, doubt=str(error))

    async def watch(
        self, hotkey: str | None, on_key: Callable[[Key, float], None], second: str | None = None
    ) -> None:
        """Tells when each key was seen, or a busy event loop would make a tap into a hold."""
        loop = asyncio.get_running_loop()

        def seen(key: Key) -> None:
            if key is Key.OTHER_DOWN:
                self.last = None
            if key in (Key.OTHER_DOWN, Key.ESCAPE):
                self.inputs += 1
            loop.call_soon_threadsafe(on_key, key, time.monotonic())

        with suppress(DesktopError):
            watching = self._hotkey.submit(lambda: self._hotkey.part.watch(hotkey, seen, second))
            await asyncio.wrap_future(watching)
            self._watching = True

    async def sees_keys(self) -> bool:
        """Whether `inputs` can be trusted. Wayland, for one, shows no keys."""
        return self._watching and not self.shortcuts and not await self.hotkey_problems()

    async def private(self) -> bool | None:
        """Whether a password field has the focus. None if there is no quick answer."""
        try:
            return await self._focus.ask(self._focus.part.secure, FIELD_SECONDS)
        except DesktopError:
            return None

    async def field(self, snapshot: FocusSnapshot) -> Field:
        if not snapshot.secure:
            with suppress(DesktopError):
                return await self._focus.ask(self._focus.part.field, FIELD_SECONDS)
        return Field()

    def recent(self, snapshot: FocusSnapshot) -> Typed | None:
        """Our last text, if it went into this window just now and no key or click was seen."""
        last = self.last
        if last and snapshot.target and last.target == snapshot.target:
            return last if time.monotonic() - last.at < CONTINUES_WITHIN_SECONDS else None
        return None

    async def before_cursor(self, field: Field, snapshot: FocusSnapshot) -> str:
        """Some web editors take their keys through a hidden field, which is always empty."""
        recent = self.recent(snapshot)
        if recent and not field.before and (field.before is None or await self.sees_keys()):
            return recent.text
        return field.before or ""

    async def hotkey_problems(self) -> list[Problem]:
        return await _problems(self._hotkey)

    async def type(
        self, text: str, snapshot: FocusSnapshot, allowed: Callable[[], bool] = lambda: True
    ) -> None:
        """For a device. Raises NotTyped unless all was typed. Any thread may call `allowed`."""
        async with self.turn:
            before = await self.before_cursor(await self.field(snapshot), snapshot)
            await self.enter(spaced(before, typeable(text)), snapshot, allowed, owner=False)

    async def enter(
        self,
        keys: str,
        snapshot: FocusSnapshot,
        allowed: Callable[[], bool] = lambda: True,
        *,
        owner: bool = True,
    ) -> Typed:
        """Types `keys` as they are, with Shift+Enter for each line break.

        If the layout lacks one of them, the owner's text is pasted, and no other is begun.
        """
        if not keys:
            return Typed(snapshot.target, "", time.monotonic(), self.inputs)
        if snapshot.secure:
            raise NotTyped(snapshot.refusal)
        inputs, self.last = self.inputs, None
        if await self._prepare(keys, owner):
            for piece in re.findall(rf"\n|.{{1,{self._typing.part.piece_length}}}", keys):
                await self._send(Stroke.LINE_BREAK if piece == "\n" else piece, snapshot, allowed)
        elif owner and isinstance(self._clipboard.part, LendsClipboard):
            await self._paste(self._clipboard.part, keys, snapshot, allowed)
        else:
            raise NotTyped("The keyboard layout lacks a character of the text.")
        self.last = Typed(snapshot.target, keys, time.monotonic(), inputs)
        return self.last

    async def erase(self, count: int, snapshot: FocusSnapshot) -> None:
        """Stops at the owner's next key or click, which may have moved the cursor."""
        if snapshot.secure:
            raise NotTyped(snapshot.refusal)
        inputs, self.last = self.inputs, None
        await self._prepare("", owner=True)
        for _ in range(count):
            await self._send(Stroke.BACKSPACE, snapshot, lambda: self.inputs == inputs)

    async def close(self) -> None:
        await asyncio.gather(*map(_close, self._threads))

    async def _prepare(self, keys: str, owner: bool) -> bool:
        if isinstance(typing := self._typing.part, LayoutTyping):
            return await _step(self._typing, lambda: typing.prepare(keys, may_ask=owner))
        return True

    async def _paste(
        self,
        clipboard: LendsClipboard,
        text: str,
        snapshot: FocusSnapshot,
        allowed: Callable[[], bool],
    ) -> None:
        terminal = _may_be_terminal(snapshot.target, await self.field(snapshot))
        pasted = False
        try:
            await _step(self._clipboard, lambda: clipboard.lend(text))
            await self._send(Stroke.TERMINAL_PASTE if terminal else Stroke.PASTE, snapshot, allowed)
            pasted = True
        finally:
            # On its thread, so that it also happens if the dictation is cancelled.
            restoring = self._clipboard.submit(lambda: clipboard.restore(pasted))
        if not await _step(self._clipboard, restoring.result):
            raise NotTyped("The app did not take the pasted text.")

    async def _send(
        self, piece: str | Stroke, snapshot: FocusSnapshot, allowed: Callable[[], bool]
    ) -> None:
        typing, focus, abandoned = self._typing.part, self._focus.part, Event()

        def check_and_type() -> bool:
            """In one call, so that nothing of ours can come between the check and the keys.

            If the focus moves during a piece, the rest of that piece reaches the new window.
            """
            # Under Control, a letter is a command: "m" is Enter in a terminal.
            held = typing.modifiers_held()
            if self._focus.ask_from_thread(focus.secure):
                raise NotTyped(PASSWORD)
            if self._focus.ask_from_thread(focus.front) != snapshot.target:
                raise NotTyped("Another window came to the front.")
            # Again, since those checks are slow, and the hotkey may go down for the next text.
            if held or typing.modifiers_held() or abandoned.is_set() or not allowed():
                return False
            if isinstance(piece, str):
                typing.type(piece)
            else:
                typing.press(piece)
            return True

        waiting_since = time.monotonic()
        try:
            while allowed():
                if await _step(self._typing, check_and_type):
                    return
                if time.monotonic() - waiting_since > MODIFIER_SECONDS:
                    raise NotTyped("A key such as Control or Shift was held down.")
                await asyncio.sleep(0.02)
        finally:
            abandoned.set()
        if piece is Stroke.BACKSPACE:
            raise NotTyped("A key or a click interrupted the erasing.")
        raise NotTyped("Typing is no longer allowed.")


def _may_be_terminal(target: Target | None, field: Field) -> bool:
    """Apps that tell nothing are mostly terminals and browsers, and both take Ctrl+Shift+V."""
    if field.before is not None or field.multiline:
        return False
    if field.multiline is False or not target:
        return True
    return app_rules.style_of(target.app, {}) == Style.TERMINAL


async def _step(thread: PartThread[Part], call: Callable[[], T]) -> T:
    try:
        return await thread.ask(call, PIECE_SECONDS)
    except DesktopError as error:
        raise NotTyped(str(error)) from None


async def _problems(thread: PartThread[Part]) -> list[Problem]:
    try:
        return await thread.ask(thread.part.problems)
    except DesktopError as error:
        return [Problem(str(error), LATE_REMEDY)]


async def _close(thread: PartThread[Part]) -> None:
    with suppress(DesktopError):
        await thread.ask(thread.part.close)
    thread.stop()
