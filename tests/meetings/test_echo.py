"""The echo canceller, on synthesized calls in made-up rooms."""

import itertools
import threading
import tracemalloc
from functools import cache

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from meetings import tracks
from meetings.models import MICROPHONE, SYSTEM, Meeting, Status
from meetings.work import replay
from meetings.work.compression import compress
from meetings.work.echo.canceller import cancel
from streams.audio import pcm
from streams.audio.pcm import from_seconds
from tests.support.hex import Hex, assert_clean_log
from tests.support.meetings import cut_short, once, show
from tests.support.rooms import echo_of, hiss, room, switched
from tests.support.speech import DIALOGUE, LONG_SENTENCE, SENTENCE, join, say, silence, words

ANSWER, ANSWERS_AT = "No, not yet.", (3, 14)
NOISE_DB = -65
NOTHING = silence(0)


@cache
def call(answer=ANSWER, answers_at=ANSWERS_AT):
    """The other side talks for about 20 s. The owner answers over them, and then has the floor."""
    played = join(*(say(text, "woman") for text in (LONG_SENTENCE, *(t for _, t in DIALOGUE[1:]))))
    spoken = join(np.zeros_like(played), silence(1), say(SENTENCE, "man"))
    for seconds in answers_at:
        said = say(answer, "man")
        spoken[from_seconds(seconds) :][: len(said)] = said
    return np.pad(played, (0, len(spoken) - len(played))), spoken


def microphone(echo, spoken=None):
    return (call()[1] if spoken is None else spoken) + echo + hiss(len(echo), NOISE_DB)


def in_pieces(samples, sizes=(32_000,)):
    sizes, at = itertools.cycle(sizes), 0
    while at < len(samples):
        yield samples[at : (at := at + next(sizes))]


def cancelled(heard, played):
    return join(*cancel(in_pieces(heard), in_pieces(played)))


def levels(samples):
    """In decibels, for each tenth of a second."""
    tenths = samples[: len(samples) // 1600 * 1600].reshape(-1, 1600)
    return 10 * np.log10(np.square(tenths).mean(axis=1) + 1e-12)


def assert_only_the_owner(cleaned, spoken, clear_db=15, changes_at=()):
    """A change of device may be heard for a moment."""
    assert (len(cleaned), cleaned.dtype) == (len(spoken), np.float32)
    quiet = np.convolve(levels(spoken) > NOISE_DB, np.ones(9), "same") == 0
    for seconds in changes_at:
        quiet[round(10 * seconds) - 1 :][:4] = False
    assert levels(cleaned)[quiet].max() < NOISE_DB + 15
    for seconds in range(len(spoken) // 16_000):
        second = slice(from_seconds(seconds), from_seconds(seconds + 1))
        if (level := pcm.levels(spoken[second])[0]) > -30:
            assert level - pcm.levels((cleaned - spoken)[second])[0] > clear_db, seconds


@pytest.mark.parametrize(
    ("volume", "way"),
    [
        (1, {"delay": 0}),
        (1, {"delay": 0.5}),
        (0.7, {"delay": -0.2}),
        (1, {"ppm": 100}),
        (1, {"ppm": -300}),
        (1, {"overdrive": 1}),
        (-2, {}),
        (0.05, {}),
    ],
    ids=str,
)
def test_only_the_owner_is_left_from_the_first_second(volume, way):
    played, spoken = call()
    heard = microphone(volume * echo_of(played, room(), **way))
    assert_only_the_owner(cancelled(heard, played), spoken)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ((1, 0, 0.15), (1, 0, 0.35)),
        ((1, 0, 0.15), (1, 0, -0.05)),
        ((0.5, 0, 0.15), (1, 0, 0.15)),
        ((1, 0, 0.15), (0.7, 1, 0.3)),
        ((0, 0, 0.15), (1, 0, 0.15)),
    ],
    ids=["later", "earlier", "louder", "other loudspeakers", "headphones off"],
)
def test_a_change_in_the_middle_of_a_sentence_is_followed(before, after):
    played, spoken = call()
    echoes = (volume * echo_of(played, room(n), delay) for volume, n, delay in (before, after))
    cleaned = cancelled(microphone(switched(*echoes, 7)), played)
    assert_only_the_owner(cleaned, spoken, changes_at=[7])


def test_once_headphones_are_on_the_microphone_is_left_alone():
    played, spoken = call()
    heard = microphone(switched(echo_of(played, room()), np.zeros_like(played), 7))
    cleaned = cancelled(heard, played)
    assert_only_the_owner(cleaned, spoken, changes_at=[7])
    assert np.array_equal(cleaned[from_seconds(8) :], heard[from_seconds(8) :])


@pytest.mark.parametrize("output", ["whole", "short", "empty", "silent", "sends the owner back"])
def test_without_an_echo_nothing_changes(output):
    played, spoken = call()
    heard = microphone(np.zeros_like(played))
    played = {
        "whole": played,
        "short": played[:50_000],
        "empty": NOTHING,
        "silent": np.zeros_like(played),
        "sends the owner back": played + 0.1 * echo_of(spoken, room(), delay=0.25),
    }[output]
    assert np.array_equal(cancelled(heard, played), heard)


