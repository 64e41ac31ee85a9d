"""Confidence, and speech that gets no words, through each door."""

import json
import math

import pytest

from streams.engine.events import Final, Segment, Word
from streams.styles.apply import style_final
from streams.styles.style import Style
from tests.support.meetings import imported, once, show
from tests.support.openai_client import client_of
from tests.support.speech import SENTENCE, encode, join, say, silence
from tests.support.streams import StreamClient

WARNING = "Some speech could not be made out, and is marked [inaudible]: 01:00 to 01:04."


def late_speech():
    return join(silence(60), say())


def heard_words(server, samples):
    result = json.loads(server("transcribe", "-", "--format", "json", stdin=encode(samples)))
    return [word for segment in result["segments"] for word in segment["words"]]


def test_a_made_up_name_is_the_least_sure_word(either_engine):
    heard = heard_words(either_engine, say("Please bring the green folder to Zhraubniks today."))
    assert all(0 <= word["confidence"] <= 1 for word in heard)
    clear, name = heard[1:6], heard[6:-1]
    assert min(w["confidence"] for w in name) < min(0.7, *(w["confidence"] for w in clear))


def test_openais_fields_hold_the_confidence(either_engine):
    def transcribe(**fields):
        create = client_of(either_engine).audio.transcriptions.create
        return create(model="whisper-1", file=encode(say()), **fields)

    verbose = transcribe(response_format="verbose_json", timestamp_granularities=["word"])
    logarithms = [math.log(word.probability) for word in verbose.words]
    assert len(logarithms) == len(SENTENCE.split())
    assert -1 < verbose.segments[0].avg_logprob < 0
    assert verbose.segments[0].avg_logprob == pytest.approx(sum(logarithms) / len(logarithms))

    plain = transcribe(include=["logprobs"])
    *deltas, done = transcribe(include=["logprobs"], stream=True)
    for tokens in plain.logprobs, done.logprobs, [t for delta in deltas for t in delta.logprobs]:
        assert "".join(token.token for token in tokens) == plain.text
        assert [token.logprob for token in tokens] == pytest.approx(logarithms, abs=0.1)
    assert transcribe().logprobs is None


@pytest.mark.parametrize("model", ["parakeet_v3", "whisper_base"])
def test_a_meeting_stores_the_confidence(hex, prepared, model):
    hex("models", "use", prepared(model))
    once(hex, imported(hex, say()))
    [(stored,)] = hex.query("SELECT words FROM meetings_entry")
    confidences = [confidence for *_, confidence in json.loads(stored)]
    assert len(confidences) == len(SENTENCE.split())
    assert 0.3 < min(confidences) < max(confidences) <= 1


def test_a_style_keeps_the_mark_and_the_least_confidence():
    said = [("[inaudible]", 0), ("twenty", 0.9), ("five", 0.4), ("boxes.", 1), ("[inaudible]", 0)]
    heard = tuple(Word(text, 500 * n, 500 * n + 400, c) for n, (text, c) in enumerate(said))
    text = " ".join(word.text for word in heard)
    final = Final(text, (Segment(0, 0, 2500, text, heard),), 2500)
    [segment] = style_final(final, Style.PROSE, "en").segments
    styled = [(word.text, word.confidence) for word in segment.words]
    assert styled == [("[inaudible]", 0), ("25", 0.4), ("boxes.", 1), ("[inaudible]", 0)]


@pytest.fixture
def deaf(scripted):
    app = scripted()
    app.script(text="")
    return app.start(command="start")


def test_a_file_gets_a_mark_and_a_warning_and_a_stream_gets_neither(deaf):
    wav = encode(late_speech())
    done = deaf.run("transcribe", "-", stdin=wav)
    assert (done.returncode, done.stdout) == (0, "[inaudible]\n")
    assert WARNING in done.stderr
    reply = deaf.post("/transcriptions", wav).json
    assert (reply["transcript"], reply["warnings"]) == ("[inaudible]", [WARNING])
    assert StreamClient(deaf).send(say()).finish()["text"] == ""


def test_a_meetings_warning_lasts_as_long_as_its_marks(deaf):
    def text_and_warnings():
        shown = show(deaf, name)
        return shown["entries"][0]["text"], shown["meeting"]["warnings"]

    once(deaf, name := imported(deaf, late_speech()))
    assert text_and_warnings() == ("[inaudible]", [WARNING])
    deaf("meetings", "edit", name, "1:01", SENTENCE)
    assert text_and_warnings() == (SENTENCE, [])
    deaf("meetings", "restore", name, "--all")
    assert text_and_warnings() == ("[inaudible]", [WARNING])
    deaf.script(text="Heard at last.")
    deaf("meetings", "transcribe-again", name)
    assert text_and_warnings() == ("Heard at last.", [])
