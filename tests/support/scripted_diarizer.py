"""Takes the place of the speaker models in `tests.support.scripted`."""

import json
import subprocess
import sys
import time

import numpy as np

from streams.audio import pcm
from streams.engine.models import preparation
from streams.engine.models.catalog import LOCKED, SPEAKERS
from streams.engine.speakers.diarizer import Diarizer
from streams.engine.speakers.turns import Diarization, Turn
from tests.support.scripted import current_script

DIMENSIONS = 192
UNAVAILABLE = "Could not download the speaker models: as scripted."


def voiceprint(voice):
    """A whole number is a voice unlike that of any other number. A list is a vector's start."""
    vector = np.zeros(DIMENSIONS, np.float32)
    if isinstance(voice, int):
        vector[voice] = 1
    else:
        vector[: len(voice)] = voice
    return vector / np.linalg.norm(vector)


def diarization(turns, voiceprints=None):
    """Each turn is `(speaker, start_ms, end_ms)`, and each speaker has a voice of their own."""
    speakers = range(max((speaker + 1 for speaker, _, _ in turns), default=0))
    voices = [voiceprints[speaker] for speaker in speakers] if voiceprints else speakers
    return Diarization(tuple(Turn(*turn) for turn in turns), tuple(map(voiceprint, voices)))


def _open(diarizer, folder, real=Diarizer.__init__):
    if current_script().get("real_speakers"):
        real(diarizer, folder)


def _diarize(diarizer, pieces, count=None, channels=(), real=Diarizer.diarize):
    if current_script().get("real_speakers"):
        return real(diarizer, pieces, count, channels)
    length_ms = pcm.to_ms(sum(map(len, pieces)))
    if channels:
        # It hears no voice, so that the channels alone say who spoke.
        return diarization([])
    while current_script().get("stall_speakers"):
        time.sleep(0.01)
    script = current_script()
    time.sleep(script.get("speakers_seconds", 0))
    if script.get("fail_speakers"):
        raise RuntimeError("as scripted")
    turns = script.get("turns", _equal_turns(length_ms, count or 1))
    if count:
        turns = [(min(speaker, count - 1), start, end) for speaker, start, end in turns]
    return diarization(turns, script.get("voiceprints"))


def _equal_turns(length_ms, count):
    return [(n, length_ms * n // count, length_ms * (n + 1) // count) for n in range(count)]


def _start_builder(module, name, *arguments, real=preparation.start_module):
    """The speaker models count as installed, so a builder for them starts only in order to fail."""
    if name != SPEAKERS.name:
        return real(module, name, *arguments)
    error = json.dumps({"error": LOCKED if "offline" in arguments else UNAVAILABLE})
    failing = f"print({error!r}); raise SystemExit(1)"
    # Like the real one, it ends without a word when its server does.
    stalling = "import sys; sys.stdin.read(); raise SystemExit(1)"
    code = stalling if current_script().get("stall_download") else failing
    pipe = subprocess.PIPE
    return subprocess.Popen([sys.executable, "-c", code], stdin=pipe, stdout=pipe)


def install():
    Diarizer.__init__, Diarizer.diarize = _open, _diarize
    preparation.start_module = _start_builder
