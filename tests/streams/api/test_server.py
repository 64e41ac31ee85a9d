from contextlib import suppress
from pathlib import Path

import psutil
import pytest

from hexsite import __version__
from streams.engine.models import catalog
from tests.support.hex import eventually
from tests.support.speech import SENTENCE, encode, say, words
from tests.support.streams import StreamClient


def test_health_and_capabilities(whisper):
    health = whisper.get("/health")
    assert health.json == {"version": __version__, "apiVersion": "2"}
    assert health.headers["Content-Length"] == str(len(health.body))
    capabilities = whisper.get("/capabilities").json
    assert capabilities.pop("audioFormats") == ["audio/wav"]
    assert "audio/flac" in capabilities.pop("additionalAudioFormats")
    assert capabilities == {"partialTranscripts": False, "serviceCapture": False, "streams": True}


def test_models_lists_the_held_one_first_and_filters_by_language(only_base):
    held, *others = only_base.get("/models").json
    assert "zh" in held.pop("languages")
    assert held == {
        "id": catalog.find("whisper_base").id,
        "name": "Whisper base",
        "installed": True,
        "verified": True,
        "managed": False,
        "downloadBytes": 293_075_182,
        "supportsLanguageDetection": True,
    }
    assert [model["installed"] for model in others] == [False] * 5
    assert "parakeet_v3" not in [model["id"] for model in only_base.get("/models?language=ZH").json]
    refusal = only_base.post("/transcriptions?model=parakeet_v3", encode(say())).refusal
    assert refusal == (409, "model-not-ready")


def test_preparing_a_model_leaves_the_held_one(only_base):
    events = list(only_base.events("/models/whisper_tiny/prepare", "POST"))
    stages = list(dict.fromkeys(event["type"] for event in events))
    assert stages == ["downloading", "verifying", "loading", "ok"]
    assert 0 <= events[0]["downloadedBytes"] <= events[0]["totalBytes"] == 153_732_858
    reply = only_base.post("/transcriptions?model=whisper_tiny&language=en", encode(say()))
    assert words(reply.json["transcript"]) == words(SENTENCE)
    assert StreamClient(only_base).created["model"] == catalog.find("whisper_base").id
    assert only_base.post("/models/nonsense/prepare").refusal == (404, "unknown-model")


def test_a_file_of_any_form_is_transcribed(either_engine):
    reply = either_engine.post(
        "/transcriptions", encode(say(), "ipod", "aac", 44100, "stereo")
    ).json
    assert words(reply.pop("transcript")) == words(SENTENCE)
    assert reply == {"durationMs": pytest.approx(len(say()) / 16, abs=100)}


@pytest.mark.parametrize(
    ("query", "body", "code"),
    [
        ("", b"Dear diary,\n" * 50, "invalid-audio"),
        ("", b"", "invalid-audio"),
        ("?model=nonsense", b"x", "unknown-model"),
        ("?language=Klingon", b"x", "unsupported-language"),
        ("?language=yue&model=whisper_base", b"x", "unsupported-language"),
    ],
)
def test_a_bad_file_request_is_refused(parakeet, query, body, code):
    assert parakeet.post(f"/transcriptions{query}", body).refusal == (400, code)


def test_a_large_upload_is_not_held_in_memory_or_kept(server):
    def holds_an_upload():
        """The file has no name, and psutil lists only those that have one."""
        descriptors = Path(f"/proc/{process.pid}/fd").iterdir()
        with suppress(FileNotFoundError):
            return any("hexsite-uploads" in str(each.readlink()) for each in descriptors)
        return holds_an_upload()

    process, megabyte = psutil.Process(server.process.pid), bytes(2**20)
    before = process.memory_info().rss
    with server.raw("POST /transcriptions HTTP/1.1", f"Content-Length: {2 * 2**30}") as connection:
        for _ in range(300):
            connection.sendall(megabyte)
        assert process.memory_info().rss - before < 60 * 2**20
        assert holds_an_upload()
    eventually(lambda: not holds_an_upload())
    assert not any((server.data / "hexsite-uploads").iterdir())
