"""Other work gives way to a recording, and the owner can dig themselves out of a full disk."""

import shutil
import threading
from concurrent.futures import Future
from contextlib import nullcontext, suppress
from zipfile import ZipFile

import pytest

from common import disk, folders, scratch
from meetings import tracks
from meetings.work.compression import compress
from streams.engine.models import catalog, download
from tests.support.hex import ROOT, eventually
from tests.support.meetings import listed
from tests.support.scripted import TEXT
from tests.support.small_disk import MB, small_disk
from tests.support.sockets import Socket
from tests.support.speech import encode, say, silence
from tests.support.visitor import Visitor

RELEASE = ROOT / "tests/stored/0.2/data"
FIRST, SECOND = sorted(path.name for path in (RELEASE / "meetings").iterdir())
KEPT = "kept for the meeting being recorded"
Usage = type(shutil.disk_usage("/"))


@pytest.fixture
def with_meetings(scripted):
    hex = scripted()
    shutil.rmtree(hex.data)
    shutil.copytree(RELEASE, hex.data)
    hex.set(network__enabled=False)
    return hex


def ids(hex):
    return sorted(meeting["id"] for meeting in listed(hex)["meetings"])


def stored(hex):
    return sorted(path.name for path in (hex.data / "meetings").iterdir())


def drop(visitor, file):
    headers = {
        **visitor.headers,
        "Origin": f"http://127.0.0.1:{visitor.server.port}",
        "X-CSRFToken": visitor.csrf("/dashboard/meetings/"),
    }
    path = "/dashboard/meetings/files/upload/?name=a.wav"
    return visitor.server.post(path, file, token=None, headers=headers)


def as_form(file):
    head = b'--x\r\nContent-Disposition: form-data; name="file"; filename="a.wav"\r\n\r\n'
    return head + file + b"\r\n--x--\r\n"


def test_other_work_is_refused_and_the_recording_goes_on(scripted, sound, tmp_path):
    hex = scripted(PULSE_SERVER=sound.environment["PULSE_SERVER"])
    # Of the 24 MB above the reserve, the second fits once and not twice.
    large, medium = encode(silence(1000)), encode(silence(450))
    (tmp_path / "long.flac").write_bytes(encode(silence(1000), "flac", "flac"))
    form = {"Content-Type": "multipart/form-data; boundary=x"}
    with small_disk(hex, 96) as small:
        meeting = hex.start(command="start")("meetings", "start")
        visitor = Visitor(hex).sign_in()
        small.fill(leaving=80 * MB)
        for send in (
            lambda: hex.post("/transcriptions", large),
            lambda: hex.post("/v1/audio/transcriptions", [as_form(large)], headers=form),
            lambda: hex.post("/v1/audio/transcriptions", as_form(medium), headers=form),
            lambda: drop(visitor, large),
            lambda: drop(visitor, medium),
        ):
            reply = send()
            assert (reply.status >= 400, KEPT.encode() in reply.body) == (True, True)
            eventually(lambda: small.free > 75 * MB)
        assert KEPT in hex.run("meetings", "import", tmp_path / "long.flac").stderr
        assert (stored(hex), small.free > 75 * MB) == ([meeting], True)
        assert "Stop it first" in hex.run("meetings", "delete", meeting).stderr
        # Another program may still end it, and then it can be deleted.
        with (hex.data / "other").open("wb") as other, suppress(OSError):
            other.write(bytes(96 * MB))
        eventually(lambda: hex.run("meetings", "delete", meeting).returncode == 0)
        assert stored(hex) == []


def test_a_full_disk_with_the_server_running(with_meetings, tmp_path):
    hex = with_meetings
    token = hex.add_device()
    with small_disk(hex, 8) as small:
        hex.start(command="start")
        small.fill()
        with Socket(hex, token) as socket:
            assert socket.transcribe(say())["text"] == TEXT
        refusal = hex.post("/transcriptions", encode(silence(200))).refusal
        assert refusal == (507, "insufficient-storage")
        for command in (["devices", "add", "Another"], ["meetings", "import", "-"]):
            assert "Free some space" in hex.run(*command, stdin=encode(say())).stderr
        hex("backup", tmp_path / "b.zip")
        small.fill()
        visitor = Visitor(hex).sign_in()
        assert FIRST.encode() in visitor.request("/dashboard/meetings/").body
        for path in ("history/forget", f"meetings/{FIRST}/delete"):
            small.fill()
            form = {"csrfmiddlewaretoken": visitor.csrf("/dashboard/meetings/")}
            assert visitor.request(f"/dashboard/{path}/", form).status == 302
        small.fill()
        assert visitor.request("/dashboard/meetings/").status == 200
        assert ids(hex) == stored(hex) == [SECOND]
        small.empty()
        assert hex.add_device()
        hex.stop()
        small.make_read_only()
        assert "Make it writable" in hex.run("service", "--port", 0).stderr


