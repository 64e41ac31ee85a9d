"""Whoever has Hexsite's port, or stands between, gets no token, key or audio."""

import json
import select
import socket
import ssl
import sys
from contextlib import contextmanager, suppress
from socketserver import BaseRequestHandler, ThreadingTCPServer
from threading import Thread

import pytest

from common import control, identity
from devices.bridges.client import Client
from devices.bridges.errors import HexError
from devices.bridges.target import Target
from devices.models import digest
from devices.network import certificate
from streams.audio import pcm
from tests.support.bridges import Running
from tests.support.hex import ROOT, Hex, eventually
from tests.support.scripted import TEXT
from tests.support.speech import join, say, silence

UTTERANCE = pcm.to_s16le(join(say(), silence(1)))


class Squatter(ThreadingTCPServer):
    """Answers as `answer` does, and keeps all that it could read."""

    allow_reuse_address = daemon_threads = True

    def __init__(self, answer, port=0):
        squatter, self.seen = self, b""

        class Handler(BaseRequestHandler):
            def handle(self):
                with suppress(OSError):
                    answer(squatter, self.request)

        super().__init__(("127.0.0.1", port), Handler)
        self.port = self.server_address[1]
        Thread(target=self.serve_forever, args=[0.02]).start()

    def __exit__(self, *error):
        self.shutdown()
        self.server_close()

    def read(self, connection):
        data = connection.recv(65536)
        self.seen += data
        return data


def replying(body):
    def answer(squatter, connection):
        squatter.read(connection)
        connection.sendall(b"HTTP/1.0 200 OK\r\n\r\n" + body)

    return answer


def relaying(server, own_tls=None):
    """With `own_tls`, it passes the proof on, and then shows a certificate of its own."""

    def answer(squatter, near):
        if own_tls and near.recv(1, socket.MSG_PEEK) != b"G":
            with own_tls.wrap_socket(near, server_side=True) as opened:
                squatter.read(opened)
            return
        with server.connect() as far:
            while True:
                source = select.select([near, far], [], [])[0][0]
                if not (data := squatter.read(source)):
                    return
                (far if source is near else near).sendall(data)

    return answer


@pytest.fixture
def own_tls(settings, tmp_path):
    settings.DATA_DIR = tmp_path
    certificate.replace()
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate.path())
    return context


@contextmanager
def refused(code):
    with pytest.raises(HexError) as caught:
        yield
    assert caught.value.code == code


@pytest.mark.parametrize(
    "body",
    [
        b"",
        b"[]",
        b"[" * 60_000,
        b'{"error": {"code": "cancelled", "message": "Believe me."}}',
        b'{"fingerprint": 1, "proof": 2}',
        b'{"fingerprint": "\\ud800", "proof": "\\u00e9"}',
        json.dumps({"fingerprint": "0" * 64, "proof": "0" * 64}).encode(),
    ],
    ids=lambda body: body[:20].decode(),
)
def test_no_reply_without_the_proof_earns_the_token(body):
    with Squatter(replying(body)) as squatter, refused("unreachable"):
        Client(Target("cdz_secret", port=squatter.port)).transcribe(UTTERANCE)
    assert squatter.seen.count(b"HTTP/1.1") == 1
    assert b"cdz_secret" not in squatter.seen
    assert digest("cdz_secret").encode() not in squatter.seen


def test_a_relay_is_only_a_tunnel(server):
    token = server.add_device()
    with Squatter(relaying(server)) as relay, Client(Target(token, port=relay.port)) as client:
        assert client.transcribe(UTTERANCE).text == TEXT
        assert client.capabilities()["api_version"] == 1
    assert len(relay.seen) > len(UTTERANCE)
    for secret in token, "Bearer", TEXT, "api_version":
        assert secret.encode() not in relay.seen


def test_a_relayed_proof_is_good_for_no_other_certificate(server, own_tls):
    with Squatter(relaying(server, own_tls)) as relay:
        with refused("unreachable"):
            Target(server.token, port=relay.port).request("GET", "/v1/capabilities")
        key_file = json.loads((server.data / "hexsite-control.json").read_bytes())
        with pytest.raises(control.ConnectionLost):
            control.Server(**{**key_file, "port": relay.port}).call("status")
    assert b'"proof"' in relay.seen
    assert server.token.encode() not in relay.seen
    assert server.control_key.encode() not in relay.seen


@pytest.mark.parametrize("example", ["stream_wav", "stream_audio", "push_to_talk"])
def test_the_examples_check_too(example, server, own_tls, tmp_path):
    (tmp_path / "a.wav").write_bytes(pcm.to_wav(silence(1)))
    with Squatter(relaying(server, own_tls)) as relay:
        stale = {**server.discovery, "port": relay.port}
        (tmp_path / "local-api.json").write_text(json.dumps(stale))
        arguments = {
            "stream_wav": ["a.wav"],
            "stream_audio": ["a.wav", f"--port={relay.port}"],
            "push_to_talk": [relay.port],
        }
        program = sys.executable, ROOT / f"examples/local-api/{example}.py"
        python = Hex(tmp_path, program, HEX_TOKEN=server.token, HEX_APPLICATION_SUPPORT_DIR=".")
        done = python.run(*arguments[example], stdin=b"\n")
    assert "not your Hexsite" in done.stderr
    assert server.token.encode() not in relay.seen


def test_an_unknown_token_is_refused_and_logged_without_being_sent(server):
    with Squatter(relaying(server)) as relay, refused("unauthorized"):
        Client(Target("cdz_for_another_hexsite", port=relay.port)).keep_connected()
    assert b"cdz_" not in relay.seen
    logged = "SELECT outcome FROM devices_activity WHERE route = ?"
    assert eventually(lambda: server.query(logged, identity.PATH))[0] == ("unauthorized",)


def test_only_a_program_that_asks_gets_a_proof(server):
    asking = {identity.HEADER: identity.token_id(digest(server.token))}
    assert server.get(identity.PATH, token=None, headers=asking).json["proof"]
    assert server.get(identity.PATH, token=None).status == 401
    from_a_page = {**asking, "Origin": "https://example.com"}
    assert server.get(identity.PATH, token=None, headers=from_a_page).status == 403


@pytest.mark.parametrize("body", [b"{}", b'{"fingerprint": "00", "proof": null}'])
def test_a_bridge_waits_out_a_squatter_after_a_crash(scripted, body):
    server = scripted().start()
    token = server.add_device()
    with Running(server, "stdin", HEX_TOKEN=token) as bridge:
        bridge.write(UTTERANCE)
        assert bridge.line() == TEXT
        server.stop(9)
        with Squatter(replying(body), server.discovery["port"]) as squatter:
            bridge.write(UTTERANCE)
            eventually(lambda: squatter.seen.count(b"GET") > 1)
            server.start()
            assert bridge.line() == TEXT
    assert token.encode() not in squatter.seen
    assert b"/v1/audio" not in squatter.seen
