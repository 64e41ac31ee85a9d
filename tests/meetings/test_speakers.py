"""The rules for speakers and voices, in process. The diarizer's findings are given."""

import json
import re
import threading

import numpy as np
import pytest

from meetings import queries, storage, tracks
from meetings.corrections import speakers, voices
from meetings.documents import formats
from meetings.documents.speaker_shares import Sample, speaker_shares
from meetings.errors import MeetingError
from meetings.models import MICROPHONE, SYSTEM, Entry, Job, Kind, Meeting, Status, Voice
from meetings.work import replay
from meetings.work.attribution import Findings
from meetings.work.compression import compress
from streams.audio import pcm
from streams.engine.speakers import stage
from tests.support.jobs import perform
from tests.support.scripted_diarizer import diarization

TWO = [(0, 0, 6000), (1, 6000, 12_000), (0, 12_000, 18_000)]
LINES = [(0, 12_000, "I will send it. Thanks very much, Anna."), (12_000, 18_000, "Good bye.")]


@pytest.fixture(autouse=True)
def data(db, settings, tmp_path):
    settings.DATA_DIR = tmp_path


@pytest.fixture
def work(monkeypatch):
    """Does a meeting's waiting work with these findings, and returns the audio searched."""

    def run(meeting, turns=((0, 0, 1),), voiceprints=None):
        heard = []

        async def find_speakers(engine, pieces, label, *, count=None, on_progress=None):
            heard.extend(pieces)
            if isinstance(turns, Exception):
                raise turns
            return diarization(turns, voiceprints)

        monkeypatch.setattr(stage, "find_speakers", find_speakers)
        perform(*Job.ON_SPEAKERS, meeting=meeting)
        meeting.refresh_from_db()
        return np.concatenate(heard)

    return run


def finished(turns=TWO, voiceprints=None, call=False):
    """An import, or a call in which the owner says one line. Without turns, as 0.1 left it."""
    meeting = Meeting.begin("", Status.TRANSCRIBING, 0 if call else 20_000)
    meeting.change(ended_ms=meeting.timestamp_ms + 20_000)
    meeting.folder.mkdir(parents=True)
    source = SYSTEM if call else MICROPHONE
    for track in {source, MICROPHONE}:
        tracks.raw(meeting.folder, track).write_bytes(pcm.to_s16le(np.full(320_000, 0.25)))
    for start, end, text in LINES:
        step = (end - start) // len(text.split())
        words = [(w, start + n * step, start + (n + 1) * step) for n, w in enumerate(text.split())]
        meeting.entries.create(source=source, start_ms=start, end_ms=end, text=text, words=words)
    if call:
        meeting.entries.create(source=MICROPHONE, start_ms=18_000, end_ms=20_000, text="Mine.")
    found = diarization(turns, voiceprints)
    findings = Findings(None, False, {source: list(found.turns)}, found.voiceprints)
    storage.complete(meeting, findings if turns else None)
    return meeting


def labels(meeting):
    return [entry["speaker"] for entry in queries.show(meeting.id)["entries"]]


def name(meeting, label, new_name, **options):
    speakers.rename(speakers.find(meeting, label), new_name, **options)


def remembered(work, new_name="Ben", voice=0):
    meeting = finished(voiceprints=[90, 91])
    name(meeting, "1", new_name, remember=True)
    work(meeting, voiceprints=[voice])
    return meeting


def test_a_call_is_split_and_the_microphone_stays_the_owners():
    meeting = finished(call=True)
    assert [(e.speaker, e.text) for e in queries.transcript(meeting)] == [
        ("Speaker 1", "I will send it."),
        ("Speaker 2", "Thanks very much, Anna."),
        ("Speaker 1", "Good bye."),
        ("You", "Mine."),
    ]
    you, first, second = speaker_shares(meeting)
    assert (you.share, first.share, second.share) == (0.1, 0.6, 0.3)
    assert [(turn.start_ms, turn.end_ms) for turn in second.turns] == [(6000, 12_000)]
    assert second.sample == Sample(SYSTEM, 6000, 12_000)


def test_where_nobody_is_known_nobody_is_named():
    imported, call = finished([]), finished([], call=True)
    assert (labels(imported), labels(call)) == ([None, None], [None, None, "You"])
    for form in ("md", "srt", "vtt"):
        assert "You" not in formats.render(imported, queries.transcript(imported), form)
    assert [entry.speaker for entry in call.entries.all()] == ["Them", "Them", "You"]
    assert Entry(source=MICROPHONE).speaker == "You"


def test_a_name_reaches_the_files_and_the_search_as_text():
    meeting = finished()
    name(meeting, "speaker 2", "  *Zoë*\n<b> ")
    storage.refresh_files()
    stored = json.loads((meeting.folder / "transcript.json").read_bytes())["entries"]
    assert [entry["speaker"] for entry in stored] == ["Speaker 1", "*Zoë* <b>", "Speaker 1"]
    assert r"**\*Zoë\* \<b\>** [00:06]" in (meeting.folder / "transcript.md").read_text()
    assert queries.search("zoe")["results"][0]["entries"] == [stored[1]]
    assert queries.search("speaker")["results"] == []


