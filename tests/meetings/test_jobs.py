"""The rules that all jobs share, with made-up work in place of each kind's own."""

import asyncio

import pytest
from asgiref.sync import sync_to_async

from meetings import jobs, runner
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
