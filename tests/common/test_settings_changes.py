"""What the Settings page and `hex settings set` ask, keep and say."""

from datetime import timedelta
from html.parser import HTMLParser
from importlib import import_module

import pytest
from click.testing import CliRunner
from django.utils import timezone

from common.models import StoredSetting
from common.pages import secret_input
from dictation.models import HistoryEntry
from dictation.settings import HISTORY_DAYS
from hexsite.dashboard import owner
from hexsite.group import hex_command
from meetings import times
from meetings.models import Meeting, Status
from meetings.settings import NOTES, RETENTION
from streams.settings import LANGUAGE, MAX_STREAMS, MODEL

pytestmark = pytest.mark.django_db
PATH, KEY = "/dashboard/settings/", "sk-very-secret"


class Page(HTMLParser):
    """Sends back what a browser would, with some values changed."""

    def __init__(self, client, response=None):
        super().__init__()
        self.client, self.values, self.focus, self.agreement = client, {}, None, None
        self.html = (response or client.get(PATH)).text
        self.feed(self.html)

    def handle_starttag(self, tag, attributes):
        got = dict(attributes)
        if "autofocus" in got:
            self.focus = self.focus or got["name"]
        if tag in ("select", "textarea"):
            self._open = got["name"]
        elif tag == "option" and ("selected" in got or self._open not in self.values):
            self.values[self._open] = got["value"]
        elif tag == "input" and got["type"] != "checkbox":
            self.values[got["name"]] = got.get("value", "")
        elif tag == "input" and "checked" in got:
            self.values[got["name"]] = "on"
        elif got.get("name") == "agreed":
            self.agreement = {"agreed": got["value"]}

    def handle_data(self, data):
        if self.lasttag == "textarea":
            self.values.setdefault(self._open, data.strip())

    def save(self, changes=None):
        return Page(self.client, self.client.post(PATH, self.values | (changes or {}), follow=True))


@pytest.fixture
def open_page(client):
    client.defaults["HTTP_HOST"] = "127.0.0.1"
    client.force_login(owner.user())
    return lambda: Page(client)


@pytest.fixture
def old_things():
    for days in (3, 40, 400):
        ended = times.now_ms() - days * 86_400_000
        Meeting.objects.create(id=days, timestamp_ms=ended, ended_ms=ended, status=Status.COMPLETE)
    for days in (1, 3, 5):
        HistoryEntry.objects.create(text="Hello.", at=timezone.now() - timedelta(days=days))


def run(*arguments, answer=None):
    return CliRunner().invoke(hex_command.commands[arguments[0]], arguments[1:], input=answer)


def keep(number, unit):
    return {"meetings.retention_number": number, "meetings.retention_unit": unit}


@pytest.mark.parametrize(
    ("typed", "stored", "said"),
    [
        (
            "6m",
            "6m",
            "6 minutes. For months, write 6mo.\nThis deletes 3 meetings with their audio.",
        ),
        ("6mo", "6mo", "6 months.\nThis deletes 1 meeting with its audio."),
        ("14 Months", "14mo", "14 months."),
        ("2 weeks", "2w", "2 weeks.\nThis deletes 2 meetings with their audio."),
        ("500", "500d", "500 days."),
    ],
)
def test_a_script_is_told_what_was_understood(old_things, typed, stored, said):
    done = run("settings", "set", "meetings.retention", typed, "--yes")
    assert done.stderr == f"Meetings will be kept for {said}\n"
    assert (done.exit_code, done.stdout) == (0, "")
    assert RETENTION.get() == stored


@pytest.mark.parametrize(
    ("setting", "value", "loss"), [(RETENTION, "30d", "2 meetings"), (HISTORY_DAYS, 2, "2 dictat")]
)
def test_a_terminal_is_asked_before_anything_goes(old_things, monkeypatch, setting, value, loss):
    monkeypatch.setattr(import_module("common.commands.settings"), "_on_terminal", lambda: True)
    command, before = ("settings", "set", setting.key, str(value)), setting.get()
    declined = run(*command, answer="\n")
    assert (declined.exit_code, setting.get()) == (1, before)
    assert loss in declined.stderr
    for options, answer in (((), "y\n"), (("--yes",), None)):
        setting.set(before)
        assert (run(*command, *options, answer=answer).exit_code, setting.get()) == (0, value)


@pytest.mark.parametrize(
    ("setting", "value", "loss"),
    [(RETENTION, "30d", "2 meetings"), (HISTORY_DAYS, "off", "3 dictations")],
)
def test_a_script_deletes_nothing_unless_it_agrees(old_things, setting, value, loss):
    before = setting.get()
    for arguments, piped in (([value], "y\n"), (["-"], f"{value}\ny\n")):
        refused = run("settings", "set", setting.key, *arguments, answer=piped)
        assert f"would delete {loss}" in str(refused.exception)
        assert "--yes" in str(refused.exception)
        assert (refused.exit_code, setting.get()) == (1, before)
    assert run("settings", "set", setting.key, "500").exit_code == 0


