"""`languages` and `keywords`, from the official package through Hexsite to a remote engine."""

import email

import openai
import pytest

from streams.engine.remote.recognizer import model_at
from streams.settings import REMOTE_SERVICE
from tests.support.openai_client import client_of
from tests.support.realtime_client import COMPLETED, RealtimeClient
from tests.support.service import FakeService
from tests.support.speech import encode, say

GERMAN = {"text": "Guten Tag.", "languages": [{"code": "de"}]}


def transcribe(server, model="gpt-transcribe", **fields):
    file = "speech.wav", encode(say())
    return client_of(server).audio.transcriptions.create(model=model, file=file, **fields)


def codes(reply):
    return [each.code for each in reply.languages]


def uploaded(request):
    """The form's fields, without the file."""
    _, headers, body = request
    form = email.message_from_bytes(f"Content-Type: {headers['Content-Type']}\n\n".encode() + body)
    parts = [part for part in form.get_payload() if not part.get_filename()]
    return [(p.get_param("name", header="content-disposition"), p.get_payload()) for p in parts]


def test_the_file_route_takes_languages_and_names_them(scripted):
    server = scripted()
    server.script(say_language=True)
    server.start("--model", "parakeet_v3").set(language="fr")
    for named, used, told in (
        (["de"], "de", ["de"]),
        (["de", "de-AT"], "de", ["de"]),
        (["de", "en"], "auto", []),
        ([], "fr", []),
    ):
        reply = transcribe(server, languages=named)
        assert (reply.text, codes(reply)) == (used, told)
    *_, done = transcribe(server, languages=["de"], stream=True)
    assert codes(done) == ["de"]
    assert transcribe(server, "whisper-1").to_dict() == {"text": "fr"}
    server.script(say_language=True, only="parakeet_v3")
    with pytest.raises(openai.BadRequestError, match="Japanese"):
        transcribe(server, languages=["en", "ja"])
    with RealtimeClient(server) as client:
        client.update(transcription={"language": "en"}, turn_detection=None)
        client.update(transcription={"languages": ["de"]})
        assert client.append(say()).commit().until(COMPLETED)[-1]["transcript"] == "de"


def test_whisper_names_the_language_that_it_heard(whisper):
    assert codes(transcribe(whisper, languages=["de", "en"], keywords=["Maria"])) == ["en"]


def test_a_remote_engine_gets_the_hints_under_either_models_names(scripted):
    server = scripted()
    with FakeService(lambda body: (200, {"text": "Hello."})) as service:
        server.set(remote__url=service.url, remote__consent="127.0.0.1")
        server("vocabulary", "add", "Hexsite")
        server.start("--model", "remote")
        assert transcribe(server, languages=["de"], keywords=["Kiln"]).text == "Hello."
        assert uploaded(service.requests.pop()) == [
            ("model", "whisper-1"),
            ("response_format", "json"),
            ("language", "de"),
            ("prompt", "Kiln, Hexsite"),
        ]

        service.answer = lambda body: (400, {}) if b"whisper-1" in body else (200, {"text": "Odd."})
        with pytest.raises(openai.InternalServerError, match="answered 400"):
            transcribe(server, languages=["de"])

        service.requests.clear()
        service.answer = lambda body: (404, {}) if b"whisper-1" in body else (200, GERMAN)
        assert codes(transcribe(server, languages=["de", "en"])) == ["de"]
        assert transcribe(server, languages=["de"]).text == "Guten Tag."
        _, second, third = map(uploaded, service.requests)
        assert second == [third[0], third[1], third[3]]
        assert third == [
            ("model", "gpt-transcribe"),
            ("response_format", "json"),
            ("languages[]", "de"),
            ("keywords[]", "Hexsite"),
        ]

        with RealtimeClient(server) as client:
            client.update(transcription={"keywords": ["Kiln"]}, turn_detection=None)
            assert client.append(say()).commit().until(COMPLETED)[-1]["languages"] == [
                {"code": "de"}
            ]
        assert ("prompt", "Kiln") in uploaded(service.requests[-1])


@pytest.mark.parametrize(
    ("host", "named", "asked"),
    [
        ("api.openai.com", "", "gpt-transcribe"),
        ("eu.api.openai.com", "", "gpt-transcribe"),
        ("api.openai.com", "another", "another"),
        ("gpu.example", "", "whisper-1"),
    ],
)
def test_the_model_that_a_remote_engine_is_asked_for(db, host, named, asked):
    REMOTE_SERVICE.url.set(f"https://{host}/v1")
    REMOTE_SERVICE.model.set(named)
    assert model_at(REMOTE_SERVICE.stored()) == asked
