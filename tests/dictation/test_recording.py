"""When a dictation stops listening, on a clock that the test turns."""

from types import SimpleNamespace
from unittest.mock import Mock, patch

import numpy as np
import pytest

from dictation.recording import Dictation, Dictations
from streams.engine.recognizer import Hints

VOICE, QUIET = 0.5, 0.0
BLOCK_MS = 20


class Rig:
    """Stands in for the event loop, the microphone and the transcription."""

    def __init__(self, pre_roll_ms=0):
        self.now_ms = self.received_ms = self.quiet_ms = 0
        self.finished_at_ms, self._timers, self._buffered, self._ears = [], [], [], []
        self.recent = np.zeros(16 * pre_roll_ms)
        self.listen, engine = self._ears.append, Mock(**{"open.return_value": self})
        with patch("asyncio.get_running_loop", return_value=self):
            self.dictation = Dictation(engine, self, "A test", Mock(), pre_roll=bool(pre_roll_ms))

    def hear(self, level, ms, *, held_up=False):
        for _ in range(ms // BLOCK_MS):
            self.now_ms += BLOCK_MS
            self._buffered.append(np.full(16 * BLOCK_MS, level))
            while self._buffered and self._ears and not held_up:
                self._ears[0].on_audio(self._buffered.pop(0))
            for timer in self._timers:
                if timer.at <= self.time() and not timer.cancel.called:
                    timer.action()
        return self

    def release(self):
        self.dictation.stop()
        return self

    def time(self):
        return 1000 + self.now_ms / 1000

    def call_later(self, seconds, action):
        self._timers.append(SimpleNamespace(at=self.time() + seconds, action=action, cancel=Mock()))
        return self._timers[-1]

    def leave(self, ear):
        self._ears.clear()

    def push(self, samples):
        self.received_ms += len(samples) // 16
        self.quiet_ms = 0 if samples.any() else self.quiet_ms + len(samples) // 16

    def finish(self):
        self.finished_at_ms.append(self.now_ms)


@pytest.mark.parametrize("pre_roll_ms", [0, 500])
def test_after_a_pause_the_tail_is_short(pre_roll_ms):
    rig = Rig(pre_roll_ms).hear(VOICE, 1000).hear(QUIET, 1000).release().hear(QUIET, 500)
    assert rig.finished_at_ms == [2040]
    assert rig.received_ms == pre_roll_ms + 2040


@pytest.mark.parametrize(("language", "hinted"), [("de", "de"), (None, "")])
def test_the_engine_is_told_the_language_and_the_phrases(language, hinted):
    engine, terms = Mock(), ("neue Zeile",)
    with patch("asyncio.get_running_loop"):
        Dictations(engine, Mock()).begin("A test", Mock(), language=language, terms=terms)
    assert Hints(hinted, commands=terms) in engine.open.call_args.args


def test_a_pause_alone_ends_nothing():
    rig = Rig().hear(VOICE, 1000).hear(QUIET, 5000)
    assert rig.dictation.recording and not rig.finished_at_ms


@pytest.mark.parametrize("gap_ms", [0, 140])
def test_a_word_under_way_gets_the_whole_tail_even_across_a_gap_inside_it(gap_ms):
    rig = Rig().hear(VOICE, 1000 - gap_ms).hear(QUIET, gap_ms).release()
    assert rig.hear(QUIET, 60).hear(VOICE, 500).finished_at_ms == [1260]


def test_the_tail_ends_when_a_pause_that_had_just_begun_is_long_enough():
    rig = Rig().hear(VOICE, 1000).hear(QUIET, 100).release().hear(QUIET, 500)
    assert rig.finished_at_ms == [1260]


def test_a_word_that_is_still_in_the_buffer_is_heard():
    rig = Rig().hear(VOICE, 1000).hear(QUIET, 1000)
    rig.hear(QUIET, 200, held_up=True).hear(VOICE, 200, held_up=True).release()
    rig.hear(VOICE, 100, held_up=True).hear(QUIET, 500)
    assert rig.received_ms == 2660


def test_a_microphone_that_sends_no_more_is_not_waited_for():
    rig = Rig().hear(VOICE, 1000).hear(QUIET, 1000).release().release()
    assert rig.hear(QUIET, 500, held_up=True).finished_at_ms == [2260]


def test_audio_that_was_held_up_from_the_start_is_all_heard():
    rig = Rig().hear(QUIET, 400, held_up=True).hear(VOICE, 600, held_up=True).release()
    rig.hear(QUIET, 100, held_up=True).hear(QUIET, 500)
    assert rig.received_ms == 1260
