from types import SimpleNamespace

from hypothesis import given
from hypothesis import strategies as st

from streams import subtitles
from streams.engine.events import MODEL_CHANGED, Cancelled, Final, Segment, Word
from streams.engine.merging import Merger, interleave
from streams.engine.multichannel import MultichannelTranscription
from streams.engine.speakers import assignment
from streams.engine.speakers.turns import Turn

WORD_MS = 300


def said(channel, start_ms, line):
    """Each `_` is a pause as long as a word."""
    words = tuple(
        Word(text, start_ms + place * WORD_MS, start_ms + (place + 1) * WORD_MS, 0.5)
        for place, text in enumerate(line.split())
        if text != "_"
    )
    text = " ".join(word.text for word in words)
    return Segment(0, words[0].start_ms, words[-1].end_ms, text, words, channel)


def texts(*segments):
    return [segment.text for segment in interleave(segments)]


def test_an_answer_goes_into_the_pause_that_it_was_given_in():
    merged = texts(said(1, 0, "Your age, _ _ _ and your name?"), said(2, 800, "Forty."))
    assert merged == ["Your age,", "Forty.", "and your name?"]


def test_an_interjection_waits_for_the_end_of_the_sentence():
    merged = texts(
        said(1, 0, "We went down there. It rained. We left."), said(2, 300, "Oh, I see.")
    )
    assert merged == ["We went down there.", "Oh, I see.", "It rained. We left."]


def test_without_word_times_sentences_still_take_turns():
    one, two = Segment(0, 0, 6000, "Ready? Good.", (), 1), Segment(0, 2000, 3000, "Yes.", (), 2)
    assert texts(one, two) == ["Ready?", "Yes.", "Good."]


@st.composite
def conversations(draw):
    """Segments as they may arrive: in order only within each channel."""
    segments, ends = [], dict.fromkeys((1, 2, 3), 0)
    lines = st.lists(st.sampled_from(["so", "well,", "yes.", "_", "_ _"]), max_size=8)
    for channel in draw(st.lists(st.integers(1, 3), max_size=10)):
        line = " ".join(["I", *draw(lines)])
        segments.append(said(channel, ends[channel] + draw(st.integers(0, 3000)), line))
        ends[channel] = segments[-1].end_ms
    return segments


@given(conversations())
def test_merging_keeps_every_word_and_does_not_depend_on_the_arrival(segments):
    merger, released = Merger(), []
    for place, segment in enumerate(segments, 1):
        merger.add(segment)
        released += merger.release(min((each.start_ms for each in segments[place:]), default=10**9))
    assert [each.index for each in released] == [*range(len(released))]
    assert [each.words for each in released] == [each.words for each in interleave(segments)]
    assert released == sorted(released, key=lambda each: each.start_ms)
    assert all(each.text == " ".join(word.text for word in each.words) for each in released)
    for channel in 1, 2, 3:
        before, after = (
            [word for each in side if each.channel == channel for word in each.words]
            for side in (segments, released)
        )
        assert before == after
    cues = list(subtitles.cues(released))
    times = [time for cue in cues for time in (cue.start_ms, cue.end_ms)]
    assert times == sorted(times)
    assert sum(len(cue.text.split()) for cue in cues) == sum(len(each.words) for each in segments)


def two_channels():
    heard, listeners, cancelled = [], [], []

    def open_one(listener):
        listeners.append(listener)
        return SimpleNamespace(done_ms=10**6, cancel=lambda: cancelled.append(listener))

    MultichannelTranscription(heard.append, (1, 2), open_one)
    return heard, listeners, cancelled


def test_the_channels_end_as_one():
    heard, (first, second), _ = two_channels()
    second(said(None, 1000, "Yes."))
    second(Final("Yes.", (), 2000))
    first(said(None, 0, "Ready?"))
    first(Final("Ready?", (), 2000))
    *segments, final = heard
    assert [(each.index, each.channel) for each in segments] == [(0, 1), (1, 2)]
    assert final == Final("Ready? Yes.", tuple(segments), 2000)


def test_a_silent_channel_does_not_hold_the_other_back_for_long():
    heard, (first, _), _ = two_channels()
    first(said(None, 0, "Hello?"))
    first(said(None, 90_000, "Anyone?"))
    assert [each.text for each in heard] == ["Hello?"]


def test_one_failure_ends_all_channels():
    heard, (first, second), cancelled = two_channels()
    second(MODEL_CHANGED)
    first(Cancelled())
    assert (heard, cancelled) == ([MODEL_CHANGED], [first, second])


def test_words_go_only_to_speakers_of_their_own_channel():
    turns = [Turn(0, 0, 60_000, 1), Turn(1, 50_000, 51_000, 2)]
    segments = [said(1, 0, "Ready?"), said(2, 500, "Yes."), said(3, 900, "No.")]
    first, second, third = (speaker for speaker, _ in assignment.split(segments, turns))
    assert (first, second) == (0, 1)
    assert third > 1
