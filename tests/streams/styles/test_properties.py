from itertools import pairwise

from hypothesis import given
from hypothesis import strategies as st

from streams.engine.events import Final, Segment, Word
from streams.styles.apply import style_final
from streams.styles.style import Style
from tests.support.rewrites import styled

PLAIN = ["river", "Anna", "green", "walks", "slowly", "the", "we", "café", "iPhone", "你好", "x_y"]
TRIGGERS = [
    *("um", "Uh", "I", "we should", "no", "sorry", "I mean", "Monday", "Friday", "scratch that"),
    *("comma", "period", "question mark", "new line", "new paragraph", "bullet point", "hyphen"),
    *("open quote", "close quote", "open paren", "close paren", "dash", "dot", "slash", "pipe"),
    *("five", "twenty", "percent", "äh", "Komma", "euh", "point d'interrogation", "punto", "?"),
]
LANGUAGES = st.sampled_from(["auto", "en", "de", "fr", "es", "ja"])
STYLES = st.sampled_from(Style)


def texts(words, gaps=(" ", " ", " ", ", ", ". ", "? ", "\n", "  "), unique=False):
    pieces = st.tuples(st.sampled_from(words), st.sampled_from(gaps))
    lists = st.lists(pieces, max_size=14, unique_by=(lambda piece: piece[0]) if unique else None)
    return lists.map(lambda chosen: "".join(word + gap for word, gap in chosen).rstrip(" "))


def final_of(*segments, pause_before=None):
    made, now = [], 0
    for text in segments:
        words = []
        for word in text.split():
            now += 600 * (word == pause_before)
            words.append(Word(word, now, now := now + 200))
        made.append(Segment(len(made), words[0].start_ms, now, text, tuple(words)))
    return Final(" ".join(segments), tuple(made), now)


@given(texts(PLAIN, unique=True), LANGUAGES)
def test_text_without_a_trigger_is_unchanged(text, language):
    assert styled(text, Style.PROSE, language) == text


@given(st.text(), LANGUAGES)
def test_verbatim_changes_nothing_and_a_terminal_gets_one_line(text, language):
    assert styled(text, Style.VERBATIM, language) == text
    line = styled(text, Style.TERMINAL, language)
    assert line.splitlines() in ([], [line])


@given(texts(PLAIN + TRIGGERS) | st.text(), STYLES, LANGUAGES)
def test_a_second_time_changes_nothing_more(text, style, language):
    once = styled(text, style, language)
    assert styled(once, style, language) == once


@given(st.lists(texts(PLAIN[:-2] + TRIGGERS, (" ", ", ", ". ")).filter(bool), max_size=3), STYLES)
def test_text_segments_and_words_agree(segments, style):
    heard = final_of(*segments)
    final = style_final(heard, style, "en")
    words = [word for segment in final.segments for word in segment.words]
    assert final.text == styled(heard.text, style, "en")
    assert " ".join(segment.text for segment in final.segments).split() == final.text.split()
    assert " ".join(word.text for word in words).split() == final.text.split()
    assert [segment.index for segment in final.segments] == list(range(len(final.segments)))
    assert all(a.end_ms <= b.start_ms for a, b in pairwise(words))
    for segment in final.segments:
        assert all(
            segment.start_ms <= w.start_ms < w.end_ms <= segment.end_ms for w in segment.words
        )


def test_rules_reach_across_segments_and_words_keep_their_times():
    heard = final_of("Bring cake.", "Scratch that.", "Um, bring wine, question", "mark")
    [segment] = style_final(heard, Style.PROSE, "auto").segments
    assert segment.words == (Word("Bring", 1000, 1200), Word("wine?", 1200, 1400))


def test_a_pause_tells_a_command_from_a_noun():
    said = "Thanks for the update period"
    assert style_final(final_of(said), Style.PROSE, "en").text == said
    paused = final_of(said, pause_before="period")
    assert style_final(paused, Style.PROSE, "en").text == "Thanks for the update."


def test_a_model_without_word_times_gets_none():
    heard = Final("Um, yes.", (Segment(0, 100, 900, "Um, yes."),), 1000, "en")
    assert style_final(heard, Style.PROSE, "auto").segments == (Segment(0, 100, 900, "Yes."),)
