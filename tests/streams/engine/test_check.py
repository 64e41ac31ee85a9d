"""The check and the marks, with a made-up model for which each pitch is a word."""

from dataclasses import replace
from itertools import groupby

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from streams.engine import marks
from streams.engine.check import Check
from streams.engine.events import Segment, Word
from streams.engine.passage import Passage
from streams.engine.recognizer import Abort, Reading, Stage
from streams.engine.speech import FRAME_MS
from streams.engine.transcript import Transcript
from streams.engine.vocabulary import Vocabulary
from streams.engine.voice import FRAME, Frame
from streams.engine.windows import Window

# In frames. Each word is a letter, and a space is a pause of the same length.
WORD = 12
WORD_MS = WORD * FRAME_MS


def window(said, voice=1.0):
    def frame(letter):
        if letter == " ":
            return Frame(np.zeros(FRAME, np.float32), 0)
        cycles = 4 * (ord(letter) - ord("a") + 1)
        return Frame(np.sin(np.arange(FRAME, dtype=np.float32) * cycles * 2 * np.pi / FRAME), voice)

    frames = tuple(frame(letter) for letter in said for _ in range(WORD))
    return Window(0, len(frames) * FRAME, 0, len(frames) * FRAME, frames)


def timed(heard, confidence=0.99):
    return tuple(
        Word(letter, place * WORD_MS, (place + 1) * WORD_MS, confidence)
        for place, letter in enumerate(heard)
        if letter != " "
    )


