"""Speech into this computer's microphone, which goes ahead of all other work."""

import asyncio
import math
from collections.abc import Callable
from typing import Any

from streams.audio.microphone import Microphone, Subscriber
from streams.audio.pcm import Samples
from streams.engine.engine import Engine
from streams.engine.events import Ending, Event, Listener
from streams.engine.recognizer import Hints
from streams.engine.scheduler import Priority

LONGEST_SECONDS = 600
# People let go as they say the last word, and sound takes a moment to arrive.
TAIL_SECONDS = 0.25
# Enough for the sound to arrive, once the voice has paused for as long as the whole tail.
SHORT_TAIL_SECONDS = 0.03
ONLY_ZEROS = "The microphone gave only silence. It may be muted, or not allowed to record."


class Dictation:
    """Whatever ends the recording, what was captured is still transcribed."""

    def __init__(
        self,
        engine: Engine,
        microphone: Microphone,
        who: str,
        listener: Listener,
        *,
        seconds: float = LONGEST_SECONDS,
        pre_roll: bool = False,
        language: str | None = None,
        terms: tuple[str, ...] = (),
    ) -> None:
        """Only the owner's dictation has the pre-roll, and may hold other work back for long."""
        self.recording = True
        self.warning = ""
        self.on_audio: Callable[[Samples], None] = lambda samples: None
        self.on_stop: Callable[[], None] = lambda: None
        self._microphone = microphone
        self._listener = listener
        self._heard_sound = False
        self._audio_began_at = self._stopped_at = math.inf
        self._loop = asyncio.get_running_loop()
        self._timer = self._loop.call_later(seconds, self._close)
        self._subscriber = Subscriber(who, self._take, self._lose)
        # Partials also keep the encoder's work done, so that the ending is quick.
        self.transcription = engine.open(
            self._hear,
            Priority.DICTATION,
            who,
            Hints(language or "", commands=terms),
            partials=True,
            exclusive=pre_roll,
        )
        if pre_roll:
            self._take(microphone.recent)
        microphone.listen(self._subscriber)

    async def failure_to_open(self) -> str | None:
        await self._microphone.opened()
        return self.warning if self.warning and not self.transcription.received_ms else None

    def stop(self) -> None:
        if self.recording:
            self._stopped_at = self._loop.time()
            self._stop_recording()
            self._timer = self._loop.call_later(TAIL_SECONDS, self._close)

    def cancel(self) -> None:
        self.transcription.cancel()
        self._release()

    def _take(self, samples: Samples) -> None:
        self._heard_sound = self._heard_sound or bool(samples.any())
        self.transcription.push(samples)
        self.on_audio(samples)
        if self._has_short_tail() and self.transcription.quiet_ms >= 1000 * TAIL_SECONDS:
            self._close()

    def _has_short_tail(self) -> bool:
        """Whether the audio reaches past the stop.

        Pieces arrive with varying delay, so the audio's start is dated by the least delayed one.
        """
        received = self.transcription.received_ms / 1000
        began_at = round(self._loop.time() - received, 3)
        if began_at < self._audio_began_at:
            # It may be one of a burst, with more behind it.
            self._audio_began_at = began_at
            return False
        return self._audio_began_at + received >= self._stopped_at + SHORT_TAIL_SECONDS

    def _lose(self, reason: str) -> None:
        self.warning = reason
        self._close()

    def _close(self) -> None:
        if not self._heard_sound and not self.warning:
            self.warning = ONLY_ZEROS
        self._stop_recording()
        self.transcription.finish()
        self._release()

    def _stop_recording(self) -> None:
        self._timer.cancel()
        if self.recording:
            self.recording = False
            self.on_stop()

    def _release(self) -> None:
        self.recording = False
        self._timer.cancel()
        self._microphone.leave(self._subscriber)

    def _hear(self, event: Event) -> None:
        if isinstance(event, Ending):
            self._release()
        self._listener(event)


class Dictations:
    def __init__(self, engine: Engine, microphone: Microphone) -> None:
        self._engine, self._microphone = engine, microphone
        self._begun: list[Dictation] = []

    @property
    def busy(self) -> bool:
        return any(dictation.recording for dictation in self._begun)

    def begin(self, who: str, listener: Listener, **options: Any) -> Dictation:
        """The options are those of `Dictation`."""
        dictation = Dictation(self._engine, self._microphone, who, listener, **options)
        self._begun = [*(each for each in self._begun if each.recording), dictation]
        return dictation
