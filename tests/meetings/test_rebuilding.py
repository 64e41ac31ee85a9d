import io
import json
import shutil

import pytest
from django.db import connection

from meetings import layout, queries, storage
from meetings.api import feed
from meetings.chat import note_versions
from meetings.chat.note_basis import Basis
from meetings.corrections import editing, own_notes
from meetings.models import Bookmark, Entry, Meeting, NamedBy, Speaker, Status, Upload, root
from meetings.recovery import rebuilding
from meetings.settings import RETENTION
from meetings.work import uploads
from tests.support.hex import ROOT, eventually
from tests.support.meetings import imported, once, show, stored_meeting
from tests.support.speech import encode, say, silence

RELEASE = ROOT / "tests/stored/0.1"
OLD_ID = "1798230599701-14252"


@pytest.fixture
def folder(transactional_db, settings, tmp_path):
    settings.DATA_DIR = tmp_path
    yield root()
    lose_the_database()


def lose_the_database():
    Upload.objects.all().delete()
    Meeting.objects.all().delete()
    connection.cursor().execute("DELETE FROM meetings_search")


def rows():
    lines = "text", "words", "original_text", "original_words", "start_ms", "said_by__name"
    return [
        queries.show("latest"),
        list(Meeting.objects.values("own_notes", "given_title", "shared_microphone")),
        list(Speaker.objects.values("number", "name", "named_by")),
        list(Entry.objects.values(*lines)),
        list(Bookmark.objects.values("at_ms", "label")),
    ]


def rich_meeting():
    meeting = stored_meeting("We met Shivon.", "Yes.", given_title="Q3 #1 [draft]")
    zoe = meeting.speakers.create(number=1, name="Zoë", named_by=NamedBy.VOICE)
    meeting.entries.filter(start_ms=0).update(said_by=zoe, words=[["We met Shivon.", 0, 1]])
    basis = Basis.of(queries.transcript(meeting), used_own_notes=False)
    note_versions.add(meeting, "Budget", "- *Speaker 1* <pays>", basis)
    editing.edit(meeting.entries.first(), "We met Siobhán.", "We met Shivon.")
    own_notes.save(meeting, "Ask about\n\tthe lease")
    own_notes.add_bookmark(meeting, "Price", 2000)
    return meeting


def test_everything_comes_back_once_and_is_not_announced_again(folder):
    rich_meeting()
    before = rows()
    lose_the_database()
    storage.tidy()
    assert len(rebuilding.rebuild().meetings) == 1
    assert rebuilding.rebuild() == rebuilding.Outcome()
    assert rows() == before
    assert feed.announce() == []
    assert all(queries.search(word)["results"] for word in ("Siobhán", "lease", "Zoë"))


@pytest.mark.parametrize("damage", [b"", b"[]", b'{"version": 1, "meeting": {}}', b"\xff"])
def test_with_a_damaged_manifest_the_transcript_files_serve(folder, damage):
    meeting = rich_meeting()
    before = queries.show("latest")
    lose_the_database()
    (meeting.folder / layout.MANIFEST).write_bytes(damage)
    assert rebuilding.rebuild().salvaged == 1
    after = queries.show("latest")
    assert after["entries"] == before["entries"]
    assert after["meeting"]["title"] == "Q3 #1 [draft]"
    assert after["notes"]["summary"] == "- *Zoë (unconfirmed)* <pays>"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_transcript_that_was_saved_again_on_windows_serves_too(folder, encoding):
    meeting = rich_meeting()
    lose_the_database()
    (meeting.folder / layout.MANIFEST).unlink()
    path = meeting.folder / "transcript.md"
    path.write_text(path.read_text("utf-8"), encoding, newline="\r\n")
    [found] = rebuilding.rebuild().meetings
    name = "Zo\ufffd" if encoding == "cp1252" else "Zoë (unconfirmed)"
    assert found.title == "Q3 #1 [draft]"
    assert queries.show("latest")["notes"]["summary"] == f"- *{name}* <pays>"


