"""Parakeet listens for terms, and writes the other words as it would without them."""

import pytest

from streams.engine.check import BELIEVABLE
from streams.engine.parakeet.recognizer import Parakeet
from streams.engine.recognizer import Abort, Hints
from tests.support.hex import MODELS
from tests.support.speech import say

TERMS = "PyTorch", "Kathryn", "Erica", "Notion", "Will", "Mark", "Rust", "LogIn", "Therapist"


@pytest.fixture(scope="module")
def read(prepared):
    model = Parakeet(MODELS / prepared("parakeet_v3"))
    return lambda audio, terms=(): model.reader(Hints("en", terms=terms)).read(audio, Abort())


@pytest.mark.parametrize("speaker", ["man", "woman"])
@pytest.mark.parametrize(
    "said",
    [
        "She wore black slacks, and had no notion of the ocean.",
        "Well, the mock exam is over, so give Eric a call.",
        "Tell Mark and Will that the Slack channel has moved.",
        "Who left the rest of the tools to rust in the room?",
        "Log in, and mark the date when the rapist was caught.",
    ],
)
def test_a_term_neither_swallows_nor_changes_everyday_words(read, said, speaker):
    audio = say(said, speaker)
    assert read(audio, TERMS).text == read(audio).text


@pytest.mark.parametrize("speaker", ["man", "woman"])
def test_the_words_around_a_term_keep_their_capitals_and_marks(read, speaker):
    audio = say("Catherine wrote the PyTorch loader, and Hiroshi wrote the Kotlin client.", speaker)
    without, taught = read(audio).text, read(audio, TERMS).text
    assert taught.split()[:3] == ["Kathryn", *without.split()[1:3]]
    assert taught.lower().replace(" ", "").count("pytorch") == 1
    assert taught.partition("orch ")[2] == without.partition("orch ")[2] != ""


def test_a_term_is_believed_so_that_its_speech_is_not_read_again(read):
    audio = say("Ask whether Catherine has left for Lisbon.")
    own, term = read(audio).words[2], read(audio, TERMS).words[2]
    assert (own.text, term.text) == ("Catherine", "Kathryn")
    assert term.confidence == max(own.confidence, BELIEVABLE)


def test_a_mark_that_ends_a_term_is_written_once(read):
    audio = say()
    assert read(audio, ("Friday.",)).text == read(audio).text
