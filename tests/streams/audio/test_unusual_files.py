"""Every sound in a file is read, at its time, or else a warning says what was not."""

import io
import struct
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from streams.audio import reading
from streams.audio.pcm import InvalidAudio, mixed
from streams.audio.reading import FileReader
from tests.support.recordings import with_channels, with_tracks
from tests.support.speech import encode, join, silence

FORMS = {
    "wav": "pcm_s16le",
    "aiff": "pcm_s16be",
    "flac": "flac",
    "mp3": "mp3",
    "adts": "aac",
    "ipod": "aac",
    "ogg": "libopus",
    "webm": "libopus",
    "mpegts": "aac",
}


def tone(pitch=440, seconds=4):
    return 0.3 * np.sin(2 * np.pi * pitch * np.arange(round(seconds * 16000)) / 16000)


def read(data, track=None):
    audio = FileReader(io.BytesIO(data), track)
    audio.survey()
    return join(silence(0), *map(mixed, audio.pieces())), " ".join(audio.warnings)


def pitches(samples):
    """The pitch in the middle of each second, or 0 for silence."""
    middles = [samples[at : at + 1600] for at in range(8000, len(samples) - 1600, 16000)]
    return [int(np.abs(np.fft.rfft(m)).argmax()) * 10 if m.std() > 0.1 else 0 for m in middles]


def heard(data, track=None):
    samples, warnings = read(data, track)
    assert not warnings
    return pitches(samples)


@pytest.mark.parametrize("container", FORMS)
def test_a_sound_file_has_no_warning(container):
    assert heard(encode(tone(), container, FORMS[container])) == [440] * 4


@given(st.lists(st.sampled_from([-1, 0, 0, 1]), min_size=1, max_size=12).filter(any))
def test_any_channel_is_heard_in_either_phase(gains):
    samples, _ = read(with_channels(*(gain * tone(seconds=0.5) for gain in gains)))
    np.testing.assert_allclose(np.abs(samples), np.abs(tone(seconds=0.5)), rtol=0, atol=0.001)


def test_channels_that_take_turns_are_both_heard():
    left, right = join(tone(300, 3), silence(3)), join(silence(3), tone(700, 3))
    assert heard(with_channels(left, right)) == [300] * 3 + [700] * 3


@pytest.mark.parametrize(("container", "codec"), [("matroska", "pcm_s16le"), ("mp4", "aac")])
def test_a_late_start_is_kept(container, codec):
    assert heard(with_tracks({3: tone()}, container=container, codec=codec)) == [0] * 3 + [440] * 4


def test_a_gap_is_kept():
    data = with_tracks({0: tone(300, 2), 5: tone(700, 2)}, codec="pcm_s16le")
    assert heard(data) == [300, 300, 0, 0, 0, 700, 700]


def test_a_broadcast_starts_at_zero_whatever_its_clock_says():
    assert heard(with_tracks({9000: tone()}, container="mpegts", codec="aac")) == [440] * 4


@pytest.mark.parametrize("jump", [2 * 3600, 1000 * 3600])
def test_a_huge_jump_is_closed_with_a_warning(jump):
    samples, warnings = read(with_tracks({0: tone(300, 2), jump: tone(700, 2)}, codec="pcm_s16le"))
    assert pitches(samples) == [300, 300, 700, 700]
    assert "jumps far ahead at 00:02" in warnings


def test_many_gaps_share_one_allowance(monkeypatch):
    monkeypatch.setattr("streams.audio.decoding.FREE_SILENCE_SECONDS", 10)
    data = with_tracks({at: tone(seconds=0.1) for at in range(0, 900, 9)}, codec="pcm_s16le")
    samples, warnings = read(data)
    assert len(samples) <= (10 + 11 * 10) * 16000
    assert "jumps" in warnings


def test_too_long_a_file_is_refused_when_it_is_opened(monkeypatch):
    monkeypatch.setattr(reading, "LONGEST_HOURS", 2 / 3600)
    with pytest.raises(InvalidAudio, match="hours long"):
        FileReader(io.BytesIO(encode(tone(), "flac", "flac")))


@pytest.mark.parametrize("default", [0, 1])
def test_a_silent_track_is_passed_over(default):
    assert heard(with_tracks(silence(4), tone(), default=default)) == [440] * 4


