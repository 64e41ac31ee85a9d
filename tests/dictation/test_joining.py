import pytest
from hypothesis import given
from hypothesis import strategies as st

from dictation.joining import Stop, continued, runs_on, stop_of


@pytest.mark.parametrize(
    ("before", "text", "whole"),
    [
        ("Let us meet on", "Wednesday", "Let us meet on Wednesday"),
        ("I think we should", "Refactor it", "I think we should refactor it"),
        ("Hello, ", "The tests pass.", "Hello, the tests pass."),
        ("He said that", "It's moving", "He said that it's moving"),
        ("Tomorrow", "I'll call", "Tomorrow I'll call"),
        ("Please ask", "Sarah", "Please ask Sarah"),
        ("We met in", "May", "We met in May"),
        ("We met in", "New York", "We met in New York"),
        ("Ask Hope, since", "Hope knows", "Ask Hope, since Hope knows"),
        ("Open it in", "Word", "Open it in Word"),
        ("Ask", "IT", "Ask IT"),
        ("Done.", "The rest", "Done. The rest"),
        ("Hi Sarah,\n", "The rest", "Hi Sarah,\nThe rest"),
        ("", "The rest", "The rest"),
        ('He said "', "The rest", 'He said "The rest'),
        ("It works", ", mostly", "It works, mostly"),
        ("你好。", "今天", "你好。今天"),
        ("一共花了", "350块。", "一共花了350块。"),
        ("增长了3.5%", "左右", "增长了3.5%左右"),
        ("他说：“好。”", "然后走了", "他说：“好。”然后走了"),
        ("他说", "“好”", "他说“好”"),
        ("我们用", "Code 写程序", "我们用Code 写程序"),
        ("我的房间是302", "5点见", "我的房间是302 5点见"),
        ("你好。", "See you", "你好。See you"),
        ("I met 张伟", "And 李娜 was there", "I met 张伟 and 李娜 was there"),
    ],
)
def test_a_continuation(before, text, whole):
    assert before + continued(before, text, "en", terms=["Word"]) == whole


def test_a_german_noun_keeps_its_capital():
    assert continued("Das ist ein", "Problem", "de") == " Problem"
    assert continued("Ich glaube,", "Wir gehen", "de") == " wir gehen"


@pytest.mark.parametrize(
    ("before", "text", "mended"),
    [
        ("I think we should", "Move the launch.", True),
        ("Let us meet on", "Wednesday.", True),
        ("Send it to", "Sarah.", True),
        ("It failed because", "I forgot.", True),
        ("Yes, I think we should", "Let's go.", False),
        ("Yes, we can", "The rest is easy.", False),
        ("Turn it on", "Move the launch.", False),
        ("I would love to", "Send me the date.", False),
        ("We go with plan A", "Move the launch.", False),
        ("It is late", "Move the launch.", False),
    ],
)
def test_a_sentence_that_was_cut(before, text, mended):
    assert runs_on(before, text, "en") is mended


def test_a_spoken_stop_is_not_the_models():
    assert stop_of("We should.", "We should.") is Stop.TYPED
    assert stop_of("We should full stop.", "We should.") is Stop.NONE
    assert stop_of("We should.", "We should") is Stop.DROPPED


@given(st.text(), st.text())
def test_only_a_space_and_the_first_letter_change(before, text):
    assert continued(before, text, "en") in (
        space + first + text[1:] for space in ("", " ") for first in (text[:1], text[:1].lower())
    )


@given(st.text(), st.text())
def test_no_sentence_runs_on_into_a_new_line(before, text):
    assert not runs_on(before, f"\nThe {text}", "en")
    assert isinstance(runs_on(before, text, "en"), bool)
