"""Transcribing again on a meeting's page, and the rules for the new transcript. In process."""

import re
from types import SimpleNamespace

import pytest

from hexsite.dashboard import owner
from meetings import runtime
from meetings.corrections import editing, retranscription
from meetings.models import OWNER, Entry, Kind, Meeting, Withdrawn
from meetings.tracks import COMPRESSED
from streams.engine.models import catalog
from tests.support.idle_runtime import IdleRuntime
from tests.support.meetings import start_job, stored_meeting

BASE = catalog.find("whisper_base")


@pytest.fixture
def meeting(db):
    meeting = stored_meeting("We agreed.")
    (meeting.folder / COMPRESSED).touch()
    return meeting


@pytest.fixture
def visit(client, meeting, monkeypatch):
    store = SimpleNamespace(installed=lambda model: model == BASE)
    held = SimpleNamespace(model=catalog.find("parakeet_v3"))
    engine = SimpleNamespace(held=held, language="auto", store=store)
    app = IdleRuntime(speech=SimpleNamespace(engine=engine))
    monkeypatch.setattr(runtime, "_current", app)
    client.force_login(owner.user())

    def visit(path="", **form):
        url = f"/dashboard/meetings/{meeting.id}/{path}"
        return (client.post(url, form) if form else client.get(url)).text

    return visit


def asked_about(dialog):
    return re.search(r'name="edits" value="(\w*)"', dialog)[1]


def line(meeting, source, start_ms, text):
    return Entry(
        meeting=meeting, source=source, start_ms=start_ms, end_ms=start_ms + 900, text=text
    )


def test_each_edit_is_asked_about_before_it_is_dropped(visit, meeting):
    before = asked_about(visit("again/"))
    editing.replace(meeting, "agreed", "argued")
    refused = visit("again/", model=BASE.id, edits=before)
    assert "drops your edits of 1 line" in refused
    assert not meeting.job(Kind.RETRANSCRIBE)

    for _ in range(2):
        assert visit("again/", model=BASE.id, edits=asked_about(refused)) == ""
    assert "Waiting to transcribe again" in visit()
    stage = "Transcribing again with Whisper base"
    job = start_job(meeting.job(Kind.RETRANSCRIBE), stage=stage, percent=40)
    assert "Whisper base: 40%" in visit()

    editing.replace(meeting, "We", "They")
    retranscription.finish(job, [line(meeting, "system", 0, "New.")])
    assert "lines that you edited meanwhile" in visit()
    assert meeting.entries.get().text == "They argued."
    assert visit("again/use/", edits=asked_about(visit("again/use/"))) == ""
    assert meeting.entries.get().text == "New."


def test_a_result_that_comes_after_cancel_is_dropped(visit, meeting):
    assert "not installed" in visit("again/", model="whisper_small")
    assert "has no language" in visit("again/", model=catalog.find("parakeet_v3").id, language="ja")
    visit("again/", model=BASE.id)
    job = start_job(meeting.job(Kind.RETRANSCRIBE))

    visit("again/cancel/", pressed=1)
    with pytest.raises(Withdrawn):
        retranscription.finish(job, [line(meeting, "system", 0, "New.")])

    assert meeting.entries.get().text == "We agreed."


def test_new_lines_go_to_whoever_spoke_then(db):
    call = Meeting.begin("", "complete")
    call.folder.mkdir(parents=True)
    (call.folder / COMPRESSED).touch()
    you = call.speakers.create(number=OWNER)
    ada, bo = (call.speakers.create(number=n, name=name) for n, name in ((1, "Ada"), (2, "Bo")))
    for source, start_ms, who in ("system", 0, ada), ("system", 1000, bo), ("microphone", 0, you):
        call.entries.create(source=source, start_ms=start_ms, end_ms=start_ms + 900, said_by=who)
    both = line(call, "system", 0, "Hello. Hi.")
    both.end_ms, both.words = 1900, [["Hello.", 0, 900], ["Hi.", 1000, 1900]]
    retranscription.request(call, BASE, "auto")
    job = start_job(call.job(Kind.RETRANSCRIBE))

    retranscription.finish(job, [both, line(call, "microphone", 9000, "Bye.")])

    said = [(entry.said_by, entry.text) for entry in call.entries.all()]
    assert said == [(ada, "Hello."), (bo, "Hi."), (you, "Bye.")]
    assert not call.wants(Kind.SPEAKERS)
