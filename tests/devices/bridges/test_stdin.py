import sys

from streams.audio import pcm
from tests.support.bridges import Running
from tests.support.hex import Hex, eventually
from tests.support.scripted import TEXT
from tests.support.sockets import Socket
from tests.support.speech import OTHER_SENTENCE, SENTENCE, encode, join, say, silence, words

UTTERANCE = pcm.to_s16le(join(say(), silence(1)))


def test_a_pipe_gives_a_line_for_each_utterance(parakeet, tmp_path):
    token = parakeet.add_device("audio", "A pipe")
    (tmp_path / "token").write_bytes(f"\ufeff{token}\r\n".encode())
    audio = join(say(), silence(1.5), say(OTHER_SENTENCE))
    options = "--rate", 44100, "--channels", 2, "--token-file", tmp_path / "token"
    raw = encode(audio, "s16le", rate=44100, layout="stereo")
    lines = parakeet("bridge", "stdin", *options, stdin=raw).splitlines()
    assert [*map(words, lines)] == [words(SENTENCE), words(OTHER_SENTENCE)]


def test_the_client_needs_no_django(parakeet):
    program = (
        "import sys; from devices.bridges.client import Client\n"
        "with Client() as hex: print(hex.transcribe(sys.stdin.buffer.read()).text)\n"
        "assert not {'django', 'numpy'} & sys.modules.keys()"
    )
    python = Hex(parakeet.folder, (sys.executable, "-c", program), HEX_TOKEN=parakeet.token)
    assert words(python(stdin=UTTERANCE)) == words(SENTENCE)


def test_it_holds_audio_through_busy_and_a_restart_and_ends_when_revoked(scripted):
    server = scripted({"devices.v1.sessions.SESSIONS_A_TOKEN": 1}).start()
    token = server.add_device(name="Pipe")
    with Running(server, "stdin", HEX_TOKEN=token) as bridge:
        with Socket(server, token) as other:
            other.start(concurrent=True)
            bridge.write(UTTERANCE)
            bridge.says("as many sessions as it may")
        assert bridge.line() == TEXT
        server.script(stall=True)
        bridge.write(UTTERANCE)
        with Socket(server, token) as other:
            eventually(lambda: _is_busy(other))
        server.stop()
        bridge.write(UTTERANCE)
        server.script()
        server.start()
        assert [bridge.line(), bridge.line()] == [TEXT, TEXT]
        server("devices", "revoke", "Pipe")
        bridge.says("Error: The token is missing, wrong or revoked")
        assert bridge.rest() == (1, [])


def _is_busy(socket):
    socket.op("start", concurrent=True).op("cancel").op("ping")
    events = list(iter(socket.result, {"type": "pong"}))
    return events[0]["type"] == "error"


def test_text_with_nowhere_to_be_typed_is_printed(server, monkeypatch):
    monkeypatch.setitem(server.environment, "HEX_TOKEN", server.add_device("audio,insert"))
    for switch, cause in (("false", "typing switch"), ("true", "No front window")):
        server.set(devices__allow_typing=switch)
        done = server.run("bridge", "stdin", "--insert", stdin=UTTERANCE)
        assert (done.returncode, done.stdout) == (0, f"{TEXT}\n")
        assert cause in done.stderr


def test_it_types(scripted, screen):
    server = scripted(**screen.environment).start()
    server.set(devices__allow_typing="true")
    server.environment["HEX_TOKEN"] = server.add_device("audio,insert")
    terminal = screen.terminal()
    assert server("bridge", "stdin", "--insert", stdin=UTTERANCE) == ""
    assert terminal.all_text() == TEXT


def test_without_a_token_it_says_how_to_get_one(hex):
    assert "hex devices add" in hex.run("bridge", "stdin").stderr
    (hex.folder / "empty").touch()
    assert "not a token" in hex.run("bridge", "stdin", "--token-file", "empty").stderr
    assert not hex.data.exists()
