import json
from itertools import pairwise
from unittest.mock import Mock

import ctranslate2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from streams.engine import text
from streams.engine.events import Word
from streams.engine.models import proof
from streams.engine.recognizer import Abort, Hints
from streams.engine.whisper import cuda_trial, recognizer
from streams.engine.whisper.activity import Span, VoiceActivity
from streams.engine.whisper.decoder import Decoder, Hypothesis
from streams.engine.whisper.model import can_align
from streams.engine.whisper.reader import WhisperReader
from streams.engine.whisper.recognizer import Whisper
from streams.engine.whisper.words import Token, as_written, to_words
from tests.support.hex import MODELS
from tests.support.speech import OTHER_SENTENCE, SENTENCE, join, say, silence, words

SCRIPTED_TRIAL = """
import os, resource, signal, sys
from streams.engine.whisper import cuda_trial

def open_model(folder, device, real=cuda_trial.open_model):
    {}

resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
cuda_trial.open_model = open_model
cuda_trial.main(sys.argv[1])
"""


@pytest.fixture(scope="module")
def folder(prepared):
    return MODELS / prepared("whisper_base")


@pytest.fixture(scope="module")
def base(folder):
    return Whisper(folder)


@pytest.fixture
def trial(tmp_path, monkeypatch):
    """There seems to be a CUDA device, and the real trial's child runs this code to open it."""

    def script(opening):
        (tmp_path / "scripted_trial.py").write_text(SCRIPTED_TRIAL.format(opening))

    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    monkeypatch.setattr(cuda_trial, "MODULE", "scripted_trial")
    monkeypatch.setattr(ctranslate2, "get_cuda_device_count", lambda: 1)
    return script


@pytest.mark.parametrize(
    ("opening", "reason"),
    [
        ("raise RuntimeError('libcublas is not found')", "libcublas is not found"),
        ("os.abort()", "the trial on CUDA crashed"),
        ("os.write(2, b'Loading\\nNo cuDNN\\n'); os.abort()", "No cuDNN"),
    ],
)
def test_a_failed_trial_on_cuda_falls_back_and_says_why(folder, trial, opening, reason):
    trial(opening)
    model = Whisper(folder)
    assert model.device == f"CPU ({reason})"
    assert proof.matches(proof.read_by(model))


def test_a_trial_that_hangs_is_ended(folder, trial, monkeypatch):
    trial("signal.pause()")
    monkeypatch.setattr(cuda_trial, "TRIAL_SECONDS", 0.2)
    assert Whisper(folder).device == "CPU (the trial on CUDA took too long)"


def test_cuda_is_used_after_a_good_trial(folder, trial, monkeypatch):
    trial("return real(folder, 'cpu')")
    opened = []
    monkeypatch.setattr(recognizer, "open_model", lambda folder, device: opened.append(device))
    assert (Whisper(folder).device, opened) == ("CUDA", ["cuda"])


def test_without_a_cuda_device_there_is_no_trial(folder, monkeypatch):
    monkeypatch.setattr(ctranslate2, "get_cuda_device_count", lambda: 0)
    monkeypatch.setattr(cuda_trial, "run", lambda folder: pytest.fail("A trial was run"))
    assert Whisper(folder).device == "CPU (no CUDA device was found)"


def test_it_finds_the_language(base):
    assert base.reader(Hints()).read(proof.audio(), Abort()).language == "en"


def test_words_are_timed_on_their_own_side_of_a_pause(base):
    first, second = say(SENTENCE), say(OTHER_SENTENCE, "woman")
    reading = base.reader(Hints("en")).read(join(silence(1), first, silence(1), second), Abort())
    assert words(reading.text) == words(f"{SENTENCE} {OTHER_SENTENCE}")
    assert text.join(word.text for word in reading.words) == reading.text
    assert all(a.start_ms < a.end_ms <= b.start_ms for a, b in pairwise(reading.words))
    pause_ms, count = 1000 + len(first) // 16, len(words(SENTENCE))
    assert reading.words[0].start_ms >= 1000
    assert reading.words[count - 1].end_ms <= pause_ms
    assert reading.words[count].start_ms >= pause_ms + 1000