@pytest.mark.parametrize(
    ("new_name", "cause"),
    [("speaker 2", "merge them"), ("Speaker 7", "Numbers"), ("x" * 61, "60"), ("", "Enter a name")],
)
def test_a_bad_name_is_refused(new_name, cause):
    meeting = finished()
    with pytest.raises(MeetingError, match=cause):
        name(meeting, "1", new_name, remember=True)
    assert labels(meeting)[0] == "Speaker 1"


def test_merging_and_giving_a_line_away():
    meeting = finished()
    ids = list(meeting.entries.values_list("id"))
    assert speakers.reassign(speakers.line_at(meeting, 12_000), None).label == "Speaker 3"
    name(meeting, "3", "Cy")
    cy, second = speakers.find(meeting, "cy"), speakers.find(meeting, "2")
    speakers.merge(cy, second)
    with pytest.raises(MeetingError, match="no longer"):
        speakers.merge(cy, second)
    assert labels(meeting) == ["Speaker 1", "Cy", "Cy"]
    speakers.reassign(speakers.line_at(meeting, 3000), second)
    assert [each.label for each in speaker_shares(meeting)] == ["Cy"]
    assert list(meeting.entries.values_list("id")) == ids
    with pytest.raises(MeetingError, match="no longer in this meeting"):
        speakers.reassign(finished().entries.first(), second)


def test_a_meeting_without_speakers_gets_them_and_whole_lines_keep_their_ids(work):
    meeting = finished([], call=True)
    whole = list(meeting.entries.values_list("id"))[1:]
    speakers.request(meeting, shared_microphone=True)
    work(meeting, MeetingError("No."))
    assert labels(meeting) == [None, None, "You"]
    speakers.request(meeting, shared_microphone=False)
    work(meeting, TWO)
    assert labels(meeting) == ["Speaker 1", "Speaker 2", "Speaker 1", "You"]
    assert list(meeting.entries.values_list("id"))[2:] == whole
    assert (meeting.wants(Kind.SPEAKERS), meeting.speakers_search) == (False, None)


def test_another_run_keeps_a_name_only_where_it_fits_and_a_failure_keeps_all(work):
    meeting = finished()
    name(meeting, "2", "Ben")
    speakers.request(meeting, 3)
    work(meeting, [(0, 0, 6000), (1, 6000, 12_000), (2, 12_000, 18_000)])
    assert labels(meeting) == ["Speaker 1", "Ben", "Speaker 3"]
    speakers.request(meeting, 1)
    work(meeting, KeyError("private"))
    assert labels(meeting) == ["Speaker 1", "Ben", "Speaker 3"]
    assert "unexpected KeyError" in meeting.speakers_problem and not meeting.wants(Kind.SPEAKERS)
    speakers.request(meeting, 1)
    work(meeting, [(0, 0, 18_000)])
    assert [(e.label, e.share) for e in speaker_shares(meeting)] == [
        ("Speaker 1", 1),
        ("Ben", 0),
    ]
    assert meeting.speakers_problem == ""


def test_a_shared_microphone_is_searched_without_its_echo_and_can_be_taken_back(work):
    meeting = finished(call=True)
    speakers.request(meeting, shared_microphone=True)
    heard = work(
        meeting, [(0, 18_000, 20_000), *((n + 1, a + 20_000, b + 20_000) for n, a, b in TWO)]
    )
    assert labels(meeting) == ["Speaker 1", "Speaker 2", "Speaker 1", "Speaker 3"]
    assert not heard[: 18 * 16_000].any() and heard[18 * 16_000 :].all()
    speakers.request(meeting, shared_microphone=False)
    work(meeting, TWO)
    assert labels(meeting) == ["Speaker 1", "Speaker 2", "Speaker 1", "You"]


def test_a_voice_is_remembered_only_when_asked_and_from_its_own_lines(work):
    meeting = finished()
    name(meeting, "2", "Ben")
    assert not Job.objects.pending() and not voices.listed()
    name(meeting, "Ben", "Ben", remember=True)
    assert len(work(meeting)) == 6 * 16_000
    assert meeting.speakers_problem == ""
    assert [(voice.name, voice.speech_ms) for voice in voices.listed()] == [("Ben", 6000)]
    later = finished(voiceprints=[5, 0])
    name(meeting, "Ben", "Benjamin")
    assert labels(later) == ["Speaker 1", "Benjamin", "Speaker 1"]
    name(meeting, "Benjamin", "")
    assert (labels(later)[1], voices.listed()) == ("Speaker 2", [])


