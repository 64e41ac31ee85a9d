"""Whatever is too large, endless or slow is cut off, and leaves the server as it was."""

import io
import struct
import time
import wave
from contextlib import ExitStack, contextmanager, suppress
from select import select
from socket import MSG_PEEK

import av
import numpy as np
import psutil
import pytest

from tests.support.hex import PATIENCE, assert_clean_log, eventually
from tests.support.scripted import TEXT, ScriptedHex
from tests.support.sockets import Socket
from tests.support.speech import say

TIME_LIMITS = (
    "hexsite.server.connections.HEADER_SECONDS",
    "hexsite.server.sockets.MESSAGE_SECONDS",
    "common.http.bodies.STALL_SECONDS",
)
SHORT_SECONDS = 0.3
CHUNKED = "Transfer-Encoding: chunked\r\n\r\n"
PAST_2_GB = "Content-Length: 2200000000\r\n\r\n"
CHUNK = b"10000\r\n" + bytes(65536) + b"\r\n"
MASK = bytes(4)
LARGEST_FRAME = 4 * 1024 * 1024
DROPPED = None
# What begins a request, what then follows without end, and the status with a token and without.
REQUESTS = {
    "request line": ("GET /", b"a" * 4096, DROPPED, DROPPED),
    "header": ("GET /health{head}A: ", b"a" * 4096, DROPPED, DROPPED),
    "headers": ("GET /health{head}", b"A: b\r\n" * 100, 400, 400),
    "file": ("POST /transcriptions{head}Content-Length: 99999999999\r\n\r\n", CHUNK, 413, 401),
    "json": ("POST /v1/sessions{head}" + CHUNKED, CHUNK, 413, 401),
    "form": (
        "POST /v1/audio/transcriptions{head}" + PAST_2_GB,
        CHUNK,
        413,
        401,
    ),
    "sign-in": ("POST /dashboard/sign-in/{head}Content-Length: 999999999\r\n\r\n", CHUNK, 404, 413),
    "upload": (
        "POST /dashboard/meetings/files/upload/{head}Content-Length: 999999999\r\n\r\n",
        CHUNK,
        404,
        403,
    ),
}
BROKEN_CHUNKS = {"size": ("1;", b"a" * 4096), "trailers": ("0\r\n", b"A: b\r\n" * 100)}
FRAMES = {
    "huge": (b"\x82\xff" + struct.pack(">Q", 2**40) + MASK, CHUNK),
    "fragments": (b"\x02\x80" + MASK, b"\x00\xfe\xff\xff" + MASK + bytes(65535)),
    "empty fragments": (b"\x02\x80" + MASK, (b"\x00\x80" + MASK) * 100),
    "stalled": (b"\x82\xfe\xff\xfe" + MASK, b""),
    "unread pongs": (b"", (b"\x89\xfd" + MASK + bytes(125)) * 100),
    "unread errors": (b"", (b"\x81\x80" + MASK) * 100),
}


@contextmanager
def running(folder, seconds):
    limits = dict.fromkeys(TIME_LIMITS, seconds)
    limits["hexsite.server.connections.LINGER_SECONDS"] = 0.02
    limits["hexsite.server.sockets.MAX_UNREAD_BYTES"] = 65_536
    with ScriptedHex(folder, limits) as server:
        yield server.start()
        with Socket(server, server.token) as socket:
            assert socket.transcribe(say())["text"] == TEXT


@pytest.fixture(scope="module")
def never_timing_out(tmp_path_factory):
    with running(tmp_path_factory.mktemp("patient"), 10 * PATIENCE) as server:
        yield server


@pytest.fixture(scope="module")
def soon_timing_out(tmp_path_factory):
    with running(tmp_path_factory.mktemp("impatient"), SHORT_SECONDS) as server:
        yield server


def left_as_it_was(server):
    memory = psutil.Process(server.process.pid).memory_info
    before = memory().rss
    yield server
    assert server.get("/health").status == 200
    assert memory().rss - before < 150e6
    assert_clean_log(server)


@pytest.fixture
def server(never_timing_out):
    """Its time limits outlast a test, so what it cuts off was too large."""
    yield from left_as_it_was(never_timing_out)


@pytest.fixture
def impatient(soon_timing_out):
    yield from left_as_it_was(soon_timing_out)


def send_until_cut_off(connection, beginning, more=b"", *, reading=True):
    """Returns what the server answered."""
    deadline, answer, unsent = time.monotonic() + PATIENCE, b"", beginning
    connection.setblocking(False)
    with connection:
        with suppress(ConnectionError):
            while True:
                assert time.monotonic() < deadline, "The connection is still open."
                watched = [connection] * reading, [connection] * bool(unsent), []
                readable, writable, _ = select(*watched, 1)
                if readable:
                    if not (received := connection.recv(65536)):
                        break
                    answer += received
                elif writable:
                    unsent = unsent[connection.send(unsent) :] or more
        with suppress(ConnectionError):
            answer += connection.recv(65536)
    return answer