def test_tiny_says_a_short_sentence_once(prepared):
    tiny = Whisper(MODELS / prepared("whisper_tiny"))
    assert words(tiny.reader(Hints("en")).read(say(), Abort()).text) == words(SENTENCE)
    assert proof.matches(proof.read_by(tiny))


def test_speech_at_a_third_of_its_rate_gives_no_words(base):
    speech = say()[:32000]
    slowed = np.interp(np.arange(3 * len(speech)) / 3, np.arange(len(speech)), speech)
    assert base.reader(Hints("en")).read(slowed.astype(np.float32), Abort()).text == ""


def test_a_moment_of_audio_is_too_short_to_align(base):
    assert base.reader(Hints("en")).read(silence(0.01), Abort()).text == ""


@pytest.mark.parametrize(
    ("heads", "aligns"), [([[1, 0]], True), ([[1, 0], [12, 3]], False), (None, False)]
)
def test_only_a_model_that_has_its_alignment_heads_aligns(tmp_path, heads, aligns):
    (tmp_path / "config.json").write_text(json.dumps({"alignment_heads": heads}))
    (tmp_path / "model.bin").write_bytes(b"decoder/layer_0/ffn decoder/layer_1/ffn")
    assert can_align(tmp_path) is aligns


def heard(*tokens, log_probability=-0.2, no_speech=0.0, looped=False):
    return Hypothesis([Token(*t) for t in tokens], log_probability, no_speech, looped)


