"""OpenAI's realtime transcription: its events, formats and errors."""

import base64

import openai
import pytest
from openai.types.beta.realtime import TranscriptionSessionUpdatedEvent
from openai.types.realtime import ClientSecretCreateResponse

from tests.support.realtime_client import (
    COMPLETED,
    DELTA,
    FAILED,
    PATH,
    RealtimeClient,
    encoded,
    of_kind,
)
from tests.support.scripted import TEXT
from tests.support.sockets import BINARY, Socket
from tests.support.sockets import TEXT as TEXT_FRAME
from tests.support.speech import OTHER_SENTENCE, SENTENCE, join, say, silence, words

LONG = "Please bring the green folder on Friday because my brother keeps seven horses."


def test_the_official_sdk_gets_each_turn(parakeet):
    base = f"127.0.0.1:{parakeet.port}/v1"
    client = openai.OpenAI(
        base_url=f"http://{base}", websocket_base_url=f"ws://{base}", api_key=parakeet.token
    )
    audio = encoded(join(say(), silence(1), say(OTHER_SENTENCE), silence(1)))
    heard = []
    with client.realtime.connect(extra_query={"intent": "transcription"}) as connection:
        settings = {"transcription": {"model": "gpt-4o-transcribe", "language": "en"}}
        connection.session.update(session={"type": "transcription", "audio": {"input": settings}})
        connection.input_audio_buffer.append(audio=base64.b64encode(audio).decode())
        while len(heard) < 2:
            event = connection.recv()
            assert event.type != "error", event
            heard += [words(event.transcript)] if event.type == COMPLETED else []
    assert heard == [words(SENTENCE), words(OTHER_SENTENCE)]


@pytest.mark.parametrize("encoding", ["audio/pcm", "audio/pcmu", "audio/pcma"])
def test_each_format_gives_the_words_and_the_deltas_add_up(parakeet, encoding):
    with RealtimeClient(parakeet) as client:
        updated = client.update(format={"type": encoding})
        assert updated["session"]["audio"]["input"]["format"]["type"] == encoding
        events = client.append(join(say(LONG), silence(1)), encoding).until(COMPLETED)
    assert words(events[-1]["transcript"]) == words(LONG)
    assert "".join(event["delta"] for event in of_kind(events, DELTA)) == events[-1]["transcript"]


def test_logprobs_come_once_they_are_included(parakeet):
    with RealtimeClient(parakeet) as client:
        assert "logprobs" not in client.append(say()).commit().until(COMPLETED)[-1]
        include = ["item.input_audio_transcription.logprobs"]
        client.tell("session.update", session={"type": "transcription", "include": include})
        completed = client.append(say()).commit().until(COMPLETED)[-1]
    assert "".join(token["token"] for token in completed["logprobs"]) == completed["transcript"]
    assert -1 < min(token["logprob"] for token in completed["logprobs"]) < 0


def test_turns_are_told_in_order_with_their_times(server):
    spoken = len(say()) // 16
    with RealtimeClient(server) as client:
        assert client.greeting["type"] == "session.created"
        client.append(join(silence(2), say(), silence(2), say(), silence(1)))
        events = client.until(COMPLETED, 2)
    first, second = (event["item_id"] for event in of_kind(events, COMPLETED))
    kinds = [event["type"].rpartition(".")[2] for event in events if event.get("item_id") == first]
    assert kinds == ["speech_started", "speech_stopped", "committed", "delta", "completed"]
    assert [e["previous_item_id"] for e in of_kind(events, "committed")] == [None, first]
    assert first != second
    starts = [event["audio_start_ms"] for event in of_kind(events, "speech_started")]
    ends = [event["audio_end_ms"] for event in of_kind(events, "speech_stopped")]
    # The speech has 200 ms of quiet on each side. A turn adds 300 ms before it and 500 after.
    assert starts == pytest.approx([1900, 3900 + spoken], abs=200)
    assert ends == pytest.approx([2300 + spoken, 4300 + 2 * spoken], abs=300)


def test_without_turn_detection_only_a_commit_ends_a_turn(server):
    with RealtimeClient(server) as client:
        assert client.update(turn_detection=None)["type"] == "session.updated"
        client.append(join(say(), silence(1), say()))
        events = client.commit().until("conversation.item.done")
        assert len(of_kind(events, "committed")) == 1
        assert not of_kind(events, "speech_started")
        assert of_kind(events, COMPLETED)[0]["transcript"].startswith(TEXT)
        assert client.commit().error()["code"] == "input_audio_buffer_commit_empty"
        assert client.append(silence(1)).commit().until(COMPLETED)[-1]["transcript"] == ""