def status_of(server, beginning, more=b"", *, with_token):
    head = f" HTTP/1.1\r\nHost: 127.0.0.1:{server.port}\r\n"
    head += f"Authorization: Bearer {server.token}\r\n" * with_token
    answer = send_until_cut_off(server.connect(), beginning.format(head=head).encode(), more)
    return int(answer.split()[1]) if answer else DROPPED


@contextmanager
def given_its_time():
    began = time.monotonic()
    yield
    assert time.monotonic() - began >= SHORT_SECONDS - 0.01


@pytest.mark.parametrize("name", REQUESTS)
def test_an_endless_request(server, name):
    beginning, more, *expected = REQUESTS[name]
    found = [status_of(server, beginning, more, with_token=each) for each in (True, False)]
    assert found == expected


def test_long_lines_within_the_limit_are_answered(server):
    assert server.get(f"/health?{'a' * 7000}", headers={"A": "a" * 7000}).status == 200


@pytest.mark.parametrize("name", BROKEN_CHUNKS)
def test_endless_framing_of_chunks(server, name):
    beginning, more = BROKEN_CHUNKS[name]
    request = "POST /v1/sessions{head}" + CHUNKED + beginning, more
    assert status_of(server, *request, with_token=True) == 400
    # Either fault may be found first.
    assert status_of(server, *request, with_token=False) in (400, 401)


@pytest.mark.parametrize("with_token", [True, False])
def test_a_slow_header(impatient, with_token):
    with given_its_time():
        assert status_of(impatient, "GET /health{head}A: ", with_token=with_token) is DROPPED


def test_a_stalled_file(impatient):
    request = "POST /transcriptions{head}Content-Length: 9999\r\n\r\n"
    with given_its_time():
        assert status_of(impatient, request, with_token=True) == 408
    assert status_of(impatient, request, with_token=False) == 401


@pytest.mark.parametrize("name", ["huge", "fragments"])
def test_a_message_that_is_too_large(server, name):
    with Socket(server, server.token) as socket:
        socket.send(bytes(LARGEST_FRAME))
        assert socket.event()["type"] == "error"
        assert send_until_cut_off(socket.connection, *FRAMES[name]) == b""


@pytest.mark.parametrize("name", ["empty fragments", "stalled"])
def test_a_message_that_never_ends(impatient, name):
    with Socket(impatient, impatient.token) as socket, given_its_time():
        assert send_until_cut_off(socket.connection, *FRAMES[name]) == b""


@pytest.mark.parametrize(
    ("name", "reply"),
    [("unread pongs", b"\x8a\x7d"), ("unread errors", b'"type":"error"')],
    ids=["pongs", "errors"],
)
def test_a_client_that_never_reads(server, name, reply):
    _, frames = FRAMES[name]
    with Socket(server, server.token) as socket:
        # A flood may be cut off before any reply has left the server, so the first ones get time.
        socket.connection.sendall(frames * 2)
        eventually(lambda: socket.connection.recv(65536, MSG_PEEK).count(reply) > 100)
        answer = send_until_cut_off(socket.connection, frames, frames, reading=False)
    assert answer.count(reply) > 100


def test_too_many_uploads_at_once(server):
    with ExitStack() as uploads:
        for _ in range(32):
            uploads.enter_context(server.raw("POST /transcriptions HTTP/1.1", "Content-Length: 9"))
        assert server.post("/transcriptions", b"x").refusal == (429, "too-many-uploads")
    eventually(lambda: server.post("/transcriptions", b"x").status == 400)


def one_sample_a_second(hours):
    file = io.BytesIO()
    with wave.open(file, "wb") as wav:
        wav.setparams((1, 2, 1, 0, "NONE", ""))
        wav.writeframes(bytes(2 * 3600 * hours))
    return file.getvalue()


def test_small_files_that_hold_days(server):
    for hours, limit in ((72, "12 hours"), (11, "2000 Hz")):
        assert limit in server.post("/transcriptions", one_sample_a_second(hours)).json["message"]
    sparse = io.BytesIO()
    with av.open(sparse, "w", "matroska") as output:
        track = output.add_stream("pcm_s16le", rate=8000, layout="mono")
        for day in range(3):
            frame = av.AudioFrame.from_ndarray(np.zeros((1, 800), np.int16), "s16", "mono")
            frame.sample_rate, frame.pts = 8000, day * 86400 * 8000
            output.mux(track.encode(frame))
    reply = server.post("/transcriptions", sparse.getvalue()).json
    assert reply["durationMs"] == 300
    assert "clock jumps far ahead" in reply["warnings"][0]


def test_odd_headers_leave_no_traceback(server):
    odd = {"Content-Type": "application/json; x*=bogus''y; charset=none"}
    assert server.post("/streams", b"{}", headers=odd).status == 400
    assert server.post("/dashboard/sign-in/", b"{}", token=None, headers=odd).status == 403
    for offered in ("é", "a, a", "a,, é, b c"):
        Socket(server, server.token, headers={"Sec-WebSocket-Protocol": offered}).close()
