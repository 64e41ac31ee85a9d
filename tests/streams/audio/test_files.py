import io

import av
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from streams.audio.decoding import PIECE_SAMPLES
from streams.audio.files import AudioFile, read_all
from streams.audio.pcm import InvalidAudio
from streams.audio.reading import FileReader
from tests.support.speech import encode

TONE = 0.3 * np.sin(2 * np.pi * 440 * np.arange(5 * 16000) / 16000)


def read(data):
    return read_all(io.BytesIO(data))


def pitch(samples):
    return np.abs(np.fft.rfft(samples)).argmax() * 16000 / len(samples)


def video(with_audio):
    file = io.BytesIO()
    with av.open(file, "w", "mp4") as output:
        picture = output.add_stream("mpeg4", rate=1)
        sound = output.add_stream("aac", rate=44100) if with_audio else None
        output.mux(picture.encode(av.VideoFrame(640, 480, "yuv420p")) + picture.encode(None))
        if sound:
            frame = av.AudioFrame.from_ndarray(TONE.astype(np.float32)[None], "flt", "mono")
            frame.sample_rate, frame.pts = 16000, 0
            output.mux(sound.encode(frame) + sound.encode(None))
    return file.getvalue()


@pytest.mark.parametrize(
    "form",
    [
        ("wav", "pcm_s24le", 96000, "stereo"),
        ("wav", "pcm_u8", 8000, "mono"),
        ("wav", "pcm_f32le", 44100, "5.1"),
        ("flac", "flac", 22050, "stereo"),
        ("mp3", "mp3", 44100, "stereo"),
        ("ipod", "aac", 48000, "stereo"),
        ("webm", "libopus", 48000, "mono"),
    ],
    ids=str,
)
def test_every_form_gives_the_same_sound(form):
    samples = read(encode(TONE, *form))
    assert len(samples) == pytest.approx(len(TONE), abs=1600)
    assert pitch(samples) == pytest.approx(440, abs=1)


def test_a_video_gives_its_sound():
    assert pitch(read(video(with_audio=True))) == pytest.approx(440, abs=1)
    with pytest.raises(InvalidAudio, match="no audio track"):
        read(video(with_audio=False))


def test_recordings_of_different_rates_may_be_joined():
    joined = encode(TONE, "adts", "aac", 44100, "stereo") + encode(TONE, "adts", "aac", 22050)
    assert len(read(joined)) == pytest.approx(2 * len(TONE), abs=4000)


def test_a_file_comes_in_pieces():
    assert max(map(len, AudioFile(io.BytesIO(encode(TONE))).pieces())) == PIECE_SAMPLES


def test_a_playlist_cannot_open_another_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "private.wav").write_bytes(encode(TONE))
    with pytest.raises(InvalidAudio):
        FileReader(io.BytesIO(b"ffconcat version 1.0\nfile private.wav\n"))


@given(st.sampled_from(["wav", "flac", "mp3"]), st.integers(0, 6000), st.binary(max_size=200))
def test_a_cut_or_damaged_file_gives_samples_or_a_refusal(container, length, junk):
    whole = encode(TONE[:8000], container, "pcm_s16le" if container == "wav" else container)
    try:
        samples = read(whole[:length] + junk)
    except InvalidAudio as refusal:
        samples = np.zeros(0)
        assert "\n" not in str(refusal)
    assert (np.abs(samples) <= 1).all()
