import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from playwright.sync_api import expect

from tests.support.hex import PATIENCE, eventually
from tests.support.service import FakeService
from tests.support.sockets import Socket
from tests.support.speech import SENTENCE, encode, join, say, silence, words
from tests.support.streams import CREATE, StreamClient

KEY = "sk-a-secret"
QUICK = {"common.outbound.retries.PAUSES_SECONDS": [0.01] * 3}


def session(server):
    with Socket(server, server.token) as socket:
        return socket.transcribe(say())


def refusal(server):
    with Socket(server, server.token) as socket:
        return socket.op("start").error()[0]


@pytest.fixture
def sending(scripted):
    """A server that may send to a stand-in. Only its pauses between tries are scripted."""
    with FakeService(None) as service:
        server = scripted({**QUICK, "streams.engine.remote.recognizer.ANSWER_SECONDS": 60})
        server.set(remote__url=service.url, remote__key=KEY, remote__consent="127.0.0.1")
        yield server.start("--model", "remote"), service
        assert KEY not in server.log.read_text()


def test_a_second_hexsite_after_consent_and_never_under_the_lock(hex, parakeet, open_dashboard):
    hex.set(remote__url=f"http://127.0.0.1:{parakeet.port}/v1", remote__key=parakeet.token)
    assert "needs your consent" in hex.run("models", "use", "remote").stderr
    hex.start()
    assert refusal(hex) == "consent_required"
    assert hex.post("/streams", CREATE).json["reason"] == "consent_required"
    page = open_dashboard(hex, "Settings")
    assert parakeet.token not in page.content() + hex("settings", "list")
    page.get_by_role("link", name="Review consent").click()
    page.get_by_role("button", name="Allow sending to 127.0.0.1").click()
    expect(page.locator("#listening")).to_contain_text("Audio leaves this computer")
    assert hex.get("/v1/capabilities").json["uploads_audio"] is True
    assert words(session(hex)["text"]) == words(SENTENCE)
    stream = StreamClient(hex)
    assert stream.created["partials"] is False
    assert words(stream.send(say()).finish()["text"]) == words(SENTENCE)
    hex.set(privacy__never_online="true")
    assert refusal(hex) == "local_only"
    hex.stop()
    assert "never go online" in hex.run("transcribe", "-", stdin=encode(say())).stderr
    hex.set(privacy__never_online="false")
    assert words(hex("transcribe", "-", stdin=encode(say()))) == words(SENTENCE)


def test_faults_are_retried_within_bounds(sending):
    server, service = sending
    answers = [(429, {}), (503, {}), (200, {"text": " two\nlines\x1b "})]
    service.answer = lambda body: answers.pop(0)
    assert session(server)["text"] == "two lines"
    path, headers, body = service.requests[0]
    assert (path, headers["Authorization"]) == ("/v1/audio/transcriptions", f"Bearer {KEY}")
    assert b"\r\njson\r\n" in body
    for answer, code, tries in (
        ((500, {}), "unavailable", 4),
        ((401, {"error": KEY}), "no_result", 1),
        ((200, ["text"]), "no_result", 1),
    ):
        service.requests.clear()
        service.answer = lambda body, answer=answer: answer
        error = session(server)["error"]
        assert (error["code"], len(service.requests)) == (code, tries)
        assert KEY not in error["message"]
    assert server.post("/transcriptions", encode(say())).refusal == (503, "engine-unavailable")
    server.set(remote__url="http://localhost:1/v1")
    assert (refusal(server), server("settings", "get", "remote.key")) == ("consent_required", "")


def test_a_stalled_upload_makes_way_and_the_lock_stops_it(sending):
    server, service = sending
    server.set(remote__max_uploads=1)
    over = threading.Event()

    def answer(body):
        if len(body) > 2 * len(say("Stop.")) + 20_000:
            over.wait(PATIENCE)
        return 200, {"text": "Stop."}

    service.answer = answer
    stream = StreamClient(server).send(say())
    with ThreadPoolExecutor() as pool:
        finishing = pool.submit(stream.post, "finish")
        eventually(lambda: service.requests)
        with Socket(server, server.token) as socket:
            assert socket.transcribe(say("Stop."))["text"] == "Stop."
        eventually(lambda: len(service.requests) == 3)
        server.set(privacy__never_online="true")
        assert "never go online" in finishing.result().json["message"]
    over.set()
    assert len(service.requests) == 3


def test_a_program_cannot_ask_for_it(parakeet):
    assert parakeet.post("/transcriptions?model=remote", b"x").refusal == (400, "unknown-model")
    assert parakeet.get("/v1/capabilities").json["uploads_audio"] is False


def test_withdrawn_consent_stops_all_of_a_files_uploads(sending):
    server, service = sending
    over = threading.Event()
    service.answer = lambda body: (over.wait(PATIENCE), (200, {"text": "Late."}))[1]
    server.set(remote__max_uploads=3)
    file = encode(join(*[say(), silence(1)] * 5))
    with ThreadPoolExecutor() as pool:
        reply = pool.submit(server.post, "/transcriptions", file)
        eventually(lambda: len(service.requests) == 3)
        server.set(remote__consent="")
        assert reply.result().json["reason"] == "consent_required"
    over.set()
    assert len(service.requests) == 3


def test_only_an_upload_that_began_after_a_failure_clears_it(sending, open_dashboard):
    server, service = sending
    over = threading.Event()
    service.answer = lambda body: (over.wait(PATIENCE), (200, {"text": "Late."}))[1]
    with ThreadPoolExecutor() as pool:
        early = pool.submit(server.post, "/transcriptions", encode(say()))
        eventually(lambda: service.requests)
        service.answer = lambda body: (401, {})
        assert session(server)["error"]["code"] == "no_result"
        over.set()
        assert early.result().status == 200
    page = open_dashboard(server)
    expect(page.locator("main")).to_contain_text("The last upload failed")
    service.answer = lambda body: (200, {"text": "Again."})
    assert session(server)["text"] == "Again."
    page.reload()
    expect(page.locator("main")).not_to_contain_text("The last upload failed")
