"""When a second model is asked, with made-up readings. Capitals are said in Chinese."""

from itertools import groupby, pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from streams.engine import marks
from streams.engine.events import Word
from streams.engine.foreign import ForeignSpeech
from streams.engine.recognizer import Abort, Reading, Run, Stage
from streams.engine.speech import FRAME_MS
from streams.engine.voice import FRAME, Frame
from streams.engine.whisper import switching
from streams.engine.whisper.activity import Span, VoiceActivity
from streams.engine.windows import Window

WORD = 12
WORD_MS = WORD * FRAME_MS
SURE, UNSURE = 0.99, 0.3
ZH = {"zh": 0.999, "en": 0.0005, "bn": 0.0005}


def window(said):
    frames = [Frame(np.zeros(FRAME, np.float32), c != " ") for c in said for _ in range(WORD)]
    return Window(0, len(frames) * FRAME, 0, len(frames) * FRAME, tuple(frames))


def word(text, place, confidence):
    return Word(text, place * WORD_MS, (place + 1) * WORD_MS, confidence)


class Second:
    def __init__(self, said, confidence=SURE, language="zh"):
        self.said, self.confidence, self.language, self.asked = said, confidence, language, 0

    def runs(self, audio, abort):
        self.asked += 1
        runs, start = [], 0
        for foreign, letters in groupby(self.said, str.isupper):
            places = range(start, start := start + len([*letters]))
            reading = Reading("", words=tuple(word("字", n, self.confidence) for n in places))
            language = self.language if foreign else "en"
            size = WORD * FRAME
            runs.append(Run(places.start * size, start * size, language, lambda _, r=reading: r))
        return runs


def read(said, second, *, expected=False, unsure=UNSURE, stage=Stage.PAUSED, told=0, foreign=None):
    """Parakeet is sure of the small letters, and writes an unsure x for each capital."""
    letters = [(n, c) for n, c in enumerate(said) if c != " "]
    heard = [word("x", n, unsure) if c.isupper() else word(c, n, SURE) for n, c in letters]
    foreign = foreign or ForeignSpeech(lambda abort: second, expected)
    checked = Reading.of_words(heard, len(heard))
    return foreign.run([window(said)], heard, lambda spans: checked, heard[:told], stage, Abort())


@given(st.lists(st.sampled_from(["abcd", "ABCD", "efghijk", "EFGHIJK"]), min_size=1), st.booleans())
def test_each_sentence_comes_once_in_its_language(sentences, expected):
    said = " ".join(sentences)
    found = read(said, Second(said), expected=expected).words
    assert [w.text for w in found] == ["字" if c.isupper() else c for c in said if c != " "]


@pytest.mark.parametrize("expected", [False, True])
def test_understood_speech_asks_nobody(expected):
    read("abcd efg", second := Second("abcd efg"), expected=expected)
    assert second.asked == 0


@pytest.mark.parametrize(("expected", "text"), [(False, "a b c d x"), (True, "a b c d 字")])
def test_a_single_word_is_asked_about_only_where_the_language_is_expected(expected, text):
    assert read("abcd E", Second("abcd E"), expected=expected).text == text


def test_a_language_that_was_found_is_expected_from_then_on():
    foreign = ForeignSpeech(lambda abort: Second("ABCDEF"), expected=False)
    read("ABCDEF", None, foreign=foreign)
    assert "x" not in read("A", None, foreign=foreign).text


def test_doubtful_speech_in_one_of_parakeets_languages_stays():
    assert read("ABCD", Second("ABCD", language="de")).text == "x x x x"


def test_speech_that_parakeet_understood_stays_whatever_the_second_model_says():
    assert read("abcdefgh IJKL", Second("ABCDEFGH ijkl")).text == "a b c d e f g h x x x x"


def test_a_fair_reading_is_not_replaced_by_a_worse_one():
    assert read("ABCD", Second("ABCD", UNSURE), expected=True, unsure=0.7).text == "x x x x"


@pytest.mark.parametrize(("unsure", "text"), [(UNSURE, marks.FOREIGN), (0.7, "x x x x")])
def test_without_a_model_only_nonsense_is_marked(unsure, text):
    assert read("abcd EFGH", None, unsure=unsure).text == f"a b c d {text}"


