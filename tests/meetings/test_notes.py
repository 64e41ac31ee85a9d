import json
import signal
import subprocess
import threading
from contextlib import closing

import pytest
from playwright.sync_api import expect

from meetings.chat import answers
from tests.support.hex import Hex, eventually
from tests.support.meetings import Feed, imported, jobs, once, show
from tests.support.service import FakeService, chat_reply
from tests.support.speech import join, say, silence

NOTES = {"title": "Folder plans", "summary": "Short.\n\nDecisions:\n- Bring the quokka"}


@pytest.fixture
def service():
    with FakeService(lambda body: chat_reply(json.dumps(NOTES))) as service:
        yield service


def test_notes_follow_the_transcript_and_a_failure_touches_neither(scripted, service):
    app = scripted({"common.outbound.retries.PAUSES_SECONDS": [0]})
    app.store("labs.meeting_finished_event", True)
    app.store("notes.automatic", True)
    app("settings", "set", "notes.url", service.url)
    app("settings", "set", "notes.key", "-", stdin=b"sk-secret\n")
    app("settings", "set", "privacy.never_online", "on")
    with closing(Feed(app.start(command="start"))) as feed:
        meeting = imported(app, say())
        assert [next(feed), next(feed)] == [
            ("meeting.finished", meeting),
            ("meeting.notes", meeting),
        ]
        first = show(app, meeting)
        assert first["notes"].items() > NOTES.items()
        assert first["meeting"]["title"] == "Folder plans"
        assert meeting in app("meetings", "search", "quokka")
        app("meetings", "notes", meeting)
        assert next(feed) == ("meeting.notes", meeting)
    second = show(app, meeting)
    assert second["notes"]["generated_at_ms"] > first["notes"]["generated_at_ms"]
    path, headers, body = service.requests[0]
    assert (path, headers["Authorization"]) == ("/v1/chat/completions", "Bearer sk-secret")
    assert b"Speaker 1: scripted words" in body
    service.answer = lambda body: (500, {})
    assert "answered 500" in app.run("meetings", "notes", meeting).stderr
    assert show(app, meeting) == second
    assert "sk-secret" not in app("settings", "list") + app.log.read_text()


def test_a_long_meeting_is_summarized_in_parts(scripted, service):
    app = scripted()
    app.set(notes__url=service.url, notes__automatic="on")
    app.script(text="word " * 900)
    assert show(app, imported(app, join(*[say(), silence(1)] * 6)))["notes"]["title"]
    asked = [json.loads(body)["messages"][1]["content"] for _, _, body in service.requests]
    assert [part.count("word") for part in asked] == [1800, 1800, 1800, 0]


def test_hung_requests_can_be_cancelled_and_hold_up_no_other(app, service, open_dashboard):
    released, answer = threading.Event(), service.answer
    service.answer = lambda body: (b"hang" in body and released.wait(), answer(body))[1]
    app.store("notes.url", service.url)
    app.store("notes.automatic", True)
    app.script(text="hang")
    hung = imported(app, say())
    eventually(lambda: service.requests)
    app.script()
    other = imported(app, say())
    eventually(lambda: once(app, other)["notes"])

    page = open_dashboard(app)
    page.goto(f"{page.url}meetings/{hung}/")
    expect(page.locator("#notes")).to_contain_text("Being written")
    page.get_by_role("button", name="Cancel").click()
    expect(page.get_by_role("button", name="Write notes")).to_be_visible()

    def command_that_hangs():
        before = len(service.requests)
        command = app.spawn("meetings", "notes", hung, stderr=subprocess.PIPE)
        eventually(lambda: len(service.requests) > before)
        return command

    with command_that_hangs() as command:
        app("meetings", "cancel-notes", hung)
        assert b"was cancelled" in command.stderr.read()
    with command_that_hangs() as command:
        command.send_signal(signal.SIGINT)
        assert command.stderr.read().strip() == b"Aborted!"
    assert not {"waiting", "running"} & {*jobs(app, "notes")}
    page.get_by_role("button", name="Write notes").click()
    expect(page.locator("#notes")).to_contain_text("Being written")
    released.set()
    expect(page.get_by_role("heading", level=1)).to_have_text("Folder plans")
    assert len(service.requests) == 5

    service.answer = lambda body: (429, {}, ("Retry-After", "120"))
    page.get_by_role("button", name="Write again").click()
    expect(page.locator("#notes")).to_contain_text("wait of 120 s. The notes carry on at")


