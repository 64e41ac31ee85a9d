"""What a kill leaves at moments too brief for the benchmark to be sure of meeting them."""

import asyncio
import io
import shutil
import threading
from concurrent.futures import ThreadPoolExecutor
from unittest.mock import AsyncMock, Mock

import pytest
from django.db import DatabaseError

from meetings import layout, storage, tracks
from meetings.models import MICROPHONE, SOURCES, Job, Meeting, Status, root
from meetings.recovery import rebuilding
from meetings.work import importing, recording
from meetings.work.compression import compress
from streams.audio.files import read_all
from tests.support.hex import eventually
from tests.support.meetings import stored_meeting
from tests.support.speech import encode, silence


@pytest.fixture(autouse=True)
def folder(db, settings, tmp_path):
    settings.DATA_DIR = tmp_path


def import_silence():
    return importing.import_audio(io.BytesIO(encode(silence(0.1))), "Call")


@pytest.fixture
def moved_in(monkeypatch):
    """An import whose dead process left its scratch folder as it was after the move."""

    def keep_scratch(folder):
        if folder == root():
            [scratch] = root().glob(f"{importing.ARRIVING}*")
            shutil.copytree(scratch, root() / f"{importing.ARRIVING}1+dead-x")

    monkeypatch.setattr(importing, "sync_folder", keep_scratch)
    return import_silence()


@pytest.mark.parametrize("next_step", [storage.tidy, rebuilding.rebuild])
def test_an_import_that_was_not_committed_leaves_no_twin(moved_in, next_step):
    Meeting.objects.all().delete()
    next_step()
    assert (list(root().iterdir()), Meeting.objects.count()) == ([], 0)


def test_an_import_that_was_committed_stays(moved_in):
    storage.tidy()
    assert list(root().iterdir()) == [moved_in.folder]


def test_a_finished_import_outlasts_its_database(moved_in):
    storage.complete(moved_in)
    Meeting.objects.all().delete()
    storage.tidy()
    assert layout.unlisted() == [moved_in.folder]


def test_an_import_whose_commit_fails_leaves_no_twin(monkeypatch):
    def fail(folder):
        if folder == root():
            raise DatabaseError

    monkeypatch.setattr(importing, "sync_folder", fail)
    with pytest.raises(DatabaseError):
        import_silence()
    assert list(root().iterdir()) == []


def test_completing_clears_the_half_written_files_of_an_earlier_try():
    meeting = stored_meeting()
    whole = set(meeting.folder.iterdir())
    for file in whole:
        file.with_name(f".{file.name}.k1ll3d").touch()
    storage.complete(meeting)
    assert set(meeting.folder.iterdir()) == whole


def test_the_write_that_takes_up_a_recording_says_that_it_was_interrupted():
    Meeting.begin("", Status.RECORDING)
    for _ in range(2):
        assert Job.objects.get().claim()
        assert Meeting.objects.get().warnings == ["The recording was interrupted."]


def test_a_recording_that_ended_before_its_first_sound_can_be_played(tmp_path):
    for source in SOURCES:
        tracks.raw(tmp_path, source).touch()
    compress(tmp_path, threading.Event(), lambda: False)
    with (tmp_path / tracks.COMPRESSED).open("rb") as file:
        assert 0 < len(read_all(file)) <= 320


def test_a_recording_reaches_the_disk_while_the_shared_threads_are_taken(tmp_path, monkeypatch):
    ears = []
    microphone = Mock(listen=ears.append, opened=AsyncMock())
    monkeypatch.setattr(recording, "Capture", Mock(return_value=Mock(settled=AsyncMock())))

    async def record():
        asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor(1))
        call = recording.Recording(tmp_path / "meeting", microphone)
        await call.open()
        running = asyncio.create_task(call.run())
        ears[0].on_audio(silence(1) + 0.5)
        track = tracks.raw(call.folder, MICROPHONE)
        written = await asyncio.to_thread(eventually, lambda: track.stat().st_size)
        call.stop()
        await running
        return written

    assert asyncio.run(record()) >= 1000 * tracks.BYTES_PER_MS
