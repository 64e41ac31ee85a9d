"""Names in notes follow the speakers, and notes say when the transcript has left them behind."""

import json
import shutil
import sqlite3
from contextlib import closing

import pytest
from hypothesis import given
from hypothesis import strategies as st

from meetings import queries, storage
from meetings.chat import note_versions
from meetings.chat.mentions import Renamer
from meetings.chat.note_basis import Basis
from meetings.corrections import editing, retranscription, speakers
from meetings.documents import exports
from meetings.layout import MANIFEST
from meetings.models import NOTES_OUTDATED, SYSTEM, Entry, Meeting, NamedBy, Status
from meetings.recovery import rebuilding
from meetings.search import index
from meetings.work.attribution import Findings
from streams.engine.speakers.turns import Turn
from tests.support.hex import ROOT
from tests.support.meetings import show

LINES = ["I will order the tests.", "I will book a room.", "Good.", "Goodbye."]
NOTES = "- **Speaker 1**: Order the tests\n- **Speaker 2**: Book a room"


@pytest.fixture(autouse=True)
def data(transactional_db, settings, tmp_path):
    settings.DATA_DIR = tmp_path / "own"


def findings(*numbers):
    turns = [Turn(number, at * 5000, at * 5000 + 4000) for at, number in enumerate(numbers)]
    return Findings(None, False, {SYSTEM: turns})


def lines_of(meeting, texts, late_ms=0):
    spans = ((at * 5000 + late_ms, at * 5000 + 4000, text) for at, text in enumerate(texts))
    return [
        Entry(meeting=meeting, source=SYSTEM, start_ms=a, end_ms=b, text=t) for a, b, t in spans
    ]


def write(meeting, summary=NOTES):
    basis = Basis.of(queries.transcript(meeting), used_own_notes=False)
    note_versions.add(meeting, "Plans of Speaker 1", summary, basis)


@pytest.fixture
def meeting():
    meeting = Meeting.begin("", Status.TRANSCRIBING, 20_000)
    meeting.folder.mkdir(parents=True)
    Entry.objects.bulk_create(lines_of(meeting, LINES))
    storage.complete(meeting, findings(0, 1, 0, 1))
    write(meeting)
    return meeting


def owners():
    notes = queries.show("latest")["notes"]
    return [line.split("**")[1] for line in notes["summary"].splitlines()], "outdated" in notes


def name(label, new_name):
    speakers.rename(speakers.find(Meeting.objects.get(), label), new_name)


def lose_database(meeting):
    index.remove(meeting)
    Meeting.objects.all().delete()
    assert rebuilding.rebuild().meetings


def test_a_name_reaches_every_place_where_notes_appear(meeting):
    name("1", "Ada")
    name("2", "Ben")
    meeting.refresh_from_db()
    texts = [exports.export(meeting, form) for form in ("md", "txt", "json")]
    texts += [(meeting.folder / "transcript.md").read_text(), json.dumps(queries.listing())]
    assert all("Plans of Ada" in text and "Speaker" not in text for text in texts)
    assert queries.search("ben")["results"][0]["notes_excerpt"] == "- **Ben**: Book a room"
    assert owners() == (["Ada", "Ben"], False)


def test_renaming_swapping_clearing_and_merging(meeting):
    name("1", "Ada")
    name("2", "Ben")
    write(meeting, "- **Ada**: Order\n- **Ben**: Book")
    for label, new_name in ("Ada", ""), ("Ben", "Ada"), ("1", "Ben"):
        name(label, new_name)
    assert owners() == (["Ben", "Ada"], False)
    name("Ben", "")
    assert owners() == (["Speaker 1", "Ada"], False)
    speakers.merge(speakers.find(meeting, "1"), speakers.find(meeting, "Ada"))
    assert owners() == (["Ada", "Ada"], False)
    note_versions.restore(meeting)
    assert owners() == (["Ada", "Ada"], False)


def test_a_shortened_name_follows_a_swap(meeting):
    name("1", "Ana Lopez")
    name("2", "Ben")
    write(meeting, "- **Ana**: Tell Ben that Dr. Lopez is worried\n- **BEN**: Book")
    for label, new_name in ("Ben", ""), ("1", "Ben"), ("2", "Ana Lopez"):
        name(label, new_name)
    assert owners() == (["Ben", "Ana Lopez"], False)
    assert "Tell Ana Lopez that Dr. Ben is worried" in Meeting.objects.get().summary


