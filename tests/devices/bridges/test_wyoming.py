import asyncio
import socket
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from urllib.parse import urlsplit

import pytest
from wyoming.asr import Transcribe, Transcript
from wyoming.audio import AudioChunk, AudioStart, AudioStop
from wyoming.client import AsyncClient
from wyoming.error import Error
from wyoming.info import Describe, Info

from tests.support.bridges import Running
from tests.support.hex import PATIENCE
from tests.support.hosts import COMPUTER, two_hosts
from tests.support.scripted import TEXT
from tests.support.speech import SENTENCE, encode, say, silence, words

BROWSE = """
import queue, zeroconf
with zeroconf.Zeroconf() as bonjour:
    found = queue.Queue()
    zeroconf.ServiceBrowser(bonjour, "_wyoming._tcp.local.", [lambda name, **_: found.put(name)])
    service = bonjour.get_service_info("_wyoming._tcp.local.", found.get(timeout=60), 20_000)
    print(service.name, *service.parsed_addresses(), service.port)
"""


@contextmanager
def bridged(server):
    with Running(server, "wyoming", "--uri", "tcp://127.0.0.1:0", HEX_TOKEN=server.token) as bridge:
        yield bridge.says("Listening on").split()[-1]


@pytest.fixture(scope="module")
def uri(parakeet):
    with bridged(parakeet) as uri:
        yield uri


def answers(uri, *requests):
    """One for each list of events. It is None if the bridge has hung up."""

    async def converse():
        answers = []
        async with AsyncClient.from_uri(uri) as client:
            for events in requests:
                for event in events:
                    await client.write_event(event.event())
                answers.append(await asyncio.wait_for(client.read_event(), PATIENCE))
        return answers

    # Playwright may have an event loop running on this thread.
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(asyncio.run, converse()).result()


def exchange(uri, *requests):
    """A text for each list of events, and then the answer to `describe`."""
    *transcripts, info = answers(uri, *requests, [Describe()])
    assert Info.is_type(info.type)
    return [Transcript.from_event(event).text for event in transcripts], Info.from_event(info)


def failure(uri, events):
    error, after = answers(uri, events, [])
    assert (error.type, after) == ("error", None)
    return Error.from_event(error).text


def request(samples, rate=16000, channels=1, language="en"):
    raw = encode(samples, "s16le", rate=rate, layout=["mono", "stereo"][channels - 1])
    chunks = [AudioChunk(rate, 2, channels, raw[at : at + 2048]) for at in range(0, len(raw), 2048)]
    return [Transcribe(language=language), AudioStart(rate, 2, channels), *chunks, AudioStop()]


def test_it_describes_the_held_model(uri):
    [program] = exchange(uri)[1].asr
    [model] = program.models
    assert (model.name, model.installed, len(model.languages)) == ("parakeet_v3", True, 25)


def test_each_request_gets_exactly_one_transcript(uri):
    nothing = [AudioStart(16000, 2, 1), AudioStop()]
    requests = request(say()), request(silence(1)), nothing, request(say(), 48000, 2, "en-GB")
    texts, _ = exchange(uri, *requests)
    assert [*map(words, texts)] == [words(SENTENCE), [], [], words(SENTENCE)]


def test_audio_that_cannot_be_read_is_an_error(uri):
    assert "Dropped" in failure(uri, [AudioChunk(3, 9, 0, b"x"), AudioStop()])


def test_a_failure_of_the_engine_is_an_error(server):
    with bridged(server) as uri:
        server.script(fail=True)
        assert "No text" in failure(uri, request(say()))
        server.script()
        assert exchange(uri, request(say()))[0] == [TEXT]


def test_a_language_that_the_model_lacks_is_an_error(server):
    server.script(only="parakeet_v3")
    with bridged(server) as uri:
        assert "language" in failure(uri, request(say(), language="ja"))


def test_the_language_is_that_of_each_request(server):
    unnamed = request(say())[1:]
    server.script(say_language=True)
    with bridged(server) as uri:
        texts, _ = exchange(uri, request(say(), language="ru"), unnamed)
    assert texts == ["ru", server.control("status").json["language"]]


def test_plain_chinese_keeps_the_owners_script(server):
    server.script(say_language=True)
    server.set(languages="zh-hant,en")
    with bridged(server) as uri:
        assert exchange(uri, request(say(), language="zh"))[0] == ["zh-hant"]


def test_it_is_announced_only_to_a_network_that_it_is_allowed(hex):
    def listening(address, *flags):
        uri = "--uri", f"tcp://{address}:10300"
        return Running(hex, "wyoming", *uri, *flags, host=computer, HEX_TOKEN="any")

    with two_hosts() as (computer, board):
        for flags in ([], ["--allow-network"]):
            with listening("127.0.0.1", *flags) as bridge:
                bridge.says("Listening on")
                with computer.connect(("127.0.0.1", 10300)) as caller:
                    caller.sendall(b'{"type": "describe"}\n')
                    assert caller.recv(1)
                assert computer.run("ss", "-Huan") == ""
        seen = set()
        for address in ("0.0.0.0", COMPUTER):
            with listening(address, "--allow-network"):
                seen.add(board.run(sys.executable, "-c", BROWSE))
    [service] = seen
    assert service.split()[1:] == [COMPUTER, "10300"]


@pytest.mark.parametrize(
    "line", [b"[]", b"{}", b"\xff", b'{"type": "audio-chunk", "payload_length": 9999999999}']
)
def test_what_is_not_wyoming_is_hung_up_on(uri, line):
    with socket.create_connection(("127.0.0.1", urlsplit(uri).port), 20) as caller:
        caller.sendall(line + b"\n")
        assert caller.recv(1) == b""
    assert exchange(uri)[1].asr


def test_it_stays_on_loopback_and_never_types(hex):
    hex.environment["HEX_TOKEN"] = "any"
    assert "--allow-network" in hex.run("bridge", "wyoming", "--uri", "tcp://0.0.0.0:0").stderr
    assert "No such option" in hex.run("bridge", "wyoming", "--insert").stderr
