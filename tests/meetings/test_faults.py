"""What a meeting says about its faults, and that its work always ends."""

import asyncio
import threading
from types import SimpleNamespace

import pytest
from django.db import DatabaseError

from meetings import runner, tracks
from meetings.errors import MeetingError
from meetings.models import MICROPHONE, Meeting, Status
from meetings.work import finishing, rolling
from meetings.work.health import TrackHealth
from tests.support.jobs import run_pending


@pytest.fixture
def health():
    return TrackHealth("It", expects_sound=True)


def hear(health, seconds, silent):
    for now in seconds:
        health.hear(now, silent=silent)


@pytest.mark.parametrize(
    ("seconds", "history"), [(15, []), (70, ["It gave only silence from 00:01 to 01:10."])]
)
def test_silence_is_a_trouble_while_it_lasts_and_remembered_if_long(health, seconds, history):
    hear(health, [0], silent=False)
    hear(health, range(1, 10), silent=True)
    assert health.trouble() is None
    hear(health, range(10, seconds + 1), silent=True)
    assert health.trouble() == "It has given only silence since 00:01. It may be muted."
    hear(health, [seconds + 1], silent=False)
    assert (health.trouble(), health.history()) == (None, history)


def test_a_microphone_that_never_sounded_is_remembered(health):
    hear(health, range(13), silent=True)
    health.end()
    assert health.history() == ["It gave only silence from 00:00 to 00:12."]


def test_quiet_speakers_are_no_fault():
    health = TrackHealth("It", expects_sound=False)
    hear(health, range(100), silent=True)
    health.end()
    assert (health.trouble(), health.history()) == (None, [])


def test_many_losses_make_one_warning_and_never_hide_the_present_one(health):
    for now in range(0, 60, 2):
        health.lose(now, "Unplugged.")
        health.hear(now + 1, silent=False)
    health.lose(60, "Unplugged.")
    assert health.trouble() == "It was lost at 01:00. Unplugged."
    [told] = health.history()
    assert told.startswith("It was lost from 00:00 to 00:01, from 00:02 to 00:03")
    assert told.endswith("(30 times in all).")


@pytest.fixture
def meeting(transactional_db, settings, tmp_path, monkeypatch):
    settings.DATA_DIR = tmp_path
    monkeypatch.setattr(finishing, "_compress", lambda *_: None)
    meeting = Meeting.begin("", Status.TRANSCRIBING)
    meeting.folder.mkdir(parents=True)
    tracks.raw(meeting.folder, MICROPHONE).write_bytes(bytes(3200))
    return meeting


def failing(monkeypatch, module, error):
    """Returns the list of tries."""
    tries = []

    async def transcribe_track(engine, meeting, source, *_):
        tries.append(source)
        raise error

    monkeypatch.setattr(module, "transcribe_track", transcribe_track)
    return tries


@pytest.mark.parametrize("index_too", [False, True])
def test_an_unexpected_error_fails_the_meeting(meeting, monkeypatch, caplog, index_too):
    failing(monkeypatch, finishing, KeyError("private words"))
    if index_too:
        monkeypatch.setattr("meetings.search.index.put", None)
    run_pending()
    meeting.refresh_from_db()
    assert meeting.status == Status.FAILED
    assert meeting.warnings == ["Transcription failed. There was an unexpected KeyError."]
    assert "private words" not in caplog.text


def test_the_database_is_not_tried_for_ever(meeting, monkeypatch):
    tries = failing(monkeypatch, finishing, DatabaseError())
    monkeypatch.setattr(runner, "AGAIN_SECONDS", 0)
    monkeypatch.setattr(runner, "MAX_TRIES", 3)
    run_pending()
    meeting.refresh_from_db()
    assert (len(tries), meeting.status) == (3, Status.FAILED)


def test_live_transcription_gives_up_until_there_is_another_model(monkeypatch):
    tries = failing(monkeypatch, rolling, MeetingError("It broke."))
    monkeypatch.setattr(rolling, "PAUSES_SECONDS", (0, 0))
    monkeypatch.setattr(rolling, "POLL_SECONDS", 0)
    engine, whole = SimpleNamespace(held=object()), threading.Event()

    async def tries_at_rest():
        for _ in range(100):
            await asyncio.sleep(0)
        return tries.count(MICROPHONE)

    async def scenario():
        live = rolling.RollingTranscription(engine, None, whole)
        running = asyncio.create_task(live.run())
        assert await tries_at_rest() == 3
        assert live.troubles == [f"{rolling.STALLED} It broke."]
        engine.held = object()
        assert await tries_at_rest() == 4
        whole.set()
        with pytest.raises(MeetingError):
            await running

    asyncio.run(scenario())
