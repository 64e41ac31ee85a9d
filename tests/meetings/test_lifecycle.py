"""Importing, failing, deleting and announcing. The recognizer is scripted, to time its faults."""

import json
import signal
import time
from contextlib import closing

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.support.hex import eventually
from tests.support.meetings import Feed, all_news, imported, listed, once, show
from tests.support.speech import encode, say, silence


@pytest.fixture
def app(app):
    app("labs", "on", "meeting-finished-event")
    return app


@pytest.fixture
def own_app(scripted):
    """Not started yet, and free to be stopped."""
    app = scripted()
    app.store("labs.meeting_finished_event", True)
    return app


def test_the_finished_event_and_its_one_subscriber(app):
    first = app.events("/meetings/events")
    assert app.get("/meetings/events").refusal == (409, "subscriber-busy")
    meeting = imported(app, say())
    assert next(first) == {"type": "meeting.finished", "id": meeting}
    assert show(app, meeting)["meeting"]["transcript_source"] == "final"
    first.close()
    feed = Feed(app)
    missed = imported(app, say())
    assert next(feed) == ("meeting.finished", missed)
    second = app.events("/meetings/events")
    app("labs", "off", "meeting-finished-event")
    assert (list(second), next(feed)) == ([], None)
    assert app.get("/meetings/events").refusal == app.get("/events").refusal == (404, "labs-off")
    assert "meeting-finished-event  off" in app("labs", "list")


def test_an_import_without_the_app_is_announced_at_the_next_start(own_app):
    app = own_app
    with closing(Feed(app.start())) as feed:
        before = time.time() * 1000
        meeting = imported(app, say(), "--title", "Alone")
    described = show(app, meeting)["meeting"]
    assert (described["status"], described["title"]) == ("complete", "Alone")
    ended = described["timestamp_ms"] + described["duration_ms"]
    assert before <= ended == int(meeting.split("-")[0]) <= time.time() * 1000
    app.stop()
    with closing(Feed(app.start(command="start"), feed.last_id)) as later:
        assert next(later) == ("meeting.finished", meeting)
    assert app.get("/events", headers={"Last-Event-ID": "x:y"}).status == 400


def test_a_failure_sends_nothing_and_can_be_retried(app):
    app.script(fail=True)
    meeting = imported(app, say())
    failed = once(app, meeting, "failed")["meeting"]
    assert (failed["transcript_source"], len(failed["warnings"])) == ("missing", 1)
    app.script()
    assert all_news(app) == []
    app("meetings", "retry", meeting)
    assert once(app, meeting)["meeting"]["warnings"] == []
    assert "Only a failed meeting" in app.run("meetings", "retry", meeting).stderr


def test_trying_again_keeps_the_lines_and_their_edits_also_if_it_fails(app):
    app.script(text="Before the fault.")
    meeting = once(app, imported(app, say()))["meeting"]["id"]
    app("meetings", "edit", meeting, "00:01", "Before the wombat.")
    # As if the model had failed halfway through.
    track = encode(np.concatenate([say(), silence(2), say()]), "s16le")
    (app.data / "meetings" / meeting / "microphone.pcm").write_bytes(track)
    app.query("UPDATE meetings_entry SET source = 'microphone' WHERE meeting_id = ?", meeting)
    app.query("UPDATE meetings_meeting SET status = 'failed' WHERE id = ?", meeting)

    def lines(status):
        app("meetings", "retry", meeting)
        return [entry["text"] for entry in once(app, meeting, status)["entries"]]

    app.script(fail=True)
    assert lines("failed") == ["Before the wombat."]
    assert meeting in app("meetings", "search", "wombat")
    app.script(text="After it.")
    assert lines("complete") == ["Before the wombat.", "After it."]


def test_recovery_waits_while_meetings_are_off_and_outlasts_a_model_switch(own_app):
    app = own_app
    app.script(stall=True)
    meeting = imported(app.start(command="start"), say())
    assert show(app, meeting)["meeting"]["status"] == "transcribing"
    app.stop(signal.SIGKILL)
    app("settings", "set", "meetings.enabled", "off")
    assert show(app.start(command="start"), meeting)["meeting"]["status"] == "interrupted"
    app("settings", "set", "meetings.enabled", "on")
    once(app, meeting, "transcribing")
    app("models", "use", "whisper_tiny")
    app.script()
    assert len(once(app, meeting)["entries"]) == 1


