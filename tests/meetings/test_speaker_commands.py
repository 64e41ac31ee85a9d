"""Speakers through the commands and the server, with kills and without the models."""

import json
import shutil
import signal

import numpy as np

from tests.support.hex import ROOT, eventually
from tests.support.meetings import all_news, imported, once, show
from tests.support.scripted_diarizer import voiceprint
from tests.support.speech import encode, say, silence


def two_lines():
    return np.concatenate([say(), silence(1), say()])


def labels(hex, meeting):
    return [entry["speaker"] for entry in show(hex, meeting)["entries"]]


def kill_in_the_search(app):
    searching = "state = 'running' AND stage LIKE 'Finding%' AND percent > 0"
    eventually(lambda: app.query(f"SELECT 1 FROM meetings_job WHERE {searching}"))
    assert "Finding the speakers: 99%" in app.run("meetings", "speakers", "latest").stderr
    app.stop(signal.SIGKILL)
    assert "%" not in app.run("meetings", "speakers", "latest").stderr


def test_the_search_survives_kills_and_a_meeting_is_announced_once(scripted):
    app = scripted()
    app.store("labs.meeting_finished_event", True)
    app.script(stall_speakers=True)
    meeting = imported(app.start(command="start"), two_lines(), "--speakers", "2")
    kill_in_the_search(app)
    assert show(app, meeting)["meeting"]["status"] == "interrupted"
    assert "are found once" in app.run("meetings", "rename-speaker", meeting, "1", "Ann").stderr
    events = app.start(command="start").events("/meetings/events")
    app.script()
    assert next(events)["id"] == meeting
    assert labels(app, meeting) == ["Speaker 1", "Speaker 2"]

    app.script(stall_speakers=True)
    app.query("UPDATE meetings_meeting SET speaker_count = 1")
    app.query("UPDATE meetings_job SET kind = 'speakers', state = 'waiting', worker = ''")
    kill_in_the_search(app)
    assert labels(app, meeting) == ["Speaker 1", "Speaker 2"]
    app.script()
    app.start(command="start")
    eventually(lambda: labels(app, meeting) == ["Speaker 1", "Speaker 1"])
    assert all_news(app) == [("meeting.finished", meeting)]


def test_without_the_models_a_meeting_completes_and_names_the_remedy(scripted):
    hex = scripted()
    hex.script(no_speaker_models=True)
    done = hex.run("meetings", "import", "-", stdin=encode(say()))
    [warning] = once(hex, done.stdout.strip())["meeting"]["warnings"]
    assert "hex models prepare speakers" in warning and warning in done.stderr
    assert (done.returncode, labels(hex, "latest")) == (0, [None])
    hex.script()
    assert "Speaker 1" in hex("meetings", "find-speakers", "latest")
    assert show(hex, "latest")["meeting"]["warnings"] == []


def test_no_meeting_waits_for_the_models_and_its_speakers_follow_them(scripted):
    app = scripted()
    app.script(no_speaker_models=True, stall_download=True)
    by_hand = imported(app, say())
    app("meetings", "reassign", by_hand, "00:00", "new")
    app.start(command="start")
    meetings = [imported(app, two_lines()) for _ in range(2)]
    for meeting in meetings:
        [warning] = once(app, meeting)["meeting"]["warnings"]
        assert "not been found yet" in warning
    wanted = app.query("SELECT meeting_id FROM meetings_job WHERE kind = 'speakers' ORDER BY id")
    assert wanted == [(meeting,) for meeting in meetings]
    app.stop()
    app.script()
    app.start(command="start")
    eventually(lambda: labels(app, meetings[0]) == ["Speaker 1", "Speaker 1"])
    assert show(app, meetings[0])["meeting"]["warnings"] == []


def test_the_commands_on_an_import_from_the_release_and_a_voice_forgotten_for_good(scripted):
    app = scripted()
    shutil.rmtree(app.data)
    shutil.copytree(ROOT / "tests/stored/0.1/data", app.data)
    assert labels(app, "latest") == [None]
    [markdown] = app.data.glob("meetings/*/transcript.md")
    assert "**You**" in markdown.read_text()
    app.start(command="start")
    eventually(lambda: "You" not in markdown.read_text())
    app("meetings", "find-speakers", "latest", "--speakers", "auto")
    assert "**Speaker 1** [00:00] Please" in markdown.read_text()

    voice = [3, 1, 4, 1, 5, 9, 2, 6]
    app.script(voiceprints=[voice])

    def on_disk():
        files = [path for path in app.data.rglob("*") if path.is_file()]
        return any(voiceprint(voice)[:8].tobytes() in path.read_bytes() for path in files)

    first = once(app, imported(app, two_lines()))["meeting"]["id"]
    assert "Speaker 2: " in app("meetings", "reassign", first, "00:04", "new")
    app("meetings", "merge-speakers", first, "2", "1")
    assert not on_disk()
    app("meetings", "rename-speaker", first, "1", "Ben", "--remember")
    assert on_disk() and "Ben" in app("meetings", "voices")
    app("meetings", "find-speakers", (old := markdown.parent.name))
    [ben] = json.loads(app("meetings", "speakers", old, "--json"))["speakers"]
    assert (ben["speaker"], ben["recognized"]) == ("Ben", True)
    app("meetings", "forget-voice", "ben")
    assert "Ben" not in markdown.read_text()
    eventually(lambda: not on_disk())


def test_a_microphone_that_is_shared_from_the_start_is_not_the_owner(scripted, sound):
    app = scripted(PULSE_SERVER=sound.environment["PULSE_SERVER"]).start(command="start")
    meeting = app("meetings", "start", "--shared-microphone")
    sound.play(np.concatenate([say(), silence(1)]))
    eventually(lambda: labels(app, meeting) == [None])
    app("meetings", "stop")
    assert once(app, meeting)["entries"][0]["speaker"] == "Speaker 1"
    app("meetings", "find-speakers", meeting, "--own-microphone")
    assert labels(app, meeting) == ["You"]
