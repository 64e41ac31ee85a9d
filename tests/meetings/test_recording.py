"""Meetings on a real sound server, with the real model."""

import signal
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import av
import numpy as np
import pytest
from playwright.sync_api import expect

from tests.support.hex import Hex, assert_clean_log, eventually
from tests.support.meetings import all_news, imported, listed, once, show
from tests.support.scripted import TEXT, ScriptedHex
from tests.support.sharing import clear_meetings
from tests.support.speech import (
    OTHER_SENTENCE,
    SENTENCE,
    encode,
    join,
    say,
    silence,
    words,
)

# Dies at the moment between the transcript's files and the word `complete`.
DYING = """
import os, runpy, django
os.environ["DJANGO_SETTINGS_MODULE"] = "hexsite.settings"
django.setup()
from meetings import storage
write = storage.write_files
storage.write_files = lambda *arguments: (write(*arguments), os.kill(os.getpid(), 9))
runpy.run_module("tests.support.scripted", run_name="__main__")
"""

# Dies as soon as its first entry is stored.
DYING_MIDWAY = """
import os, runpy, django
os.environ["DJANGO_SETTINGS_MODULE"] = "hexsite.settings"
django.setup()
from django.db import models, transaction
def die(**signal):
    transaction.on_commit(lambda: os.kill(os.getpid(), 9))
models.signals.post_save.connect(die, "meetings.Entry")
runpy.run_module("hexsite", run_name="__main__")
"""

# A recording meets the model's frames at any offset, and these words are heard alike at each.
ECHOED = (
    "When the rain had stopped the children ran down to the river to see the yellow boats "
    "while their mother stayed under the apple tree with her sister."
)


@pytest.fixture(scope="module")
def real_app(tmp_path_factory, prepared, sound):
    prepared("parakeet_v3")
    folder = tmp_path_factory.mktemp("recording")
    with Hex(folder, PULSE_SERVER=sound.environment["PULSE_SERVER"]) as hex:
        yield hex
    assert_clean_log(hex)


@pytest.fixture
def app(real_app):
    """The server that one test starts to recover a meeting serves the next test too."""
    real_app("labs", "on", "meeting-finished-event")
    real_app.store("model", "parakeet_v3")
    yield real_app if real_app.process else real_app.start(command="start")
    real_app.run("meetings", "stop")
    clear_meetings(real_app)
    real_app.query("DELETE FROM streams_storedsetting WHERE key = 'microphone'")
    assert_clean_log(real_app)


@pytest.fixture
def hiss(sound):
    """As from a real microphone. Long digital silence would earn a warning."""
    file = sound.folder / "hiss.wav"
    file.write_bytes(encode(np.random.default_rng(0).normal(0, 1e-4, 600 * 16_000)))
    player = sound.spawn("paplay", "--latency-msec=50", "--device=voice", file)
    yield
    player.kill()


def spoken(shown):
    return [(entry["source"], words(entry["text"])) for entry in shown["entries"]]


def assert_recovered(app, meeting, expected):
    shown = once(app.start(command="start"), meeting)
    assert words(" ".join(entry["text"] for entry in shown["entries"])) == words(expected)
    assert [each["id"] for each in listed(app)["meetings"]] == [meeting]
    assert all_news(app) == [("meeting.finished", meeting)]