def test_a_change_while_the_card_is_on_its_way_is_shown(app, open_dashboard):
    def overtaken(route):
        answer = route.fetch()
        if "First" in answer.text():
            page.evaluate("window.told = false")
            app.query("UPDATE meetings_job SET problem = 'Second'")
            eventually(lambda: page.evaluate("told"))
        route.fulfill(response=answer)

    meeting = once(app, imported(app, say()))["meeting"]["id"]
    page = open_dashboard(app)
    page.add_init_script("addEventListener('database-changed', () => (window.told = true), true)")
    page.route("**/notes/card/*", overtaken)
    page.goto(f"{page.url}meetings/{meeting}/")
    page.wait_for_function("() => window.told")
    app.query("UPDATE meetings_job SET kind = 'notes', state = 'failed', problem = 'First'")
    expect(page.locator("#notes")).to_contain_text("Second")
    page.unroute_all(behavior="wait")


def test_another_computer_needs_consent_and_no_lock(app, open_dashboard):
    meeting = imported(app, say())
    once(app, meeting)
    assert "notes.url" in app.run("meetings", "notes", meeting).stderr
    app("settings", "set", "notes.url", "https://notes.invalid/v1")
    app("settings", "set", "notes.key", "sk-secret")
    assert "notes.invalid needs your consent" in app.run("meetings", "notes", meeting).stderr
    page = open_dashboard(app, "Settings")
    assert "sk-secret" not in page.content()
    page.get_by_label("Never go online").check()
    page.get_by_role("button", name="Save").click()
    page.get_by_role("link", name="Review consent").click()
    page.get_by_role("button", name="Allow sending to notes.invalid").click()
    expect(page.locator("#chat-service")).to_contain_text("You allow sending")
    assert "never go online" in app.run("meetings", "notes", meeting).stderr
    assert app("settings", "get", "notes.key") == "(set)"
    app("settings", "set", "notes.url", "https://other.invalid/v1")
    app("settings", "set", "privacy.never_online", "off")
    assert "other.invalid needs your consent" in app.run("meetings", "notes", meeting).stderr


def test_the_lock_stops_model_downloads(tmp_path, service):
    away = {
        "HEX_MODELS_DIR": tmp_path / "models",
        "HF_HUB_CACHE": tmp_path,
        "HF_ENDPOINT": service.url,
    }
    with Hex(tmp_path, **away) as hex:
        hex("settings", "set", "privacy.never_online", "on")
        assert "never go online" in hex.run("models", "prepare", "whisper_tiny").stderr
        hex.start(ready=False)
        eventually(lambda: "never go online" in hex.control("status").json["problem"])
    assert service.requests == []


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        ('Sure!\n```json\n{"title": "T", "summary": "a\nb"}\n```', ("T", "a\nb")),
        ('{"title": "T", "summary": "S", "action_items": ["x"]}', ("T", "S\n\nAction items:\n- x")),
        ("# T\n\nS {x}", ("T", "S {x}")),
        ("Just prose.", ("", "Just prose.")),
        ("[00:10] We use {} in code.", ("", "[00:10] We use {} in code.")),
        ("```markdown\n# T\nS\n```", ("T", "S")),
        ('{"Title": null, "Summary": ["a", "b"]} Enjoy {it}!', ("", "Summary:\n- a\n- b")),
        ('{"summary": {"decisions": ["x"], "risks": []}}', ("", "Summary:\n- decisions: x")),
    ],
)
def test_answers_as_models_give_them(answer, expected):
    notes = answers.read(answer)
    assert (notes.title, notes.markdown) == expected
