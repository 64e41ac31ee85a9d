"""Parakeet on speech with pauses, on single words, on abrupt endings and on several voices."""

import itertools
import queue
from contextlib import closing
from unittest import mock

import numpy as np
import pytest

from streams.engine.check import Check
from streams.engine.events import Ending, Partial, Segment
from streams.engine.local import LocalTranscription
from streams.engine.models import catalog
from streams.engine.parakeet.decoder import Token
from streams.engine.parakeet.encoder import EMPTY
from streams.engine.parakeet.features import Features
from streams.engine.parakeet.recognizer import Parakeet
from streams.engine.parakeet.searching import count_spoken
from streams.engine.recognizer import Abort, Hints
from streams.engine.scheduler import Priority, Scheduler
from streams.engine.slot import Slot
from streams.engine.vocabulary import Vocabulary
from tests.support.hex import MODELS, PATIENCE, eventually
from tests.support.speech import LONG_SENTENCE, OTHER_SENTENCE, SENTENCE, join, say, silence, words

DOORS = {
    "file": (Priority.BACKGROUND, False),
    "dictation": (Priority.DICTATION, True),
    "stream": (Priority.STREAM, True),
}


class Talk:
    def __init__(self, scheduler, slot, door, language):
        priority, partials = DOORS[door]
        self.events = queue.Queue()
        options = {
            "priority": priority,
            "label": "",
            "vocabulary": Vocabulary(),
            "partials": partials,
        }
        self.transcription = LocalTranscription(
            scheduler, slot, self.events.put, hints=Hints(language), **options
        )
        scheduler.add(self.transcription)

    def say(self, *parts):
        """Each part is read before the next comes, as when someone speaks."""
        for part in parts:
            self.transcription.push(part)
            eventually(lambda: not self.transcription.need())
        return self

    def next(self, kind):
        events = iter(lambda: self.events.get(timeout=PATIENCE), None)
        return next(event for event in events if isinstance(event, kind))

    def finish(self):
        self.transcription.finish()
        return self.next(Ending)


@pytest.fixture(scope="module")
def model(prepared):
    return Parakeet(MODELS / prepared("parakeet_v3"))


@pytest.fixture(scope="module")
def talk(model):
    slot = Slot(catalog.find("parakeet_v3"), recognizer=model, partials=True, joins=True)
    with closing(Scheduler()) as scheduler:
        yield lambda door="file", language="auto": Talk(scheduler, slot, door, language)


@pytest.fixture(scope="module")
def timed(talk):
    return {w.text: w for s in talk().say(say()).finish().segments for w in s.words}


def split_before(word):
    """At the quietest point, since a word's time is only good to a frame or two."""
    nearby = range((word.start_ms - 160) * 16, (word.start_ms + 80) * 16, 80)
    at = min(nearby, key=lambda sample: say()[sample - 80 : sample + 80].std())
    return say()[:at], say()[at:]


@pytest.mark.parametrize("door", DOORS)
def test_a_pause_to_think_does_not_start_a_sentence(talk, timed, door):
    before, after = split_before(timed["to"])
    final = talk(door).say(before, silence(3), after).finish()
    assert words(final.text) == words(SENTENCE)
    assert " to the meeting" in final.text
    assert door == "stream" or final.text == SENTENCE
    heard = {word.text: word for segment in final.segments for word in segment.words}
    assert abs(heard["green"].start_ms - timed["green"].start_ms) < 200
    assert abs(heard["on"].start_ms - timed["on"].start_ms - 3000) < 200


def test_a_real_sentence_end_survives_and_a_long_silence_keeps_the_times(talk):
    final = talk().say(say(), silence(100), say(OTHER_SENTENCE)).finish()
    assert "Friday. My brother" in final.text
    assert [round(segment.start_ms / 10_000) for segment in final.segments] == [0, 10]
    heard = [word for segment in final.segments for word in segment.words]
    assert all(a.start_ms <= b.start_ms for a, b in itertools.pairwise(heard))


def test_a_stream_gets_its_segment_during_the_pause(talk):
    stream = talk("stream").say(say(), silence(0.8))
    assert stream.next(Segment).text == SENTENCE
    assert words(stream.say(say(OTHER_SENTENCE)).finish().text) == words(
        f"{SENTENCE} {OTHER_SENTENCE}"
    )


