"""Programs don't block each other, and whatever waits is told when it has waited enough."""

import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from subprocess import PIPE
from unittest.mock import MagicMock
from urllib.parse import urlsplit

import pytest
from wyoming.asr import Transcript
from wyoming.audio import AudioStop
from wyoming.error import Error
from wyoming.event import read_event, write_event

from devices.bridges import backlog, bridge, home_assistant
from devices.bridges.errors import HexError
from devices.bridges.target import Target
from devices.v1.sessions import SESSIONS_A_TOKEN
from streams.engine.models import proof
from streams.pages.microphone import CALLER
from streams.sessions.session import STALLED, STALLED_SECONDS, LiveSession
from tests.devices.bridges.test_wyoming import answers, request
from tests.devices.network.test_pairing import run
from tests.support.bridges import Running
from tests.support.hex import PATIENCE, eventually
from tests.support.realtime_client import COMPLETED, FAILED, RealtimeClient, of_kind
from tests.support.scripted import TEXT
from tests.support.sockets import Socket
from tests.support.speech import join, say, silence
from tests.support.streams import StreamClient


@contextmanager
def wyoming(server, **environment):
    with Running(server, "wyoming", "--uri", "tcp://127.0.0.1:0", **environment) as running:
        yield running.says("Listening on").split()[-1]


class Satellite:
    """It speaks at once, and says that it has ended only when it is asked for its answer."""

    def __init__(self, uri, events):
        with socket.create_connection(("127.0.0.1", urlsplit(uri).port), PATIENCE) as connection:
            self.file = connection.makefile("rwb")
        for event in events:
            write_event(event.event(), self.file)

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.file.close()

    def text(self):
        write_event(AudioStop().event(), self.file)
        return Transcript.from_event(read_event(self.file)).text


def sessions_begun(server, who="%"):
    query = "SELECT 1 FROM devices_activity WHERE outcome = 'started' AND who LIKE ?"
    return len(server.query(query, who))


@pytest.mark.parametrize("paired", [False, True])
def test_a_voice_app_two_satellites_a_stream_a_device_and_the_doctor(server, paired):
    if paired:
        server.set(network__address="127.0.0.1", network__port=0, network__enabled="on")
        server(
            *server.control("pair", name="Home", permissions=["audio"]).json["command"].split()[1:]
        )
    server.script(stall=True)
    with ExitStack() as opened:
        keep = opened.enter_context
        opened.callback((server.data / "hexsite-pairing.json").unlink, missing_ok=True)
        uri = keep(wyoming(server, HEX_TOKEN="" if paired else server.add_device()))
        voice_app = keep(RealtimeClient(server, server.add_device())).append(say())
        device = keep(Socket(server, server.add_device()))
        device.start()
        device.speak(say())
        stream = StreamClient(server).send(say())
        satellites = [keep(Satellite(uri, request(say())[:-1])) for _ in range(2)]
        doctor = keep(server.spawn("doctor", stdout=PIPE))
        eventually(lambda: sessions_begun(server) >= 6)
        server.script(text=proof.SENTENCE)

        printed = doctor.communicate(timeout=PATIENCE)[0]
        assert doctor.returncode == 0, printed
        assert keep(Socket(server, server.token)).op("start").error() == ("busy", None)
        texts = [
            *(satellite.text() for satellite in satellites),
            voice_app.commit().until(COMPLETED)[-1]["transcript"],
            stream.finish()["text"],
            device.op("end").result()["text"],
        ]
    assert texts == [proof.SENTENCE] * 5


def test_a_token_that_takes_all_its_places_takes_none_of_anothers(server):
    greedy, other = server.add_device(), server.add_device()
    with ExitStack() as opened:
        keep = opened.enter_context
        for _ in range(SESSIONS_A_TOKEN):
            assert keep(RealtimeClient(server, greedy)).greeting["type"] == "session.created"
            keep(Socket(server, greedy)).start(concurrent=True)
        refused, waiting = keep(RealtimeClient(server, greedy)), keep(Socket(server, greedy))
        assert (refused.greeting["error"]["code"], refused.event()) == ("busy", None)
        assert waiting.op("start", concurrent=True).error() == ("busy", None)

        assert keep(RealtimeClient(server, other)).greeting["type"] == "session.created"
        for options in ({}, {"concurrent": True}):
            assert keep(Socket(server, other)).transcribe(say(), **options)["text"] == TEXT
        server.set(devices__max_sessions=SESSIONS_A_TOKEN + 1)
        waiting.start(concurrent=True)


def test_idle_connections_keep_no_satellite_out_and_a_full_bridge_says_so(server):
    places = range(home_assistant.MAX_CONNECTIONS)
    with wyoming(server, HEX_TOKEN=server.add_device(name="Hub")) as uri, ExitStack() as opened:
        idle = [opened.enter_context(Satellite(uri, [])) for _ in places]
        assert Transcript.from_event(*answers(uri, request(say()))).text == TEXT
        assert read_event(idle[0].file) is None

        server.script(stall=True)
        for _ in places:
            opened.enter_context(Satellite(uri, request(say())))
        eventually(lambda: sessions_begun(server, "Hub") > len(places))
        error, after = answers(uri, [], [])
        assert (Error.from_event(error).text, after) == (home_assistant.FULL, None)


def test_home_assistant_gets_an_error_when_no_text_comes(server, monkeypatch):
    monkeypatch.setattr(home_assistant, "RESULT_SECONDS", 0.1 - 2 * len(say()) / 16000)
    server.script(stall=True)

    async def ask():
        with ThreadPoolExecutor() as threads:
            asked = home_assistant.Request(Target(server.token, port=server.port), print, threads)
            for chunk in request(say())[2:-1]:
                asked.add(chunk)
            answer = await asked.answer()
            server.script()
            return answer

    assert "gave no text" in run(ask()).text


@pytest.mark.parametrize("code", ["busy", "rate_limited", "unavailable", "unreachable"])
@pytest.mark.parametrize("utterances", [1, 4])
def test_a_bridge_gives_up_on_a_recording_of_any_length(monkeypatch, code, utterances):
    monkeypatch.setattr(backlog, "MAX_HELD_SECONDS", 2 * len(say()) / 16000)
    monkeypatch.setattr(backlog, "RECORDING_PACE", 0)
    monkeypatch.setattr(bridge, "RETRY_SECONDS", 0.01)
    client, said = MagicMock(), []
    client.start.side_effect = HexError(code, "Not now.")
    patient = bridge.Bridge(client, print, said.append, patience_seconds=0.05)
    with pytest.raises(HexError, match="Not now"):
        patient.run([join(say(), silence(1))] * utterances)
    assert "had no text yet" in said[-1]


def test_a_realtime_turn_that_gets_nowhere_fails_and_an_idle_socket_stays(scripted):
    server = scripted({"devices.realtime.session.STALLED_SECONDS": 0.2}).start()
    server.script(stall=True)
    with RealtimeClient(server) as idle, RealtimeClient(server) as client:
        events = client.append(join(say(), silence(1))).until("error")
        assert [event["error"]["code"] for event in of_kind(events, FAILED)] == ["timeout"]
        assert idle.update()["type"] == "session.updated"


def test_the_dashboards_microphone_waits_only_while_there_is_progress():
    session = LiveSession(CALLER, stall_seconds=STALLED_SECONDS)
    session.transcription = MagicMock(last_window_at=0)
    session.finish(1)
    session.transcription.last_window_at = 50
    session.check_time(49 + STALLED_SECONDS)
    assert session.ending is None
    session.check_time(50 + STALLED_SECONDS)
    assert session.ending == STALLED
