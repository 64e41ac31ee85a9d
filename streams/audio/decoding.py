"""Decodes one track of a file onto the file's own timeline, and notes what is missing."""

from collections.abc import Generator, Iterator
from enum import Enum
from typing import Any

import av
import numpy as np
from av.container import InputContainer

from common.wording import clock
from streams.audio.parts import Part
from streams.audio.pcm import SAMPLE_RATE, InvalidAudio, Samples, from_seconds
from streams.audio.resampling import Resampler

PIECE_SAMPLES = 2 * SAMPLE_RATE
# Below this it is no speech, and one small packet could fill the memory when resampled.
LOWEST_RATE = 2000
# Timestamps are rounded, and recorders' clocks jitter.
MIN_GAP_SECONDS = 0.1
MIN_REWIND_SECONDS = 1
# One wrong timestamp could ask for days of silence. Gaps get this much, and more as sound is read.
FREE_SILENCE_SECONDS = 3600
SILENCE_PER_SOUND = 10
MAX_ERRORS_IN_A_ROW = 100
# More than this between two packets is not the container's own framing.
MAX_FRAMING_BYTES = 256
PAGE_SECONDS = 2
MAX_TRAILER_BYTES = 16 * 1024
MAX_AMR_SILENCE_BYTES = 6

MP4, MATROSKA = "mov,mp4,m4a,3gp,3g2,mj2", "matroska,webm"
# FFmpeg reads these only as far as their header says.
BOUND_BY_HEADER = ("aiff", "au", "caf", "w64", "wav")
# For most others, FFmpeg guesses the length from the bit rate.
STATE_THEIR_LENGTH = (MP4, MATROSKA, "aiff", "caf", "flac")


class Fault(Enum):
    DAMAGED = "The audio is damaged, first at {}. Words may be missing."
    CUT_SHORT = "The file is cut short. Its audio ends at {}."
    UNREAD = "The file holds more than its header says. It was read up to {}."
    JUMP = "The file's clock jumps far ahead at {}. Later times leave that gap out."

    def warning(self, seconds: float) -> str:
        return self.value.format(clock(int(seconds) * 1000))


# Where each kind first showed, in seconds.
Faults = dict[Fault, float]


class TrackReader:
    """Skips what is damaged, as players do, and gives silence where the track has no audio.

    Damage that still decodes as sound, as in a WAV file, can't be detected.

    With `channels`, a piece has a row for each. Without, they are mixed.
    """

    def __init__(
        self, parts: list[Part], index: int, faults: Faults, channels: int | None = None
    ) -> None:
        self._parts, self._index, self._faults, self._channels = parts, index, faults, channels
        self._sound = self._silence = 0.0
        # Added to a timestamp, it gives the time in the result.
        self._shift = 0.0
        # Ogg shows the time that was lost with skipped bytes only a page later.
        self._suspect_until = 0.0

    @property
    def _position(self) -> float:
        return self._sound + self._silence

    def pieces(self) -> Generator[Samples]:
        """All but the last have the same length."""
        pending = self._zeros(0)
        for samples in self._samples():
            pending = np.concatenate([pending, samples], axis=-1)
            while pending.shape[-1] >= PIECE_SAMPLES:
                yield pending[..., :PIECE_SAMPLES]
                pending = pending[..., PIECE_SAMPLES:]
        if pending.size:
            yield pending

    def _zeros(self, count: int) -> Samples:
        return np.zeros((self._channels, count) if self._channels else count, np.float32)

    def _note(self, fault: Fault) -> None:
        self._faults.setdefault(fault, self._position)

    def _samples(self) -> Iterator[Samples]:
        resampler = Resampler(PIECE_SAMPLES, self._channels)
        for frame in self._frames():
            if frame.sample_rate < LOWEST_RATE:
                raise InvalidAudio(f"This file's sample rate is under {LOWEST_RATE} Hz.")
            if gap := self._gap_before(frame):
                yield from resampler.flush()
                for left in range(from_seconds(gap), 0, -PIECE_SAMPLES):
                    yield self._zeros(min(left, PIECE_SAMPLES))
            self._silence += gap
            self._sound += frame.samples / frame.sample_rate
            yield from resampler.push(frame)
        yield from resampler.flush()

    def _gap_before(self, frame: av.AudioFrame) -> float:
        if frame.time is None:
            return 0
        gap = frame.time + self._shift - self._position
        if -MIN_REWIND_SECONDS < gap < MIN_GAP_SECONDS:
            return 0
        if gap > 0 and 0 < self._sound < self._suspect_until:
            self._note(Fault.DAMAGED)
        if 0 < gap <= FREE_SILENCE_SECONDS + SILENCE_PER_SOUND * self._sound - self._silence:
            return gap
        if gap > 0:
            self._note(Fault.JUMP)
        self._shift -= gap
        return 0

    def _frames(self) -> Iterator[av.AudioFrame]:
        for part in self._parts:
            try:
                with part.open() as container:
                    self._shift = self._position - _origin(container)
                    yield from self._decoded(part, container)
            except av.FFmpegError:
                self._note(Fault.DAMAGED)

    def _decoded(self, part: Part, container: InputContainer) -> Iterator[av.AudioFrame]:
        tracks = container.streams.audio
        if self._index >= len(tracks) or tracks[self._index].codec_context is None:
            self._note(Fault.DAMAGED)
            return
        track, extent = tracks[self._index], _Extent()
        for packet in self._packets(container):
            # An MP4 file's index says where each packet is, in any order.
            if (
                extent.add(packet) > MAX_FRAMING_BYTES
                and self._sound
                and container.format.name != MP4
            ):
                self._suspect_until = self._sound + PAGE_SECONDS
            if packet.stream.index != track.index:
                continue
            try:
                yield from track.decode(packet)
            except av.FFmpegError:
                if not _is_soundless(packet, track):
                    self._note(Fault.DAMAGED)
        if part.cut_short or extent.is_short_of_header(container):
            self._note(Fault.CUT_SHORT)
            if self._faults.get(Fault.DAMAGED) == self._position:
                # That was the packet which the cut went through.
                del self._faults[Fault.DAMAGED]
        elif extent.leaves_sound(part, container):
            self._note(Fault.UNREAD)

    def _packets(self, container: InputContainer) -> Iterator["av.Packet[Any]"]:
        errors = 0
        while errors < MAX_ERRORS_IN_A_ROW:
            try:
                for packet in container.demux():
                    errors = 0
                    yield packet
                return
            except av.FFmpegError:
                errors += 1
                self._note(Fault.DAMAGED)


