"""Which channels and tracks are read apart, and what is left in each."""

import io
from functools import cache

import numpy as np
import pytest

from streams.audio import survey
from streams.audio.files import AudioFile, read_all
from streams.audio.reading import FileReader
from tests.support.recordings import compressed, on_channels, with_channels, with_tracks
from tests.support.speech import LONG_SENTENCE, OTHER_SENTENCE, SENTENCE, join, say, silence

# Where only one of them speaks in `call`.
HIS, HERS = slice(8000, 32_000), slice(72_000, 96_000)


@cache
def call():
    return on_channels((0, 0, say()), (1, 3, say(OTHER_SENTENCE, "woman")))


def read(data):
    reader = FileReader(io.BytesIO(data))
    apart = reader.survey()
    return apart, np.concatenate([*reader.pieces()], axis=-1), " ".join(reader.warnings)


def late(samples, ms):
    return np.roll(samples, ms * 16, axis=-1)


def hiss(samples, level=0.003):
    return np.random.default_rng(1).normal(0, level, samples.shape)


def in_a_room(samples, seed):
    response = np.random.default_rng(seed).normal(size=4000) * np.exp(-np.arange(4000) / 800)
    return np.convolve(samples, response / np.linalg.norm(response))[: len(samples)] / 2


def tune(samples, seed):
    time = np.arange(8000) / 16000
    pitches = np.random.default_rng(seed).uniform(150, 900, len(samples) // 8000 + 1)
    notes = 0.1 * np.sin(2 * np.pi * pitches[:, None] * time) * np.exp(-5 * time)
    return notes.ravel()[: len(samples)]


ORDINARY = {
    "the same": lambda both: (both, both),
    "panned": lambda both: (both / 20, both),
    "spaced microphones": lambda both: (both, late(both, 20)),
    "inverted": lambda both: (both, -both),
    "a room": lambda both: (in_a_room(both, 1), in_a_room(both, 2)),
    "a far microphone": lambda both: (both, in_a_room(both, 1) / 4),
    "music": lambda both: (both + tune(both, 1), both + tune(both, 2)),
    "a silent side": lambda both: (0 * both, both),
    "a hissing side": lambda both: (both, hiss(both, 0.02)),
    "a person to each side": lambda _: call() + call()[::-1] / 2,
}
CALLS = {
    "clean": lambda rows: rows,
    "a quiet side": lambda rows: rows * [[1], [0.05]],
    "a leak": lambda rows: rows + rows[::-1] / 10,
    "a leak into a quiet side": lambda rows: rows * [[1], [0.1]] + rows[::-1] * [[0.003], [0.03]],
    "a late leak": lambda rows: rows + late(rows[::-1], 150) / 20,
    "a leak in hiss": lambda rows: rows + rows[::-1] / 100 + hiss(rows, 0.0005),
}


@pytest.mark.parametrize("kind", ORDINARY)
def test_ordinary_stereo_is_mixed(kind):
    apart, samples, warnings = read(with_channels(*ORDINARY[kind](call().sum(axis=0))))
    assert (apart, samples.ndim, warnings) == ([], 1, "")


def test_surround_sound_is_mixed():
    speech = say()
    rows = [tune(speech, 1), tune(speech, 2), speech, *[0 * speech] * 3]
    assert read(compressed(rows, "ipod", "aac", "5.1"))[0] == []


def assert_each_has_only_its_own(data, rows):
    apart, (left, right), warnings = read(data)
    assert (apart, warnings) == ([1, 2], "")
    assert not (left[HERS].any() or right[HIS].any())
    assert left[HIS].std() == pytest.approx(rows[0, HIS].std(), rel=0.2)
    assert right[HERS].std() == pytest.approx(rows[1, HERS].std(), rel=0.2)


@pytest.mark.parametrize("store", [with_channels, with_tracks])
@pytest.mark.parametrize("kind", CALLS)
def test_a_call_is_read_apart_without_its_leaks(kind, store):
    rows = CALLS[kind](call())
    assert_each_has_only_its_own(store(*rows), rows)


@pytest.mark.parametrize("form", [("mp3", "mp3"), ("ipod", "aac"), ("ogg", "libopus")], ids=str)
def test_joint_stereo_keeps_a_call_apart(form):
    rows = CALLS["a leak"](call())
    assert_each_has_only_its_own(compressed(rows, *form), rows)


@pytest.mark.parametrize("store", [with_channels, with_tracks])
def test_one_late_word_over_the_other_is_enough(store, monkeypatch):
    monkeypatch.setattr(survey, "STEREO_PIECES", 2)
    monkeypatch.setattr(survey, "FEWEST_PIECES", 2)
    talk, word = np.tile(say(LONG_SENTENCE), 2), say("Yes.", "woman")
    rows = on_channels((0, 0, talk), (1, 15, word))
    apart, (_, right), _ = read(store(*(rows + rows[::-1] / 50)))
    assert apart == [1, 2]
    assert right[15 * 16000 :][: len(word)].std() == pytest.approx(word.std(), rel=0.1)


def test_a_leak_is_taken_out_of_the_speech_that_it_overlaps():
    rows = on_channels((0, 0, say(LONG_SENTENCE)), (1, 4, say(SENTENCE, "woman") / 20))
    _, (_, right), _ = read(with_channels(*(rows + rows[::-1] / 20)))
    overlap = slice(5 * 16000, 6 * 16000)
    assert (right - rows[1])[overlap].std() < rows[1, overlap].std() / 50


def test_ordinary_stereo_is_settled_by_its_start():
    pieces = iter([np.array([say()[:32_000]] * 2)] * 1000)
    survey.sample(pieces, 2)
    assert len([*pieces]) == 1000 - survey.STEREO_PIECES


def test_an_announcement_on_both_channels_stays_on_one():
    notice = say("Hello.", "woman")
    apart, rows, _ = read(with_channels(*(join(notice, silence(1), row) for row in call())))
    assert apart == [1, 2]
    assert rows[0, : len(notice)].std() == pytest.approx(notice.std(), rel=0.01)
    assert not rows[1, : len(notice)].any()


def test_silent_and_repeated_channels_are_left_out():
    left, right = call()
    assert read(with_channels(0 * left, left, left, right))[0] == [2, 4]


def test_a_commentary_beside_a_call_is_named_and_not_read():
    apart, _, warnings = read(with_tracks(*call(), say(LONG_SENTENCE, "woman")))
    assert apart == [1, 2]
    assert "--track 3" in warnings


@pytest.mark.parametrize("seconds", [4, 7, 11])
def test_a_track_that_is_part_of_the_main_one_is_not_read_again(seconds):
    rows = on_channels((0, 0, say(LONG_SENTENCE)), (1, seconds, say(SENTENCE, "woman")))
    apart, _, warnings = read(with_tracks(rows.sum(axis=0), *rows))
    assert apart == []
    assert "without tracks 2, 3" in warnings


def test_several_people_may_talk_at_once():
    lines = say(), say(OTHER_SENTENCE, "woman"), say(OTHER_SENTENCE), say(SENTENCE, "woman")
    rows = on_channels(*((channel, 1.2 * channel, line) for channel, line in enumerate(lines)))
    assert read(with_channels(*(rows + rows.sum(axis=0) / 50)))[0] == [1, 2, 3, 4]


def test_tracks_in_two_languages_may_hardly_overlap():
    tracks = say(LONG_SENTENCE), say("Not today.", "woman")
    assert read(with_tracks(*tracks))[0] == [1, 2]
    apart, _, warnings = read(with_tracks(*tracks, languages=("eng", "fra")))
    assert apart == []
    assert "track 2 (fra)" in warnings


def test_tracks_that_take_turns_may_start_late():
    data = with_tracks(say(SENTENCE), {4: say(OTHER_SENTENCE, "woman")}, default=1)
    apart, (first, second), _ = read(data)
    assert apart == [1, 2]
    assert not (first[HERS].any() or second[HIS].any())


def test_the_parent_gets_the_rows_and_can_put_the_survey_off():
    data = with_channels(*call())
    audio = AudioFile(io.BytesIO(data))
    assert not audio.survey(16000)
    np.testing.assert_array_equal(np.concatenate([*audio.pieces()], axis=1), read(data)[1])
    assert audio.apart == (1, 2)
    assert read_all(io.BytesIO(data)).shape == call()[0].shape
