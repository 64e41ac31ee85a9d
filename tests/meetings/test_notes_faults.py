"""Bad answers, rate limits and crashes while notes are written, in pytest's own process."""

import asyncio
import json
from contextlib import suppress

import pytest
from asgiref.sync import async_to_sync
from django.db import OperationalError
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from common.outbound import retries
from common.outbound.endpoint import TransientError
from common.outbound.services import Access
from meetings import queries, storage
from meetings.chat import answers, notes
from meetings.documents import formats
from meetings.errors import MeetingError
from meetings.models import Entry, Job, Kind, Meeting
from meetings.settings import NOTES
from streams.engine.text import clean_text
from tests.support.jobs import run_pending
from tests.support.meetings import stored_meeting
from tests.support.service import chat_reply

GOOD = '{"title": "New", "summary": "New notes"}'
LONG = [f"{word} " * 1500 for word in ("first", "other", "third")]
write = async_to_sync(notes.write_here)


@pytest.fixture
def service(transactional_db, monkeypatch):
    """Gives its `replies` in turn and then good ones, and lists what it was `asked`."""

    async def post(access, route, seconds, json):
        post.asked.append(json["messages"][1]["content"])
        reply = post.replies.pop(0) if post.replies else chat_reply(GOOD)
        if isinstance(reply, Exception):
            raise reply
        return reply[1]

    post.asked, post.replies = [], []
    monkeypatch.setattr(Access, "post", post)
    NOTES.url.set("http://127.0.0.1/v1")
    return post


def markdown_file(meeting):
    return (meeting.folder / "transcript.md").read_text()


def limited(seconds):
    return TransientError("It is busy.", seconds)


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (chat_reply(GOOD, "length"), "cut off"),
        (chat_reply(None, "length"), "cut off"),
        (chat_reply("We", "content_filter"), "content filter"),
        (chat_reply(f"<think>Perhaps {GOOD}"), "still thinking"),
        (chat_reply("<think>Done.</think>"), "empty"),
        (chat_reply("{}"), "empty"),
        (chat_reply("Here:\n```json\n{}\n```"), "empty"),
        (chat_reply('{"title": "T", "summary": " \\u001b", "decisions": []}'), "empty"),
        (chat_reply("# Only a title"), "empty"),
        (chat_reply('{"title": "T", "summary": "We agr'), "incomplete"),
        ((200, {}), "no answer"),
        (limited(7200), "wait of 7200 s"),
    ],
)
def test_a_bad_answer_names_its_cause_and_keeps_the_notes(service, reply, cause):
    for lines in (["Short."], LONG):
        meeting = stored_meeting(*lines, notes_summary="Old notes")
        service.replies = [reply]
        with pytest.raises(MeetingError, match=cause):
            write(meeting)
        meeting.refresh_from_db()
        assert (meeting.summary, meeting.wants(Kind.NOTES)) == ("Old notes", False)
        assert cause in meeting.job(Kind.NOTES).problem
        assert "Old notes" in markdown_file(meeting)


def test_surrogates_and_controls_are_dropped(service):
    meeting = stored_meeting(*LONG)
    odd = json.dumps({"title": "A\ud83d", "summary": "b\ud83d\x1b\x9b c 😀\r\nd"})
    service.replies = [chat_reply(f"<think>{{}}</think>{odd}")] * 4
    write(meeting)
    assert (meeting.notes_title, meeting.notes_summary) == ("A", "b c 😀\nd")


def test_a_rate_limit_is_waited_out_in_view(service, monkeypatch):
    meeting, waits = stored_meeting(*LONG), []

    async def sleep(seconds):
        waits.append((seconds, (await Job.objects.aget(kind=Kind.NOTES)).stage))

    monkeypatch.setattr(asyncio, "sleep", sleep)
    service.replies = [chat_reply("# First\nOne"), limited(90)]
    write(meeting)
    [(seconds, shown)] = waits
    assert seconds == 90
    assert shown.startswith("It is busy. It asks for a wait of 90 s. The notes carry on at ")
    assert (len(service.asked), meeting.summary) == (5, "New notes")
    assert not meeting.wants(Kind.NOTES)


def test_waiting_is_bounded_and_finished_parts_are_kept(service, monkeypatch):
    monkeypatch.setattr(retries, "PAUSES_SECONDS", ())
    meeting = stored_meeting(*LONG)
    service.replies = [chat_reply("# First\nOne"), *[limited(0.001)] * (retries.MAX_WAITS + 1)]
    with pytest.raises(MeetingError, match="Try again later"):
        write(meeting)
    service.asked.clear()
    write(Meeting.objects.get())
    assert len(service.asked) == 3
    assert service.asked[-1].startswith("One\n")
    assert Meeting.objects.get().notes_parts == {}


@pytest.mark.parametrize(
    ("fault", "problem"), [(KeyError("secret"), "KeyError"), (OperationalError(), "be stored")]
)
def test_the_server_tries_a_few_at_a_time_each_once(service, monkeypatch, caplog, fault, problem):
    for _ in range(4):
        Job.objects.create(kind=Kind.NOTES, meeting=stored_meeting(), worker="1+-99")
    service.replies, at_once = [fault] * 4, []

    async def post(*given, **options):
        await asyncio.sleep(0.3)
        at_once.append(await Job.objects.filter(state="running").acount())
        return await service(*given, **options)

    monkeypatch.setattr(Access, "post", post)
    for _ in range(2):
        run_pending()
    assert (max(at_once), len(service.asked)) == (3, 4)
    assert all(problem in meeting.job(Kind.NOTES).problem for meeting in Meeting.objects.all())
    assert "secret" not in caplog.text


def test_the_files_catch_up_with_what_a_crash_left(service, monkeypatch):
    meeting = stored_meeting()
    with monkeypatch.context() as crashed:
        crashed.setattr(storage, "refresh_files", lambda: None)
        write(meeting)
        storage.rename(meeting, "Renamed")
    assert "New notes" not in markdown_file(meeting)
    storage.tidy()
    assert markdown_file(meeting) == formats.markdown(meeting, queries.transcript(meeting))
    assert storage.stale_ids() == []


PIECES = [
    *("```", "~~~", "`", "<!--", "<pre>", "![a](b)", "[a](b)", "[00:00]: b", "## ", "---", "="),
    *("\n", "\n\n", "\r", "\t", " ", "> ", "- ", "\\", "a", "\x1b", "\x9b", "&#27;", "{", "}"),
]
awkward = st.lists(st.sampled_from(PIECES), max_size=30).map("".join)


@given(awkward)
def test_stored_notes_never_reach_into_the_transcript(summary):
    meeting = Meeting(timestamp_ms=1, ended_ms=2, status="complete", notes_summary=summary)
    entry = Entry(source="system", start_ms=0, end_ms=1, text="Hello\x1b")
    exported = formats.markdown(meeting, [entry])
    html = MarkdownIt().render(exported)
    assert html.endswith("<h2>Transcript</h2>\n<p><strong>Them</strong> [00:00] Hello</p>\n")
    assert not any(tag in html for tag in ("<a ", "<img", "<!--"))
    assert not set(html + exported) & set("\x1b\x9b\r")


@given(awkward | st.text().map(lambda text: json.dumps({"summary": f"{text}\ud83d"})))
def test_any_answer_gives_words_or_an_error(answer):
    with suppress(MeetingError):
        summary = answers.read(clean_text(answer)).markdown
        assert summary.encode()
        assert "\x1b" not in summary
