"""Where turns begin and end does not depend on how the audio is cut into events."""

import itertools
from functools import cache

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from devices.realtime.formats import Decoder, Encoding
from streams.engine.live_turns.detector import LONGEST_PAUSE, TurnDetector
from streams.engine.live_turns.turn import Committed
from streams.engine.pauses import MARGIN_BEFORE
from streams.engine.voice import FRAME
from tests.support.noise import NOISES
from tests.support.realtime_client import encoded
from tests.support.speech import OTHER_SENTENCE, join, say, silence

SIZES = st.lists(st.integers(300, 40_000), min_size=1, max_size=5)


def split(whole, sizes):
    start = 0
    for size in itertools.cycle(sizes):
        if start >= len(whole):
            return
        yield whole[start : (start := start + size)]


def turns_in(pieces):
    told = []
    detector = TurnDetector(lambda turn: None, told.append)
    for piece in pieces:
        detector.push(piece)
    turns = [event.turn for event in told if isinstance(event, Committed)]
    return [(turn.start_ms, turn.end_ms, len(turn.frames)) for turn in turns]


@cache
def talk():
    return join(silence(1), say(), silence(0.7), say(OTHER_SENTENCE), silence(1))


@settings(max_examples=15)
@given(SIZES)
def test_turns_are_the_same_however_the_audio_comes(sizes):
    first, second = turns = turns_in(split(talk(), sizes))
    assert turns == turns_in([talk()])
    assert first[0] < first[1] <= second[0] < second[1]


@settings(max_examples=20)
@given(st.sampled_from(Encoding), SIZES)
def test_samples_are_the_same_however_the_bytes_come(encoding, sizes):
    def decoded(pieces):
        decoder = Decoder(encoding)
        return np.concatenate([*map(decoder.push, pieces), decoder.flush()])

    audio = encoded(say(), encoding)
    samples = decoded(split(audio, sizes))
    assert np.array_equal(samples, decoded([audio]))
    assert len(samples) == pytest.approx(len(say()), abs=2)


@pytest.mark.parametrize("noise", NOISES)
def test_noise_is_no_turn(noise):
    assert turns_in([join(silence(1), NOISES[noise].astype(np.float32), silence(1))]) == []


def test_a_turn_that_waits_for_its_commit_does_not_grow():
    detector = TurnDetector(lambda turn: None, lambda event: None)
    detector.rule = None
    detector.push(join(silence(20), say(), silence(20)))
    assert len(detector.turn.frames) <= MARGIN_BEFORE + len(say()) // FRAME + LONGEST_PAUSE
