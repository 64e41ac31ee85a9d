"""What is removed or overwritten leaves every byte of the data folder, and of later backups."""

import random
import shutil
import sqlite3
from contextlib import closing
from zipfile import ZipFile

import pytest

from tests.support.hex import ROOT, eventually
from tests.support.visitor import Visitor

RELEASE = ROOT / "tests/stored/0.2/data"
MEETING = min(path.name for path in (RELEASE / "meetings").iterdir())
SECRET = "qqzanzibarite"
# The index stores a word without the letters that it shares with the one before.
TRACE = SECRET[2:].encode()
INDEXED = "UPDATE meetings_search SET notes = ?"


@pytest.fixture
def app(scripted):
    hex = scripted()
    shutil.rmtree(hex.data)
    shutil.copytree(RELEASE, hex.data)
    hex.store("network.enabled", False)
    return hex


def on_disk(hex):
    files = (path for path in hex.data.rglob("*") if path.is_file())
    return [path.name for path in files if TRACE in path.read_bytes()]


def in_backup(hex):
    hex("backup", hex.folder / "b.zip", "--replace")
    with ZipFile(hex.folder / "b.zip") as archive:
        return [name for name in archive.namelist() if TRACE in archive.read(name)]


def test_what_commands_remove_while_the_server_runs(app):
    app.start()
    for adding, removing in [
        (f"meetings own-notes {MEETING} --add {SECRET}", f"meetings own-notes {MEETING} --set -"),
        (f"meetings edit {MEETING} 1 {SECRET}", f"meetings edit {MEETING} 1 Other"),
        (f"meetings bookmark {MEETING} {SECRET} --at 2", f"meetings remove-bookmark {MEETING} 2"),
        (f"meetings rename {MEETING} {SECRET}", f"meetings delete {MEETING}"),
        (f"settings set notes.key {SECRET}", "settings set notes.key other"),
        (f"vocabulary add sig->{SECRET}", "vocabulary remove sig"),
    ]:
        app(*adding.split())
        assert on_disk(app), adding
        app(*removing.split())
        assert not on_disk(app), removing
    assert not in_backup(app)


@pytest.mark.parametrize("large", [False, True])
def test_what_the_dashboard_overwrites(app, large):
    if large:
        app.environment["HEX_LIMITS"] = '{"common.erasing.SMALL_BYTES": 0}'
    visitor, page = Visitor(app.start()).sign_in(), f"/dashboard/meetings/{MEETING}/"
    for text in (SECRET, ""):
        version = visitor.request(f"{page}own-notes/").json["version"]
        form = {"csrfmiddlewaretoken": visitor.csrf(page), "text": text, "version": version}
        assert visitor.request(f"{page}own-notes/", form).json["text"] == text
        eventually(lambda text=text: bool(on_disk(app)) == bool(text), seconds=60 * large)


def test_the_copies_that_moving_rows_leave_in_a_page(app):
    app("devices", "list")
    chance = random.Random(1)
    with closing(sqlite3.connect(app.data / "hexsite.sqlite3")) as database:
        database.executescript("PRAGMA secure_delete=ON; CREATE TABLE said (text)")
        with database:
            for row in chance.choices(range(500), k=2000):
                text = (SECRET if row % 2 else "kept") + "." * chance.randrange(900)
                database.execute("REPLACE INTO said (rowid, text) VALUES (?, ?)", [row, text])
            database.execute("UPDATE said SET text = 'gone' WHERE rowid % 2")
    assert on_disk(app)
    assert not in_backup(app)
    app("vocabulary", "add", "Any")
    assert not on_disk(app)


def test_what_version_0_2_left_goes_at_the_first_command(app):
    app.query(INDEXED, SECRET)
    app.query(INDEXED, "")
    left = app.data / "meetings/.hexsite-import-1+dead-x"
    left.mkdir()
    (left / "0").write_text(SECRET)
    assert sorted(on_disk(app)) == ["0", "hexsite.sqlite3"]
    assert MEETING in app("meetings", "list")
    assert not on_disk(app)


def test_a_backup_is_clean_while_a_reader_holds_the_erasing_up(app):
    app("meetings", "own-notes", MEETING, "--add", SECRET)
    app.environment["HEX_LIMITS"] = '{"hexsite.upkeep.WAIT_SECONDS": 0}'
    with closing(sqlite3.connect(app.data / "hexsite.sqlite3")) as reader:
        reader.execute("BEGIN")
        reader.execute("SELECT * FROM meetings_meeting").fetchall()
        assert "later" in app.run("meetings", "own-notes", MEETING, "--set", "-").stderr
        assert not in_backup(app)
    app.start()
    eventually(lambda: not on_disk(app))


def test_files_that_could_not_be_rewritten_stay_out_of_a_backup(app, scripted):
    app("meetings", "own-notes", MEETING, "--add", SECRET)
    app.query("UPDATE meetings_meeting SET own_notes = '', files_stale = 1")
    app.query(INDEXED, "")
    # Its removal fails, and so does the writing of the files.
    (app.data / "meetings" / MEETING / ".transcript.md.stuck").mkdir()
    assert not in_backup(app)
    new = scripted()
    shutil.rmtree(new.data)
    new.data.mkdir()
    new("restore", app.folder / "b.zip")
    assert (new.data / "meetings" / MEETING / "transcript.md").is_file()
