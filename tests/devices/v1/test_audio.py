"""`/v1/audio` over a real listener."""

import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from tests.support.hex import ROOT, eventually
from tests.support.scripted import TEXT
from tests.support.sharing import borrowed
from tests.support.sockets import TEXT as TEXT_FRAME
from tests.support.sockets import Socket
from tests.support.speech import OTHER_SENTENCE, SENTENCE, encode, join, say, silence, words


@pytest.fixture(scope="module")
def device(standing_server):
    with borrowed(standing_server) as server:
        yield server.add_device()


@pytest.fixture
def socket(device, server):
    with Socket(server, device) as socket:
        yield socket
        socket.op("cancel").op("ping")
        while socket.result()["type"] != "pong":
            pass


def test_real_speech_gives_partials_and_a_final(parakeet):
    with Socket(parakeet, parakeet.add_device()) as socket:
        ready = socket.start()
        assert re.fullmatch("[0-9a-f]{32}", session := ready["session"])
        assert ready == {"type": "ready", "session": session, "max_bytes": 1_920_000}
        partial = socket.speak(say(), 0.1).event()
        assert partial == {"type": "partial", "session": session, "text": partial["text"]}
        final = socket.op("end").result()
        assert words(final.pop("text")) == words(SENTENCE)
        assert final == {
            "type": "final",
            "session": session,
            "state": "completed",
            "delivered": False,
        }


def test_two_minutes_in_one_burst_give_their_whole_text(parakeet):
    pair = join(say(), silence(0.5), say(OTHER_SENTENCE), silence(0.5))
    times = 120 * 16000 // len(pair)
    audio = np.pad(np.tile(pair, times), (0, 120 * 16000 % len(pair)))
    with Socket(parakeet, parakeet.token) as socket:
        final = socket.transcribe(audio, max_seconds=120)
    assert words(final["text"]) == words(f"{SENTENCE} {OTHER_SENTENCE} " * times)


def test_capabilities(parakeet):
    found = parakeet.get("/v1/capabilities").json
    assert found["engine"] == {"id": "parakeet_v3", "title": "Parakeet v3"}
    assert (found["api_version"], found["audio_submit"], found["uploads_audio"]) == (1, True, False)
    assert {"microphone_control", "desktop_insert", "events", "limits"} < set(found)
    assert found["audio"] == {
        "available": True,
        "endpoint": "/v1/audio",
        "format": "pcm_s16le",
        "sample_rate": 16000,
        "channels": 1,
        "max_seconds": 120,
        "max_frame_bytes": 65536,
    }


def test_the_example_bridge_and_the_doctor(whisper, tmp_path):
    (tmp_path / "a.wav").write_bytes(encode(say()))
    example = ROOT / "examples/local-api/stream_audio.py"
    command = [sys.executable, example, tmp_path / "a.wav", f"--port={whisper.port}"]
    printed = subprocess.check_output(command, env={"HEX_TOKEN": whisper.add_device()}, text=True)
    assert words(printed) == words(SENTENCE)
    with Socket(whisper, whisper.token) as socket:
        socket.start()
        assert re.search("ok +The text matches", whisper("doctor"))


@pytest.mark.parametrize(
    "text",
    [
        "{",
        "[]",
        '{"op": "dance"}',
        '{"op": ["start"]}',
        '{"op": "start", "sample_rate": 8000}',
        '{"op": "start", "channels": 2}',
        '{"op": "start", "format": "opus"}',
        '{"op": "start", "max_seconds": 0}',
        '{"op": "start", "max_seconds": 121}',
        '{"op": "start", "max_seconds": true}',
        '{"op": "start", "deliver": "paste"}',
        pytest.param("[" * 60_000, id="deep"),
    ],
)
def test_a_bad_request_leaves_the_socket_usable(socket, text):
    socket.send(text.encode(), TEXT_FRAME)
    assert socket.error() == ("bad_request", None)
    assert socket.op("ping").event() == {"type": "pong"}


