"""Notes and voices through the page and the commands, with a server."""

import json

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.hexsite.dashboard.test_accessibility import OPTIONS
from tests.support.meetings import imported, once
from tests.support.service import FakeService, chat_reply
from tests.support.speech import say


def saying(summary):
    return lambda body: chat_reply(json.dumps({"title": "Tests", "summary": summary}))


def test_notes_are_named_rewritten_brought_back_and_removed_in_place(app, open_dashboard):
    def press(name):
        button = page.get_by_role("button", name=name)
        # Any other key ends the time in which a second Enter counts as a double press.
        button.press("Shift")
        button.press("Enter")

    with FakeService(saying("Speaker 1 orders the tests.")) as service:
        app.store("notes.url", service.url)
        meeting = once(app, imported(app, say()))["meeting"]["id"]
        app("meetings", "own-notes", meeting, "--add", "Secret", "--use-own-notes")
        page = open_dashboard(app)
        page.context.add_init_script(Axe().axe_script)
        page.goto(f"{page.url}meetings/{meeting}/")
        card, audio = page.locator("#notes"), page.locator("audio").element_handle()
        press("Write notes")
        expect(card).to_contain_text("Speaker 1 orders")
        app("meetings", "rename-speaker", meeting, "1", "Ada")
        expect(card).to_contain_text("Ada orders")
        app("meetings", "edit", meeting, "00:01", "Other words.")
        expect(card).to_contain_text("may be out of date")
        page.get_by_label("Let the chat model use").uncheck()
        expect(card).to_contain_text("may have seen your own notes")

        service.answer = saying("Ada orders nothing.")
        press("Write again")
        expect(card).to_contain_text("orders nothing")
        expect(card.locator(".notice")).to_have_count(0)
        assert [b"Secret" in body for _, _, body in service.requests] == [True, False]
    assert page.evaluate("async options => (await axe.run(options)).violations", OPTIONS) == []
    press("Bring back the previous notes")
    expect(card).to_contain_text("Ada orders the tests")
    assert "orders nothing" in app("meetings", "restore-notes", meeting)
    expect(card).to_contain_text("orders nothing")
    press("Remove notes")
    expect(page.get_by_role("button", name="Write notes")).to_be_visible()
    assert "no previous notes" in app.run("meetings", "restore-notes", meeting).stderr
    assert audio.evaluate("audio => audio.isConnected")

    app.query("INSERT INTO meetings_voice VALUES (1, 'Ada', x'', 6000, '2026-01-01', NULL)")
    app.query("UPDATE meetings_speaker SET voice_id = 1")
    press("Edit Ada")
    expect(page.get_by_label("It is someone else")).to_be_visible()
    page.get_by_role("link", name="Voices").click()
    press("Rename Ada")
    page.get_by_label("Name", exact=True).fill("Ida")
    press("Save")
    expect(page.get_by_role("heading", name="Ida")).to_be_visible()
    assert "Ida" in app("meetings", "speakers", meeting)
