"""The /streams contract, against the real process with real models."""

import itertools
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from streams.engine.models import catalog
from tests.support.hex import ROOT
from tests.support.noise import NOISES, POOR_MICROPHONES
from tests.support.speech import OTHER_SENTENCE, SENTENCE, encode, join, say, silence, words
from tests.support.streams import CREATE, StreamClient


@pytest.fixture
def stream(parakeet):
    stream = StreamClient(parakeet)
    yield stream
    stream.post("cancel")


def test_words_come_while_speaking_and_the_final_follows(stream):
    audio = join(say(), silence(1), say(OTHER_SENTENCE))
    subscription = stream.events()
    ready = next(subscription)
    stream.send(audio[:32_000], 0.1, paced=True)
    first = next(subscription)
    with ThreadPoolExecutor() as pool:
        rest = pool.submit(list, subscription)
        result = stream.send(audio[32_000:], 0.1, paced=True).finish()
    events = [first, *rest.result()]

    assert ready == {
        "type": "ready",
        "id": stream.created["id"],
        "model": "parakeet_v3",
        "language": "auto",
        "sampleFormat": "s16le",
        "partials": True,
    }
    assert first["type"] == "partial"
    assert words(result["text"]) == words(f"{SENTENCE} {OTHER_SENTENCE}")
    assert result["durationMs"] == len(audio) // 16
    assert events[-1] == {"type": "final", **result}
    segments = [event for event in events if event["type"] == "segment"]
    assert segments == [{"type": "segment", **segment} for segment in result["segments"]]
    assert [segment["segment"] for segment in segments] == [0, 1]
    assert segments[0]["startMs"] < segments[0]["endMs"] <= segments[1]["startMs"]
    partials = [event for event in events if event["type"] == "partial"]
    assert all(set(event) == {"type", "segment", "stable", "tentative"} for event in partials)
    for earlier, later in itertools.pairwise(partials):
        assert earlier["segment"] < later["segment"] or later["stable"].startswith(
            earlier["stable"]
        )
    assert all(p["tentative"].startswith(" ") for p in partials if p["stable"])


def test_creating_gives_the_terms(stream):
    created = stream.created
    assert re.fullmatch("hex_[0-9a-f]{64}", created["ownerToken"])
    assert (created["sampleRate"], created["leaseMs"], type(created["id"])) == (16000, 10000, int)


def test_floats_give_the_same_words(either_engine):
    stream = StreamClient(either_engine, sampleFormat="f32le")
    for piece in np.array_split(say() * 2.5, 4):
        assert stream.post("audio", piece.astype("<f4").tobytes()).status == 204
    assert words(stream.finish()["text"]) == words(SENTENCE)


def test_noise_gives_no_text(either_engine):
    for noise in NOISES.values():
        result = StreamClient(either_engine).send(noise).finish()
        assert result == {"text": "", "segments": [], "durationMs": 8000}


@pytest.mark.parametrize("fault", POOR_MICROPHONES)
def test_a_poor_microphone_keeps_its_first_word(either_engine, fault):
    audio = POOR_MICROPHONES[fault](join(silence(2), say()))
    assert words(StreamClient(either_engine).send(audio).finish()["text"]) == words(SENTENCE)


def test_speech_with_no_pause_is_cut_without_losing_or_doubling_a_word(stream):
    breathless = [say(text)[3200:-4800] for text in (SENTENCE, OTHER_SENTENCE) * 5]
    result = stream.send(join(*breathless)).finish()
    assert words(result["text"]) == words(f"{SENTENCE} {OTHER_SENTENCE} " * 5)
    assert len(result["segments"]) > 1
    assert all(s["endMs"] - s["startMs"] <= 25_000 for s in result["segments"])


def test_an_ended_stream_stays_readable_until_the_next(parakeet, stream):
    result = stream.send(say()).finish()
    assert stream.post("finish", {}).json == result
    assert [event["type"] for event in stream.events()] == ["ready", "segment", "final"]
    assert stream.post("audio", bytes(2)).refusal == (409, "stream-ended")
    assert stream.post("heartbeat").refusal == (409, "stream-ended")
    StreamClient(parakeet).post("cancel")
    assert stream.post("finish").refusal == (404, "stream-not-found")


