"""Carries out the owner's dictations, whether the hotkey or `hex dictate` asks."""

import asyncio
import time
from collections.abc import Callable
from dataclasses import replace

from common.tasks import spawn
from dictation.delivery import Delivery
from dictation.desktop.interface import Key
from dictation.desktop.typist import Typist
from dictation.display import Display
from dictation.gestures import Act, Gestures, Phase
from dictation.progress import Live, Progress
from dictation.recording import Dictation, Dictations
from dictation.settings import SECOND_LANGUAGE, SECOND_STYLE, second_language
from dictation.writing import style_for
from streams.engine import marks
from streams.engine.events import Ending, Event, Failed, Final
from streams.settings import LANGUAGE, MODEL

WHO = "Your dictation"
LIVE_SECONDS = 0.1
PASSED_PASSWORD = "The focus was on a password field while you spoke."


class OwnerDictation:
    def __init__(
        self,
        dictations: Dictations,
        typist: Typist,
        display: Display,
        vocabulary: Callable[[], tuple[str, ...]],
    ) -> None:
        self.unfinished: dict[Dictation, asyncio.Task[str]] = {}
        """Each task gives what went wrong, or nothing."""

        self._delivery = Delivery(typist, vocabulary)
        self._dictations, self._typist, self._display = dictations, typist, display
        self._gestures = Gestures()

    @property
    def recording(self) -> Dictation | None:
        return next((each for each in self.unfinished if each.recording), None)

    def on_key(self, key: Key, at: float) -> None:
        self._act(self._gestures.tick(at))
        self._act(self._gestures.key(key, at))

    def start(self, language: str = "", style: str = "") -> Dictation:
        """Records until told to stop, as after a double tap."""
        self._gestures.phase = Phase.LOCKED
        return self.recording or self._begin(language, style)

    def stop(self) -> None:
        if self.recording:
            self.recording.stop()

    async def again(self) -> str:
        """Types the last text again, and gives what went wrong."""
        return self._reported(await self._delivery.again())

    def cancel(self, only: Dictation | None = None) -> None:
        for dictation in [only] if only else list(self.unfinished):
            dictation.cancel()
            self.unfinished.pop(dictation).cancel()
        self._settle()

    def _tick(self) -> None:
        self._act(self._gestures.tick(time.monotonic()))

    def _act(self, act: Act | None) -> None:
        if act is Act.START:
            self._begin_for_hotkey()
        elif act is Act.RESTART and (mistaken := self.recording):
            # In this order, so that the microphone stays open and the gesture goes on.
            self._begin_for_hotkey()
            self.cancel(mistaken)
        elif act is Act.STOP:
            self.stop()
        elif act is Act.CANCEL:
            self.cancel()
        elif act is Act.DISCARD and self.recording:
            self.cancel(self.recording)
        if (deadline := self._gestures.deadline) is not None:
            asyncio.get_running_loop().call_later(deadline - time.monotonic(), self._tick)

    def _begin_for_hotkey(self) -> None:
        if self._gestures.second:
            self._begin(second_language(MODEL.live, SECOND_LANGUAGE.live), SECOND_STYLE.live)
        else:
            self._begin()

    def _begin(self, language: str = "", style: str = "") -> Dictation:
        ending: asyncio.Queue[Ending] = asyncio.Queue()
        progress = Progress()

        def hear(event: Event) -> None:
            progress.hear(event)
            if isinstance(event, Ending):
                ending.put_nowait(event)
                self._settle()

        def stopped() -> None:
            self._settle()
            # At once, so that the owner doesn't go on talking to a lost microphone.
            if dictation.warning:
                self._display.report(dictation.warning)

        # The app in front is not known yet, and the microphone doesn't wait for it.
        terms = style_for("", style).terms(language or LANGUAGE.live)
        dictation = self._dictations.begin(
            WHO, hear, pre_roll=True, language=language or None, terms=terms
        )
        dictation.on_stop, dictation.on_audio = stopped, progress.measure
        finishing = self._finish(dictation, progress, ending, language or LANGUAGE.live, style)
        self.unfinished[dictation] = spawn(finishing)
        spawn(self._follow(dictation, progress))
        return dictation

    async def _follow(self, dictation: Dictation, progress: Progress) -> None:
        began_at = time.monotonic()
        while dictation.recording:
            private = await self._typist.private()
            # Words that were spoken over a password field stay hidden after it is left.
            progress.was_secure |= private is True
            if dictation.recording:
                hidden = progress.was_secure or private is None
                self._display.show_live(progress.live(time.monotonic() - began_at, hidden))
            await asyncio.sleep(LIVE_SECONDS)
        if not self.recording:
            self._display.show_live(Live())

    def _settle(self) -> None:
        """A recording can also end by its time limit, or with its microphone."""
        if not self.recording:
            self._gestures.phase = Phase.IDLE

    async def _finish(
        self,
        dictation: Dictation,
        progress: Progress,
        ending: asyncio.Queue[Ending],
        language: str,
        named: str,
    ) -> str:
        try:
            focus, problem = await self._typist.snapshot(), ""
            style = style_for(focus.target.app if focus.target else "", named)
            dictation.transcription.listen_for(style.terms(language))
            spawn(style.prepare(language))
            match await ending.get():
                case Final(text) as final if text:
                    if progress.was_secure and not focus.secure:
                        focus = replace(focus, secure=True, doubt=PASSED_PASSWORD)
                    heard = dictation.transcription.heard
                    problem = await self._delivery.deliver(final, focus, style, language, heard)
                    problem = f"{problem} {marks.NO_MODEL}".strip() if final.warnings else problem
                case Failed(_, message):
                    problem = message
            return self._reported(f"{dictation.warning} {problem}".strip())
        finally:
            self.unfinished.pop(dictation, None)

    def _reported(self, trouble: str) -> str:
        if trouble:
            self._display.report(trouble)
        return trouble
