import threading

import pytest

from meetings import tracks
from meetings.work.compression import compress
from streams.audio import files


@pytest.fixture
def folder(tmp_path):
    tracks.raw(tmp_path, "microphone").write_bytes(bytes(3 * tracks.PIECE_BYTES))
    return tmp_path


def test_a_pause_loses_no_audio(folder):
    pauses = [False, True, True, False, True, False]
    compress(folder, threading.Event(), pauses.pop)
    assert not pauses
    with (folder / tracks.COMPRESSED).open("rb") as file:
        assert len(files.read_all(file)) == pytest.approx(6 * 16000, abs=320)


def test_it_can_be_stopped_during_a_pause_and_leaves_only_the_track(folder):
    stop = threading.Event()
    compress(folder, stop, lambda: stop.set() or True)
    assert [*folder.iterdir()] == [tracks.raw(folder, "microphone")]