def test_a_passage_longer_than_the_encoder_holds_loses_and_repeats_nothing(talk):
    parts = [say(), silence(1), say(OTHER_SENTENCE), silence(1)] * 5
    assert words(talk().say(*parts).finish().text) == words(f"{SENTENCE} {OTHER_SENTENCE} ") * 5


@pytest.mark.parametrize("word", ["Eight.", "Yes.", "Stop."])
def test_a_single_word_is_heard(talk, word):
    heard = talk(language="en").say(say(word, "woman")).finish().text
    assert words(heard.replace("8", "eight")) == words(word)


@pytest.mark.parametrize("word", ["green", "folder", "meeting"])
def test_audio_that_ends_inside_a_word_keeps_the_words_before_and_invents_none(talk, timed, word):
    middle = (timed[word].start_ms + timed[word].end_ms) // 2
    said = words(SENTENCE)[: words(SENTENCE).index(word)]
    heard = words(talk().say(say()[: middle * 16]).finish().text)
    assert heard[: len(said)] == said
    assert len(heard) <= len(said) + 2


@pytest.mark.parametrize(
    ("frames", "probabilities", "kept"),
    [
        ((10, 12, 15), (0.9, 0.4, 0.9), 3),
        ((10, 15, 15, 15), (0.9, 0.9, 0.9, 0.9), 2),
        ((10, 12, 14, 15), (0.9, 0.3, 0.1, 0.1), 2),
    ],
)
def test_last_words_go_when_they_are_crowded_or_unlikely(frames, probabilities, kept):
    tokens = [Token(0, frame, 1, p) for frame, p in zip(frames, probabilities, strict=True)]
    assert count_spoken(tokens) == kept


def by_seconds(samples, door):
    return [samples] if door == "file" else np.array_split(samples, len(samples) // 16000)


@pytest.mark.parametrize("door", DOORS)
def test_a_quiet_voice_on_the_telephone_between_two_loud_ones_is_heard(talk, door):
    spectrum = np.fft.rfft(quiet := say(OTHER_SENTENCE, "woman"))
    hertz = np.fft.rfftfreq(len(quiet), 1 / 16000)
    quiet = np.fft.irfft(spectrum * (hertz > 300) * (hertz < 3400)).astype(np.float32) / 20
    samples = join(say(), quiet, say())
    samples += np.random.default_rng(0).normal(0, 0.0004, len(samples)).astype(np.float32)
    heard = talk(door).say(*by_seconds(samples, door)).finish().text
    assert words(heard) == words(f"{SENTENCE} {OTHER_SENTENCE} {SENTENCE}")


class Skips:
    """The real encoder, which takes a passage for silence from some frame on."""

    def __init__(self, encoder, from_frame):
        self.encoder, self.from_frame = encoder, from_frame
        self.silent = encoder.run(Features().normalized(silence(2)), EMPTY, 0, Abort())[0][10]
        self.in_a_passage = True

    def run(self, mels, cache, settle, abort):
        frames, later = self.encoder.run(mels, cache, settle, abort)
        if self.in_a_passage:
            frames[max(self.from_frame - cache.length, 0) :] = self.silent
        return frames, later


@pytest.mark.parametrize("from_frame", [0, 40])
@pytest.mark.parametrize("door", DOORS)
def test_what_the_model_skips_is_read_alone(talk, model, monkeypatch, door, from_frame):
    skips, read_alone = Skips(model.encoder, from_frame), Check._read_alone

    def without_the_fault(*arguments):
        with mock.patch.object(skips, "in_a_passage", False):
            return read_alone(*arguments)

    monkeypatch.setattr(model, "encoder", skips)
    monkeypatch.setattr(Check, "_read_alone", without_the_fault)
    speaker = talk(door).say(*by_seconds(say(LONG_SENTENCE), door))
    partials = [event for event in [*speaker.events.queue] if isinstance(event, Partial)]
    text = speaker.finish().text
    assert all(text.startswith(partial.stable) for partial in partials)
    heard, spoken = words(text), words(LONG_SENTENCE)
    assert (heard[1:6], heard[-15:]) == (spoken[1:6], spoken[-15:])
    assert abs(len(heard) - len(spoken)) <= 1
