"""Finds where turns begin and end. It calls no speech model, and counts time in audio."""

import itertools
import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from streams.audio.pcm import Samples, to_ms
from streams.engine.live_turns.turn import Committed, SpeechStarted, SpeechStopped, Turn, TurnEvent
from streams.engine.pauses import CONTINUING_VOICE, MARGIN_BEFORE, OPENING_VOICE, Sound, frames_in
from streams.engine.voice import FRAME, VoiceDetector, is_hum

FRAME_MS = to_ms(FRAME)
# A sound that is over for this long, and was not yet taken for speech, is forgotten.
FALSE_START = frames_in(0.32)
# More quiet than this is not kept, so a turn that waits for its commit does not grow.
LONGEST_PAUSE = frames_in(2)
# A long turn ends at the next breath, and the longest wherever it is.
LONG_CUTS = (frames_in(120), frames_in(0.2)), (frames_in(300), 0)


@dataclass(frozen=True)
class TurnRule:
    threshold: float = OPENING_VOICE
    prefix_ms: int = 300
    silence_ms: int = 500


class TurnDetector:
    def __init__(self, opened: Callable[[Turn], None], tell: Callable[[TurnEvent], None]) -> None:
        self.rule: TurnRule | None = TurnRule()
        """Without one, only `commit` ends a turn."""

        self.turn: Turn | None = None
        self._opened, self._tell = opened, tell
        self._voice = VoiceDetector()
        self._numbers = itertools.count(1)
        self._received = self._judged = self._buffer_start = 0
        self._sound = Sound()
        """The latest frames that no turn has yet."""

        self._announced = False

    @property
    def is_empty(self) -> bool:
        """No audio has come since the last commit or clear."""
        return self._received == self._buffer_start

    def push(self, samples: Samples) -> None:
        self._received += len(samples)
        self._judge(samples)

    def commit(self) -> None:
        self._judge_the_rest()
        # The pause that those last samples completed may have ended the turn already.
        if not self.is_empty:
            self._end(self.turn or self._open(self._buffer_start))

    def clear(self) -> Turn | None:
        """Returns the turn that is dropped, if one had begun."""
        self._judge_the_rest()
        turn = self.turn
        self._reset()
        return turn

    def _judge_the_rest(self) -> None:
        if rest := self._received - self._judged:
            self._judge(np.zeros(FRAME - rest, np.float32))

    def _judge(self, samples: Samples) -> None:
        for frame in self._voice.push(samples):
            self._judged = min(self._judged + FRAME, self._received)
            self._sound.add(frame, self._threshold())
            if turn := self.turn or self._open_at_speech():
                self._extend(turn)

    def _threshold(self) -> float:
        if self.rule is None:
            return CONTINUING_VOICE
        begun = self.turn or self._sound.voiced
        return self.rule.threshold * (CONTINUING_VOICE / OPENING_VOICE if begun else 1)

    def _open_at_speech(self) -> Turn | None:
        sound = self._sound
        if not sound.voiced or sound.pause >= FALSE_START:
            sound.voiced.clear()
            sound.cut(-MARGIN_BEFORE)
            return None
        if self.rule is None:
            return self._open(self._buffer_start)
        onset = sound.frames[sound.voiced[0] :]
        # The first of them has passed the rule's own threshold.
        if not sound.is_speech(sound.voiced, clear=0) or is_hum(onset):
            return None
        start = self._judged - len(onset) * FRAME - self.rule.prefix_ms * FRAME // FRAME_MS
        return self._open(max(start, self._buffer_start))

    def _open(self, start: int) -> Turn:
        self.turn = turn = Turn(next(self._numbers), to_ms(start))
        self._opened(turn)
        return turn

    def _extend(self, turn: Turn) -> None:
        if self._sound.pause <= LONGEST_PAUSE:
            turn.frames += self._sound.cut()
        self._sound.cut(-MARGIN_BEFORE)
        if self.rule is None:
            return
        if not self._announced:
            self._announced = True
            self._tell(SpeechStarted(turn))
        pause = max(math.ceil(self.rule.silence_ms / FRAME_MS), 1)
        if self._sound.has_ended(len(turn.frames), [(0, pause), *LONG_CUTS]):
            self._end(turn)

    def _end(self, turn: Turn) -> None:
        turn.frames += self._sound.frames
        turn.end_ms = to_ms(self._judged)
        self._reset()
        self._tell(Committed(turn))

    def _reset(self) -> None:
        if self.turn and self._announced:
            self._tell(SpeechStopped(self.turn, to_ms(self._judged)))
        self.turn, self._sound, self._announced = None, Sound(), False
        self._buffer_start = self._judged