def test_nothing_works_before_start(socket):
    socket.send(bytes(2))
    assert socket.error() == socket.op("end").error() == ("no_session", None)


@pytest.mark.parametrize(
    ("sizes", "code"),
    [([3], "bad_frame"), ([65_538], "bad_frame"), ([32_000, 2], "limit_exceeded")],
)
def test_a_bad_frame_ends_the_session_and_another_can_start(socket, sizes, code):
    assert socket.start(max_seconds=1)["max_bytes"] == 32_000
    for size in sizes:
        socket.send(bytes(size))
    assert socket.error() == (code, "failed")
    socket.start()
    socket.send(bytes(65_536))
    assert socket.speak(say()).op("end").result()["text"] == TEXT


def test_no_audio_no_speech_and_a_failing_engine(server, socket):
    socket.start()
    assert socket.op("end").error() == ("no_audio", "failed")
    socket.start()
    assert socket.speak(silence(1)).op("end").error() == ("no_result", "failed")
    server.script(fail=True)
    socket.start()
    assert socket.speak(say()).error() == ("no_result", "failed")


def test_one_session_runs_at_a_time_until_it_is_cancelled_or_its_socket_closes(server, socket):
    session = socket.start()["session"]
    assert socket.op("start").error() == ("busy", None)
    with Socket(server, server.token) as other:
        assert other.op("start").error() == ("busy", None)
        cancelled = socket.op("cancel").result()
        assert cancelled == {"type": "cancelled", "session": session, "state": "cancelled"}
        other.start()
    eventually(lambda: socket.op("start").result()["type"] == "ready")


def test_the_owner_may_allow_more_sessions(server):
    server("settings", "set", "devices.max_sessions", 32)

    def speak(socket):
        return socket.speak(say()).op("end").result()["text"]

    sockets = [Socket(server, server.token) for _ in range(33)]
    assert [s.op("start").result()["type"] for s in sockets] == ["ready"] * 32 + ["error"]
    with ThreadPoolExecutor() as pool:
        assert list(pool.map(speak, sockets[:32])) == [TEXT] * 32
    for socket in sockets:
        socket.close()


def test_time_outs(scripted):
    limits = {
        "devices.v1.audio_session.IDLE_SECONDS": 1.5,
        "devices.v1.audio_session.RESULT_SECONDS": 0.3,
    }
    server, audio = scripted(limits).start(), say()
    with Socket(server, server.token) as socket:
        socket.start()
        assert socket.error() == ("idle_timeout", "failed")
        server.script(stall=True)
        socket.start()
        assert socket.speak(audio).op("end").error() == ("timeout", "failed")


def test_with_no_model_it_says_so(scripted):
    server = scripted()
    server.script(stall_loading=True)
    with Socket(server.start(ready=False), server.token) as socket:
        assert socket.op("start").error() == ("unavailable", None)
        audio = server.get("/v1/capabilities").json["audio"]
        assert (audio["available"], "model" in audio["unavailable_reason"]) == (False, True)
        server.script()
        server.wait_until_ready()
        socket.start()
        server("settings", "set", "model", "whisper_tiny")
        assert socket.error() == ("unavailable", "failed")


def test_insert_needs_the_permission_the_switch_and_a_window(server):
    typist, plain = server.add_device("audio,insert"), server.add_device("audio")

    def answer(token):
        with Socket(server, token) as socket:
            return socket.op("start", deliver="insert").error()[0]

    assert answer(typist) == "permission_denied"
    server("settings", "set", "devices.allow_typing", "on")
    assert answer(plain) == answer(server.token) == "permission_denied"
    assert answer(typist) == "no_target"


def test_a_session_may_name_a_language_that_the_model_has(server, socket):
    assert server.get("/v1/capabilities").json["language"] == "auto"
    server.script(only="parakeet_v3")
    for lacking in ("ja", 7):
        assert socket.op("start", language=lacking).error() == ("bad_request", None)
    assert socket.transcribe(say(), language="de-DE")["text"] == TEXT
