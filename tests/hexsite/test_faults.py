"""The machine lets Hexsite down. It recovers, or says what to do, and loses nothing."""

import os
import shutil
import signal
import time

import pytest

from tests.support.hex import MODELS, Hex, eventually
from tests.support.meetings import imported, once
from tests.support.scripted import TEXT
from tests.support.sockets import Socket
from tests.support.speech import say
from tests.support.streams import CREATE, StreamClient

YEAR = 365 * 86400


def works(server, token=None):
    with Socket(server, token or server.token) as socket:
        return socket.transcribe(say())["text"] == TEXT


def backdate(hex, meeting):
    """Makes it too old to keep by any clock. Its going shows that the retention was applied."""
    assert hex.query("UPDATE meetings_meeting SET ended_ms = 1 WHERE id = ? RETURNING id", meeting)


def meeting_ids(hex):
    return [each for (each,) in hex.query("SELECT id FROM meetings_meeting")]


def complete_meetings(hex, count):
    return [once(hex, imported(hex, say()))["meeting"]["id"] for _ in range(count)]


@pytest.mark.parametrize("place", [0, 8192])
def test_a_damaged_database_is_named_and_left_alone(scripted, place):
    hex = scripted()
    hex.add_device()
    database = hex.data / "hexsite.sqlite3"
    sound = database.read_bytes()
    database.write_bytes(damaged := sound[:place] + b"\xff" * 8192 + sound[place + 8192 :])
    done = hex.run("service", "--port", 0)
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert f"{database} is damaged" in done.stderr
    assert database.read_bytes() == damaged


@pytest.mark.parametrize("content", ["", "[]", '{"pid": -1, "port": "x"}'])
def test_damaged_discovery_files_are_replaced(scripted, content):
    hex = scripted()
    for name in ("local-api.json", "hexsite-control.json"):
        (hex.data / name).write_text(content)
    assert "not running" in hex.run("open").stderr
    assert works(hex.start())


def test_a_damaged_model_is_named_with_its_remedy(tmp_path, prepared):
    shutil.copytree(MODELS / prepared("whisper_base"), tmp_path / "models/whisper_base")
    with (tmp_path / "models/whisper_base/model.bin").open("r+b") as weights:
        weights.seek(40_000_000)
        weights.write(bytes(10_000_000))
    with Hex(tmp_path, HEX_MODELS_DIR=tmp_path / "models") as hex:
        hex.start("--model", "whisper_base", ready=False)
        eventually(lambda: hex.control("status").json["state"] == "failed")
        assert "hex models remove whisper_base" in hex.post("/streams", CREATE).json["message"]
        assert "is removed" in hex("models", "remove", "whisper_base")


def test_the_clock_jumps_both_ways(scripted):
    chores = {"meetings.runtime.TIDY_SECONDS": 0.05}
    hex = scripted(chores, HEX_CLOCK=1)
    hex.set(meetings__retention="30d")
    recent, *others = complete_meetings(hex.start(command="start"), 4)
    stream = StreamClient(hex).send(say())
    for leap, old in zip((YEAR, -YEAR, 0), others, strict=True):
        hex.script(clock=leap)
        backdate(hex, old)
        eventually(lambda old=old: old not in meeting_ids(hex))
        assert works(hex)
        assert stream.post("heartbeat").status == 204
    assert stream.finish()["text"] == TEXT
    assert meeting_ids(hex) == [recent]


@pytest.mark.parametrize("record", ["kept", "missing, as in 0.2"])
def test_a_clock_that_is_ahead_at_the_start_deletes_nothing_early(scripted, record):
    def dictated(age):
        entry = "INSERT INTO devices_historyentry (at, text, app, delivered, problem) VALUES"
        hex.query(f"{entry} (datetime('now', ?), ?, '', 1, '')", age, age)

    hex = scripted(HEX_CLOCK=1)
    hex.set(meetings__retention="30d")
    recent, *others = complete_meetings(hex.start(command="start"), 4)
    dictated("-1 day")
    hex.stop()
    if record != "kept":
        (hex.data / "hexsite-clock.json").unlink()
    for leap, old in zip((YEAR, YEAR + 600, 0), others, strict=True):
        hex.script(clock=leap)
        backdate(hex, old)
        dictated("-8 days")
        assert works(hex.start(command="start"))
        eventually(lambda old=old: old not in meeting_ids(hex))
        hex.stop()
        assert recent in meeting_ids(hex)
        assert hex.query("SELECT text FROM devices_historyentry") == [("-1 day",)]


def test_sleep_and_wake_in_a_meeting_and_a_session(scripted, sound):
    limits = {"devices.v1.audio_session.IDLE_SECONDS": 2, "streams.audio.capture.STALL_SECONDS": 2}
    hex = scripted(limits, PULSE_SERVER=sound.environment["PULSE_SERVER"]).start(command="start")
    meeting, speech = hex("meetings", "start"), say()[:20_000]
    sound.play(speech)
    with Socket(hex, hex.token) as socket:
        socket.start()
        os.kill(hex.process.pid, signal.SIGSTOP)
        time.sleep(4.5)
        os.kill(hex.process.pid, signal.SIGCONT)
        assert socket.error() == ("idle_timeout", "failed")
    sound.play(speech)
    hex("meetings", "stop")
    before, after = once(hex, meeting)["entries"]
    assert after["start_ms"] - before["end_ms"] > 3000
