import asyncio
import socket
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlsplit

import pytest
from wyoming.asr import Transcribe, Transcript
from wyoming.audio import AudioChunk, AudioStart, AudioStop
from wyoming.client import AsyncClient
from wyoming.info import Describe, Info

from tests.support.bridges import Running
from tests.support.speech import SENTENCE, encode, say, silence, words


@pytest.fixture(scope="module")
def uri(parakeet):
    with Running(
        parakeet, "wyoming", "--uri", "tcp://127.0.0.1:0", HEX_TOKEN=parakeet.token
    ) as bridge:
        yield bridge.says("Listening on").split()[-1]


def exchange(uri, *requests):
    """One answer for each list of events, and then the answer to `describe`."""

    async def converse():
        answers = []
        async with AsyncClient.from_uri(uri) as client:
            for events in (*requests, [Describe()]):
                for event in events:
                    await client.write_event(event.event())
                answers.append(await client.read_event())
        return answers

    # Playwright may have an event loop running on this thread.
    with ThreadPoolExecutor(1) as thread:
        *transcripts, info = thread.submit(asyncio.run, converse()).result()
    assert Info.is_type(info.type)
    return [Transcript.from_event(event).text for event in transcripts], Info.from_event(info)


def request(samples, rate=16000, channels=1):
    raw = encode(samples, "s16le", rate=rate, layout=["mono", "stereo"][channels - 1])
    chunks = [AudioChunk(rate, 2, channels, raw[at : at + 2048]) for at in range(0, len(raw), 2048)]
    return [Transcribe(language="en"), AudioStart(rate, 2, channels), *chunks, AudioStop()]


def test_it_describes_the_held_model(uri):
    [program] = exchange(uri)[1].asr
    [model] = program.models
    assert (model.name, model.installed, len(model.languages)) == ("parakeet_v3", True, 25)


def test_each_request_gets_exactly_one_transcript(uri):
    nothing = [AudioStart(16000, 2, 1), AudioStop()]
    odd = [AudioChunk(3, 9, 0, b"x"), AudioStop()]
    requests = request(say()), request(silence(1)), nothing, odd, request(say(), 48000, 2)
    texts, _ = exchange(uri, *requests)
    assert [*map(words, texts)] == [words(SENTENCE), [], [], [], words(SENTENCE)]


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