class _Extent:
    """How far the packets of all streams have reached."""

    def __init__(self) -> None:
        self._seconds = 0.0
        self._start_byte = self._end_byte = 0

    def add(self, packet: "av.Packet[Any]") -> int:
        """Returns the number of bytes that were passed over to reach it."""
        if packet.pts is not None and packet.time_base:
            end = (packet.pts + (packet.duration or 0)) * packet.time_base.numerator
            self._seconds = max(self._seconds, end / packet.time_base.denominator)
        # Packets that share a page or a block have its position, or none.
        if packet.pos is None or packet.pos == self._start_byte:
            self._end_byte += packet.size
            return 0
        skipped = packet.pos - self._end_byte
        self._start_byte, self._end_byte = packet.pos, packet.pos + packet.size
        return skipped

    def is_short_of_header(self, container: InputContainer) -> bool:
        # An MP3 file has a start time only if it has the header that counts its frames.
        counted = container.format.name == "mp3" and bool(container.start_time)
        stated = counted or container.format.name in STATE_THEIR_LENGTH
        # A video's last picture may stay up for a while.
        slack = 1 if container.streams.video else 0.25
        return stated and self._seconds + slack < (container.duration or 0) / av.time_base

    def leaves_sound(self, part: Part, container: InputContainer) -> bool:
        if container.format.name not in BOUND_BY_HEADER or container.streams.video:
            return False
        # A plain WAV file's chunks were checked when it was split.
        return part.read(0, 4) != b"RIFF" and part.size - self._end_byte > MAX_TRAILER_BYTES


def _origin(container: InputContainer) -> float:
    """MP4 and Matroska play from zero. A broadcast's clock starts anywhere."""
    start = max(container.start_time or 0, 0) / av.time_base
    from_zero = container.format.name in (MP4, MATROSKA) and start < FREE_SILENCE_SECONDS
    return 0 if from_zero else start


def _is_soundless(packet: "av.Packet[Any]", track: av.AudioStream) -> bool:
    """FFmpeg's decoders refuse AMR's silence frames, and the tags between joined MP3 files."""
    if track.codec_context.name.startswith("amr"):
        return packet.size <= MAX_AMR_SILENCE_BYTES
    return bytes(packet).startswith((b"ID3", b"TAG", b"APETAGEX"))