def test_a_new_subscriber_closes_the_last_and_cancel_ends_it(stream):
    first = stream.events()
    assert next(first)["type"] == "ready"
    second = stream.events()
    assert list(first) == []
    assert stream.post("heartbeat", {}).status == stream.post("cancel").status == 204
    assert list(second)[1:] == [{"type": "cancelled"}]
    assert stream.post("finish").refusal == (409, "stream-cancelled")


def test_one_stream_is_live_at_a_time(parakeet, stream):
    assert parakeet.post("/streams", CREATE).refusal == (409, "stream-busy")


def test_a_wrong_token_looks_like_an_unknown_stream(parakeet, stream):
    replies = [
        parakeet.post(f"{stream.path}/finish"),
        stream.post("finish", **{"X-Hex-Stream-Token": "é"}),
        parakeet.post("/streams/99999/finish", headers=stream.headers),
        parakeet.get("/streams/x/events", headers=stream.headers),
    ]
    assert {(r.status, r.body) for r in replies} == {(404, b'{"code":"stream-not-found"}')}


@pytest.mark.parametrize(
    ("body", "refusal"),
    [
        (b"{", (400, "invalid-request")),
        (b"[]", (400, "invalid-request")),
        (b"\xff\xfe\xfd", (400, "invalid-request")),
        ({"sampleFormat": "s16le"}, (400, "invalid-request")),
        ({**CREATE, "sampleRate": "16000"}, (400, "invalid-request")),
        ({**CREATE, "model": 3}, (400, "invalid-request")),
        ({**CREATE, "sampleRate": 48000}, (400, "unsupported-sample-rate")),
        ({**CREATE, "sampleFormat": "u8"}, (400, "unsupported-sample-format")),
        ({**CREATE, "model": "/tmp"}, (400, "unknown-model")),
        ({**CREATE, "language": "de"}, (409, "model-mismatch")),
        ({**CREATE, "padding": "x" * 1024}, (413, "request-too-large")),
    ],
)
def test_a_bad_create_is_refused(parakeet, body, refusal):
    headers = {"Content-Type": "application/json; charset=utf-8"}
    assert parakeet.post("/streams", body, headers=headers).refusal == refusal


def test_a_mismatch_names_what_is_held(whisper):
    held = catalog.find("whisper_base").id
    assert re.fullmatch("custom-[0-9a-f]{16}", held)
    reply = whisper.post("/streams", {**CREATE, "model": "parakeet_v3"})
    assert reply.json == {"code": "model-mismatch", "model": held, "language": "auto"}
    for name in (held, "whisper_base"):
        assert StreamClient(whisper, model=name, language="auto").post("cancel").status == 204


def test_bad_audio_is_refused_and_the_stream_carries_on(parakeet):
    stream = StreamClient(parakeet, sampleFormat="f32le")
    assert stream.post("audio", bytes(6)).refusal == (400, "invalid-audio")
    assert stream.post("audio", np.float32("nan").tobytes()).refusal == (400, "invalid-audio")
    assert stream.post("audio", bytes(262_148)).refusal == (413, "audio-too-large")
    assert stream.post("audio", {}).refusal == (415, "unsupported-content-type")
    assert parakeet.post("/streams", b"{}").refusal == (415, "unsupported-content-type")
    assert stream.post("audio", bytes(262_144)).status == 204
    assert stream.finish()["durationMs"] == 4096


def test_the_example_client(parakeet, tmp_path):
    (tmp_path / "speech.wav").write_bytes(encode(say()))
    command = [sys.executable, ROOT / "examples/local-api/stream_wav.py", tmp_path / "speech.wav"]
    printed = subprocess.check_output(command, env=parakeet.environment, text=True)
    assert words(printed) == words(SENTENCE)
