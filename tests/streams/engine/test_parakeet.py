import itertools
import threading

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from streams.engine.parakeet.features import Features
from streams.engine.parakeet.recognizer import Parakeet
from streams.engine.recognizer import Abort, Aborted, Hints
from tests.support import parakeet_features as reference
from tests.support.hex import MODELS
from tests.support.speech import LONG_SENTENCE, OTHER_SENTENCE, SENTENCE, join, say, words


@pytest.fixture(scope="module")
def model(prepared):
    return Parakeet(MODELS / prepared("parakeet_v3"))


def test_features_equal_those_of_hugging_faces_extractor():
    features = Features().normalized(reference.signal())
    assert features.shape == (100, 128)
    chosen = features[np.ix_(reference.FRAMES, reference.BANDS)]
    np.testing.assert_allclose(chosen, reference.EXPECTED, atol=1e-3)


@given(st.lists(st.integers(1600, 40_000), max_size=5))
def test_features_of_a_growing_window_equal_those_of_the_whole(lengths):
    audio, features = say(), Features()
    for length in lengths:
        features.normalized(audio[:length])
    assert np.allclose(features.normalized(audio), Features().normalized(audio), atol=1e-3)


def test_steps_give_the_whole_text_and_never_take_back_stable_words(model, monkeypatch):
    audio, reader = join(say(), say(OTHER_SENTENCE), say()), model.reader(Hints())
    run, frames_run = model.encoder.run, []

    def counting(*arguments):
        frames, cache = run(*arguments)
        frames_run.append(len(frames))
        return frames, cache

    monkeypatch.setattr(model.encoder, "run", counting)
    ends = [*range(16000, len(audio), 16000), len(audio)]
    readings = [reader.read(audio[:end], Abort(), settle_before=len(audio)) for end in ends]
    assert words(readings[-1].text) == words(f"{SENTENCE} {OTHER_SENTENCE} {SENTENCE}")
    assert len(words(readings[-1].stable)) > 15
    for earlier, later in itertools.pairwise(readings):
        assert later.stable.startswith(earlier.stable)
        assert later.text.startswith(later.stable)
    assert max(frames_run[4:]) * 0.08 < 3


@pytest.mark.parametrize("step", [28_000, 32_000, 36_000, 46_000])
def test_the_long_steps_of_a_busy_computer_double_and_drop_no_word(model, step):
    audio, reader = join(say(LONG_SENTENCE), say(OTHER_SENTENCE)), model.reader(Hints())
    for end in range(step, len(audio), step):
        reader.read(audio[:end], Abort(), settle_before=end)
    assert words(reader.read(audio, Abort()).text) == words(f"{LONG_SENTENCE} {OTHER_SENTENCE}")


def test_words_have_times_in_order(model):
    heard = model.reader(Hints()).read(say(), Abort()).words
    assert [words(word.text)[0] for word in heard] == words(SENTENCE)
    assert all(a.start_ms <= b.start_ms for a, b in itertools.pairwise(heard))
    assert heard[0].start_ms < 600 < 2000 < heard[-1].start_ms < len(say()) / 16


def test_an_abort_from_another_thread_leaves_the_reader_as_it_was(model):
    audio, reader = say(LONG_SENTENCE), model.reader(Hints())

    class WhileRunning(Abort):
        def by(self, interrupt):
            self.thread = threading.Thread(target=self.request)
            self.thread.start()
            return super().by(interrupt)

        def check(self):
            self.thread.join(0.001)
            super().check()

    with pytest.raises(Aborted):
        reader.read(audio, WhileRunning(), settle_before=len(audio))
    assert reader.read(audio, Abort()) == model.reader(Hints()).read(audio, Abort())