def test_a_long_um_is_no_foreign_language():
    heard = [word("Okay.", 0, 0.5), word("Um", 1, 0.9)]
    foreign, checked = ForeignSpeech(lambda abort: None, False), Reading.of_words(heard, 0)
    assert (
        foreign.run([window("abcd")], heard, lambda _: checked, (), Stage.LAST, Abort()) == checked
    )


def test_beside_understood_speech_a_mark_takes_more_doubt_until_one_is_made():
    foreign = ForeignSpeech(lambda abort: None, expected=False)
    said = [("abcd", SURE), ("ABC", 0.4), ("ABCDEF", UNSURE), ("abcd", SURE), ("ABC", 0.4)]
    texts = [read(each, None, unsure=unsure, foreign=foreign).text for each, unsure in said]
    assert texts == ["a b c d", "x x x", marks.FOREIGN, "a b c d", marks.FOREIGN]


def test_a_word_that_is_timed_before_the_nonsense_goes_with_it():
    heard = [word("x", place, UNSURE) for place in (0, 2, 3, 4, 5)]
    foreign, checked = ForeignSpeech(lambda abort: None, False), Reading.of_words(heard, 0)
    reading = foreign.run([window("  ABCD")], heard, lambda _: checked, (), Stage.LAST, Abort())
    assert reading.text == marks.FOREIGN


def test_running_text_shows_no_nonsense_and_is_read_again():
    reading = read("abcd EFGH", second := Second("abcd EFGH"), stage=Stage.GROWING)
    assert (reading.text, reading.stable, reading.provisional) == ("a b c d", "a b c d", True)
    assert second.asked == 0


def test_words_that_were_told_as_stable_stay():
    assert read("ABCDEF", Second("ABCDEF"), told=2).text == "x x 字字字字"


@given(st.lists(st.tuples(st.integers(32, 900), st.integers(32, 4000)), max_size=12))
def test_phrases_cover_the_audio_and_are_cut_in_pauses(lengths):
    speech, end = [], 0
    for pause, length in lengths:
        speech.append(Span(end + pause, end := end + pause + length))
    activity = VoiceActivity(tuple(speech), end + 100, True)
    phrases = switching.phrases(activity)
    assert (phrases[0].start_ms, phrases[-1].end_ms) == (0, activity.length_ms)
    for before, after in pairwise(phrases):
        assert before.end_ms == after.start_ms
        assert not any(each.start_ms < after.start_ms < each.end_ms for each in speech)
        assert min(map(activity.spoken_ms, (before, after))) >= switching.SHORTEST_PHRASE_MS


@pytest.mark.parametrize(
    ("middle", "expected", "languages"),
    [
        ({"en": 0.2, "bn": 0.7, "zh": 0.01}, ["zh", "en"], ["zh", "en", "zh"]),
        ({"en": 0.6, "bn": 0.1, "zh": 0.3}, ["zh", "en"], ["zh"]),
        ({"en": 0.01, "bn": 0.9, "zh": 0.05}, ["zh-hant", "zh"], ["zh-hant"]),
        ({"en": 0.001, "bn": 0.99, "zh": 0.001}, ["zh"], ["zh", "bn", "zh"]),
    ],
)
def test_the_language_changes_only_for_a_much_likelier_one(middle, expected, languages):
    spans = [Span(n * 2000, (n + 1) * 2000) for n in range(3)]
    assert [name for _, name in switching.runs(spans, [ZH, middle, ZH], expected)] == languages


@pytest.mark.parametrize(("english", "language"), [(0.02, "en"), (0.001, "hi")])
def test_among_several_likely_languages_an_expected_one_wins(english, language):
    odds = {"hi": 0.45, "ur": 0.4, "pa": 0.15 - english, "en": english}
    assert switching.runs([Span(0, 3000)], [odds], ["en"]) == [(Span(0, 3000), language)]


@pytest.mark.parametrize(("english", "count"), [(0.6, 1), (0.9, 3)])
def test_a_short_phrase_changes_the_language_only_if_it_is_sure(english, count):
    spans = [Span(0, 3000), Span(3000, 4500), Span(4500, 7000)]
    middle = {"en": english, "zh": 0.01, "bn": 0.99 - english}
    assert len(switching.runs(spans, [ZH, middle, ZH], ["zh", "en"])) == count
