"""A track keeps to the meeting's clock, and is corrected only where nobody speaks."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from meetings.work.clock import TrackClock
from tests.support.speech import LONG_SENTENCE, say, silence

RATE, BLOCK = 16_000, 320


def recorded(audio, arrival):
    """`arrival` gives the time at which the audio up to some second is delivered."""
    clock = TrackClock()
    blocks = range(0, len(audio), BLOCK)
    placed = [clock.place(audio[at : at + BLOCK], arrival((at + BLOCK) / RATE)) for at in blocks]
    placed.append(clock.interrupt())
    return np.concatenate([part for gap, block in placed for part in (np.zeros(gap), block)])


def start_of(sentence, track):
    """In seconds. The sentence must stand there sample for sample."""
    loudest = int(np.argmax(sentence))
    starts = np.flatnonzero(track == sentence[loudest]) - loudest
    [start] = [at for at in starts if np.array_equal(track[at : at + len(sentence)], sentence)]
    return start / RATE


def talk(gain=1.0, noise=0.0):
    """Two sentences with pauses around them, and where each lies."""
    first, second = say(LONG_SENTENCE) * gain, say() * gain
    audio = np.concatenate([silence(3), first, silence(4), second, silence(1)])
    audio = (audio + np.random.default_rng(0).normal(0, noise * gain, len(audio))).astype("f4")
    spans = []
    for start, sentence in ((3 * RATE, first), (7 * RATE + len(first), second)):
        loud = np.flatnonzero(np.abs(sentence) > 0.1 * gain)
        spans.append(slice(start + loud[0], start + loud[-1]))
    return audio, spans


@given(st.floats(0.998, 1.002), st.floats(0, 3), st.floats(0, 4))
def test_a_track_keeps_to_the_clock_through_drift_a_gap_and_a_stall(pace, gap, stall):
    clock, length, block = TrackClock(), 0, np.zeros(1600, np.float32)
    for number in range(1, 1500):
        sounded = 0.7 + number * 0.1 * pace + (gap if number > 300 else 0)
        arrived = max(sounded, 90 + stall) if sounded > 90 else sounded
        silence, kept = clock.place(block, arrived)
        length += silence + len(kept)
    assert abs(length / 16000 - sounded) < 0.2


@given(
    st.floats(0, 1),
    st.floats(0.3, 4),
    st.sampled_from([1.0, 0.05]),
    st.sampled_from([0.0, 0.001, 0.01]),
)
def test_a_delay_in_a_sentence_is_made_up_after_it(share, delay, gain, noise):
    audio, (first, second) = talk(gain, noise)
    since = (first.start + BLOCK + share * (first.stop - first.start)) / RATE
    track = recorded(audio, lambda seconds: seconds + (delay if seconds > since + 0.02 else 0))
    assert start_of(audio[first], track) == pytest.approx(first.start / RATE, abs=0.05)
    assert start_of(audio[second], track) == pytest.approx(second.start / RATE + delay, abs=0.05)


@given(st.floats(1, 3), st.floats(0.3, 4))
def test_an_output_that_wakes_for_a_sentence_gives_it_whole_and_on_time(since, delay):
    audio, (first, _) = talk()
    track = recorded(audio, lambda seconds: seconds + (delay if seconds > since else 0))
    assert start_of(audio[first], track) == pytest.approx(first.start / RATE + delay, abs=0.05)


@given(st.floats(0.1, 12), st.floats(0.3, 4))
def test_audio_that_is_only_held_up_is_recorded_as_it_was(since, stall):
    audio, _ = talk(noise=0.001)
    track = recorded(audio, lambda s: max(s, since + stall) if s > since else s)
    assert np.array_equal(track, audio)


def test_a_fast_sound_card_loses_no_quiet_speech():
    audio, (first, second) = talk(gain=0.01)
    track = recorded(audio, lambda seconds: seconds * 0.95)
    assert len(track) < 0.97 * len(audio)
    assert start_of(audio[first], track) < start_of(audio[second], track)


def test_what_is_held_when_the_recording_stops_is_written():
    audio = np.concatenate([silence(1), np.full(BLOCK * 10, 0.5, np.float32)])
    track = recorded(audio, lambda seconds: seconds + (2 if seconds > 1 else 0))
    assert (len(track), track.sum()) == (len(audio) + 2 * RATE, audio.sum())


def test_a_track_without_any_pause_is_still_corrected():
    hum = np.random.default_rng(0).normal(0, 0.05, 45 * RATE).astype("f4")
    track = recorded(hum, lambda seconds: seconds + (2 if seconds > 5 else 0))
    assert len(track) == pytest.approx(47 * RATE, abs=BLOCK)


@pytest.mark.parametrize("off", [1.5, -1.5], ids=["behind", "ahead"])
def test_speech_in_a_noisy_room_is_no_pause_even_after_a_bump(off):
    audio, (first, second) = talk(gain=0.2, noise=0.03)
    audio[RATE : RATE + 400] = 0.9
    since = first.start / RATE + 0.1
    track = recorded(audio, lambda seconds: seconds + (off if seconds > since else 0))
    assert start_of(audio[first], track) == pytest.approx(first.start / RATE, abs=0.05)
    assert start_of(audio[second], track) == pytest.approx(second.start / RATE + off, abs=0.2)
