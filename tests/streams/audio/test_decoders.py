"""Each file has a child process of its own, whether it is forked or started ahead."""

import io
import signal
import subprocess
import sys
import threading
from contextlib import closing

import av
import numpy as np
import psutil
import pytest
from hypothesis import given
from hypothesis import strategies as st

from streams.audio import child, files, pcm, spares
from streams.audio.files import AudioFile
from streams.audio.parts import Cursor
from streams.audio.pcm import InvalidAudio
from streams.audio.reading import FileReader
from tests.support.hex import ROOT, eventually
from tests.support.processes import has_ended

WAV = pcm.to_wav(np.random.default_rng(1).uniform(-0.5, 0.5, 640_000).astype(np.float32))
CUT_SHORT = WAV[:600_000]


def everything(audio):
    return np.concatenate([*audio.pieces()]).tobytes(), audio.stated_duration_ms, audio.warnings


def read(content):
    with closing(AudioFile(io.BytesIO(content))) as audio:
        return everything(audio)


def opened():
    audio = AudioFile(io.BytesIO(WAV))
    audio.open()
    return audio, audio._child.process


@pytest.fixture(scope="module", params=["forked", "started ahead"])
def ready(request):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(spares, "FORKS", request.param == "forked")
        patch.setattr(files, "spares", own := spares.Spares())
        before = set(psutil.Process().children(recursive=True))
        yield own
        own.dismiss()
        eventually(lambda: set(psutil.Process().children(recursive=True)) <= before)


@pytest.mark.parametrize("content", [WAV, CUT_SHORT], ids=["plain", "cut short"])
def test_it_reads_the_same_with_no_ffmpeg_in_this_process(ready, content, monkeypatch):
    expected = everything(FileReader(io.BytesIO(content)))
    monkeypatch.delattr(av, "open")
    assert read(content) == expected
    assert bool(expected[2]) == (content is CUT_SHORT)


def test_a_format_without_a_header_is_known_by_its_name(ready, tmp_path):
    (tmp_path / "call.ul").write_bytes(bytes(range(250)) * 400)
    with (tmp_path / "call.ul").open("rb") as file:
        assert len(files.read_all(file)) > 0


def test_too_much_memory_is_refused(ready, monkeypatch):
    monkeypatch.setattr(files, "MAX_BYTES", 1)
    with pytest.raises(InvalidAudio, match="too much memory"):
        read(WAV)


def test_a_crash_or_a_hang_costs_only_its_own_file(ready):
    (crashed, first), (sound, second), (hung, third) = opened(), opened(), opened()
    hung._seconds_left = 0.2
    first.send_signal(signal.SIGSEGV)
    third.suspend()
    for audio, message in (crashed, "damaged, or takes"), (hung, "stalled"):
        with closing(audio), pytest.raises(InvalidAudio, match=message):
            everything(audio)
    assert everything(sound) == everything(FileReader(io.BytesIO(WAV)))
    eventually(lambda: all(map(has_ended, (first, second, third))))


def test_decoded_audio_earns_time_so_that_length_is_no_limit(ready, monkeypatch):
    monkeypatch.setattr(files, "LOOK_SECONDS", 3600)
    audio, _ = opened()
    audio._seconds_left = 5
    everything(audio)
    assert audio._seconds_left == 5 + 40


def test_closing_ends_a_read_that_hangs(ready):
    audio, process = opened()
    process.suspend()
    threading.Timer(0.05, audio.close).start()
    with pytest.raises(InvalidAudio):
        everything(audio)
    eventually(lambda: has_ended(process))


def test_a_signal_to_the_whole_service_damages_no_file(ready):
    audio, process = opened()
    process.terminate()
    assert len(everything(audio)[0]) == 640_000 * 4


@pytest.mark.parametrize("fate", ["kill", "suspend"])
def test_the_one_that_waits_is_replaced(ready, fate, monkeypatch):
    audio, _ = opened()
    waiting = psutil.Process(ready._waiting().pid)
    getattr(waiting, fate)()
    if fate == "suspend":
        real, seconds = threading.Timer, iter([0.05, spares.START_SECONDS])
        monkeypatch.setattr(threading, "Timer", lambda _, kill: real(next(seconds), kill))
    assert read(WAV) == everything(audio)


def test_no_decoder_is_not_the_files_fault(ready, monkeypatch):
    ready.dismiss()
    monkeypatch.setattr(spares, "CHILD", "no_such_module")
    with pytest.raises(OSError, match="could not be started"):
        read(WAV)


@pytest.mark.parametrize("forks", [True, False])
def test_children_die_with_their_parent(forks):
    program = (
        "import io, sys; from streams.audio import files, spares\n"
        f"spares.FORKS = {forks}\n"
        f"audio = files.AudioFile(io.BytesIO(sys.stdin.buffer.read({len(WAV)})))\n"
        "audio.open(); files.spares._waiting(); print(flush=True); sys.stdin.read()"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", program], cwd=ROOT, **pipes) as parent:
        parent.stdin.write(WAV)
        parent.stdin.flush()
        parent.stdout.readline()
        children = psutil.Process(parent.pid).children(recursive=True)
        parent.kill()
    assert len(children) == 2
    eventually(lambda: all(map(has_ended, children)))


@given(st.binary(max_size=60), st.lists(st.tuples(st.integers(0, 70), st.integers(0, 70))))
def test_the_blocks_add_up_to_the_file(content, reads):
    class Parent(child.Parent):
        def __init__(self):
            self._block = self._fetch

        def _fetch(self, number):
            return content[number * 7 :][:7]

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(child, "BLOCK_BYTES", 7)
        file = Cursor("", len(content), Parent().read)
        for offset, count in reads:
            file.seek(offset)
            assert file.read(count) == content[offset : offset + count]