@settings(max_examples=15, derandomize=True, deadline=None)
@given(*[st.lists(st.integers(100, 40_000), min_size=1, max_size=5)] * 2, st.integers(1, 80_000))
def test_the_size_of_the_pieces_makes_no_difference(sizes, output_sizes, length):
    played = call()[0][:length]
    heard = microphone(echo_of(played, room()), call()[1][:length])
    pieces = cancel(in_pieces(heard, sizes), in_pieces(played, output_sizes))
    cleaned = join(*pieces)
    assert len(cleaned) == length
    assert np.array_equal(cleaned, cancelled(heard, played))


class Live:
    """Two tracks that the test writes to, and what has come out of the canceller."""

    def __init__(self):
        self.seconds, self.cleaned, self._unread = 0, NOTHING, ([], [])
        self._pieces = cancel(*map(self._read, self._unread), clock=lambda: self.seconds)

    def write(self, heard=NOTHING, played=NOTHING):
        self.seconds += 0.25
        for unread, piece in zip(self._unread, (heard, played), strict=True):
            unread += [piece] if len(piece) else []
        self.cleaned = join(self.cleaned, *itertools.takewhile(len, self._pieces))

    @staticmethod
    def _read(unread):
        while True:
            yield unread.pop(0) if unread else NOTHING


def test_a_late_output_is_waited_for_and_a_stalled_microphone_gives_its_last_words():
    played, spoken = call()
    heard, live = microphone(echo_of(played, room())), Live()
    late = [*[NOTHING] * 4, *in_pieces(played, [4000])]
    for pieces in itertools.zip_longest(in_pieces(heard, [4000]), late, fillvalue=NOTHING):
        live.write(*pieces)
    for _ in range(4):
        live.write()
    assert_only_the_owner(live.cleaned, spoken)


@pytest.mark.parametrize(("output_seconds", "most_held"), [(0, 2), (2, 3.5), (60, 2.5)])
def test_the_microphone_is_held_back_only_briefly(output_seconds, most_held):
    played = call()[0]
    heard, live = microphone(echo_of(played, room()))[:160_000], Live()
    for number, piece in enumerate(in_pieces(heard, [4000])):
        live.write(piece, played[: from_seconds(output_seconds)][4000 * number :][:4000])
        assert len(live.cleaned) >= from_seconds(live.seconds - most_held)


def test_memory_does_not_grow_with_the_call():
    played = call()[0]
    heard, peaks = microphone(echo_of(played, room())), []
    for repeats in 1, 4:
        tracemalloc.start()
        both = [(p for _ in range(repeats) for p in in_pieces(track)) for track in (heard, played)]
        assert sum(map(len, cancel(*both))) == repeats * len(heard)
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[1] < peaks[0] + heard.nbytes


@pytest.fixture
def recorded(db, settings, tmp_path):
    settings.DATA_DIR = tmp_path

    def store(imported=False):
        meeting, played = Meeting.begin("", Status.TRANSCRIBING, 30_000 * imported), call()[0]
        meeting.folder.mkdir(parents=True)
        for source, track in (MICROPHONE, microphone(echo_of(played, room()))), (SYSTEM, played):
            tracks.raw(meeting.folder, source).write_bytes(pcm.to_s16le(track))
        return meeting

    return store


@pytest.mark.parametrize("from_ms", [0, 2001, 17_000])
def test_work_resumes_anywhere_without_echo(recorded, from_ms):
    cleaned = join(*replay.resume(recorded(), MICROPHONE, from_ms, None))
    assert_only_the_owner(cleaned, call()[1][16 * from_ms :])


def test_the_compressed_audio_keeps_its_echo_and_is_read_without(recorded):
    folder = (meeting := recorded()).folder
    compress(folder, threading.Event(), lambda: False)
    tracks.drop_uncompressed(folder)
    with replay.compressed(folder) as audio:
        assert pcm.levels(join(*audio.pieces())[:32_000])[0] > -30
    spoken = call()[1]
    assert_only_the_owner(join(*replay.track(meeting, MICROPHONE))[: len(spoken)], spoken, 5)


@pytest.mark.parametrize("imported", [True, False], ids=["an import", "no output's track"])
def test_other_meetings_are_read_as_they_are(recorded, imported):
    meeting = recorded(imported)
    if not imported:
        tracks.raw(meeting.folder, SYSTEM).unlink()
    stored = join(*tracks.read(meeting.folder, MICROPHONE))
    assert np.array_equal(join(*replay.resume(meeting, MICROPHONE, 0, None)), stored)
    assert np.array_equal(join(*replay.track(meeting, MICROPHONE)), stored)


def test_a_no_over_the_other_side_is_the_owners_and_their_words_are_not(tmp_path, prepared):
    played, spoken = call("No.", (4,))
    heard = microphone(echo_of(played, room(), delay=0.3, ppm=100, overdrive=1), spoken)
    with Hex(tmp_path) as hex:
        hex("models", "use", prepared("parakeet_v3"))
        meeting = cut_short(hex, heard, played)
        first = once(hex.start(command="start"), meeting)
        hex("meetings", "transcribe-again", meeting)
        for shown in first, show(hex, meeting):
            mine = [entry["text"] for entry in shown["entries"] if entry["source"] == MICROPHONE]
            assert [*map(words, mine)] == [["no"], words(SENTENCE)]
    assert_clean_log(hex)
