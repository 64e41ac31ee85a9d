"""A meeting's form that was left open undoes nothing that was done elsewhere."""

import html
import re

import pytest

from hexsite.dashboard import owner
from meetings import runtime
from meetings.corrections import editing, own_notes, speakers
from meetings.models import Bookmark, Entry, Meeting, NamedBy, Speaker
from meetings.tracks import COMPRESSED
from tests.support.idle_runtime import IdleRuntime
from tests.support.meetings import stored_meeting


class Form:
    """A dialog's first form, which sends its fields as a browser would."""

    def __init__(self, client, url):
        self.client, self.url, self.page = client, url, client.get(url).text

    @property
    def fields(self):
        tags = re.findall(r"<input [^>]*>", self.page.partition("</form>")[0])
        found = [(dict(re.findall(r'(\w+)="(.*?)"', tag)), tag) for tag in tags]
        return {
            each["name"]: html.unescape(each.get("value", "on" if " checked" in tag else ""))
            for each, tag in found
            if each.get("type") not in ("checkbox", "radio") or " checked" in tag
        }

    def send(self, **changes):
        self.page = self.client.post(self.url, self.fields | changes).text
        return self.page


@pytest.fixture
def meeting(db, client, monkeypatch):
    monkeypatch.setattr(runtime, "_current", IdleRuntime())
    client.force_login(owner.user())
    meeting = stored_meeting("One.", "Two.")
    meeting.change(timestamp_ms=meeting.ended_ms, ended_ms=meeting.ended_ms + 60_000)
    (meeting.folder / COMPRESSED).touch()
    for entry in meeting.entries.all():
        speakers.reassign(entry, None)
    return meeting


@pytest.fixture
def open_form(client, meeting):
    return lambda path: Form(client, f"/dashboard/meetings/{meeting.id}/{path}/")


def test_a_name_is_saved_only_if_it_was_typed_and_over_another_only_when_told(open_form):
    speaker = Speaker.objects.first()
    idle, failing, typed = (open_form(f"speakers/{speaker.id}") for _ in range(3))
    speakers.rename(speaker, "Ada")
    assert idle.send() == ""
    assert "too little" in failing.send(remember="on")
    assert failing.fields["name"] == "Ada"
    assert "is now “Ada”" in typed.send(name="Bea")
    assert (typed.fields["name"], Speaker.objects.first().name) == ("Bea", "Ada")
    assert typed.send() == ""
    assert Speaker.objects.first().name == "Bea"


def test_only_the_guess_that_was_shown_is_confirmed(open_form):
    speaker = Speaker.objects.first()
    form = open_form(f"speakers/{speaker.id}")
    Speaker.objects.filter(id=speaker.id).update(name="Ada", named_by=NamedBy.VOICE)
    assert form.send() == ""
    assert "is now" in form.client.post(form.url, {"confirm": "", "name_was": "Bea"}).text
    assert Speaker.objects.first().recognized


def test_a_bookmarks_label(open_form, meeting):
    mark = own_notes.add_bookmark(meeting, "Old", 0)
    idle, typed, removing, late = (open_form(f"bookmarks/{mark.id}") for _ in range(4))
    own_notes.label_bookmark(meeting, mark.id, "New")
    assert idle.send() == ""
    assert "is now" in typed.send(label="Mine")
    assert "is now" in removing.send(remove="yes")
    assert (typed.fields["label"], Bookmark.objects.get().label) == ("Mine", "New")
    assert removing.send(remove="yes") == ""
    assert "&lt;i&gt;Mine</blockquote>" in late.send(label="<i>Mine")


def test_bookmarks_that_have_become_alike_take_no_third(meeting):
    first = own_notes.add_bookmark(meeting, "Label", 0)
    own_notes.add_bookmark(meeting, "", 0)
    own_notes.label_bookmark(meeting, first.id, "")
    assert own_notes.add_bookmark(meeting, "", 0) == first


def test_a_line_that_was_given_away_meanwhile(open_form):
    first, second = Entry.objects.all()
    form = open_form(f"lines/{first.id}/speaker")
    speakers.reassign(first, second.said_by)
    assert "somewhere else" in form.send(speaker="new")
    assert Speaker.objects.count() == 1


def test_finding_speakers_keeps_the_option_that_was_left_alone(open_form, meeting):
    form = open_form("speakers")
    speakers.request(meeting, shared_microphone=True)
    assert form.send(count="3") == ""
    assert Meeting.objects.values_list("speaker_count", "shared_microphone").get() == (3, True)


def test_restoring_all_lines_spares_an_edit_that_was_not_asked_about(open_form):
    first, second = Entry.objects.all()
    editing.edit(first, "Uno.", "One.")
    form = open_form("restore")
    editing.edit(second, "Dos.", "Two.")
    assert "edited since" in form.send()
    assert [entry.text for entry in Entry.objects.all()] == ["Uno.", "Dos."]
    assert form.send() == ""
    assert [entry.text for entry in Entry.objects.all()] == ["One.", "Two."]
