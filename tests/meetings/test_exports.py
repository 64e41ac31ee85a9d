"""What is sent: documents, subtitles and the clipboard."""

import io
import json

import av
import docx
import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

from hexsite.dashboard import owner
from meetings import workers
from meetings.commands.reading import show
from meetings.documents import blocks, exports
from meetings.models import Status
from tests.support.meetings import stored_meeting

NOTES = """We chose **the blue** glaze. See [this](http://a.example) <b>.

Decisions:
- Fire on Friday
  - at noon

## Action items
1. Ann: order clay
2. Ben: book the kiln

Later:

1. Sweep
"""
FORMS = list(exports.EXPORTS)


@pytest.fixture
def meeting(db):
    meeting = stored_meeting(given_title="Kiln", notes_summary=NOTES, own_notes="A secret doubt")
    meeting.entries.all().delete()
    ann, ben = (
        meeting.speakers.create(number=n, name=name) for n, name in [(1, "Ann"), (2, "Ben")]
    )
    for second, speaker, text in (1, ann, "It is hot."), (3, ann, "Too hot."), (30, ben, "Yes."):
        times = {"start_ms": second * 1000, "end_ms": second * 1000 + 1500}
        meeting.entries.create(source="system", text=text, said_by=speaker, **times)
    meeting.bookmarks.create(at_ms=3000, label="A secret moment")
    return meeting


def run(*arguments):
    return CliRunner().invoke(show, ["latest", *map(str, arguments)])


def shown(form, *options):
    done = run(f"--{form}", *options)
    assert done.exit_code == 0, done.output
    if form != "docx":
        return done.stdout
    return "\n".join(each.text for each in docx.Document(io.BytesIO(done.stdout_bytes)).paragraphs)


def test_text_has_no_markup_and_a_paragraph_for_each_turn(meeting):
    title, facts, rest = shown("txt").split("\n", 2)
    assert (title, facts.split(" · ")[1:]) == ("Kiln", ["1 min", "Ann, Ben"])
    assert rest == (
        "\nNotes\n-----\n\nWe chose the blue glaze. See [this](http://a.example) <b>.\n\n"
        "Decisions:\n- Fire on Friday\n  - at noon\n\n"
        "Action items\n1. Ann: order clay\n2. Ben: book the kiln\n\nLater:\n1. Sweep\n\n"
        "Transcript\n----------\n\nAnn [00:01]\nIt is hot. Too hot.\n\nBen [00:30]\nYes.\n"
    )


def test_docx_has_real_headings_and_lists(meeting):
    meeting.change(given_title="Kiln\uffff")
    paragraphs = docx.Document(io.BytesIO(exports.export(meeting, "docx"))).paragraphs
    by_text = {each.text: each for each in paragraphs}
    styles = {
        "Kiln": "Title",
        "Notes": "Heading 1",
        "Decisions:": "Heading 2",
        "Action items": "Heading 2",
        "Fire on Friday": "List Bullet",
        "at noon": "List Bullet 2",
        "Sweep": "List Number",
        "Ann [00:01]": "Speaker",
    }
    assert {text: by_text[text].style.name for text in styles} == styles
    assert [run.text for run in paragraphs[3].runs if run.bold] == ["the blue"]
    items = "Ann: order clay", "Ben: book the kiln", "Sweep"
    first, second, other = (by_text[text]._p.pPr.numPr.numId.val for text in items)
    assert first == second != other


MARKS = ["- ", "1. ", "# ", "> ", "**", "*", "`", "\n", "\n\n", "  ", "[", "]: ", "<!--", "word"]


@given(st.lists(st.sampled_from(MARKS), max_size=25).map("".join) | st.just("```word\nword"))
def test_no_word_of_the_notes_is_lost(markdown):
    assert "".join(each.text for each in blocks.parse(markdown)).count("word") == markdown.count(
        "word"
    )


@pytest.mark.parametrize("form", [form for form in FORMS if form != "json"])
def test_only_a_partial_export_says_that_it_is(meeting, form):
    def said(*options):
        return " ".join(shown(form, *options).split())

    assert "Partial" not in said() + said("--from", "0", "--to", "10:00")
    assert "Partial transcript: only from 00:20 to the end." in said("--from", "20")
    for status, worker, reason in [
        (Status.RECORDING, workers.identity(), "the meeting was still being recorded"),
        (Status.RECORDING, "", "the meeting was interrupted"),
        (Status.FAILED, "", "the transcription failed"),
    ]:
        meeting.change(status=status)
        meeting.jobs.update(worker=worker)
        assert f"Partial transcript: {reason}." in said()


def test_partial_exports_still_parse(meeting):
    assert json.loads(shown("json", "--to", "2"))["range"] == {"from_ms": 0, "to_ms": 2000}
    meeting.change(status=Status.FAILED)
    assert json.loads(shown("json"))["meeting"]["transcript_source"] == "rolling"
    meeting.change(status=Status.COMPLETE)
    for form, starts in ("srt", [1000, 2500]), ("vtt", [1000]):
        with av.open(io.BytesIO(shown(form, "--to", "2").encode())) as file:
            assert [packet.pts for packet in file.demux() if packet.size] == starts


@pytest.mark.parametrize("form", FORMS)
def test_own_notes_and_bookmarks_are_sent_only_on_request(meeting, form):
    assert "secret" not in shown(form)
    if form in ("srt", "vtt"):
        assert "no place" in run(f"--{form}", "--own-notes").stderr
    else:
        assert shown(form, "--own-notes").count("A secret") == 2


def test_a_file_s_ending_picks_its_format_and_none_is_overwritten(meeting, tmp_path):
    assert run("-o", path := tmp_path / "Kiln.DOCX").exit_code == 0
    assert "File exists" in run("--txt", "-o", path).stderr
    assert docx.Document(str(path)).paragraphs[0].text == "Kiln"


def test_a_file_never_gets_another_format_than_its_ending_unasked(meeting, tmp_path):
    assert "can't write .pdf" in run("-o", path := tmp_path / "Kiln.pdf").stderr
    assert not path.exists()
    run("--txt", "-o", path := tmp_path / "Kiln.log")
    assert path.read_text() == shown("txt")


def test_saving_an_unfinished_meeting_warns(meeting, tmp_path):
    assert run("-o", tmp_path / "whole.txt").stderr == ""
    meeting.change(status=Status.TRANSCRIBING)
    assert "not complete" in run("-o", tmp_path / "early.txt").stderr


def test_the_page_s_downloads_and_copies(meeting, client):
    def get(path):
        return client.get(f"/dashboard/meetings/{meeting.id}/{path}")

    client.force_login(owner.user())
    assert get("export/txt/").text == shown("txt")
    assert get("export/md/?own_notes=1").text == shown("md", "--own-notes")
    notes, transcript = get("copy/notes/").text, get("copy/transcript/").text
    assert ("Sweep" in notes, "Too hot" in notes, "secret" in notes) == (True, False, False)
    assert ("Sweep" in transcript, "Too hot" in transcript) == (False, True)
    meeting.change(status=Status.FAILED, notes_summary="")
    assert get("copy/notes/").text == ""
    assert "Partial transcript" in get("copy/transcript/").text
    assert "kiln-partial.docx" in get("export/docx/")["Content-Disposition"]
    assert get("export/pdf/").status_code == get("copy/audio/").status_code == 404