def test_an_old_name_that_is_left_standing_makes_the_notes_out_of_date(meeting):
    name("1", "Ana Lopez")
    name("2", "Ana Berg")
    write(meeting, "- **Ana**: Order\n- **Lopez**: Book")
    assert owners() == (["Ana", "Lopez"], False)
    name("1", "Eve")
    assert owners() == (["Ana", "Eve"], True)
    name("1", "Ana Lopez")
    assert owners() == (["Ana", "Lopez"], False)


def test_after_finding_again_a_label_means_who_has_its_speech(meeting):
    storage.revise_speakers(meeting, findings(0, 1, 0, 1))
    assert owners() == (["Speaker 1", "Speaker 2"], False)
    storage.revise_speakers(meeting, findings(0, 1, 2, 3))
    assert owners() == (["Speaker 1 or Speaker 3", "Speaker 2 or Speaker 4"], True)
    write(meeting, "- **Speaker 3**: Agree\n- **Speaker 4**: Leave")
    storage.revise_speakers(meeting, findings(0, 0, 1, 2))
    assert owners() == (["Speaker 2", "Speaker 3"], True)


def test_a_name_that_is_left_without_lines_keeps_its_tasks(meeting):
    name("2", "Ben")
    storage.revise_speakers(meeting, findings(0, 0, 0, 0))
    lose_database(meeting)
    name("Ben", "Benedict")
    assert owners() == (["Speaker 1", "Benedict"], True)


def test_a_guess_is_no_fact_until_it_is_confirmed(meeting):
    meeting.speakers.filter(number=1).update(name="Ada", named_by=NamedBy.VOICE)
    write(meeting)
    assert owners() == (["Ada (unconfirmed)", "Speaker 2"], False)
    speakers.confirm(speakers.find(meeting, "Ada"))
    assert owners() == (["Ada", "Speaker 2"], False)


def test_a_name_stays_text(meeting):
    name("1", "*A*_ <b>")
    meeting.refresh_from_db()
    assert "- *A*_ <b>: Order the tests" in exports.export(meeting, "txt")
    assert r"- **\*A\*\_ \<b>**: Order the tests" in exports.export(meeting, "md")
    assert meeting.title == "Plans of *A*_ <b>"


def transcribe_again(meeting):
    lines = lines_of(meeting, [f"So. {line}" for line in LINES], late_ms=300)
    retranscription._replace_transcript(meeting, lines)


@pytest.mark.parametrize(
    "correct",
    [
        lambda meeting: editing.edit(meeting.entries.last(), "Bye.", "Goodbye."),
        lambda meeting: editing.replace(meeting, "tests", "vests"),
        lambda meeting: speakers.reassign(meeting.entries.last(), None),
        transcribe_again,
    ],
)
def test_notes_say_when_they_are_older_than_a_correction(meeting, correct):
    correct(meeting)
    name("1", "Ada")
    (first, _), outdated = owners()
    assert (first, outdated) == ("Ada", True)
    assert NOTES_OUTDATED in (meeting.folder / "transcript.md").read_text()
    write(meeting)
    assert not owners()[1]


def test_a_correction_that_is_taken_back_or_made_during_the_writing(meeting):
    basis = Basis.of(queries.transcript(meeting), used_own_notes=False)
    editing.replace(meeting, "tests", "vests")
    name("2", "Ben")
    note_versions.add(meeting, "New", NOTES, basis)
    assert owners() == (["Speaker 1", "Ben"], True)
    editing.restore_all(meeting)
    assert not owners()[1]


@pytest.mark.parametrize("kept", ["manifest", "old manifest", "transcript"])
def test_names_still_follow_after_a_rebuild(meeting, kept):
    name("1", "Ada")
    editing.replace(meeting, "tests", "vests")
    manifest = json.loads((path := meeting.folder / MANIFEST).read_bytes())
    if kept != "manifest":
        path.write_text(json.dumps(manifest | {"notes": []}) if kept == "old manifest" else "")
    lose_database(meeting)
    name("Ada", "Eve")
    assert owners() == (["Eve", "Speaker 2"], True)


def test_notes_that_a_release_stored_get_the_names(hex):
    shutil.copytree(ROOT / "tests/stored/0.2/data", hex.data, dirs_exist_ok=True)
    named, guessed = "1798599406323-7499", "1798599466344-9504"
    with closing(sqlite3.connect(hex.data / "hexsite.sqlite3")) as database, database:
        database.execute(
            "UPDATE meetings_meeting SET notes_at_ms = 1, notes_title = 'With Speaker 1', "
            "notes_summary = 'Chair asked speaker 2.'"
        )
    assert show(hex, guessed)["notes"]["summary"] == "Chair (unconfirmed) asked speaker 2."
    assert "In its notes: Chair asked Treasurer." in hex("meetings", "search", "asked treasurer")
    hex("meetings", "rename-speaker", named, "Chair", "Ada")
    notes = show(hex, named)["notes"]
    assert (notes["title"], notes["summary"]) == ("With Ada", "Ada asked Treasurer.")
    assert notes["outdated"]