def test_a_longer_silence_setting_keeps_a_pause_inside_the_turn(server):
    with RealtimeClient(server) as client:
        client.update(turn_detection={"type": "server_vad", "silence_duration_ms": 2500})
        events = client.append(join(say(), silence(1), say(), silence(3))).until(COMPLETED)
    assert of_kind(events, "speech_stopped")[0]["audio_end_ms"] > 2 * len(say()) / 16 + 3000


def test_clearing_drops_what_is_not_committed_and_nothing_else(server):
    server.script(stall=True)
    with RealtimeClient(server) as client:
        client.update(turn_detection=None)
        client.append(say()).commit().append(say()).tell("input_audio_buffer.clear")
        [committed] = of_kind(client.until("input_audio_buffer.cleared"), "committed")
        assert client.commit().error()["code"] == "input_audio_buffer_commit_empty"
        server.script()
        assert client.until(COMPLETED)[-1]["item_id"] == committed["item_id"]


def test_an_update_keeps_what_it_leaves_out(server):
    server.script(say_language=True)
    with RealtimeClient(server) as client:
        client.update(transcription={"language": "de"})
        settings = client.update(turn_detection=None)["session"]["audio"]["input"]
        assert settings["transcription"]["language"] == "de"
        assert client.append(say()).commit().until(COMPLETED)[-1]["transcript"] == "de"


def test_a_turn_that_fails_says_so_and_the_next_is_read(server):
    server.script(fail=True)
    with RealtimeClient(server) as client:
        assert client.append(join(say(), silence(1))).until(FAILED)[-1]["error"]["message"]
        server.script()
        assert client.append(join(say(), silence(1))).until(COMPLETED)[-1]["transcript"] == TEXT


def settings(**changes):
    return {"type": "session.update", "session": {"audio": {"input": changes}}}


REFUSED = [
    ({"type": "response.create"}, "transcription_only"),
    ({"type": "conversation.item.create"}, "transcription_only"),
    ({"type": "session.update", "session": {"type": "realtime"}}, "transcription_only"),
    ({"type": "session.update"}, "invalid_value"),
    ({"type": "session.update", "session": {"input_audio_format": "pcm16"}}, "unknown_parameter"),
    (settings(format={"type": "audio/pcm", "rate": 16000}), "invalid_value"),
    (settings(format={"type": "audio/opus"}), "invalid_value"),
    (settings(turn_detection={"threshold": 2}), "invalid_value"),
    (settings(transcription={"language": "Klingon"}), "unsupported_language"),
    (settings(transcription={"model": "whisper_tiny"}), "model_not_found"),
    ({"type": "input_audio_buffer.append", "audio": "not Base64!"}, "invalid_value"),
    ({"type": "input_audio_buffer.append"}, "invalid_value"),
    ({"type": "dance"}, "invalid_event"),
]


def test_a_refused_event_is_named_and_the_turn_goes_on(server):
    with RealtimeClient(server) as client:
        client.update(turn_detection=None)
        client.append(say())
        for number, (event, code) in enumerate(REFUSED):
            error = client.tell(event["type"], **event, event_id=f"e{number}").error()
            assert (error["code"], error["event_id"]) == (code, f"e{number}")
        for payload, kind in (b"[1]", TEXT_FRAME), (b"{", TEXT_FRAME), (bytes(99), BINARY):
            client.send(payload, kind)
            assert client.error()["code"] == "invalid_json"
        assert client.commit().until(COMPLETED)[-1]["transcript"] == TEXT


@pytest.mark.parametrize("query", ["model=gpt-realtime", "intent=conversation"])
def test_a_conversation_is_refused_in_words(server, query):
    with RealtimeClient(server, path=f"/v1/realtime?{query}") as client:
        assert client.greeting["error"]["code"] == "transcription_only"
        assert client.event() is None


def test_the_betas_flat_settings(server):
    with Socket(server, server.token, PATH, {"OpenAI-Beta": "realtime=v1"}) as socket:
        assert socket.event()["type"] == "transcription_session.created"
        update = (
            b'{"type":"transcription_session.update","session":{"input_audio_format":"g711_ulaw"}}'
        )
        socket.send(update, TEXT_FRAME)
        updated = TranscriptionSessionUpdatedEvent.model_validate(socket.event())
    assert updated.session.input_audio_format == "g711_ulaw"


def test_a_secret_carries_its_settings_and_opens_the_socket_alone(server):
    token = server.add_device("audio", "Page")
    session = {"type": "transcription", "audio": {"input": {"format": {"type": "audio/pcmu"}}}}
    reply = server.post("/v1/realtime/client_secrets", {"session": session}, token=token)
    secret = ClientSecretCreateResponse.model_validate(reply.json).value
    with RealtimeClient(server, secret) as client:
        assert client.greeting["session"]["audio"]["input"]["format"] == {"type": "audio/pcmu"}
    assert server.get("/v1/models", token=secret).status == 401
    assert server.post("/v1/realtime/client_secrets", {}, token=secret).status == 401