def test_two_tracks_on_one_clock_with_echo_and_a_dictation(app, sound, hiss, open_dashboard):
    page = open_dashboard(app, "Meetings")
    page.get_by_label("Title").fill("<b>Plans</b>")
    page.get_by_role("button", name="Start recording").click()
    expect(page.locator("#listening")).to_contain_text("A meeting")
    [meeting] = listed(app)["meetings"]
    assert (meeting["status"], meeting["in_progress"]) == ("recording", True)
    assert "already being recorded" in app.run("meetings", "start").stderr
    assert "Stop it first" in app.run("meetings", "delete", "latest").stderr

    def play(samples, *sinks):
        began = time.time() * 1000 - meeting["timestamp_ms"]
        with ThreadPoolExecutor() as pool:
            list(pool.map(lambda sink: sound.play(join(samples, silence(1)), sink), sinks))
        return began, time.time() * 1000 - meeting["timestamp_ms"]

    mine, theirs, echoed = say(), say(OTHER_SENTENCE, "woman"), say(ECHOED, "woman")
    session = app.post("/v1/sessions").json["id"]
    spans = [play(mine, "voice")]
    app.post(f"/v1/sessions/{session}/stop")
    assert words(app.get(f"/v1/sessions/{session}?wait=25").json["text"]) == words(SENTENCE)
    expect(page.locator(".lines")).to_contain_text("green folder")
    spans += [play(theirs, "speakers"), play(echoed, "speakers", "voice")]
    assert app("meetings", "stop") == meeting["id"]

    shown = once(app, meeting["id"])
    assert spoken(shown) == [
        ("microphone", words(SENTENCE)),
        ("system", words(OTHER_SENTENCE)),
        ("system", words(ECHOED)),
    ]
    for entry, (began, ended) in zip(shown["entries"], spans, strict=True):
        assert began - 300 <= entry["start_ms"] < entry["end_ms"] <= ended
    assert (shown["meeting"]["warnings"], shown["notes"]) == ([], None)
    folder = app.data / "meetings" / meeting["id"]
    files = ["audio.ogg", "hexsite-meeting.json", "transcript.json", "transcript.md"]
    eventually(lambda: sorted(path.name for path in folder.iterdir()) == files)
    with av.open(folder / "audio.ogg") as audio:
        assert abs(audio.duration / 1000 - shown["meeting"]["duration_ms"]) < 100
    eventually(lambda: not sound.recordings())

    expect(page.get_by_role("heading", level=1)).to_have_text("<b>Plans</b>")
    expect(page.locator("#notes")).to_contain_text("Find a model on this computer")
    expect(page.locator(".lane rect")).to_have_count(3)
    page.get_by_text("When the rain").click()
    expect(page.locator("#lines > [aria-current]")).to_contain_text("When the rain")
    position = page.locator("audio").evaluate("audio => audio.currentTime")
    assert position * 1000 >= shown["entries"][2]["start_ms"] - 1


def test_a_lost_track_is_a_warning_and_comes_back(app, sound):
    app("settings", "set", "microphone", "mic")
    meeting = app("meetings", "start")
    sound.unplug()
    sound.play(say(OTHER_SENTENCE), "speakers")
    eventually(lambda: "microphone was lost" in str(show(app, meeting)["meeting"]["warnings"]))
    sound.plug_in()
    eventually(lambda: sound.recordings() == 2)
    sound.play(join(silence(0.5), say(), silence(0.5)))
    app("meetings", "stop")
    assert spoken(once(app, meeting)) == [
        ("system", words(OTHER_SENTENCE)),
        ("microphone", words(SENTENCE)),
    ]


def test_faults_are_told_while_they_last(scripted, sound, open_dashboard):
    limits = {
        "meetings.work.health.SILENCE_WARNING_SECONDS": 1,
        "meetings.work.health.SILENCE_KEPT_SECONDS": 3600,
        "meetings.work.rolling.PAUSES_SECONDS": [0.5] * 1000,
    }
    app = scripted(limits, PULSE_SERVER=sound.environment["PULSE_SERVER"]).start(command="start")
    meeting = app("meetings", "start")
    page = open_dashboard(app)
    page.goto(f"{page.url}meetings/{meeting}/")
    warnings, indicator = page.locator("#meeting"), page.locator("#listening")
    for place in warnings, indicator:
        expect(place).to_contain_text("only silence since 00:0")
    app.script(fail=True)
    sound.play(join(say(), silence(1)))
    for place in warnings, indicator:
        expect(place).to_contain_text("Live transcription has stopped")
    app.script()
    expect(page.locator(".lines")).to_contain_text("scripted words")
    for place in warnings, indicator:
        expect(place).not_to_contain_text("Live transcription has stopped")
    app("meetings", "stop")
    shown = once(app, meeting)
    assert (len(shown["entries"]), shown["meeting"]["warnings"]) == (1, [])
    expect(indicator).not_to_contain_text("silence")