def test_deleting_and_retention_leave_nothing_behind(own_app):
    app = own_app
    (app.data / "meetings/from-another-app").mkdir(parents=True)
    app.script(text="A zanzibar secret")
    deleted, expired = imported(app, say()), imported(app, say())
    app("meetings", "delete", deleted)
    assert expired in app("meetings", "search", "zanzibar")
    app.script(stall=True)
    app("meetings", "delete", imported(app.start(command="start"), say()))
    app("settings", "set", "meetings.retention", "1s", "--yes")
    eventually(lambda: listed(app)["meetings"] == [])
    assert app("meetings", "search", "zanzibar") == ""
    assert [path.name for path in (app.data / "meetings").iterdir()] == ["from-another-app"]
    files = list(app.data.glob("hexsite.sqlite3*"))
    eventually(lambda: not any(b"zanzibar" in path.read_bytes() for path in files))


def test_the_command_renames_a_meeting_and_its_files(app):
    meeting = once(app, imported(app, say()))["meeting"]["id"]
    app("meetings", "rename", "latest", " Büro\nplans ")
    assert show(app, meeting)["meeting"]["title"] == "Büro plans"
    assert "Büro plans" in (app.data / "meetings" / meeting / "transcript.md").read_text()


def test_a_rename_that_a_kill_cut_short_reaches_the_markdown_at_the_next_start(own_app):
    app = own_app
    meeting = imported(app, say())
    folder = app.data / "meetings" / meeting
    app.query("UPDATE meetings_meeting SET given_title = 'Renamed', files_stale = 1")
    (folder / ".transcript.md.half").write_text("# Ren")
    app.start()
    assert (folder / "transcript.md").read_text().startswith("# Renamed\n")
    assert list(folder.glob(".*")) == []


def test_what_is_not_audio_makes_no_meeting(own_app):
    app = own_app
    for content in (b"minutes", encode(silence(0.1))[:78]):
        refused = app.run("meetings", "import", "-", stdin=content)
        assert (refused.returncode, refused.stdout, refused.stderr.count("\n")) == (1, "", 1)
    assert listed(app)["meetings"] == list((app.data / "meetings").iterdir()) == []


def test_upload_search_rename_export_and_delete_on_the_pages(app, open_dashboard):
    app.script(text="<script>alert(1)</script> 广州市房地产中介协会")
    page = open_dashboard(app, "Meetings")
    video = encode(say(), "mp4", "aac", 44100, "stereo")
    page.set_input_files("#file", {"name": "Call.mp4", "mimeType": "video/mp4", "buffer": video})
    page.get_by_role("link", name="Call", exact=True).click()
    expect(page.locator(".lines")).to_contain_text("<script>alert(1)</script>")
    expect(page.get_by_role("button", name="Play", exact=True)).to_be_visible()
    page.get_by_role("button", name="Rename").click()
    page.get_by_label("Title").fill("Büro")
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("Büro")
    page.get_by_text("Export", exact=True).click()
    with page.expect_download() as download:
        page.get_by_role("link", name="JSON").click()
    assert json.loads(download.value.path().read_bytes()) == show(app, "latest")
    page.get_by_role("link", name="Meetings").click()
    page.get_by_role("searchbox").fill("房地产")
    page.get_by_role("button", name="Search").click()
    page.locator(".match a").click()
    page.get_by_role("button", name="Delete").click()
    expect(page.locator("#meetings")).to_contain_text("No meetings yet")


def test_trying_again_from_the_page(app, open_dashboard):
    app.script(fail=True)
    meeting = imported(app, say())
    once(app, meeting, "failed")
    app.script()
    page = open_dashboard(app)
    page.goto(f"{page.url}meetings/{meeting}/")
    page.get_by_role("button", name="Try again").click()
    assert once(app, meeting)["entries"]


def test_a_meeting_waits_for_a_database_that_takes_nothing(scripted):
    app = scripted({"meetings.runner.AGAIN_SECONDS": 0.2}).start(command="start")
    fail = "SELECT RAISE(ABORT, 'database or disk is full')"
    app.query(f"CREATE TRIGGER no_room BEFORE INSERT ON meetings_entry BEGIN {fail}; END")
    meeting = imported(app, say())
    eventually(lambda: "will be tried again" in app.log.read_text())
    app.query("DROP TRIGGER no_room")
    assert len(once(app, meeting)["entries"]) == 1
