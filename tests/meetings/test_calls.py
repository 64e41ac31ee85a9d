"""Pausing, bookmarks and own notes."""

import asyncio
from types import SimpleNamespace
from unittest.mock import AsyncMock, Mock

import numpy as np
import pytest
from click.testing import CliRunner
from playwright.sync_api import expect

from meetings import queries, tracks
from meetings.commands import meetings
from meetings.corrections import own_notes
from meetings.errors import Conflict, MeetingError
from meetings.models import MICROPHONE, Meeting, Status
from meetings.work import recording
from tests.support.hex import eventually
from tests.support.meetings import imported, once, stored_meeting
from tests.support.speech import silence

SECOND = 16_000


def command(*arguments, stdin=None):
    return CliRunner().invoke(meetings, arguments, stdin, catch_exceptions=False).stdout


def test_a_pause_closes_the_sources_and_leaves_silence_but_no_warning_of_it(tmp_path, monkeypatch):
    clock, listeners = SimpleNamespace(monotonic=Mock(return_value=0)), set()
    microphone = Mock(listen=listeners.add, leave=listeners.discard, opened=AsyncMock())
    speakers = Mock(settled=AsyncMock())
    monkeypatch.setattr(recording, "time", clock)
    monkeypatch.setattr(recording, "Capture", Mock(return_value=speakers))

    def sound_until(second, level):
        clock.monotonic.return_value = second
        for listener in listeners:
            listener.on_audio(np.full(SECOND, level, np.float32))

    async def record():
        call = recording.Recording(tmp_path / "meeting", microphone)
        await call.open()
        running = asyncio.create_task(call.run())
        sound_until(1, 0.5)
        sound_until(2, 0)
        call.pause()
        call.pause()
        speakers.stop.assert_called_once()
        sound_until(59, 0.5)
        assert call.troubles == [recording.PAUSED]
        assert call.warnings == ["The recording was paused at 00:02."]
        await call.resume()
        sound_until(60, 0)
        assert call.troubles == []
        sound_until(61, 0.5)
        await asyncio.sleep(0)
        call.stop()
        await running
        return call

    call = asyncio.run(record())

    track = np.frombuffer(tracks.raw(call.folder, MICROPHONE).read_bytes(), "<i2")
    assert track[SECOND // 2] == track[60 * SECOND + SECOND // 2] > 0
    assert np.count_nonzero(track) == 2 * SECOND
    assert call.warnings == ["The recording was paused from 00:02 to 00:59."]


@pytest.mark.django_db
def test_a_paused_meeting_keeps_its_status_and_can_be_bookmarked():
    meeting = Meeting.begin("", Status.RECORDING, 5000, in_pause=True)

    assert command("bookmark", "latest", "The\nprice") == "00:05 The price\n"

    assert len(queries.search("price")["results"]) == 1
    [listed] = queries.listing()["meetings"]
    assert (listed["status"], listed["paused"]) == ("recording", True)
    assert "paused" in command("list")
    meeting.jobs.update(worker="one that was killed")
    assert "paused" not in queries.describe(meeting)


@pytest.mark.django_db
def test_bookmarks_after_the_call_need_a_time_within_it():
    meeting = stored_meeting()
    for at_ms, reason in (None, "needs a time"), (61_000, "ends at 01:00"):
        with pytest.raises(MeetingError, match=reason):
            own_notes.add_bookmark(meeting, at_ms=at_ms)
    for offset in "0:30", "0:30", "10.5":
        command("bookmark", "latest", "--at", offset)
    assert command("bookmarks", "latest") == "00:10\n00:30\n"
    command("remove-bookmark", "latest", "00:10")
    assert command("bookmarks", "latest") == "00:30\n"


@pytest.mark.django_db
def test_own_notes_are_kept_as_typed_and_never_overwritten_unasked():
    meeting, blank = stored_meeting(), own_notes.version("")
    own_notes.save(meeting, "\r\n\tKiln \x1b\r\n", blank)
    assert meeting.own_notes == "\n\tKiln \n"
    assert len(queries.search("kiln")["results"]) == 1

    with pytest.raises(Conflict):
        own_notes.save(meeting, "From another tab", blank)
    with pytest.raises(MeetingError, match="at most"):
        own_notes.save(meeting, "a" * 100_001)

    assert meeting.own_notes == Meeting.objects.get().own_notes == "\n\tKiln \n"
    command("own-notes", "latest", "--set", "-", stdin="Café\r\n".encode("utf-16"))
    command("own-notes", "latest", "--add", "Tea")
    assert command("own-notes", "latest") == "Café\nTea\n"


def test_notes_that_could_not_be_saved_outlast_a_reload_and_a_conflict(app, open_dashboard):
    meeting = once(app, imported(app, silence(1)))["meeting"]["id"]
    page = open_dashboard(app)
    page.goto(f"{page.url}meetings/{meeting}/")
    field = page.get_by_role("textbox", name="Your notes")

    def stored():
        return app.query("SELECT own_notes FROM meetings_meeting")[0][0]

    app("meetings", "own-notes", meeting, "--add", "<b>One")
    expect(field).to_have_value("<b>One")
    page.route("**/own-notes/", lambda route: route.fulfill(body="no answer"))
    field.fill("<b>One\nMine")
    expect(page.get_by_text("could not save your notes")).to_be_visible()
    app("meetings", "own-notes", meeting, "--add", "Theirs")
    page.reload()
    expect(field).to_have_value("<b>One\nMine")
    page.unroute("**/own-notes/")
    field.press("Tab")
    expect(page.locator("#own-notes-conflict")).to_contain_text("Theirs")
    assert stored() == "<b>One\nTheirs"

    page.get_by_role("button", name="Keep both").click()
    eventually(lambda: stored() == "<b>One\nTheirs\nMine")
    expect(page.locator("#own-notes-state")).to_have_text("Saved")