@pytest.fixture
def script(monkeypatch):
    """A reader whose model gives these hypotheses in turn, and the passes that it was asked for."""

    def make(*hypotheses, speech=((0, 800), (1200, 2000)), clear=True, can_align=True, spoken=()):
        passes, remaining, detected = [], iter(hypotheses), iter(spoken)

        def detect(self, clip, spans, abort):
            return [{"en": 0, "de": 0, next(detected, "en"): 1} for _ in spans]

        def decode(self, clip, language, abort, *, thorough, timed):
            passes.append("thorough" if thorough else "quick")
            return next(remaining)

        def activity_of(audio):
            stretches = speech if len(audio) == len(TWO_SECONDS) else [(200, 800)]
            return VoiceActivity(tuple(Span(*s) for s in stretches), len(audio) // 16, clear)

        monkeypatch.setattr(Decoder, "decode", decode)
        monkeypatch.setattr(Decoder, "detect", detect)
        monkeypatch.setattr(VoiceActivity, "of", activity_of)
        return WhisperReader(Mock(), Hints(), can_align), passes

    return make


TWO_SECONDS = silence(2)
BOTH = (" One", 0, 800), (" two", 800, 2000)


def test_a_sound_reading_takes_one_quick_pass(script):
    reader, passes = script(heard(*BOTH))
    reading = reader.read(TWO_SECONDS, Abort())
    assert reading.words == (Word("One", 0, 800, 1), Word("two", 1136, 2000, 1))
    assert (reading.provisional, passes) == (False, ["quick"])


@pytest.mark.parametrize(
    "faulty",
    [
        heard(*BOTH, (" One", 2000, 2000), (" two", 2000, 2000)),
        heard((" On", 0, 800), (" on", 800, 2000), looped=True),
        heard((" Won", 0, 800), (" too", 800, 2000), log_probability=-2),
    ],
)
def test_a_repeating_or_doubtful_reading_is_made_again(script, faulty):
    reader, passes = script(faulty, heard(*BOTH))
    assert (reader.read(TWO_SECONDS, Abort()).text, passes) == ("One two", ["quick", "thorough"])


@pytest.mark.parametrize(
    "wholes", [[heard((" One", 0, 800))] * 2, [heard((" zwei", 0, 2000))], [heard()]]
)
def test_skipped_speech_is_read_apart_in_its_own_language(script, wholes):
    parts = heard((" One", 200, 800)), heard((" zwei", 200, 800))
    reading = script(*wholes, *parts, spoken=["en", "en", "de"])[0].read(TWO_SECONDS, Abort())
    assert reading.words == (Word("One", 200, 800, 1), Word("zwei", 1200, 1800, 1))
    assert (reading.text, reading.language) == ("One zwei", "de")


def test_a_split_that_finds_nothing_is_dropped(script):
    noise = heard((" Boom", 200, 800), log_probability=-2, no_speech=0.9)
    whole = heard((" One,", 0, 800))
    reader, _ = script(whole, whole, heard((" One.", 200, 800)), noise, noise)
    assert reader.read(TWO_SECONDS, Abort()).text == "One,"


def test_a_split_for_one_word_is_dropped_if_it_spoils_the_others(script):
    whole = heard((" However", 0, 800))
    reader, _ = script(whole, whole, heard((" How will", 200, 800)), heard((" work", 200, 800)))
    assert reader.read(TWO_SECONDS, Abort()).text == "However"


def test_a_skipped_passage_is_read_apart_at_once(script):
    one, two = heard((" One", 0, 500)), heard((" two", 200, 800))
    reader, passes = script(one, one, two, speech=[(0, 500), (800, 2000)])
    assert (reader.read(TWO_SECONDS, Abort()).text, passes) == ("One two", ["quick"] * 3)


@pytest.mark.parametrize("speech", [[(0, 2000)], [(0, 800), (1200, 2000)]])
def test_a_skip_that_is_short_or_has_no_pause_is_read_thoroughly(script, speech):
    reader, passes = script(heard((" One", 0, 800)), heard(*BOTH), speech=speech)
    assert (reader.read(TWO_SECONDS, Abort()).text, passes) == ("One two", ["quick", "thorough"])


@pytest.mark.parametrize(
    ("log_probability", "no_speech", "clear", "kept"),
    [
        (-2, 0.1, True, True),
        (-0.2, 0.9, True, True),
        (-0.2, 0.1, False, True),
        (-2, 0.9, True, False),
        (-2, 0.1, False, False),
        (-0.2, 0.9, False, False),
    ],
)
def test_words_are_noise_only_on_two_signs(script, log_probability, no_speech, clear, kept):
    hypothesis = heard(*BOTH, log_probability=log_probability, no_speech=no_speech)
    reader, _ = script(hypothesis, hypothesis, clear=clear)
    assert reader.read(TWO_SECONDS, Abort()).text == ("One two" if kept else "")


def test_running_text_is_provisional_and_does_not_show_a_loop(script):
    reader, passes = script(heard((" One",)), heard((" One one one",), looped=True))
    readings = [reader.read(TWO_SECONDS, Abort(), settle_before=1) for _ in range(2)]
    assert [(r.text, r.provisional) for r in readings] == [("One", True)] * 2
    assert passes == ["quick"] * 2


def test_a_model_that_cannot_align_is_read_thoroughly(script):
    reader, passes = script(heard((" One two",)), can_align=False)
    reading = reader.read(TWO_SECONDS, Abort())
    assert (reading.text, reading.words, passes) == ("One two", (), ["thorough"])


@pytest.mark.parametrize(
    ("pieces", "expected"),
    [
        ([" It", "'s", " well", "-", "known", "."], ["It's", "well-known."]),
        (["广州", "市", "。", "你", "好"], ["广州", "市。", "你", "好"]),
        ([" OK", ",", " 你", "好"], ["OK,", "你", "好"]),
    ],
)
def test_tokens_make_words(pieces, expected):
    assert [word.text for word in to_words([*map(Token, pieces)])] == expected


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.lists(st.text(" a1.,'广州。のก", max_size=3), max_size=8))
def test_words_join_into_the_text(pieces):
    joined = text.join(word.text for word in to_words([*map(Token, pieces)]))
    assert joined == " ".join("".join(pieces).split())


def test_a_script_is_converted_across_tokens():
    converted = as_written("zh-hant", [Token("头", 0, 100), Token("发", 100, 200)])
    assert converted == [Token("頭", 0, 100), Token("髮", 100, 200)]