def test_of_tracks_that_sound_together_the_default_is_read_and_the_other_named():
    data = with_tracks(tone(300), tone(700), title="Guest\x1b[2J\x9b")
    samples, warnings = read(data)
    assert pitches(samples) == [300] * 4
    assert "track 2 (Guest\ufffd[2J\ufffd)" in warnings
    assert "--track 2" in warnings
    assert heard(data, track=2) == [700] * 4
    assert pitches(read(with_tracks(tone(300), tone(700), default=1))[0]) == [700] * 4
    with pytest.raises(InvalidAudio, match=r"no audio track 3\. It has tracks 1, 2"):
        read(data, track=3)


@pytest.mark.parametrize("stated", [0, 32000, 0xFFFFFFFF])
def test_a_wav_file_is_read_past_a_stale_length(stated):
    data = with_channels(join(tone(300, 1), silence(1), tone(700, 1)))
    assert heard(data[:40] + struct.pack("<I", stated) + data[44:]) == [300, 0, 700]


def test_a_chunk_after_the_sound_is_not_sound():
    data = with_channels(tone()) + b"LIST" + struct.pack("<I", 40000) + bytes(40000)
    assert len(read(data)[0]) == len(tone())


def test_another_stale_header_gets_a_warning():
    data = encode(tone(), "aiff", "pcm_s16be") + (tone() * 32767).astype(">i2").tobytes()
    assert "more than its header says" in read(data)[1]


@pytest.mark.parametrize("container", ["ogg", "wav", "mp3", "adts", "mpegts"])
def test_joined_recordings_are_all_read(container):
    first = encode(tone(300, 2), container, FORMS[container], 48000, "stereo")
    second = encode(
        tone(700, 2), container, FORMS[container], 48000 if "mp" in container else 16000
    )
    assert heard(first + second) == [300, 300, 700, 700]


def test_a_tag_need_not_be_utf8():
    tag = b"TAG" + "Café".encode("latin-1").ljust(125, b"\0")
    assert heard(encode(tone(), "mp3", "mp3").partition(b"\0" * 10)[2] + tag) == [440] * 4


def test_a_phone_recording_keeps_its_silence_frames():
    # Each frame lasts 20 ms, and its first byte gives its kind.
    speech, comfort_noise, no_data = b"\x3c" + bytes(range(31)), b"\x44" + bytes(5), b"\x7c"
    samples, warnings = read(b"#!AMR\n" + speech * 50 + comfort_noise + no_data * 99 + speech * 50)
    assert (len(samples), warnings) == (4 * 16000, "")
    assert not samples[16000:48000].any()
    assert samples[48000:].any()


@pytest.mark.parametrize("container", ["flac", "mp3", "adts", "ipod", "ogg", "webm", "mpegts"])
@pytest.mark.parametrize("filler", ["zeros", "noise"])
def test_damage_in_the_middle_gets_a_warning_and_the_rest_is_read(container, filler):
    data = bytearray(encode(join(tone(300, 16), tone(700, 4)), container, FORMS[container]))
    start, count = len(data) // 3, len(data) // 10
    junk = np.random.default_rng(1).bytes(count) if filler == "noise" else bytes(count)
    data[start : start + count] = junk
    samples, warnings = read(bytes(data))
    assert pitches(samples)[-3:] == [700] * 3
    assert "damaged" in warnings


@pytest.mark.parametrize("container", ["wav", "aiff", "flac", "mp3", "webm"])
def test_a_file_that_is_cut_short_is_read_with_a_warning(container):
    data = encode(tone(seconds=8), container, FORMS[container])
    samples, warnings = read(data[: len(data) * 2 // 3])
    assert pitches(samples)[:3] == [440] * 3
    assert "cut short" in warnings


def test_an_mp4_file_without_its_index_is_called_cut_short():
    data = encode(tone(), "ipod", "aac")
    with pytest.raises(InvalidAudio, match="cut short"):
        read(data[: len(data) // 2])


@given(st.sampled_from(sorted(FORMS)), st.integers(0, 5000), st.binary(min_size=1, max_size=40))
def test_any_damage_gives_samples_or_a_refusal(container, place, junk):
    data = bytearray(encode(tone(seconds=0.5), container, FORMS[container]))
    place %= len(data)
    data[place : place + len(junk)] = junk
    with suppress(InvalidAudio):
        assert (np.abs(read(bytes(data))[0]) <= 1).all()