def test_killed_while_recording(app, sound):
    meeting = app("meetings", "start")
    sound.play(join(say(), silence(1), say(OTHER_SENTENCE), silence(1)))
    app.stop(signal.SIGKILL)
    described = show(app, meeting)["meeting"]
    assert (described["status"], described["in_progress"]) == ("interrupted", False)
    eventually(lambda: not sound.recordings())
    assert_recovered(app, meeting, f"{SENTENCE} {OTHER_SENTENCE}")


def test_killed_while_transcribing(app):
    samples, rounds = join(say(), silence(1), say(OTHER_SENTENCE), silence(1)), 6
    app.stop()
    with Hex(app.folder, (sys.executable, "-c", DYING_MIDWAY)) as dying:
        dying.start(command="start")
        meeting = imported(app, join(*[samples] * rounds))
        assert dying.process.wait(120) == -signal.SIGKILL
    assert 0 < len(show(app, meeting)["entries"]) < 2 * rounds
    assert show(app, meeting)["meeting"]["transcript_source"] == "rolling"
    assert_recovered(app, meeting, f"{SENTENCE} {OTHER_SENTENCE} " * rounds)


def test_killed_between_the_transcript_and_complete(scripted):
    app = scripted()
    app.store("labs.meeting_finished_event", True)
    dying = ScriptedHex(app.folder)
    dying.program = [sys.executable, "-c", DYING]
    dying.start(command="start")
    meeting = imported(app, say())
    assert dying.process.wait(120) == -signal.SIGKILL
    assert (app.data / "meetings" / meeting / "transcript.md").exists()
    assert show(app, meeting)["meeting"]["status"] == "interrupted"
    assert_recovered(app, meeting, TEXT)


def test_a_disk_that_takes_no_more_stops_the_recording_and_keeps_the_rest(scripted, sound):
    app = scripted(PULSE_SERVER=sound.environment["PULSE_SERVER"]).start(command="start")
    meeting = app("meetings", "start")
    sound.play(join(say(), silence(1)))
    track = app.data / "meetings" / meeting / "system.pcm"
    track.with_suffix(".new").symlink_to("/dev/full")
    track.with_suffix(".new").replace(track)
    eventually(lambda: not sound.recordings())
    shown = once(app, meeting)
    assert "No space left" in shown["meeting"]["warnings"][0]
    assert len(shown["entries"]) == 1


def test_with_nothing_to_record_there_is_no_meeting(scripted):
    app = scripted()
    assert "not running" in app.run("meetings", "start").stderr
    assert "records no meetings" in app.start().run("meetings", "start").stderr
    app.stop()
    refusal = app.start(command="start").run("meetings", "start").stderr
    assert "The microphone could not be recorded. No microphone. No sound system" in refusal
    assert "No meeting is being recorded" in app.run("meetings", "stop").stderr
    assert listed(app)["meetings"] == []


def test_the_other_side_is_picked_on_the_page(scripted, sound, open_dashboard):
    hex = scripted(PULSE_SERVER=sound.environment["PULSE_SERVER"]).start(command="start")
    unplug = sound.add_microphone("loopback", "speakers")
    page = open_dashboard(hex, "Settings")
    page.get_by_label("The other side").select_option("loopback")
    page.get_by_role("button", name="Save").first.click()
    eventually(lambda: hex("settings", "get", "meetings.other_side") == "loopback")
    meeting = hex("meetings", "start")
    unplug()
    eventually(
        lambda: "The other side's input was lost" in str(show(hex, meeting)["meeting"]["warnings"])
    )
    hex("meetings", "stop")
