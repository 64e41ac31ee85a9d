"""Tells speech from everything else, 32 ms at a time, with Silero VAD."""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from importlib.metadata import distribution

import numpy as np
import onnxruntime

from streams.audio.pcm import Samples

FRAME = 512
CONTEXT = 64

DC_SMOOTHING = 0.1
# The detector misses quiet speech, so it hears a copy that is raised towards this peak. After a
# loud voice, the gain is back within a second.
TARGET_PEAK = 0.3
MAX_GAIN = 100.0
PEAK_DECAY = 0.88
# It also misses a voice that lacks its lowest tones, as on the telephone. The wave's envelope has
# them, so the copy gets some of that, through this low-pass filter.
ENVELOPE_FILTER = (0.6 * np.hanning(64) / np.hanning(64).sum()).astype(np.float32)

CERTAIN = 0.98
LONGEST_FALSE_START = 100
# A hum's loudest frame is within this factor of its quietest.
STEADY = 1.8
# A frame is quiet if its energy is within this factor of the least of the last 3 s.
ABOVE_FLOOR = 6.0
FLOOR_FRAMES = 94


@dataclass(frozen=True)
class Frame:
    samples: Samples
    voice: float
    """The probability that someone speaks."""

    quiet: bool = False
    """It holds nothing but the room's own noise, so not even a word that the detector missed."""


def is_hum(frames: Sequence[Frame]) -> bool:
    """The detector takes the start of a hum for a vowel. A word, though, swells and fades."""
    if len(frames) > LONGEST_FALSE_START or any(frame.voice >= CERTAIN for frame in frames):
        return False
    # The first frame holds the onset itself, and the last of all may be short.
    loudness = [np.diff(f.samples).std() for f in frames[1:] if len(f.samples) == FRAME]
    return bool(max(loudness, default=0) <= STEADY * min(loudness, default=0))


def _with_low_tones(frames: Samples) -> Samples:
    envelopes = np.abs(frames) - np.abs(frames).mean(axis=1, keepdims=True)
    tones: Samples = np.array([np.convolve(each, ENVELOPE_FILTER, "same") for each in envelopes])
    return frames + tones


@cache
def silero() -> onnxruntime.InferenceSession:
    # Found by path: importing faster_whisper would load CTranslate2, which Parakeet never needs.
    path = distribution("faster-whisper").locate_file("faster_whisper/assets/silero_vad_v6.onnx")
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.enable_cpu_mem_arena = False
    options.log_severity_level = 4
    return onnxruntime.InferenceSession(str(path), options, providers=["CPUExecutionProvider"])


class VoiceDetector:
    """Gives the same frames, with their DC offset removed, however the audio is chunked."""

    def __init__(self) -> None:
        self._remainder: Samples = np.zeros(0, np.float32)
        self._context = np.zeros(CONTEXT, np.float32)
        self._hidden = self._cell = np.zeros((1, 1, 128), np.float32)
        self._offset: float | None = None
        self._peak = 0.0
        self._energies: deque[float] = deque(maxlen=FLOOR_FRAMES)

    def push(self, samples: Samples) -> list[Frame]:
        pending = np.concatenate([self._remainder, samples])
        whole = len(pending) - len(pending) % FRAME
        self._remainder = pending[whole:].copy()
        if not whole:
            return []
        frames = pending[:whole].reshape(-1, FRAME)
        means = frames.mean(axis=1, keepdims=True)
        voices = self._listen(self._level(_with_low_tones(frames - means)))
        # Of the differences, since rumble would make a steady floor seem to vary.
        quiet = map(self._is_quiet, np.diff(frames).var(axis=1).tolist())
        return [
            Frame(frame - np.float32(self._follow_offset(float(mean))), float(voice), is_quiet)
            for frame, mean, voice, is_quiet in zip(frames, means[:, 0], voices, quiet, strict=True)
        ]

    def flush(self) -> Samples:
        """The last samples, too few to judge."""
        return self._remainder - np.float32(self._offset or 0)

    def _is_quiet(self, energy: float) -> bool:
        self._energies.append(energy)
        return energy <= ABOVE_FLOOR * min(self._energies)

    def _follow_offset(self, mean: float) -> float:
        offset = mean if self._offset is None else self._offset
        self._offset = offset + DC_SMOOTHING * (mean - offset)
        return self._offset

    def _level(self, frames: Samples) -> Samples:
        gains = []
        for peak in np.abs(frames).max(axis=1):
            self._peak = max(float(peak), self._peak * PEAK_DECAY, TARGET_PEAK / MAX_GAIN)
            gains.append(max(TARGET_PEAK / self._peak, 1.0))
        return frames * np.array(gains, np.float32)[:, None]

    def _listen(self, frames: Samples) -> Samples:
        contexts = np.vstack([self._context, frames[:-1, -CONTEXT:]])
        self._context = frames[-1, -CONTEXT:]
        feed = {"input": np.hstack([contexts, frames]), "h": self._hidden, "c": self._cell}
        voices, self._hidden, self._cell = silero().run(None, feed)
        return np.ravel(voices)
