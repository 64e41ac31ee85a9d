"""The official package, with nothing changed but the address and the key."""

from concurrent.futures import ThreadPoolExecutor, wait
from functools import cache

import openai
import psutil
import pytest

from tests.support.openai_client import client_of
from tests.support.speech import OTHER_SENTENCE, SENTENCE, encode, join, say, silence, words

BOTH = f"{SENTENCE} {OTHER_SENTENCE}"


@cache
def both_as_mp3():
    return encode(join(say(), silence(1), say(OTHER_SENTENCE)), "mp3", "libmp3lame")


def transcribe(server, audio=None, token=None, **fields):
    fields = {
        "model": "whisper-1",
        "file": ("speech.mp3", both_as_mp3() if audio is None else audio),
        **fields,
    }
    return client_of(server, token).audio.transcriptions.create(**fields)


def test_models(whisper):
    names = [model.id for model in client_of(whisper).models.list()]
    assert (names[0], names[-1]) == ("whisper_base", "whisper-1")
    assert "remote" not in names


def test_one_model(whisper):
    models = client_of(whisper).models
    assert [models.retrieve(model.id) for model in models.list()] == [*models.list()]
    assert models.retrieve("Whisper-Base").id == "whisper_base"
    for name in ("gpt-4o", "remote"):
        with pytest.raises(openai.NotFoundError, match="whisper_base") as raised:
            models.retrieve(name)
        assert raised.value.code == "model_not_found"


def test_a_large_file_is_not_held_in_memory(server, tmp_path):
    with (tmp_path / "large.wav").open("w+b") as file:
        wav, padding = encode(say()), 120 * 2**20
        file.write(b"RIFF" + (len(wav) + padding).to_bytes(4, "little") + wav[8:])
        file.write(b"JUNK" + padding.to_bytes(4, "little"))
        file.truncate(file.tell() + padding)
        expected = transcribe(server, wav).text
        memory = psutil.Process(server.process.pid).memory_info
        before = peak = memory().rss
        with ThreadPoolExecutor() as pool:
            upload = pool.submit(transcribe, server, file)
            while not wait([upload], 0.01).done:
                peak = max(peak, memory().rss)
    assert upload.result().text == expected
    assert peak - before < padding / 2


def test_a_file_past_the_limit(scripted):
    server = scripted({"devices.openai.views.LARGEST_OPENAI_FILE": 1000}).start()
    with pytest.raises(openai.APIStatusError) as raised:
        transcribe(server, bytes(1001))
    assert (raised.value.status_code, raised.value.param) == (413, "file")


def test_json_with_fields_that_mean_nothing_here(either_engine):
    fields = {"model": "gpt-4o-transcribe", "temperature": 0.2, "chunking_strategy": "auto"}
    heard = transcribe(either_engine, language="en", prompt="A note to Maria. " * 200, **fields)
    assert words(heard.text) == words(BOTH)


def test_text_and_subtitles(parakeet, server):
    assert words(transcribe(parakeet, response_format="text")) == words(BOTH)
    assert transcribe(server, response_format="srt").startswith("1\n00:00:00,")
    assert transcribe(server, response_format="vtt").startswith("WEBVTT\n\n00:00:00.")


def test_verbose_json(parakeet, whisper):
    fields = {"response_format": "verbose_json", "timestamp_granularities": ["word", "segment"]}
    heard = transcribe(parakeet, **fields)
    openai.types.audio.TranscriptionVerbose.model_validate(heard.to_dict())
    assert [words(segment.text) for segment in heard.segments] == [*map(words, BOTH.split(". "))]
    assert " ".join(word.word for word in heard.words) == heard.text
    assert 0 <= heard.words[0].start < heard.words[-1].end <= heard.duration
    other = transcribe(whisper, **fields)
    assert other.language == "english"
    assert " ".join(word.word for word in other.words) == other.text


def test_deltas_add_up_to_the_text(parakeet):
    *deltas, done = transcribe(parakeet, stream=True)
    assert [delta.type for delta in deltas] == ["transcript.text.delta"] * 2
    assert (done.type, done.text) == ("transcript.text.done", "".join(d.delta for d in deltas))
    assert words(done.text) == words(BOTH)


def test_a_chunked_upload(parakeet):
    head = b'--b\r\nContent-Disposition: form-data; name="file"; filename="a"\r\n\r\n'
    body = iter([head, encode(say()), b"\r\n--b--\r\n"])
    headers = {"Content-Type": "multipart/form-data; boundary=b"}
    assert parakeet.post("/v1/audio/transcriptions", body, headers=headers).json == {
        "text": SENTENCE
    }


@pytest.mark.parametrize(
    ("fields", "status", "code", "param"),
    [
        ({"token": "wrong"}, 401, "unauthorized", None),
        ({"audio": b"not audio"}, 400, "invalid_audio", None),
        ({"audio": b"not audio", "stream": True}, 400, "invalid_audio", None),
        ({"prompt": "a" * (16 * 2**20 + 1)}, 413, "payload_too_large", None),
        ({"response_format": "xml"}, 400, "bad_request", "response_format"),
        ({"language": "klingon"}, 400, "unsupported_language", None),
    ],
    ids=range(6),
)
def test_errors_have_openais_shape(server, fields, status, code, param):
    with pytest.raises(openai.APIStatusError) as raised:
        transcribe(server, **fields)
    error = raised.value
    assert (error.status_code, error.code, error.param) == (status, code, param)
    assert error.type.endswith("_error")
    assert error.body["message"]


def test_a_model_of_ours_that_is_not_installed(only_base):
    with pytest.raises(openai.NotFoundError, match="not installed"):
        transcribe(only_base, model="whisper_small")


def test_a_failure_in_mid_stream_is_raised(server):
    server.script(fail=True)
    with pytest.raises(openai.APIError, match="model failed"):
        list(transcribe(server, stream=True))
    assert server.post("/v1/audio/transcriptions", {"file": "a"}).refusal == (400, "bad_request")
