"""Speakers on a meeting's page, and the page of remembered voices."""

import re
from unittest.mock import AsyncMock

import pytest

from hexsite.dashboard import owner
from meetings import queries, runtime
from meetings.corrections import speakers
from meetings.models import Entry, Kind, Meeting, NamedBy, Speaker, Status, Voice
from meetings.pages.listing import _rows
from meetings.tracks import COMPRESSED
from tests.support.idle_runtime import IdleRuntime
from tests.support.meetings import start_job, stored_meeting

HOSTILE = '<i>"Zoë"</i> & co'
ESCAPED = "&lt;i&gt;&quot;Zoë&quot;&lt;/i&gt; &amp; co"


@pytest.fixture
def app(db, client, monkeypatch):
    app = IdleRuntime(start=AsyncMock())
    monkeypatch.setattr(runtime, "_current", app)
    client.force_login(owner.user())
    return app


@pytest.fixture
def meeting(app):
    """An import in which Speaker 1 has three lines of 10 s, and Speaker 2 one."""
    meeting = stored_meeting()
    meeting.entries.all().delete()
    (meeting.folder / COMPRESSED).touch()
    first, second = (meeting.speakers.create(number=number) for number in (1, 2))
    for index, speaker in enumerate((first, first, second, first)):
        times = {"start_ms": index * 10_000, "end_ms": (index + 1) * 10_000}
        meeting.entries.create(source="microphone", text="Words.", said_by=speaker, **times)
    return meeting


@pytest.fixture
def visit(client, meeting):
    def visit(path="", **form):
        url = f"/dashboard/meetings/{meeting.id}/{path}"
        reply = client.post(url, form) if form else client.get(url)
        assert reply.status_code == 200
        return reply.text

    return visit


def dialog_of(number):
    return f"speakers/{Speaker.objects.get(number=number).id}/"


def labels():
    return [entry.speaker for entry in Entry.objects.all()]


def recognize(name):
    voice = Voice.objects.create(name=name, voiceprint=b"", speech_ms=65_000)
    Speaker.objects.filter(number=2).update(name=name, named_by=NamedBy.VOICE, voice=voice)
    return voice


def test_each_speaker_has_a_colour_a_lane_a_share_and_a_sample(visit):
    lanes = re.findall(r'<li class="lane (voice-\d)">(.*?)</li>', visit(), re.DOTALL)
    assert [
        (colour, lane.count("<rect"), re.search(r"\d+%", lane)[0], "data-sample" in lane)
        for colour, lane in lanes
    ] == [("voice-1", 3, "75%", True), ("voice-2", 1, "25%", True)]


def test_a_voice_is_remembered_only_if_that_is_ticked(visit):
    assert "checked" not in visit(dialog_of(1))
    assert visit(dialog_of(1), name="Ada") == ""
    assert not Speaker.objects.get(name="Ada").voice_wanted
    visit(dialog_of(1), name="Ada", remember="on")
    assert Speaker.objects.get(name="Ada").voice_wanted
    assert "Learning the voice" in visit()


def test_a_refused_name_stays_in_its_field(visit):
    visit(dialog_of(1), name="Ada")
    refused = visit(dialog_of(2), name="ADA", remember="on")
    assert all(part in refused for part in ("merge them", 'value="ADA"', " checked"))


def test_names_stay_text(client, visit):
    recognize(HOSTILE)
    line = f"lines/{Entry.objects.first().id}/speaker/"
    pages = [visit(path) for path in ("", "updates/", line, dialog_of(1), dialog_of(2))]
    for page in (*pages, client.get("/dashboard/meetings/voices/").text):
        assert ESCAPED in page
        assert "<i>" not in page


@pytest.mark.parametrize(("answer", "label"), [("confirm", "Ada"), ("reject", "Speaker 2")])
def test_a_recognized_name_is_marked_until_the_owner_answers(visit, answer, label):
    recognize("Ada")
    assert "Is this <bdi>Ada</bdi>?" in visit()
    assert " · recognized" in visit()
    assert [visit(dialog_of(2), **{answer: ""}) for _ in range(2)] == ["", ""]
    assert "ecognized" not in visit()
    assert labels()[2] == label


@pytest.mark.parametrize(("person", "remembered"), [("same", "Ida"), ("other", "Ada")])
def test_another_name_for_a_recognized_speaker_needs_an_answer(visit, person, remembered):
    recognize("Ada")
    asked = visit(dialog_of(2), name="Ida")
    assert "still Ada, or someone else" in asked
    assert 'value="Ida"' in asked
    assert visit(dialog_of(2), name="Ida", person=person) == ""
    assert (labels()[2], Voice.objects.get().name) == ("Ida", remembered)


def test_a_voice_is_renamed_unless_another_tab_was_first(client, meeting):
    dialog = f"/dashboard/meetings/voices/{recognize('Ada').id}/"
    assert "Enter a name" in client.post(dialog, {"name": " ", "name_was": "Ada"}).text
    assert client.post(dialog, {"name": "Ida", "name_was": "Ada"}).text == ""
    assert client.post(dialog, {"name": "Ada", "name_was": "Ada"}).text == ""
    assert 'value="Eda"' in client.post(dialog, {"name": "Eda", "name_was": "Ada"}).text
    assert (labels()[2], Voice.objects.get().name) == ("Ida", "Ida")


