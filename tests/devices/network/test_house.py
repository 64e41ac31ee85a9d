"""OpenAI's routes on the listener, and a second Hexsite that uses them."""

import base64
import json
import shlex

import httpx
import numpy as np
import pytest

from devices.network.limits import LARGEST_FILE, STRANGER_BYTES
from devices.routes import ROUTES
from streams.audio import pcm
from tests.support.hosts import COMPUTER, is_cut, offer, paired, store_and_apply
from tests.support.programs import need
from tests.support.routes import knock
from tests.support.scripted import TEXT
from tests.support.sockets import TEXT as TEXT_FRAME
from tests.support.sockets import Socket
from tests.support.speech import say

UPLOAD = "/v1/audio/transcriptions"
# Written out from the contract: what a paired device with `audio` gets when it sends nothing.
ALWAYS = {"/v1/capabilities": 200, "/v1/audio": 101}
WITH_THE_SWITCH = {
    "/v1/models": 200,
    "/v1/models/{id}": 200,
    "/v1/audio/transcriptions": 400,
    "/v1/audio/translations": 400,
    "/v1/realtime": 101,
}
NEED_AUDIO = {"/v1/audio", "/v1/audio/transcriptions", "/v1/audio/translations", "/v1/realtime"}


def upload(board, token, content, headers=None, **fields):
    form = httpx.Request("POST", "https://a", data=fields, files={"file": ("a.wav", content)})
    headers = {"Content-Type": form.headers["Content-Type"], **(headers or {})}
    return board.post(UPLOAD, form.read(), token=token, headers=headers)


def speech():
    """Larger than a stranger may send."""
    return pcm.to_wav(np.concatenate([say(), np.zeros(STRANGER_BYTES, np.float32)]))


@pytest.mark.parametrize("switch", [False, True], ids=["off", "on"])
def test_each_token_against_each_route(site, switch):
    def statuses(token, routes=ROUTES):
        return {route.path: knock(board, route, token, id="whisper-1")[0] for route in routes}

    server, board, _ = site
    token, mute = paired(server, board), paired(server, board, "Mute", ["mic"])
    server.query('UPDATE devices_device SET "insert" = 1, meetings = 1 WHERE name = ?', "Mute")
    store_and_apply(server, "network.openai", switch)
    served = ALWAYS | (WITH_THE_SWITCH if switch else {})
    expected = {route.path: 404 for route in ROUTES} | served
    assert statuses(token) == expected
    assert statuses(mute) == expected | dict.fromkeys(NEED_AUDIO & set(served), 403)
    doors = [route for route in ROUTES if route.path in ALWAYS | WITH_THE_SWITCH]
    secret = server.post("/v1/realtime/client_secrets").json["value"]
    for other in (server.token, secret, server.add_device("audio,mic,insert,meetings"), None):
        assert set(statuses(other, doors).values()) == {401}


def test_a_paired_program_lists_models_and_uploads(site):
    server, board, _ = site
    token = paired(server, board)
    store_and_apply(server, "network.openai", True)
    assert board.get("/v1/models", token=token, headers={"Origin": "https://a"}).status == 403
    assert board.get("/v1/models", token=token).json["object"] == "list"
    assert upload(board, token, speech()).json["text"] == TEXT
    too_long = {"Content-Length": str(2 * LARGEST_FILE)}
    assert board.post(UPLOAD, b"a", token=token, headers=too_long).status == 413


def test_a_refused_upload_still_hears_why(site, tmp_path):
    server, _, hosts = site
    store_and_apply(server, "network.openai", True)
    (file := tmp_path / "large.wav").write_bytes(bytes(500_000))
    options = "-sk", "--noproxy", "*", "-H", "Authorization: Bearer wrong", "-F", f"file=@{file}"
    reply = hosts[1].run(need("curl"), *options, f"https://{COMPUTER}:17421{UPLOAD}")
    assert json.loads(reply)["error"]["code"] == "unauthorized"


def test_switching_off_ends_an_upload_and_spares_other_sockets(site):
    server, board, _ = site
    token = paired(server, board)
    store_and_apply(server, "network.openai", True)
    head = f"POST {UPLOAD} HTTP/1.1\r\nAuthorization: Bearer {token}\r\nContent-Length: 9\r\n"
    uploading = board.connect()
    uploading.sendall(f"{head}Expect: 100-continue\r\n\r\n".encode())
    assert b"100 Continue" in uploading.recv(100)
    with Socket(board, token) as socket:
        store_and_apply(server, "network.openai", False)
        assert is_cut(uploading)
        assert socket.transcribe(say())["text"] == TEXT


def test_a_realtime_socket_works_until_the_switch_is_off(site):
    server, board, _ = site
    store_and_apply(server, "network.openai", True)
    # The socket takes 24 kHz, and half a second of silence ends the turn.
    turn = np.concatenate([np.repeat(say(), 3)[::2], np.zeros(24_000)])
    with Socket(board, paired(server, board), "/v1/realtime") as socket:
        for piece in np.array_split((turn * 32767).astype("<i2"), 10):
            audio = base64.b64encode(piece.tobytes()).decode()
            append = {"type": "input_audio_buffer.append", "audio": audio}
            socket.send(json.dumps(append).encode(), TEXT_FRAME)
        ends = (e for e in iter(socket.event, None) if e["type"].endswith(".completed"))
        assert next(ends)["transcript"] == TEXT
        assert socket.event()["type"] == "conversation.item.done"
        store_and_apply(server, "network.openai", False)
        assert is_cut(socket.connection)


def test_requests_have_a_quota(listening, board):
    server = listening({"devices.network.limits.REQUESTS_A_MINUTE": 3})
    store_and_apply(server, "network.openai", True)
    token = paired(server, board)
    assert upload(board, token, speech()).json["text"] == TEXT
    assert 429 in [board.get("/v1/models", token=token).status for _ in range(4)]


def test_nothing_is_sent_without_consent_or_under_the_lock(hex, monkeypatch):
    sent = []
    monkeypatch.setattr("devices.bridges.target.pair", lambda *arguments: sent.append(arguments))
    command = "remote", "pair", "127.0.0.1:1", "--code", "1", "--fingerprint", "0" * 64
    assert "to 127.0.0.1. Allow that?" in hex.run(*command, stdin=b"n\n").stderr
    hex.set(privacy__never_online="true")
    assert "never go online" in hex.run(*command, "--consent").stderr
    assert (sent, hex("settings", "get", "remote.url")) == ([], "")


def test_a_second_hexsite_uses_this_one_as_its_engine(site, scripted):
    server, laptop = site.server, site.hosts[1].adopt(scripted())
    server.script(text="read in the house")
    store_and_apply(server, "network.openai", True)
    offered = offer(server, "Laptop")
    laptop(*shlex.split(offered["engine_command"])[1:], stdin=b"y\n")
    laptop.script(real="remote")
    laptop.start()
    assert upload(laptop, laptop.token, speech()).json["text"] == "read in the house"
    for key, value, reason in (
        ("remote.fingerprint", "0" * 64, "another fingerprint, so nothing was sent"),
        ("remote.fingerprint", "", "not trusted, so nothing was sent"),
        ("remote.consent", "", "needs your consent"),
    ):
        store_and_apply(laptop, key, value)
        assert reason in upload(laptop, laptop.token, speech()).json["error"]["message"]


def test_pairing_shows_the_public_address(site):
    site.server.store("network.public_address", "speech.example:443")
    offered = offer(site.server)
    assert (offered["addresses"], offered["port"]) == (["speech.example:443"], 443)
    assert "engine_command" not in offered
