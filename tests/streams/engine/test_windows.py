import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from streams.engine.pauses import FEWEST_VOICED, frames_in
from streams.engine.voice import FRAME, Frame, VoiceDetector
from streams.engine.windows import Windower
from tests.support.noise import NOISES
from tests.support.speech import say

SPEECH = Frame(np.full(FRAME, 0.5, np.float32), 1.0)
SOFT_SPEECH = Frame(np.full(FRAME, 0.01, np.float32), 1.0)
QUIET = Frame(np.zeros(FRAME, np.float32), 0.0)


def lasting(frame, seconds):
    return [frame] * frames_in(seconds)


def cut(frames, tail=0):
    windower = Windower()
    windows = [*map(windower.add, frames), windower.finish(np.zeros(tail, np.float32))]
    return [window for window in windows if window]


@pytest.mark.parametrize(
    ("speech", "pause", "windows"),
    [(1, 1, 1), (3, 0.5, 1), (3, 0.7, 2), (7, 0.35, 1), (8, 0.35, 2), (8, 0.25, 1), (0.5, 3, 2)],
)
def test_a_longer_window_ends_at_a_shorter_pause(speech, pause, windows):
    assert len(cut(lasting(SPEECH, speech) + lasting(QUIET, pause) + lasting(SPEECH, 1))) == windows


def test_endless_speech_is_cut_at_its_quietest_point():
    first, second = cut(lasting(SPEECH, 23) + lasting(SOFT_SPEECH, 0.2) + lasting(SPEECH, 9))
    assert 22.9 < first.end / 16000 < 23.2
    assert second.start == first.end


def test_a_window_keeps_a_margin_before_speech():
    [window] = cut(lasting(QUIET, 10) + lasting(SPEECH, 1))
    assert 0.5 < (window.speech_start - window.start) / 16000 < 1


def test_a_click_is_no_window():
    assert cut([QUIET, SPEECH, *lasting(QUIET, 5)]) == []


@given(
    st.lists(st.tuples(st.integers(FEWEST_VOICED, 900), st.integers(0, 120)), max_size=6),
    st.integers(0, FRAME - 1),
)
def test_every_frame_of_speech_is_in_exactly_one_window(spells, tail):
    frames = [f for speech, pause in spells for f in [SPEECH] * speech + [QUIET] * pause]
    windows = cut(frames, tail)
    assert sum(f is SPEECH for w in windows for f in w.frames) == sum(s for s, _ in spells)
    assert all(earlier.end <= later.start for earlier, later in itertools.pairwise(windows))
    for window in windows:
        assert len(window.audio) == window.end - window.start <= 25 * 16000
        assert window.start <= window.speech_start < window.speech_end <= window.end


@given(st.lists(st.integers(0, 50_000), max_size=8))
def test_the_detector_hears_the_same_however_audio_is_chunked(places):
    audio, detector = say() + np.float32(0.1), VoiceDetector()
    whole = VoiceDetector().push(audio)
    chunked = [f for piece in np.split(audio, sorted(places)) for f in detector.push(piece)]
    assert [f.voice for f in chunked] == pytest.approx([f.voice for f in whole], abs=1e-3)
    assert np.allclose([f.samples for f in chunked], [f.samples for f in whole], atol=1e-6)
    assert abs(np.mean([f.samples for f in whole])) < 0.005


@pytest.mark.parametrize("noise", NOISES)
def test_noise_opens_no_window(noise):
    assert cut(VoiceDetector().push(NOISES[noise].astype(np.float32))) == []


@pytest.mark.parametrize("word", ["Yes.", "No.", "Stop."])
def test_one_word_over_a_hum_does(word):
    audio = NOISES["buzz"].astype(np.float32) / 4
    audio[32000 : 32000 + len(say(word))] += say(word)
    assert len(cut(VoiceDetector().push(audio))) == 1