def test_a_folder_from_the_release_comes_back_and_gets_a_manifest(folder):
    shutil.copytree(RELEASE / "data/meetings", folder)
    [meeting] = rebuilding.rebuild().meetings
    was = json.loads((RELEASE / "expected.json").read_bytes())["commands"]
    was, now = was["meetings show latest --json"], queries.show(OLD_ID)
    assert (meeting.title, meeting.status, meeting.imported) == ("Planning", "complete", True)
    assert meeting.timestamp_ms == pytest.approx(was["meeting"]["timestamp_ms"], abs=20)
    assert now["notes"]["summary"] == was["notes"]["summary"]
    assert now["entries"] == [{**entry, "speaker": None} for entry in was["entries"]]
    storage.tidy()
    assert (meeting.folder / layout.MANIFEST).is_file()


def test_what_retention_would_delete_is_named_and_stays_on_disk(folder):
    meeting = stored_meeting(timestamp_ms=10**12, ended_ms=10**12 + 5)
    lose_the_database()
    RETENTION.set("30d")
    assert "meetings.retention" in rebuilding.rebuild().skipped[meeting.id]
    storage.tidy()
    RETENTION.set("forever")
    assert len(rebuilding.rebuild().meetings) == 1


def test_foreign_folders_are_ignored_and_bad_ones_stop_nothing(folder):
    good = stored_meeting()
    lose_the_database()
    for name, files in {
        "1700000000001-1": {"manifest.json": "{}", "transcript.json": '{"entries": []}'},
        "1700000000002-1": {"transcript.json": "{"},
        "1700000000003-1": {layout.MANIFEST: '{"version": 2}'},
    }.items():
        (folder / name).mkdir()
        for file, text in files.items():
            (folder / name / file).write_text(text)
    outcome = rebuilding.rebuild()
    assert (outcome.meetings, [*outcome.skipped]) == (
        [good],
        ["1700000000002-1", "1700000000003-1"],
    )


def test_a_recording_keeps_its_title_and_notes_from_the_start(folder):
    meeting = Meeting.begin("Call", Status.RECORDING)
    meeting.folder.mkdir(parents=True)
    (meeting.folder / "microphone.pcm").write_bytes(bytes(32_000))
    own_notes.save(meeting, "Typed meanwhile")
    lose_the_database()
    [found] = rebuilding.rebuild().meetings
    assert (found.title, found.own_notes) == ("Call", "Typed meanwhile")
    assert (found.state, found.duration_ms) == ("interrupted", 1000)


def test_a_queued_file_waits_for_the_rebuild(folder):
    uploads.receive(io.BytesIO(b"sound"), "Call.wav")
    lose_the_database()
    layout.set_uploads_aside()
    uploads.clear_unneeded()
    assert rebuilding.rebuild().uploads == 1
    path = folder / f"{layout.UPLOAD_PREFIX}{Upload.waiting().get().id}"
    assert path.read_bytes() == b"sound"


def test_the_owner_is_pointed_to_it_and_unfinished_work_resumes(scripted):
    app = scripted()
    done = imported(app, say(), "--title", "Kept")
    before = show(app, done)
    unfinished = app.data / "meetings/1700000000000-7"
    unfinished.mkdir()
    for source, samples in (("microphone", say()), ("system", silence(0.1))):
        (unfinished / f"{source}.pcm").write_bytes(encode(samples, "s16le"))
    (app.data / "hexsite.sqlite3").write_text("damaged" * 1000)
    assert "hex meetings rebuild" in app.run("meetings", "list").stderr
    (app.data / "hexsite.sqlite3").unlink()
    app("labs", "on", "meeting-finished-event")
    app.start(command="start")
    assert "files of 2 meetings" in app.log.read_text()
    assert "Kept" in app("meetings", "rebuild")
    assert show(app, done) == before
    assert once(app, unfinished.name)["entries"]
    eventually(lambda: not app.query("SELECT 1 FROM meetings_meeting WHERE NOT announced"))
    assert app.query("SELECT meeting_id FROM meetings_news") == [(unfinished.name,)]
