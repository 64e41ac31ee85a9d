"""The real loading code and the real sherpa-onnx, on a tiny model."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import pairwise

import numpy as np
import onnx
import pytest
from sherpa_onnx import OfflineRecognizer

from streams.engine import languages, text
from streams.engine.models import catalog, choosing, loading, proof, translation
from streams.engine.models.catalog import ModelError
from streams.engine.recognizer import Abort, Aborted, Hints, Reading
from streams.engine.sensevoice import TOKENS, WEIGHTS
from tests.support import sensevoice
from tests.support.speech import join, silence

SMALL = catalog.find("sensevoice_small")
TEXTS = {
    "zh": "开放时间，早上9点。",
    "yue": "呢几个字都表达唔到。",
    "ja": "うちの中学は50円、パン。",
    "ko": "조금만 생각을 하면서 살면.",
    "en": proof.SENTENCE,
}


def sound(seconds):
    return np.random.default_rng(0).normal(0, 0.1, len(silence(seconds))).astype(np.float32)


def read(recognizer, audio, language="auto"):
    return recognizer.reader(Hints(language)).read(audio, Abort())


def built(folder, graph=None):
    """The model and its folder. A `graph` takes the place of the tiny model's."""
    model = replace(SMALL, sources=(sensevoice.build(folder / "hub"),))
    if graph:
        network = onnx.load(folder / "hub" / WEIGHTS)
        network.graph.CopyFrom(onnx.parser.parse_graph(graph))
        onnx.save(network, folder / "hub" / WEIGHTS)
    loading.build(model, {path.name: path for path in (folder / "hub").iterdir()}, folder)
    return model, folder


@pytest.fixture(scope="module")
def recognizer(tmp_path_factory):
    return loading.load(*built(tmp_path_factory.mktemp("sensevoice")))


@pytest.mark.parametrize(
    ("hint", "heard"),
    [*zip(TEXTS, TEXTS, strict=True), ("auto", sensevoice.DETECTED)],
)
def test_it_writes_the_language_with_its_punctuation_and_spacing(recognizer, hint, heard):
    reading = read(recognizer, sound(3), hint)
    assert (reading.text, reading.language) == (TEXTS[heard], heard)
    assert text.join(word.text for word in reading.words) == reading.text
    assert {word.confidence for word in reading.words} == {None}


def test_readers_of_several_languages_share_one_model(recognizer):
    hints = [*TEXTS] * 20
    with ThreadPoolExecutor(4) as threads:
        readings = threads.map(lambda hint: read(recognizer, sound(3), hint), hints)
        assert [reading.text for reading in readings] == [TEXTS[hint] for hint in hints]


def test_setting_a_language_leaves_the_features_as_the_model_expects(tmp_path):
    """This network names the loudest of some bands, which in noise any other window changes."""
    graph = """bands (float[N, T, 560] x, int32[N] a, int32[N] b, int32[N] c) => (float[N, U, 30] y)
        <int64[6] pads = {0, 4, 0, 0, 0, -530}> { y = Pad(x, pads) }"""
    model, folder = built(tmp_path, graph)
    untouched = OfflineRecognizer.from_sense_voice(str(folder / WEIGHTS), str(folder / TOKENS))
    stream = untouched.create_stream()
    stream.accept_waveform(16000, sound(25))
    untouched.decode_stream(stream)
    assert len(stream.result.tokens) > 200
    reader = loading.load(model, folder).reader(Hints())
    for language in ("ja", "zh"):
        assert reader.decode(sound(25), language).tokens == stream.result.tokens


def test_words_cover_the_speech_and_not_the_pauses(recognizer):
    audio = join(silence(1), sound(1.4), silence(3), sound(1.4))
    words = read(recognizer, audio, "en").words
    assert [word.text for word in words] == proof.SENTENCE.split()
    assert words[0].start_ms == pytest.approx(1000, abs=120)
    assert words[-1].end_ms == pytest.approx(6800, abs=120)
    [(before, after)] = [(a, b) for a, b in pairwise(words) if a.end_ms != b.start_ms]
    assert 2400 <= before.end_ms <= 2900
    assert after.start_ms == pytest.approx(5400, abs=120)