def test_a_full_disk_with_the_server_stopped(with_meetings, tmp_path):
    hex = with_meetings
    with small_disk(hex, 8) as small:
        small.fill()
        assert small.free == 0
        hex("backup", tmp_path / "b.zip")
        small.fill()
        exported = hex.run("meetings", "show", FIRST, "-o", f"{hex.folder}/data/m.md")
        assert ("disk is full" in exported.stderr, [*hex.data.glob("m.md*")]) == (True, [])
        small.fill()
        hex("meetings", "delete", FIRST)
        small.fill()
        assert ids(hex) == stored(hex) == [SECOND]
    with ZipFile(tmp_path / "b.zip") as archive:
        audio = f"meetings/{FIRST}/audio.ogg"
        assert archive.read(audio) == (RELEASE / audio).read_bytes()


def test_settings_that_delete_can_be_changed_on_a_full_disk(with_meetings):
    hex = with_meetings
    hex.set(notes__key="sk-a-secret")
    with small_disk(hex, 8) as small:
        hex.start(command="start")
        for change in (["notes.key", ""], ["meetings.retention", "1s", "--yes"]):
            small.fill()
            hex("settings", "set", *change)
        assert hex("settings", "get", "notes.key") == ""
        small.fill()
        refused = hex.run("devices", "add", "Another").stderr
        assert ("Free some space" in refused, "Anything removed" in refused) == (True, False)


def test_a_deletion_whose_commit_fails_leaves_the_meeting_whole(with_meetings):
    hex = with_meetings
    # It is checked only at the commit, where a full disk shows too.
    hex.query("CREATE TABLE held (id REFERENCES meetings_meeting DEFERRABLE INITIALLY DEFERRED)")
    hex.query("INSERT INTO held VALUES (?)", FIRST)
    assert hex.run("meetings", "delete", FIRST).returncode == 1
    assert stored(hex) == ids(hex) == [FIRST, SECOND]
    assert (hex.data / "meetings" / FIRST / "audio.ogg").is_file()


@pytest.fixture
def leave(monkeypatch):
    """Says how many megabytes of a large disk are free."""
    folders.make_private(folders.data())

    def leave(megabytes):
        monkeypatch.setattr(shutil, "disk_usage", lambda _: Usage(10**12, 0, megabytes * MB))

    return leave


@pytest.mark.parametrize(
    ("recording", "modest", "least"),
    [(True, False, 544), (True, True, 64), (False, False, 64), (False, True, 0)],
)
def test_how_much_is_left_free(leave, tmp_path, recording, modest, least):
    leave(least + 10)
    with disk.recording_lock() if recording else nullcontext():
        disk.require_room(tmp_path, 10 * MB, modest=modest)
        with pytest.raises(disk.NoRoom):
            disk.require_room(tmp_path, 10 * MB + 1, modest=modest)


def test_a_file_system_that_reports_no_size_is_written_to(leave, tmp_path, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda _: Usage(0, 0, 0))
    with scratch.new_file(tmp_path / "backup.zip") as file:
        file.write(b"whole")
    assert (tmp_path / "backup.zip").read_bytes() == b"whole"


def test_an_export_is_whole_or_absent_and_replaces_nothing(leave, tmp_path):
    leave(1)
    scratch.export(tmp_path / "good.md", b"good")
    with pytest.raises(FileExistsError):
        scratch.export(tmp_path / "good.md", b"other")
    with pytest.raises(disk.NoRoom):
        scratch.export(tmp_path / "large.md", bytes(2 * MB))
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == {"good.md": b"good"}


def test_compression_may_make_room_but_not_take_the_last_of_a_recordings(leave, tmp_path):
    tracks.raw(tmp_path, "microphone").write_bytes(bytes(32_000))
    leave(40)
    with disk.recording_lock(), pytest.raises(disk.NoRoom):
        compress(tmp_path, threading.Event(), lambda: False)
    assert [path.name for path in tmp_path.iterdir()] == ["microphone.pcm"]
    compress(tmp_path, threading.Event(), lambda: False)
    assert (tmp_path / "audio.ogg").is_file()


def test_a_model_is_not_downloaded_into_the_reserve(leave, tmp_path, monkeypatch):
    monkeypatch.setattr(download, "_cached", lambda *_: None)
    monkeypatch.setattr(download.Transfer, "complete", lambda *_: pytest.fail("It began."))
    leave(600)
    with disk.recording_lock(), pytest.raises(disk.NoRoom, match=KEPT):
        download.download(catalog.find("whisper_base"), tmp_path, lambda done: None)


def test_a_library_that_writes_by_itself_is_stopped_when_a_recording_starts(leave, tmp_path):
    leave(300)
    stopped = Future()
    with disk.watching(tmp_path, stopped.set_result), disk.recording_lock():
        assert KEPT in str(stopped.result(60))