def test_merging_and_a_tab_that_has_not_heard_of_it(visit):
    gone, kept = dialog_of(2), Speaker.objects.get(number=1)
    visit(gone, into=kept.id)
    assert labels() == ["Speaker 1"] * 4
    assert "no longer in this meeting" in visit(gone, name="Ada")


def test_a_line_goes_to_another_speaker_or_a_new_one(visit):
    first, second = (f"lines/{entry.id}/speaker/" for entry in Entry.objects.all()[:2])
    visit(first, speaker=Speaker.objects.get(number=2).id)
    visit(second, speaker="new")
    stranger = stored_meeting().speakers.create(number=9)
    assert "no longer in this meeting" in visit(second, speaker=stranger.id)
    assert [label for label in labels() if label != "Them"][:2] == ["Speaker 2", "Speaker 3"]


def test_finding_again_warns_and_then_says_how_far_it_is(visit, meeting, app):
    assert "This undoes any merging" in visit("speakers/")
    assert "from 1 to 32" in visit("speakers/", count="33")
    app.refusal = "Meetings are off."
    assert app.refusal in visit("speakers/", count="3")
    assert not meeting.wants(Kind.SPEAKERS)
    app.refusal = None
    visit("speakers/", count="3")
    assert Meeting.objects.get().speaker_count == 3
    assert "Waiting to find" in visit("updates/")
    start_job(meeting.job(Kind.SPEAKERS), stage="Finding the speakers", percent=40)
    assert "Finding the speakers: 40%" in visit("updates/")


def test_where_nobody_is_known_nobody_is_named(visit):
    Speaker.objects.all().delete()
    page = visit().partition("<main")[2]
    assert not re.search(r"\b(You|Them|Speaker \d)\b", page)
    assert "Find speakers" in page
    assert "This undoes any merging" not in visit("speakers/")


def test_only_the_lines_that_have_changed_are_sent_again(visit):
    page = visit()
    held = {
        "version": re.search(r'data-version="(\w+)', page)[1],
        "digests": " ".join(re.findall(r'data-digest="(\w+)', page)),
        "lines": " ".join(re.findall(r'<li id="([\w-]+)', page)),
    }
    assert "data-digest" not in visit("updates/", **held)
    speakers.rename(Speaker.objects.get(number=2), "Ada")
    Entry.objects.last().delete()
    changes = visit("updates/", **held)
    assert re.findall(r'<li id="([\w-]+)', changes) == ["at-20000-microphone"]
    assert 'data-gone="at-30000-microphone"' in changes


def test_a_long_meeting_has_no_more_forms_or_queries(visit, meeting, django_assert_max_num_queries):
    forms, speaker = visit().count("<form"), Speaker.objects.first()
    Entry.objects.bulk_create(
        Entry(meeting=meeting, source="microphone", start_ms=n, end_ms=n + 1, said_by=speaker)
        for n in range(1, 200)
    )
    with django_assert_max_num_queries(30):
        assert visit().count("<form") == forms


def test_a_voice_is_listed_and_forgotten(client, meeting):
    forget = f"/dashboard/meetings/voices/{recognize('Ada').id}/forget/"
    assert "1 min of speech" in client.get("/dashboard/meetings/voices/").text
    assert client.get(forget).status_code == 405
    client.post(forget)
    page = client.post(forget, follow=True).text
    assert page.count("The voice of Ada is forgotten.") == 1
    assert "No voice is remembered" in page
    assert not Voice.objects.exists()


def test_the_start_form_says_who_takes_part(client, app, meeting):
    meeting.change(status=Status.RECORDING)
    app.start.return_value = meeting.id
    refused = client.post("/dashboard/meetings/start/", {"count": "0"}, follow=True)
    assert "from 1 to 32" in refused.text
    client.post("/dashboard/meetings/start/", {"count": "4", "shared_microphone": "on"})
    app.start.assert_awaited_once_with("", True)
    assert Meeting.objects.get().speaker_count == 4


def test_only_a_recording_can_have_had_a_shared_microphone(visit, meeting):
    assert "share the microphone" not in visit("speakers/")
    meeting.change(timestamp_ms=meeting.ended_ms, ended_ms=meeting.ended_ms + 60_000)
    assert "Several people share the microphone" in visit("speakers/")
    visit("speakers/", shared_microphone="on")
    assert " checked" in visit("speakers/")
    visit("speakers/", count="")
    assert not Meeting.objects.get().shared_microphone


def test_the_list_counts_only_those_who_spoke(meeting):
    meeting.speakers.create(number=0)
    meeting.speakers.create(number=3, name="Silent", named_by=NamedBy.OWNER)
    assert _rows([queries.describe(meeting)])[0]["people"] == "2 speakers"
