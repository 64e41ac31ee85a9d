"""A meeting's page, whose buttons may be pressed twice."""

import re

import pytest

from hexsite.dashboard import owner
from meetings import runtime, storage
from meetings.models import Kind, Status
from tests.support.idle_runtime import IdleRuntime
from tests.support.meetings import start_job, stored_meeting


@pytest.fixture
def app(monkeypatch):
    app = IdleRuntime()
    monkeypatch.setattr(runtime, "_current", app)
    return app


@pytest.fixture
def meeting(db, client, app):
    client.force_login(owner.user())
    return stored_meeting()


def press_twice(client, meeting, button, **form):
    """Returns the page that follows. The first press's page is never loaded."""
    for follow in (False, True):
        reply = client.post(f"/dashboard/meetings/{meeting.id}/{button}/", form, follow=follow)
    assert reply.status_code == 200
    assert not re.search(r"notice error(?![^>]* hidden)", reply.text)
    return reply.text


def test_every_button_of_a_deleted_meeting_leads_to_the_list(client, meeting):
    assert press_twice(client, meeting, "delete").count("The meeting is deleted.") == 1
    assert not meeting.folder.exists()
    for button in ("notes", "notes/cancel", "retry"):
        assert (
            client.post(f"/dashboard/meetings/{meeting.id}/{button}/").url == "/dashboard/meetings/"
        )
    refreshed = client.get(f"/dashboard/meetings/{meeting.id}/", headers={"HX-Request": "true"})
    assert refreshed["HX-Redirect"] == "/dashboard/meetings/"


def test_renaming_twice(client, meeting):
    press_twice(client, meeting, "title", text="Büro", expected=meeting.title)
    assert ">Büro</h1>" in client.get(f"/dashboard/meetings/{meeting.id}/").text


def test_an_unknown_address_is_none_of_the_pages(client, meeting):
    reply = client.get("/dashboard/nothing/")
    assert (reply.status_code, "Sign out" in reply.text) == (404, True)
    assert "aria-current" not in reply.text


def test_trying_again_twice_starts_one_transcription(client, meeting):
    storage.fail(meeting, "No engine.")
    assert "Transcribing" in press_twice(client, meeting, "retry")
    assert [job.kind for job in meeting.jobs.pending()] == [Kind.FINISH]


def test_notes_are_asked_for_once_and_can_be_cancelled(client, meeting):
    assert "Waiting" in press_twice(client, meeting, "notes", replaces="")
    start_job(meeting.job(Kind.NOTES), stage="It asks for a pause.")
    assert "It asks for a pause." in press_twice(client, meeting, "notes", replaces="")
    assert "Being written" not in press_twice(client, meeting, "notes/cancel")
    meeting.change(notes_at_ms=5)
    press_twice(client, meeting, "notes", replaces="")
    assert not meeting.wants(Kind.NOTES)


def test_a_recording_shows_its_warnings_and_follows_them(client, meeting):
    meeting.change(status=Status.RECORDING, warnings=["The microphone <b> is silent."])
    for path in ("", "updates/"):
        page = client.get(f"/dashboard/meetings/{meeting.id}/{path}").text
        assert "The microphone &lt;b&gt; is silent." in page
