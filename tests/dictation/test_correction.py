"""Correcting a dictation in History."""

import html
import json
import re
from datetime import timedelta

import pytest
from axe_playwright_python.sync_playwright import Axe
from django.contrib.auth.models import User
from django.contrib.sessions.models import Session
from django.utils import timezone
from playwright.sync_api import expect

from dictation.models import HistoryEntry
from streams import term_lines, terms
from streams.models import Term
from tests.support.hex import eventually
from tests.support.sockets import Socket
from tests.support.speech import say
from tests.support.visitor import Visitor

HISTORY = "/dashboard/history/"
HEARD, TYPED, RIGHT = "Um, ask Rajish.", "Ask Rajish.", "Ask Rajesh."


@pytest.fixture
def owner(db, client):
    client.force_login(User.objects.create_superuser("owner"))
    return client


@pytest.fixture
def path(db):
    return f"{HISTORY}{HistoryEntry.objects.create(text=TYPED, verbatim=HEARD).id}/"


def first_offer(page):
    fields = re.findall(r'name="(offer|overwrites)" value="([^"]*)"', page)[:2]
    return {name: html.unescape(value) for name, value in fields}


def texts():
    return [(entry.text, entry.heard) for entry in HistoryEntry.objects.all()]


def vocabulary():
    return [*map(str, Term.objects.all())]


def test_history_shows_and_finds_the_correction(owner, path):
    saved = owner.post(f"{path}?q=ask", {"text": " Call\r\n<b>Zoe\u0308</b>\x1b. "})
    assert saved.url == f"{HISTORY}?q=ask"
    assert texts() == [("Call\n<b>Zoë</b>.", HEARD)]
    for address in f"{HISTORY}?q=zoe", f"{HISTORY}?q=rajish", path, f"{HISTORY}recent/":
        assert "Call\n&lt;b&gt;Zoë" in owner.get(address).text
    assert ">Corrected<" in owner.get(HISTORY).text
    owner.post(path, {"text": "", "restore": ""})
    assert texts() == [(TYPED, HEARD)]
    assert ">Corrected<" not in owner.get(HISTORY).text


def test_an_entry_of_the_first_release_keeps_its_text_as_what_was_heard(owner):
    path = f"{HISTORY}{HistoryEntry.objects.create(text=TYPED).id}/"
    for text in "Ask Rajash.", RIGHT:
        owner.post(path, {"text": text})
    assert texts() == [(RIGHT, TYPED)]
    assert "“Rajesh” when Hexsite hears “Rajish”" in owner.get(path).text


def test_pressing_twice_does_it_once(owner, path):
    for _ in range(2):
        page = owner.post(path, {"text": RIGHT, "initial-text": TYPED}, follow=True).text
    assert vocabulary() == []
    for _ in range(2):
        done = owner.post(path, first_offer(page), follow=True).text
        assert ("In your vocabulary" in done, "Nothing was added" in done) == (True, False)
    assert vocabulary() == ["Rajish → Rajesh"]


def test_an_entry_is_overwritten_only_if_the_page_said_so(owner, path):
    unwarned = owner.post(path, {"text": RIGHT}, follow=True).text
    terms.add([term_lines.parse("rajish -> Best,\nRaj")])
    warned = owner.post(path, first_offer(unwarned), follow=True).text
    assert "Nothing was added" in warned
    assert "overwrites “rajish → Best, Raj”" in warned
    assert vocabulary() == ["rajish → Best,\nRaj"]
    owner.post(path, first_offer(warned))
    assert vocabulary() == ["Rajish → Rajesh"]


def test_an_offer_adds_nothing_once_it_is_out_of_date_or_there_is_no_room(owner, path, monkeypatch):
    offer = first_offer(owner.post(path, {"text": RIGHT}, follow=True).text)
    with monkeypatch.context() as patch:
        patch.setattr(terms, "MAX_TERMS", 0)
        assert "entries at most" in owner.post(path, offer, follow=True).text
    owner.post(path, {"text": "Ask Rajash."})
    assert "changed meanwhile" in owner.post(path, offer, follow=True).text
    assert vocabulary() == []


