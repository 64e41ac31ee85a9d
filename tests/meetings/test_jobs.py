"""The rules that all jobs share, with made-up work in place of each kind's own."""

import asyncio
import re
from unittest.mock import AsyncMock

import pytest
from asgiref.sync import sync_to_async
from django.db import DatabaseError
from django.template.loader import render_to_string

from meetings import jobs, runner
from meetings.commands import waiting
from meetings.errors import MeetingError
from meetings.models import Job, Kind, Meeting, Status, Upload
from tests.support.hex import until
from tests.support.jobs import run_pending
from tests.support.meetings import stored_meeting


@pytest.fixture
def work(transactional_db, settings, tmp_path, monkeypatch):
    """Sets what every job does before it ends. `log` has each start and end."""
    settings.DATA_DIR = tmp_path
    monkeypatch.setattr(jobs, "POLL_SECONDS", 0.01)

    def work(step):
        async def perform(engine, job):
            work.log.append(("start", job.id))
            await step(job)
            await sync_to_async(job.end)()
            work.log.append(("end", job.id))

        monkeypatch.setattr(runner, "WORK", dict.fromkeys(Kind, perform))

    work.log = []
    work(lambda job: asyncio.sleep(0.02))
    return work


def states():
    return [job.state for job in Job.objects.exclude(kind=Kind.FINISH)]


def test_every_kind_has_its_work_and_one_lane():
    assert sorted(runner.WORK) == sorted(sum(runner.LANES, ())) == sorted(Kind)


def test_only_one_of_two_claims_wins(work):
    Job.objects.create(kind=Kind.NOTES, meeting=stored_meeting(), worker="1+dead")
    copies = [Job.objects.get(kind=Kind.NOTES) for _ in range(2)]
    assert [job.claim() for job in copies] == [True, False]


def test_the_same_request_keeps_its_job_and_another_replaces_it(work):
    meeting = stored_meeting()
    first, same, other = (Job.want(Kind.SPEAKERS, {"count": n}, meeting=meeting) for n in (2, 2, 3))
    assert first == same != other == meeting.job(Kind.SPEAKERS)


def test_one_meetings_jobs_go_in_turn_and_hold_up_no_other(work):
    one, other = stored_meeting(), stored_meeting()
    wanted = (Kind.RETRANSCRIBE, one), (Kind.SPEAKERS, one), (Kind.SPEAKERS, other)
    first, second, beside = (Job.want(kind, meeting=meeting).id for kind, meeting in wanted)

    async def step(job):
        if job.id == first:
            await until(lambda: ("end", beside) in work.log)

    work(step)
    run_pending()
    assert work.log[-3:] == [("end", first), ("start", second), ("end", second)]


def test_progress_is_stored_and_deleting_the_row_stops_the_work(work):
    job = Job.want(Kind.SPEAKERS, meeting=stored_meeting())

    async def step(job):
        job.report("Counting", 2, 5)
        stored = Job.objects.filter(stage="Counting", percent=40)
        for _ in range(1000):
            await stored.adelete()
            await asyncio.sleep(0.01)

    work(step)
    run_pending()
    assert (work.log, states()) == ([("start", job.id)], [])


def test_a_failure_is_kept_and_not_tried_again(work):
    meeting = stored_meeting()
    Job.want(Kind.SPEAKERS, meeting=meeting)

    async def step(job):
        raise MeetingError("No luck.")

    work(step)
    for _ in range(2):
        run_pending()
    assert (len(work.log), meeting.speakers_problem) == (1, "Finding the speakers failed. No luck.")


def test_with_meetings_off_only_uploads_go_on(work):
    Job.want(Kind.NOTES, meeting=stored_meeting())
    uploaded, recorded = (Meeting.begin("", Status.TRANSCRIBING) for _ in range(2))
    Upload.objects.create(meeting=uploaded)
    Job.want(Kind.IMPORT, upload=Upload.objects.create())
    run_pending(is_on=lambda: False)
    assert [job.kind for job in Job.objects.pending()] == [Kind.NOTES, Kind.FINISH]
    assert recorded.wants(Kind.FINISH)


def test_a_job_whose_turn_comes_after_meetings_went_off_is_let_go(work):
    meeting = stored_meeting()
    for kind in Kind.RETRANSCRIBE, Kind.SPEAKERS:
        Job.want(kind, meeting=meeting)
    run_pending(is_on=lambda: not work.log)
    assert (states(), meeting.job(Kind.SPEAKERS).has_worker) == (["done", "waiting"], False)
    run_pending()
    assert states() == ["done", "done"]


def test_a_transcript_that_waits_its_turn_is_finished_though_meetings_went_off(work):
    meetings = [Meeting.begin("", Status.TRANSCRIBING) for _ in range(2)]
    run_pending(is_on=lambda: not work.log)
    assert [meeting.job(Kind.FINISH).state for meeting in meetings] == ["done", "done"]


@pytest.mark.parametrize("kind", [Kind.IMPORT, Kind.VOICE])
def test_an_error_that_comes_of_a_deletion_is_no_failure(work, caplog, kind):
    meeting = stored_meeting()
    subject = {"meeting": meeting, "speaker": meeting.speakers.create(number=1)}
    Job.want(kind, **subject if kind == Kind.VOICE else {"upload": Upload.objects.create()})

    async def step(job):
        await Upload.objects.all().adelete()
        await meeting.adelete()
        raise ValueError

    work(step)
    run_pending()
    assert (states(), caplog.text) == ([], "")


def test_a_missing_row_that_is_not_the_jobs_own_fails_it(work):
    Job.want(Kind.SPEAKERS, meeting=stored_meeting())
    work(lambda job: Upload.objects.aget())
    run_pending()
    assert states() == ["failed"]


@pytest.mark.parametrize("kind", [Kind.NOTES, Kind.RETRANSCRIBE])
def test_work_that_may_be_paid_for_is_not_repeated_for_the_database(work, monkeypatch, kind):
    monkeypatch.setattr(runner, "AGAIN_SECONDS", 0)
    Job.want(kind, meeting=stored_meeting())
    work(AsyncMock(side_effect=DatabaseError))
    run_pending()
    assert (len(work.log), states()) == (1, ["failed"])


def test_a_command_needs_no_model_but_the_one_that_it_transcribes_again_with(work, monkeypatch):
    meeting, start_engine = stored_meeting(), AsyncMock()
    monkeypatch.setattr("streams.startup.start_engine", start_engine)
    Job.want(Kind.RETRANSCRIBE, {"model": "whisper_base", "language": "de"}, meeting=meeting)
    Job.want(Kind.SPEAKERS, meeting=meeting)
    waiting.wait_for(meeting, *Job.ON_SPEAKERS)
    assert [call.args[0].name for call in start_engine.call_args_list] == ["whisper_base"] * 2


def test_a_meetings_jobs_are_shown_without_a_query_for_each_speaker(
    work, django_assert_max_num_queries
):
    meeting = stored_meeting()
    speakers = [meeting.speakers.create(number=number) for number in range(1, 11)]
    Job.want(Kind.VOICE, meeting=meeting, speaker=speakers[2])
    with django_assert_max_num_queries(6):
        shown = render_to_string("meetings/speaker_work.html", {"meeting": meeting})
    assert re.findall("Learning the voice of <bdi>(.*?)<", shown) == ["Speaker 3"]
