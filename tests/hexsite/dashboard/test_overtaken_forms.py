"""A form that was left open never undoes a change made elsewhere."""

import re
from html.parser import HTMLParser

import pytest

from common.settings_registry import find
from dictation import style_edits
from dictation.settings import HISTORY_DAYS
from dictation.style_settings import APP_RULES, DEFAULT_STYLE, OWN_STYLES
from hexsite.dashboard import owner
from streams.settings import MAX_STREAMS, REMOTE_SERVICE

pytestmark = pytest.mark.django_db
SETTINGS, DICTATION = "/dashboard/settings/", "/dashboard/dictation/"
CONSENT = f"{SETTINGS}consent/remote/"
ELSEWHERE = "somewhere else"


class Form(HTMLParser):
    """The first form on a page that has `mark` in it, as a browser would send it."""

    def __init__(self, client, path, mark, reply=None):
        super().__init__()
        self.client, self.path, self.mark, self.values = client, path, mark, {}
        self.html = (reply or client.get(path)).text
        forms = re.findall("<form.*?</form>", self.html, re.DOTALL)
        self.feed(next((each for each in forms if mark in each), ""))

    def handle_starttag(self, tag, attributes):
        got = dict(attributes)
        self.name = got.get("name") or getattr(self, "name", "")
        if tag == "option" and ("selected" in got or self.name not in self.values):
            self.values[self.name] = got["value"]
        elif tag == "input" and (got.get("type") != "checkbox" or "checked" in got):
            self.values[self.name] = got.get("value", "on" if "checked" in got else "")

    def handle_data(self, data):
        if self.lasttag == "textarea":
            self.values.setdefault(self.name, data.strip())

    def send(self, changes=None, **more):
        reply = self.client.post(self.path, self.values | (changes or {}) | more, follow=True)
        return Form(self.client, self.path, self.mark, reply)


@pytest.fixture
def form(client):
    client.defaults["HTTP_HOST"] = "127.0.0.1"
    client.force_login(owner.user())
    return lambda path, mark: Form(client, path, mark)


def test_a_list_that_both_changed_is_not_saved_unasked(form):
    hosts = find("server.allowed_hosts")
    hosts.set("old.example")
    stale = form(SETTINGS, 'id="settings"')
    hosts.set("")
    HISTORY_DAYS.set(3)
    told = stale.send({hosts.key: "old.example new.example", MAX_STREAMS.key: "7"})
    assert "is now empty" in told.html
    assert (hosts.display(), told.values[HISTORY_DAYS.key]) == ("", "3")
    assert "Saved." in told.send().html
    assert "new.example" in hosts.display()
    assert (MAX_STREAMS.get(), HISTORY_DAYS.get()) == (7, 3)


def test_a_form_that_is_sent_twice_is_no_conflict(form):
    page = form(SETTINGS, 'id="settings"')
    for _ in range(2):
        assert "Saved." in page.send({MAX_STREAMS.key: "7", "remote.key": "sk-1"}).html


def test_a_key_is_not_given_to_a_host_that_the_page_did_not_show(form):
    REMOTE_SERVICE.url.set("https://first.example/v1")
    stale = form(SETTINGS, 'id="settings"')
    REMOTE_SERVICE.url.set("https://second.example/v1")
    told = stale.send({"remote.key": "sk-first"})
    assert (REMOTE_SERVICE.key.get(), "second" in told.values["remote.url"]) == ("", True)
    told.send()
    assert REMOTE_SERVICE.key.get() == "sk-first"


def test_a_key_that_was_replaced_is_not_removed(form):
    REMOTE_SERVICE.key.set("sk-old")
    stale = form(SETTINGS, 'id="settings"')
    REMOTE_SERVICE.key.set("sk-new")
    assert ELSEWHERE in stale.send({"remote.key-remove": "on"}).html
    assert REMOTE_SERVICE.key.get() == "sk-new"


def test_consent_is_neither_given_back_nor_moved(form):
    REMOTE_SERVICE.url.set("https://first.example/v1")
    stale = form(CONSENT, "Allow")
    form(CONSENT, "Allow").send(host="first.example")
    withdrawing = form(CONSENT, "Withdraw")
    withdrawing.send()
    assert ELSEWHERE in stale.send(host="first.example").html
    assert REMOTE_SERVICE.consent.get() == ""

    stale = form(CONSENT, "Allow")
    REMOTE_SERVICE.url.set("https://second.example/v1")
    assert ELSEWHERE in stale.send(host="first.example").html
    REMOTE_SERVICE.consent.set("second.example")
    assert ELSEWHERE in withdrawing.send().html
    assert REMOTE_SERVICE.consent.get() == "second.example"


def test_the_writing_options(form):
    stale = form(DICTATION, 'id="writing"')
    DEFAULT_STYLE.set("chat")
    stale.send({"styles.wait_seconds": "9"})
    assert ELSEWHERE in stale.send({"styles.default": "terminal"}).html
    assert DEFAULT_STYLE.get() == "chat"


@pytest.mark.parametrize("now", [{}, {"mail": "verbatim"}])
def test_a_rules_row(form, now):
    style_edits.set_rule("mail", "chat")
    stale = form(DICTATION, 'value="mail"')
    APP_RULES.set(now)
    for action in "save_rule", "remove_rule":
        stale.send(action=action)
        assert APP_RULES.get() == now
    assert ELSEWHERE in stale.send(action="save_rule").html


def test_adding_and_resetting_rules(form):
    style_edits.set_rule("slack", "prose")
    adding, resetting = form(DICTATION, "Add rule"), form(DICTATION, "reset_rules")
    style_edits.set_rule("mail", "chat")
    assert ELSEWHERE in resetting.send(action="reset_rules").html
    adding.send(action="save_rule", app="other", style="chat")
    told = adding.send(action="save_rule", app="Mail", style="terminal")
    assert APP_RULES.get() == {"slack": "prose", "mail": "chat", "other": "chat"}
    told.send(action="save_rule")
    assert APP_RULES.get()["mail"] == "terminal"


def test_a_style_of_ones_own(form):
    style_edits.save_style("formal", "prose", "One\nTwo")
    removing = form(DICTATION, "remove_style")
    stale = form(DICTATION, 'name="was" value="formal"')
    style_edits.save_style("formal", "prose", "Theirs")
    stale.send(base="chat", instruction="One\r\nTwo")
    assert ELSEWHERE in removing.send().html
    told = stale.send(instruction="Mine")
    assert OWN_STYLES.get() == {"formal": {"base": "chat", "instruction": "Theirs"}}
    assert "Theirs" in told.html
    told.send()
    assert OWN_STYLES.get() == {"formal": {"base": "chat", "instruction": "Mine"}}

    style_edits.remove_style("formal")
    said = stale.send(instruction="Kept").html
    assert (OWN_STYLES.get(), "was removed" in said, ">Kept<" in said) == ({}, True, True)