SAID = ["We launch in May, so mark the boxes.", "Jon will call Ann Berg."]


@pytest.mark.parametrize(
    ("names", "written", "read"),
    [
        ({"Speaker 1": "Al"}, "speaker 1's and Speaker 10's", "Al's and Speaker 10's"),
        ({"Speaker 1": "Al"}, "Loudspeaker 1, Speaker 1.5", "Loudspeaker 1, Speaker 1.5"),
        ({"Speaker 1": "Al"}, "Speakers 1, 2 and 3 met", "Al, Speaker 2 and Speaker 3 met"),
        ({"Speaker 1": "Al"}, "Sprecher 1 bestellt. 由发言人1负责", "Al bestellt. 由Al负责"),
        ({"Speaker 1": "Al", "Speaker 2": "Al"}, "Speaker 1 and Speaker 2 met", "Al met"),
        ({"May": "Mae"}, "May: launch in May", "Mae: launch in May"),
        ({"Mark": "Marc"}, "Mark: Mark the boxes", "Marc: Mark the boxes"),
        ({"Jon": "John"}, "Jon will call", "John will call"),
        ({"Jon": "Carl"}, "Jon said that Jon will call", "Carl said that Jon will call"),
        ({"Ann": "Ann Lee"}, "Ann, Ann Lee, Annual", "Ann Lee, Ann Lee, Annual"),
        ({"Ann Lee": "Ann"}, "Ann Lee left", "Ann left"),
        ({"doctor": "Ada"}, "Doctor: rest", "Ada: rest"),
        ({"You": "Ada"}, "You: call. You're Your", "Ada: call. You're Your"),
    ],
)
def test_what_counts_as_a_mention(names, written, read):
    assert Renamer(names, SAID).rename(written) == read


SPOKEN = [*SAID, "Talk to Ben. Ben will know about the green one."]


@pytest.mark.parametrize(
    ("names", "written", "read", "left"),
    [
        ({"Ben": "Al"}, "Ben will order. Give it to Ben", "Al will order. Give it to Al", False),
        ({"Ben": "Al"}, "Ben says to talk to Ben", "Al says to talk to Ben", True),
        ({"Ben": "Al"}, "Bens Aufgabe", "Bens Aufgabe", True),
        ({"Ben": "Al"}, "ben orders", "ben orders", True),
        ({"Mark": "Al"}, "Mark: mark it", "Al: mark it", False),
        ({"Ann": "Ann Lee"}, "Ann Lee left", "Ann Lee left", False),
        ({"Ana Lopez": "Ana Lopes"}, "Ana, Lopez", "Ana, Ana Lopes", False),
        ({"Ana Lopez": "Ana Lopez or Al"}, "Ana orders", "Ana Lopez or Al orders", False),
        ({"Ana Lopez": "Al"}, "Ana's Ana Berg, Eva Lopez", "Al's Ana Berg, Eva Lopez", True),
        ({"Ana Green": "Al"}, "Green is out", "Green is out", True),
        ({"Ana Lopez": "Al", "Ana": "Ana"}, "Ana, Lopez", "Ana, Al", False),
        ({"Dr. Lopez": "Al"}, "Lopez met Dr. Berg", "Al met Dr. Berg", False),
        ({"Speaker 1": "Al"}, "Speakers 1-2 met", "Al and Speaker 2 met", False),
        ({"Speaker 2": "Al"}, "Speakers 1 to 3", "Speaker 1, Al and Speaker 3", False),
        ({"Speaker 1": "Al"}, "Speaker 1/2, speakers 1 or 2", "Speaker 1/2, speakers 1 or 2", True),
        ({"Speaker 1": "Al"}, "Speaker 1 - 3 tasks", "Al - 3 tasks", False),
    ],
)
def test_a_name_follows_or_is_known_to_be_left(names, written, read, left):
    renamer = Renamer(names, SPOKEN)
    assert (renamer.rename(written), renamer.leaves_old_name(written)) == (read, left)


PIECES = ["Speaker 1", "speakers 1 and 2", "Ann", "Ann Lee", "(", ", ", " and ", "\n", "\\1", "é"]


@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_notes_stay_as_written_while_no_label_changes(text):
    labels = "Speaker 1", "Ann", "Ann Lee", "("
    renamer = Renamer({label: label for label in labels}, SAID)
    assert (renamer.rename(text), renamer.leaves_old_name(text)) == (text, False)
