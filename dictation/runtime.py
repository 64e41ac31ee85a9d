"""This app's part of the running server."""

from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager

from asgiref.sync import sync_to_async

import streams.runtime
from common.tasks import background, every, spawn
from dictation.desktop.interface import Problem
from dictation.desktop.platforms import open_desktop
from dictation.desktop.typist import Typist
from dictation.display import Display
from dictation.hotkeys import Hotkeys
from dictation.models import HistoryEntry
from dictation.owner import OwnerDictation
from dictation.recording import Dictations
from dictation.settings import (
    HISTORY_DAYS,
    HOTKEY,
    NO_HOTKEY,
    PRE_ROLL,
    SECOND_HOTKEY,
    SECOND_LANGUAGE,
)
from streams.settings import MICROPHONE

PRUNE_SECONDS = 600


class Runtime:
    def __init__(self, speech: streams.runtime.Runtime) -> None:
        self.speech = speech
        self.dictations = Dictations(speech.engine, speech.microphone)
        self.typist = Typist(open_desktop())
        self.display = Display(self._who_is_live, lambda: speech.microphone.troubles)
        self.owner = OwnerDictation(
            self.dictations, self.typist, self.display, lambda: speech.engine.vocabulary.terms
        )
        self.hotkeys = Hotkeys(self.typist, self.owner.on_key)
        self.senders: list[Callable[[], list[str]]] = []
        """Other apps add who is sending them audio, for the indicator."""

        self.checks: list[Callable[[], list[Problem]]] = []
        """And what they lack, for `hex doctor` and Home."""

        self._history_days: int | None = None
        speech.presence.observers.append(lambda *_: self.display.refresh())
        speech.microphone.on_change = self.display.refresh
        speech.microphone.on_report = self.display.report
        speech.live.topics["microphone"] = lambda: (self._who_is_live(), self.display.trouble())

    async def problems(self) -> list[Problem]:
        found = [*await self.typist.problems(), *self.display.indicator.problems()]
        if self.speech.launch.desktop and (problem := await self.speech.microphone.problem()):
            found.append(Problem("No microphone can be used.", problem))
        return found + [problem for check in self.checks for problem in check()]

    async def follow_settings(self) -> None:
        self.speech.microphone.configure(MICROPHONE.live, keep_open=PRE_ROLL.live)
        if self.speech.launch.desktop:
            self.hotkeys.choose(HOTKEY.live, SECOND_HOTKEY.live)
            in_use = SECOND_HOTKEY.live != NO_HOTKEY
            self.speech.standby.hotkey_language = SECOND_LANGUAGE.live if in_use else ""
        if self._history_days != (days := HISTORY_DAYS.live):
            await sync_to_async(HistoryEntry.prune)()
            self._history_days = days

    def _who_is_live(self) -> list[str]:
        return [
            *(f"Microphone: {who}" for who in self.speech.microphone.users()),
            *(f"Audio from {who}" for senders in self.senders for who in senders()),
        ]


_current: Runtime | None = None


def current() -> Runtime:
    assert _current, "The server is not running."
    return _current


@asynccontextmanager
async def running() -> AsyncIterator[Runtime]:
    global _current
    _current = runtime = Runtime(streams.runtime.current())
    async with background(every(PRUNE_SECONDS, HistoryEntry.prune)):
        try:
            async with runtime.speech.database.following(runtime.follow_settings):
                runtime.display.refresh()
                # Connects to the accessibility bus, so that it knows the focus before it is asked.
                spawn(runtime.typist.problems())
                if runtime.speech.launch.desktop:
                    spawn(runtime.typist.ask_permission())
                yield runtime
        finally:
            runtime.owner.cancel()
            runtime.speech.microphone.on_change = lambda: None
            await runtime.typist.close()
            runtime.display.indicator.close()
