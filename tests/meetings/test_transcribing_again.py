"""A complete meeting is transcribed again by the real command, with a scripted recognizer."""

import signal

import pytest

from tests.support.hex import eventually
from tests.support.meetings import all_news, imported, jobs, once, show
from tests.support.scripted import TEXT
from tests.support.speech import say


@pytest.fixture
def meeting(app):
    return once(app, imported(app, say()))["meeting"]["id"]


def lines(hex, meeting):
    return [(entry["speaker"], entry["text"]) for entry in show(hex, meeting)["entries"]]


def under_way(hex, *arguments):
    process = hex.spawn("meetings", "transcribe-again", *arguments)
    eventually(lambda: jobs(hex, "retranscribe") == ["running"])
    return process


def test_names_carry_over_and_edits_go_only_when_agreed(app):
    app("labs", "on", "meeting-finished-event")
    meeting = once(app, imported(app, say()))["meeting"]["id"]
    app("meetings", "rename-speaker", meeting, "1", "Ada")
    assert app("meetings", "replace", meeting, "WORDS", "lines") == "Replaced in 1 place."
    assert app("meetings", "edits", meeting).endswith(f"Ada: scripted lines\n  was: {TEXT}")
    assert "--drop-edits" in app.run("meetings", "transcribe-again", meeting).stderr

    app.script(say_language=True)
    options = "--model", "whisper_base", "--language", "German", "--drop-edits"
    assert "Whisper base" in app("meetings", "transcribe-again", meeting, *options)

    assert lines(app, meeting) == [("Ada", "de")]
    assert (app.data / "meetings" / meeting / "transcript.md").read_text().endswith("] de\n")
    assert all_news(app) == [("meeting.finished", meeting)]


def test_an_edit_made_meanwhile_holds_the_new_transcript_back(app, meeting):
    app.script(stall=True)
    process = under_way(app, meeting)
    app("meetings", "edit", meeting, "00:00", "My correction.")
    app.script(text="new words")

    assert process.wait() == 1
    assert lines(app, meeting) == [("Speaker 1", "My correction.")]
    assert "--drop-edits" in app.run("meetings", "use-new-transcript", meeting).stderr
    app("meetings", "use-new-transcript", meeting, "--drop-edits")
    assert lines(app, meeting) == [("Speaker 1", "new words")]


def test_a_failure_or_a_cancel_keeps_the_transcript(app, meeting):
    for script, reason in ({"fail": True}, "as it was"), ({"text": ""}, "no speech"):
        app.script(**script)
        assert reason in app.run("meetings", "transcribe-again", meeting).stderr

    app.script(stall=True)
    process = under_way(app, meeting)
    process.send_signal(signal.SIGINT)
    assert process.wait() != 0
    assert jobs(app, "retranscribe") == []

    app.script(stall_speakers=True)
    process = app.spawn("meetings", "find-speakers", meeting, "--speakers", "2")
    eventually(lambda: jobs(app, "speakers") == ["running"])
    app("meetings", "cancel-speakers", meeting)
    assert process.wait() == 1
    assert "Finding" not in app.run("meetings", "speakers", meeting).stderr
    assert lines(app, meeting) == [("Speaker 1", TEXT)]


def test_a_kill_keeps_the_transcript_and_the_next_run_starts_over(scripted):
    hex = scripted()
    meeting = imported(hex, say())
    hex.script(stall=True)
    process = under_way(hex, meeting)
    process.kill()
    process.wait()
    assert lines(hex, meeting) == [("Speaker 1", TEXT)]

    hex.script(text="new words")
    hex("meetings", "transcribe-again", meeting)
    assert lines(hex, meeting) == [("Speaker 1", "new words")]