class Model:
    """It hears nothing in audio with more than `most` words."""

    def __init__(self, most=99, confidence=0.99):
        self.most, self.confidence, self.readings = most, confidence, 0

    def read(self, audio, abort):
        self.readings += 1
        spectra = np.abs(np.fft.rfft(audio[: len(audio) // FRAME * FRAME].reshape(-1, FRAME)))
        words, at = [], 0
        for pitch, run in groupby(spectra.argmax(axis=1) / 4):
            start, at = at, at + len([*run]) * FRAME_MS
            if pitch and at - start > WORD_MS / 2:
                words.append(Word(chr(ord("a") - 1 + round(pitch)), start, at, self.confidence))
        return Reading.of_words(words if len(words) <= self.most else [], 0)


def checked(said, heard, model=None, voice=1.0, stage=Stage.PAUSED, stable=0, check=None):
    windows, check = [window(said, voice)], check or Check(lambda: model or Model())
    reading = Reading.of_words(timed(heard) if isinstance(heard, str) else heard, stable)
    return check.run(Passage.unshortened(windows), reading, windows, stage, Abort())


@given(st.lists(st.tuples(st.integers(2, 4), st.booleans(), st.booleans()), min_size=1, max_size=6))
def test_whichever_sentences_are_skipped_each_word_comes_once_and_in_its_place(sentences):
    letters, said, heard = iter("abcdefghijklmnopqrstuvwxyz"), "", ""
    for length, skipped, pause in sentences:
        sentence = "".join(next(letters) for _ in range(length)) + " " * pause
        said += sentence
        heard += " " * len(sentence) if skipped else sentence
    found = checked(said, heard).words
    assert [word.text for word in found] == [word.text for word in timed(said)]
    for word, true in zip(found, timed(said), strict=True):
        assert abs(word.start_ms - true.start_ms) <= 2 * FRAME_MS


@given(
    st.lists(st.sampled_from(" abc"), min_size=1, max_size=24).map("".join).filter(str.strip),
    st.lists(st.tuples(st.integers(0, 2000), st.integers(80, 900), st.floats(0, 1)), max_size=8),
    st.integers(0, 3),
    st.sampled_from(Stage),
)
def test_any_reading_of_any_sound_keeps_its_believed_words(said, spans, most, stage):
    heard, end = (), -200
    for pause, length, confidence in spans:
        heard += (Word("w", end + pause, end := end + pause + length, confidence),)
    kept = checked(said, heard, Model(most), stage=stage).words
    assert {word for word in heard if word.confidence >= 0.5} <= set(kept)


def test_a_whole_reading_costs_nothing_more():
    assert checked("abc def", "abc def", model := Model()).text == "a b c d e f"
    assert model.readings == 0


def test_one_skipped_word_is_read_if_it_stands_alone():
    assert checked("abc d efg", "abc   efg").text == "a b c d e f g"


def test_a_gap_that_is_skipped_again_is_halved():
    assert checked("abcdefgh", "", Model(most=4)).text == "a b c d e f g h"


def test_the_work_on_a_sound_that_nothing_explains_is_bounded():
    assert checked("abcdefghijklmnopqrstuvwxyz" * 2, "", model := Model(most=0)).text == ""
    assert model.readings < 64


def test_a_guess_gives_way_to_a_better_reading_but_not_to_another_guess():
    guessed = *timed("ab"), *timed("  xyz", 0.2), *timed("     fg")
    assert checked("abcdefg", guessed).text == "a b c d e f g"
    assert checked("abcdefg", guessed, Model(confidence=0.3)).text == "a b x y z f g"


@pytest.mark.parametrize(
    ("voice", "confidence", "kept"), [(0.6, 0.6, ""), (0.6, 0.99, "a"), (0.99, 0.6, "a")]
)
def test_a_word_is_noise_only_if_the_model_and_the_detector_both_doubt(voice, confidence, kept):
    assert checked(" a ", timed(" a", confidence), voice=voice).text == kept


def test_the_same_doubtful_word_is_an_answer_once_someone_has_spoken():
    check, answer = Check(Model), window(" a ", voice=0.75)
    checked("abc", "abc", check=check)
    later = [replace(answer, start=160_000, end=160_000 + answer.end)]
    heard = Reading.of_words(timed(" a", 0.6), 0)
    for each, text in (check, "a"), (Check(Model), ""):
        assert each.run(Passage.unshortened(later), heard, later, Stage.LAST, Abort()).text == text


def test_speech_that_goes_on_is_not_read_alone_yet_and_no_gap_is_read_twice():
    model = Model()
    check = Check(lambda: model)
    for said in "ab cd efg", "ab cd efghi":
        reading = checked(said, "ab    e", stage=Stage.GROWING, stable=3, check=check)
        assert (reading.text, reading.stable, model.readings) == ("a b c d e", "a b c d e", 1)


def segments(said, heard, marks=True):
    transcript = Transcript(lambda event: None, Vocabulary(), marks)
    transcript.add(window(said), Reading.of_words(timed(heard), 0))
    return transcript.segments


def test_speech_without_words_is_marked_with_its_times():
    [segment] = segments("abcdefgh", "ab     h")
    assert segment.text == "a b [inaudible] h"
    assert segment.words[2] == Word("[inaudible]", 2 * WORD_MS, 7 * WORD_MS, 0)
    assert marks.warnings([segment]) == [
        "Some speech could not be made out, and is marked [inaudible]: 00:00 to 00:03."
    ]


@pytest.mark.parametrize(
    ("said", "heard", "text"),
    [("abcd", "", "[inaudible]"), (" a ", "", "[inaudible]"), ("a b", "  a", "a")],
)
def test_a_short_sound_is_marked_only_where_no_word_can_be_its_own(said, heard, text):
    assert [segment.text for segment in segments(said, heard)] == [text]
    assert len(segments(said, heard, marks=False)) == bool(heard)


def test_a_long_list_of_times_is_cut_short():
    words = [Word(marks.INAUDIBLE, n * 60_000, n * 60_000 + 2000, 0) for n in range(13)]
    [warning] = marks.warnings([Segment(0, 0, 10**6, "", tuple(words))])
    assert warning.endswith("08:00 to 08:02, 09:00 to 09:02, and 3 more.")
