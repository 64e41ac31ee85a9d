"""Files that are dropped on the dashboard. The recognizer is scripted, to hold them up."""

import io
import signal
import tempfile
import threading

import pytest
from django.core.handlers.asgi import ASGIRequest
from playwright.sync_api import expect

from meetings.models import Kind, Meeting, Status, Upload, root
from meetings.pages import files
from meetings.work import importing, uploads
from tests.support.hex import eventually
from tests.support.jobs import perform
from tests.support.meetings import listed, start_job
from tests.support.scripted import TEXT
from tests.support.speech import encode, join, say, silence
from tests.support.visitor import Visitor

HOSTILE = '<b>"a".wav'
WOULD_WARN = "!dispatchEvent(new Event('beforeunload', {cancelable: true}))"


def file(name, content=None):
    return {"name": name, "mimeType": "audio/wav", "buffer": content or encode(say())}


def post(server, path, content):
    owner = Visitor(server).sign_in()
    token = owner.csrf("/dashboard/")
    headers = {**owner.headers, "X-CSRFToken": token, "Origin": f"http://127.0.0.1:{server.port}"}
    return server.request("POST", path, content, token=None, headers=headers)


@pytest.fixture
def upload(transactional_db, settings, tmp_path, monkeypatch):
    settings.DATA_DIR = tmp_path
    # Unlike a file, the database in memory refuses a poll while the decoding thread writes.
    monkeypatch.setattr("meetings.jobs.POLL_SECONDS", None)
    return uploads.receive(io.BytesIO(encode(silence(3))), "Call.wav")


def test_decoding_leaves_only_the_meeting(upload):
    perform(Kind.IMPORT)
    meeting = Upload.objects.get().meeting
    assert (meeting.title, meeting.duration_ms) == ("Call", 3000)
    assert list(root().iterdir()) == [meeting.folder]


def test_quitting_keeps_the_file_for_the_next_start(upload):
    stopped = threading.Event()
    stopped.set()
    uploads._decode(start_job(upload.jobs.get()), upload, stopped)
    assert (list(Upload.waiting()), Meeting.objects.count()) == ([upload], 0)
    perform(Kind.IMPORT)
    assert Meeting.objects.get().duration_ms == 3000


def test_cancelling_during_decoding_leaves_nothing(upload, monkeypatch):
    monkeypatch.setattr(importing, "make_durable", lambda _: uploads.cancel(upload))
    perform(Kind.IMPORT)
    assert (Upload.objects.count(), Meeting.objects.count(), list(root().iterdir())) == (0, 0, [])


def test_a_late_cancel_and_hiding_keep_the_result(upload):
    perform(Kind.IMPORT)
    Meeting.objects.update(status=Status.COMPLETE)
    uploads.cancel(upload)
    assert Upload.objects.count() == 1
    uploads.clear_finished()
    assert (Upload.objects.count(), Meeting.objects.count()) == (0, 1)


def test_files_outlast_a_kill_and_keep_their_order_with_meetings_off(scripted):
    app = scripted()
    app.store("meetings.enabled", False)
    app.script(stall=True)
    app.start(command="start")
    # An import starts its length before now, so by their starts these are in another order.
    for name, seconds in ("short", 0), ("long", 20), ("middle", 10):
        content = encode(join(say(), silence(seconds)))
        assert post(app, f"/dashboard/meetings/files/upload/?name={name}", content).status == 202
    app.stop(signal.SIGKILL)
    app.script()
    app.start(command="start")
    eventually(lambda: [m["status"] for m in listed(app)["meetings"]] == ["complete"] * 3)
    tables = "meetings_entry e JOIN meetings_meeting m ON m.id = meeting_id"
    order = app.query(f"SELECT given_title FROM {tables} GROUP BY m.id ORDER BY min(e.id)")
    assert order == [("short",), ("long",), ("middle",)]