def test_the_page_asks_about_the_very_change_that_it_saves(old_things, open_page):
    asked = open_page().save(keep("6", "mo") | {"dictation.history_days": "0"})
    assert "deletes 1 meeting with" in asked.html
    assert "deletes 3 dictations" in asked.html
    again = asked.save(asked.agreement | keep("6", "d"))
    assert "deletes 2 meetings" in again.html
    assert (RETENTION.get(), HISTORY_DAYS.get()) == ("forever", 7)
    assert "Saved." in again.save(again.agreement).html
    assert (RETENTION.get(), HISTORY_DAYS.get()) == ("6d", 0)


@pytest.mark.parametrize("number", ["", "0", "-3"])
def test_the_page_refuses_a_time_that_is_none(open_page, number):
    refused = open_page().save(keep(number, "w"))
    assert (refused.focus, RETENTION.get()) == ("meetings.retention_number", "forever")
    assert refused.values.items() >= keep(number, "w").items()


@pytest.mark.parametrize(("number", "unit"), [("36", "h"), ("6", "m"), ("1.5", "d"), ("2", "w")])
def test_any_stored_retention_shows_truly_and_survives(old_things, open_page, number, unit):
    StoredSetting(RETENTION.key, number + unit).save()
    page = open_page()
    assert page.values.items() >= keep(number, unit).items()
    page.save({"streams.max_live": "2"})
    assert (RETENTION.get(), MAX_STREAMS.get()) == (number + unit, 2)


def test_a_key_outlasts_wrong_values_and_a_question(old_things, open_page):
    NOTES.url.set("https://old.invalid/v1")
    NOTES.key.set("old")
    first = open_page().save({"notes.key": KEY, "notes.url": "new.invalid"})
    second = first.save({"notes.url": "https://new.invalid/v1", "streams.max_live": "99"})
    asked = second.save({"streams.max_live": "2"} | keep("1", "d"))
    assert (first.focus, second.focus, NOTES.key.get()) == ("notes.url", "streams.max_live", "old")
    saved = asked.save(asked.agreement)
    assert NOTES.key.get() == KEY
    assert "was deleted" not in saved.html
    assert KEY not in first.html + second.html + asked.html + saved.html


def test_a_key_of_an_abandoned_form_is_not_saved(open_page):
    open_page().save({"notes.key": KEY, "streams.max_live": "99"})
    assert "Saved." in open_page().save().html
    assert NOTES.key.get() == ""


def test_a_key_that_a_restart_lost_is_asked_for_again(open_page):
    refused = open_page().save({"notes.key": KEY, "streams.max_live": "99"})
    secret_input._unsaved.clear()
    assert "Type it again" in refused.save({"streams.max_live": "2"}).html
    assert MAX_STREAMS.get() == 1


@pytest.mark.parametrize(
    ("on_page", "command", "said"),
    [
        ({"notes.url": "http://b.invalid"}, ("notes.url", "http://b.invalid"), "a.invalid was del"),
        ({"notes.key-remove": "on"}, ("notes.key", ""), "the API key is removed"),
    ],
)
def test_a_key_never_goes_without_a_word(open_page, on_page, command, said):
    for change in (
        lambda: open_page().save(on_page).html,
        lambda: run("settings", "set", *command).stderr,
    ):
        NOTES.url.set("http://a.invalid")
        NOTES.key.set(KEY)
        assert NOTES.url.set("http://a.invalid/v1") == []
        assert said in change()
        assert NOTES.key.get() == ""


@pytest.mark.parametrize("switch", [("settings", "set", "model"), ("models", "use")])
def test_a_model_that_lacks_the_language_warns_and_blocks_nothing(open_page, monkeypatch, switch):
    monkeypatch.setattr("streams.engine.models.store.ModelStore.installed", lambda *_: True)
    run("models", "use", "whisper_base", "--language", "JAPANESE")
    assert LANGUAGE.get() == "ja"
    assert "Parakeet v3 has no Japanese" in run(*switch, "parakeet_v3").stderr
    open_page().save({"streams.max_live": "2"})
    assert MAX_STREAMS.get() == 2


def test_the_page_lists_languages_by_name(open_page):
    MODEL.set("parakeet_v3")
    page = open_page()
    assert '<option value="de">German</option>' in page.html
    assert "has no language" in page.save({"language": "ja"}).html
    page.save({"language": "de"})
    assert LANGUAGE.get() == "de"