@pytest.mark.parametrize(
    ("form", "why"),
    [
        ({"text": " \r\n"}, "be empty"),
        ({"text": "word " * 5000}, "characters at most"),
        ({"text": RIGHT, "initial-text": "Older"}, "somewhere else"),
    ],
)
def test_a_refused_text_stays_in_its_field(owner, path, form, why):
    page = owner.post(path, form).text
    assert (why in page, f"{form['text']}</textarea>" in page) == (True, True)
    assert texts() == [(TYPED, HEARD)]


def test_a_deleted_dictation_stays_deleted_and_leaves_no_text(owner, path):
    offer = first_offer(owner.post(path, {"text": RIGHT}, follow=True).text)
    owner.post(path, {"text": f"{RIGHT} Soon."})
    loaded = HistoryEntry.objects.get()
    owner.post(f"{HISTORY}forget/")
    loaded.correct("Late.")
    page = owner.post(path, {"text": "Mine."}).text
    assert ("no longer in History" in page, "Mine.</textarea>" in page) == (True, True)
    assert owner.get(path).url == owner.post(path, offer).url == HISTORY
    assert texts() == vocabulary() == []
    assert "Raj" not in str(Session.objects.get().get_decoded())


def test_a_dictation_that_is_too_old_cannot_be_opened(owner, path):
    HistoryEntry.objects.update(at=timezone.now() - timedelta(days=8))
    assert owner.get(path).url == HISTORY


def press(control):
    """After another key, since two quick presses of Enter count as one."""
    expect(control).to_be_visible()
    control.page.wait_for_load_state()
    control.press("Shift")
    control.press("Enter")


def test_the_page_by_keyboard(scripted, open_dashboard):
    server = scripted().start()
    insert = "INSERT INTO devices_historyentry (at, text, app, delivered, problem)"
    insert += " VALUES (datetime('now'), ?, '', 1, '')"
    server.query(insert, f"Hi,\n{TYPED}")
    page = open_dashboard(server, "History")
    page.context.add_init_script(Axe().axe_script)
    page.set_viewport_size({"width": 360, "height": 700})
    press(page.get_by_role("link", name="Correct"))
    expect(page.get_by_label("Text")).to_be_focused()
    page.wait_for_load_state()
    page.keyboard.press("Control+a")
    page.keyboard.type(f"Hi,\n{RIGHT}")
    server.query(insert, "A newer one.")
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.get_by_role("button", name="Add to vocabulary")).to_be_visible()
    page.wait_for_load_state()
    assert page.evaluate("async () => (await axe.run({preload: false})).violations") == []
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    press(page.get_by_role("button", name="Add to vocabulary"))
    expect(page.get_by_role("link", name="In your vocabulary")).to_be_visible()
    press(page.get_by_role("link", name="Back to History"))
    press(page.locator(".row", has_text="Corrected").get_by_role("button", name="Copy"))
    eventually(lambda: page.evaluate("navigator.clipboard.readText()") == f"Hi,\n{RIGHT}")


def test_one_press_makes_the_next_dictation_right(parakeet):
    owner = Visitor(parakeet).sign_in()
    headers = {"Origin": f"http://127.0.0.1:{parakeet.port}", **owner.headers}
    meant = "Please ask Siobhán about the Zyntrix account."

    def history():
        return [entry["text"] for entry in json.loads(parakeet("history", "--json"))]

    def dictate():
        before = history()
        with Socket(parakeet, None, "/dashboard/microphone/", headers) as microphone:
            microphone.speak(say("Please ask Shivon about the Zentrix account."))
            microphone.op("end")
            while microphone.event()["type"] != "final":
                pass
        return eventually(lambda: (now := history()) != before and now[0])

    assert dictate() != meant
    [(entry_id,)] = parakeet.query("SELECT id FROM devices_historyentry")
    owner.submit(path := f"{HISTORY}{entry_id}/", text=meant)
    assert history() == [meant]
    for promise in re.findall(r'name="offer" value="([^"]*)"', owner.request(path).body.decode()):
        owner.submit(path, offer=html.unescape(promise))
    # The server looks for changes four times a second, and before it answers this.
    parakeet.control("status")
    assert dictate() == meant