def test_the_queue_on_home(server, open_dashboard):
    server.script(stall=True)
    page = open_dashboard(server)
    rows, stages = page.locator("#files .file"), page.locator("#files .state")
    page.set_input_files("#file", [file(HOSTILE), file("diary.txt", b"Dear diary"), file("b.wav")])
    page.set_input_files("#file", file("c.wav"))
    expect(rows.locator(".name")).to_have_text([HOSTILE, "diary.txt", "b.wav", "c.wav"])
    expect(page.locator("#sending li")).to_have_count(0)
    assert not page.evaluate(WOULD_WARN)

    page.reload()
    expect(stages).to_contain_text(["Transcribing", "not an audio", "Waiting", "Waiting"])
    rows.nth(2).get_by_role("button", name="Cancel").press("Enter")
    expect(rows).to_have_count(3)
    expect(page.get_by_role("link", name="c.wav")).to_be_focused()
    server.script()
    expect(page.locator(".preview")).to_have_text([TEXT, TEXT])
    assert {each["title"] for each in listed(server)["meetings"]} == {'<b>"a"', "c"}

    done = rows.filter(has_text="c.wav")
    done.get_by_role("button", name="Copy").click()
    expect(done.get_by_role("button", name="Copied")).to_be_visible()
    assert page.evaluate("navigator.clipboard.readText()") == TEXT
    for label, name in ("Text", "c.txt"), ("SRT", "c.srt"), ("VTT", "c.vtt"):
        with page.expect_download() as download:
            done.get_by_role("link", name=label).press("Shift")
            done.get_by_role("link", name=label).press("Enter")
        assert download.value.suggested_filename == name
        assert TEXT in download.value.path().read_text()

    done.get_by_role("button", name="Delete").click()
    expect(rows).to_have_count(2)
    page.get_by_role("button", name="Remove").click()
    expect(rows).to_have_count(1)
    page.get_by_role("button", name="Hide finished files").click()
    expect(page.locator("#recent-meetings h3")).to_have_text(['<b>"a"'])
    expect(rows).to_have_count(0)


def test_leaving_warns_until_the_bytes_have_arrived(server, open_dashboard):
    server.script(fail=True)
    page, held = open_dashboard(server, "Meetings"), []
    page.route("**/upload/?*", lambda route: held.append(route))
    with page.expect_request("**/upload/?*"):
        page.set_input_files("#file", [file("a.wav"), file("b.wav")])
    assert page.evaluate(WOULD_WARN)
    page.locator("#sending li", has_text="b.wav").get_by_role("button", name="Cancel").click()
    held[0].continue_()
    expect(page.locator("#files .problem")).to_contain_text("Transcription failed")
    assert not page.evaluate(WOULD_WARN)

    server.script()
    page.get_by_role("button", name="Try again").click()
    expect(page.locator(".file")).to_have_count(0)
    expect(page.locator("#meetings a.title")).to_have_text(["a"])
    assert len(held) == 1


def test_home_shows_recent_dictations_unless_history_is_off(app):
    owner, columns = Visitor(app).sign_in(), "at, text, app, delivered, problem"
    app.query(f"INSERT INTO devices_historyentry ({columns}) VALUES (datetime(), '<i>', '', 1, '')")
    home = owner.request("/dashboard/").body.decode()
    assert home.index("&lt;i&gt;") < home.index("Recent meetings") < home.index('id="status"')
    app.store("dictation.history_days", 0)
    home = owner.request("/dashboard/").body.decode()
    assert "History is off" in home
    assert "&lt;i&gt;" not in home


def test_a_browser_that_leaves_while_its_file_is_stored_loses_nothing(upload, monkeypatch):
    content, store = encode(silence(2)), uploads.receive
    with tempfile.SpooledTemporaryFile() as body:
        body.write(content)
        body.seek(0)
        # Django closes the body when the browser leaves.
        monkeypatch.setattr(uploads, "receive", lambda *given: body.close() or store(*given))
        reply = files.receive(ASGIRequest({"method": "POST", "path": "/"}, body))
    assert reply.status_code == 202
    perform(Kind.IMPORT, upload=Upload.objects.last())
    assert Meeting.objects.get().duration_ms == 2000