def test_what_the_model_calls_no_speech_has_no_text(recognizer):
    assert recognizer.reader(Hints()).decode(sound(2) / 1000, None).text == "Yeah"
    assert read(recognizer, sound(2) / 1000) == Reading("")


@pytest.mark.parametrize(("samples", "written"), [(0, ""), (399, ""), (400, "开"), (1000, "开")])
def test_audio_shorter_than_a_frame_is_read(recognizer, samples, written):
    assert read(recognizer, sound(1)[:samples], "zh").text == written


def test_an_aborted_job_reads_nothing(recognizer):
    (abort := Abort()).request()
    with pytest.raises(Aborted):
        recognizer.reader(Hints()).read(sound(1), abort)


def test_a_failure_of_the_network_is_not_taken_for_silence(tmp_path):
    graph = """fails (float[N, T, 560] x, int32[N] a, int32[N] b, int32[N] c) => (float[N, U, 9] y)
        <int64[3] shape = {1, 1, 9}> { y = Reshape(x, shape) }"""
    recognizer = loading.load(*built(tmp_path, graph))
    with pytest.raises(RuntimeError, match="no result"):
        read(recognizer, sound(1))


@pytest.mark.parametrize(("name", "problem"), [(WEIGHTS, "parsing failed"), (TOKENS, "SHA-256")])
def test_a_damaged_file_raises_and_does_not_end_the_process(tmp_path, name, problem):
    model, folder = built(tmp_path)
    (folder / name).write_bytes(b"one 2 three\n" * 9)
    with pytest.raises((RuntimeError, ValueError), match=problem):
        loading.load(model, folder)


def test_it_does_not_load_without_its_extra(tmp_path, monkeypatch):
    model, folder = built(tmp_path)
    assert model.missing_extra == ""
    monkeypatch.setitem(sys.modules, "sherpa_onnx", None)
    assert [each for each in catalog.OFFERED if each.missing_extra] == [SMALL]
    with pytest.raises(ModelError, match=r"pip install .*\[sensevoice\]"):
        loading.load(model, folder)


@pytest.mark.parametrize("order", ["onnxruntime, sherpa_onnx", "sherpa_onnx, onnxruntime"])
def test_the_two_onnx_runtimes_work_in_one_process(tmp_path, order):
    sensevoice.build(tmp_path)
    program = f"""
import {order}, numpy
session = onnxruntime.InferenceSession("{WEIGHTS}")
model = sherpa_onnx.OfflineRecognizer.from_sense_voice("{WEIGHTS}", "{TOKENS}")
stream = model.create_stream()
stream.accept_waveform(16000, [0.0] * 16000)
model.decode_stream(stream)
inputs = dict.fromkeys(["x_length", "language", "text_norm"], numpy.int32([1]))
[logits] = session.run(None, dict(inputs, x=numpy.ones((1, 1, 560), "f")))
print(stream.result.lang, logits.shape[1])
"""
    printed = subprocess.check_output([sys.executable, "-c", program], cwd=tmp_path, text=True)
    assert printed == "<|nospeech|> 5\n"


def test_chinese_is_written_in_the_script_that_was_asked_for(recognizer):
    reading = read(recognizer, sound(3), "zh-hant")
    assert (reading.text, reading.language) == ("開放時間，早上9點。", "zh-hant")


def test_as_a_second_model_it_names_the_language_and_reads_it(recognizer):
    [run] = recognizer.reader(Hints()).runs(sound(3), Abort())
    assert (run.language, run.read(Abort()).text) == (sensevoice.DETECTED, TEXTS[run.language])


def test_it_is_no_default_and_no_translator():
    assert SMALL not in [choosing.default(code) for code in languages.NAMES]
    assert not translation.translates(SMALL)