def test_a_recognized_name_is_marked_until_confirmed_and_stays_away_once_rejected(work):
    remembered(work)
    right, wrong = finished(), finished()
    assert queries.show(right.id)["entries"][0]["recognized"]
    assert "not confirmed: Ben" in (right.folder / "transcript.md").read_text()
    for form in ("srt", "vtt"):
        assert "Ben" not in formats.render(right, queries.transcript(right), form)
    for form in ("md", "txt"):
        exported = formats.render(right, queries.transcript(right), form)
        assert not re.search(r"(?<!not confirmed: )Ben(?! \(unconfirmed\))", exported)
    speakers.confirm(speakers.find(right, "Ben"))
    assert "Ben: I will" in formats.render(right, queries.transcript(right), "srt")
    assert "recognized" not in queries.show(right.id)["entries"][0]
    speakers.reject(speakers.find(wrong, "Ben"))
    speakers.request(wrong)
    work(wrong, TWO)
    assert (labels(right)[0], labels(wrong)[0]) == ("Ben", "Speaker 1")
    name(right, "Ben", "Someone else")
    assert [voice.name for voice in voices.listed()] == ["Ben"]


def test_namesakes_are_kept_apart_and_forgetting_takes_back_the_guesses(work):
    named = remembered(work)
    remembered(work)
    remembered(work, voice=1)
    assert [voice.speech_ms for voice in voices.listed()] == [24_000, 12_000]
    guessed = finished()
    assert labels(guessed) == ["Ben", "Speaker 2", "Ben"]
    for voice in voices.named("ben"):
        voices.forget(voice)
    assert [labels(each)[0] for each in (named, guessed, finished())] == ["Ben", *["Speaker 1"] * 2]


@pytest.mark.parametrize(
    ("new_name", "options"),
    [("John", {"remember": True}), ("Ivan", {"remember": True, "same_person": True})],
)
def test_correcting_a_recognized_name_renames_the_one_voice(work, new_name, options):
    first, guessed, later = remembered(work, "Jon"), finished(), finished()
    name(later, "Jon", new_name, **options)
    work(later)
    assert [(voice.name, voice.speech_ms) for voice in voices.listed()] == [(new_name, 24_000)]
    assert {labels(each)[0] for each in (first, guessed, later, finished())} == {new_name}
    assert speakers.find(guessed, new_name).recognized


def test_someone_else_leaves_the_voice_alone_and_is_no_twin_of_it(work):
    remembered(work, "Jon")
    name(later := finished(), "Jon", "Joan", remember=True, same_person=False)
    work(later)
    assert "sounds like the voice of Jon" in later.speakers_problem
    assert [(voice.name, voice.speech_ms) for voice in voices.listed()] == [("Jon", 12_000)]
    assert (labels(later)[0], labels(finished())[0]) == ("Joan", "Jon")


def test_a_voice_that_is_renamed_joins_its_namesake_only_if_they_sound_alike():
    for label, *vector in ("Bob", 1, 0), ("Robert", 0.8, 0.6), ("Other", 0, 1):
        Voice.objects.create(name=label, voiceprint=np.float32(vector).tobytes(), speech_ms=1)
    for label in "Bob", "Other":
        voices.rename(*voices.named(label), "Robert")
    assert [voice.speech_ms for voice in voices.named("Robert")] == [2, 1]


def test_a_voice_gets_no_name_that_another_has_in_one_of_its_meetings(work):
    first, later = remembered(work, "Anna"), finished()
    name(first, "2", "Carl")
    with pytest.raises(MeetingError, match=f"called carl in the meeting .*{first.id}"):
        voices.rename(*voices.named("Anna"), "carl")
    with pytest.raises(MeetingError, match=first.id):
        name(later, "Anna", "Carl", same_person=True)
    assert [voices.listed()[0].name, labels(first)[0], labels(later)[0]] == ["Anna"] * 3


def test_a_voice_that_cannot_be_learned_says_so(work):
    meeting = finished(call=True)
    with pytest.raises(MeetingError, match="too little"):
        name(meeting, "You", "Me", remember=True)
    name(meeting, "1", "Ben", remember=True)
    work(meeting, [])
    assert "Ben could not be remembered" in meeting.speakers_problem
    assert not Job.objects.pending() and not voices.listed()


def test_each_track_comes_back_from_the_compressed_audio_on_time(tmp_path):
    tone = 0.3 * np.sin(np.arange(8000) / 5)
    for source, at in ((MICROPHONE, 8000), (SYSTEM, 32_000)):
        tracks.raw(tmp_path, source).write_bytes(pcm.to_s16le(np.pad(tone, (at, 40_000 - at))))
    compress(tmp_path, threading.Event(), lambda: False)
    tracks.drop_uncompressed(tmp_path)
    for source, at in ((MICROPHONE, 8000), (SYSTEM, 32_000)):
        loud = np.flatnonzero(np.concatenate([*replay.stored(tmp_path, source)]) > 0.15)
        assert (loud[0], loud[-1]) == pytest.approx((at, at + 8000), abs=160)
    (tmp_path / tracks.COMPRESSED).write_bytes(b"not audio")
    with pytest.raises(MeetingError, match="damaged"):
        next(replay.stored(tmp_path, SYSTEM))
