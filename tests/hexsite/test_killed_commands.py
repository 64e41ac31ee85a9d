"""A command that is ended midway leaves no copy of anything."""

import os
import shutil
import signal
import subprocess
import sys
from contextlib import contextmanager

import pytest
from filelock import FileLock

from common import folders, scratch
from meetings.recovery import leftovers
from tests.support.hex import ROOT, Hex
from tests.support.meetings import listed

RELEASE = ROOT / "tests/stored/0.2/data"
MEETING = min(path.name for path in (RELEASE / "meetings").iterdir())
AUDIO = (RELEASE / "meetings" / MEETING / "audio.ogg").read_bytes()
# `hex`, which says so and waits once a file holds what its first argument names.
STALLING = """
import os, sys, time
from common import disk
from hexsite.cli import main

mark, write = bytes.fromhex(sys.argv.pop(1)), disk.Writer.write

def write_and_stall(self, content):
    written = write(self, content)
    if mark in bytes(content):
        self.flush()
        print("stalled", flush=True)
        # A signal that comes just before a sleep is handled only after it.
        for _ in range(6000):
            time.sleep(0.1)
    return written

disk.Writer.write = write_and_stall
main()
"""


@pytest.fixture
def app(hex):
    shutil.copytree(RELEASE, hex.data)
    hex("devices", "list")
    (hex.folder / "out").mkdir()
    return hex


@contextmanager
def stalled(hex, mark, *command, **options):
    stalling = Hex(hex.folder, (sys.executable, "-c", STALLING), TMPDIR=hex.folder / "out")
    with stalling.spawn(mark.hex(), *command, stdout=subprocess.PIPE, **options) as process:
        try:
            assert process.stdout.readline() == b"stalled\n"
            yield process
        finally:
            process.kill()


def holding(folder, content):
    return [path for path in folder.rglob("*") if path.is_file() and content in path.read_bytes()]


@pytest.mark.parametrize("how", [signal.SIGTERM, signal.SIGHUP])
def test_a_backup_cleans_up_at_a_signal(app, how):
    with stalled(app, AUDIO, "backup", "out/b.zip") as backup:
        backup.send_signal(how)
        assert backup.wait() == 128 + how
    assert holding(app.folder, AUDIO) == [app.data / "meetings" / MEETING / "audio.ogg"]
    assert not [*(app.folder / "out").iterdir(), *app.data.glob("*scratch*")]


def test_nothing_of_a_killed_backup_outlives_a_deletion(app):
    with stalled(app, AUDIO, "backup", "out/b.zip"):
        listed(app)
        assert len(holding(app.folder, AUDIO)) == 3
    app("meetings", "delete", MEETING)
    assert not holding(app.folder, AUDIO)
    assert not [*(app.folder / "out").iterdir(), *app.data.glob("*scratch*")]


@pytest.mark.parametrize(
    "command",
    [("meetings", "show", MEETING, "-o", "out/m.md"), ("transcribe", "-")],
    ids=["export", "standard input"],
)
def test_the_next_command_removes_what_a_killed_one_was_writing(app, command):
    path = RELEASE / "meetings" / MEETING / "audio.ogg"
    with path.open("rb") as audio, stalled(app, b"", *command, stdin=audio):
        assert [path.suffix for path in (app.folder / "out").iterdir()] == [".partial"]
    listed(app)
    assert not [*(app.folder / "out").iterdir()]


def test_the_next_command_removes_the_uploads_of_a_killed_server(app):
    (app.data / "hexsite-uploads").mkdir()
    (app.data / "hexsite-uploads/tmp.upload.ogg").touch()
    with FileLock(app.data / "hexsite.lock"):
        listed(app)
        assert [*app.data.glob("hexsite-uploads/*")]
    listed(app)
    assert not [*app.data.glob("hexsite-uploads/*")]


def test_a_restore_cleans_up_at_a_signal(app, tmp_path):
    app("backup", tmp_path / "b.zip")
    new = Hex(tmp_path / "new")
    with stalled(new, AUDIO, "restore", tmp_path / "b.zip") as restore:
        restore.terminate()
        restore.wait()
    assert not holding(new.folder, AUDIO)


@pytest.mark.parametrize("committed", [False, True])
def test_a_deletion_that_was_cut_short_is_undone_or_finished(app, committed):
    folder = app.data / "meetings" / MEETING
    folder.rename(folder.with_name(f"{leftovers.LEAVING}{MEETING}"))
    if committed:
        app.query("DELETE FROM meetings_meeting WHERE id = ?", MEETING)
    assert (MEETING in app("meetings", "list")) != committed
    assert holding(app.folder, AUDIO) == ([] if committed else [folder / "audio.ogg"])


@pytest.fixture
def own_data(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("HEX_APPLICATION_SUPPORT_DIR", str(tmp_path_factory.mktemp("data")))


def test_an_export_to_a_missing_folder_leaves_no_note(tmp_path, own_data):
    with pytest.raises(FileNotFoundError):
        scratch.export(tmp_path / "missing" / "Salaries.txt", b"text")
    assert not [*folders.data().glob(f"{scratch.NOTE}*")]


def test_a_note_waits_for_its_disk_and_one_cut_short_removes_nothing(tmp_path, own_data):
    partial = tmp_path / "stick" / "b.zip.hexsite-0a.partial"
    (folders.data() / f"{scratch.NOTE}0a").write_bytes(bytes(partial))
    (folders.data() / f"{scratch.NOTE}0b").write_bytes(bytes(tmp_path))
    scratch.sweep()
    partial.parent.mkdir()
    partial.touch()
    scratch.sweep()
    assert [*tmp_path.rglob("*")] == [partial.parent]
    assert not [*folders.data().glob(f"{scratch.NOTE}*")]


def test_half_a_key_file_is_removed_unless_it_is_being_written():
    folders.make_private(folders.data())
    old, new = folders.data() / ".hexsite-tls.pem.old", folders.data() / ".hexsite-tls.pem.new"
    old.touch()
    new.touch()
    os.utime(old, (0, 0))
    scratch.sweep()
    assert (old.exists(), new.exists()) == (False, True)


def test_the_lock_of_a_command_that_was_killed_at_once_is_swept(hex):
    hex("devices", "list")
    old, new = (hex.data / f"hexsite-scratch-{digit * 16}.lock" for digit in "01")
    old.touch()
    new.touch()
    os.utime(old, (0, 0))
    hex.without_shortcuts()("devices", "list")
    assert (old.exists(), new.exists()) == (False, True)
