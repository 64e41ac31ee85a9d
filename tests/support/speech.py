"""Speech for tests, synthesized with a Piper voice."""

import hashlib
import io
import re
import subprocess
from dataclasses import dataclass
from functools import cache
from importlib.metadata import version

import av
import numpy as np
from huggingface_hub import hf_hub_download

from common.files import write_private
from streams.audio import files, pcm
from streams.engine.speakers.turns import Turn
from tests.support.hex import ROOT
from tests.support.programs import need

VOICES = "woman", "man"
# The third is for conversations only, since it is a larger download.
PIPER_VOICES = {
    "woman": "en_US-ljspeech-medium",
    "man": "en_US-john-medium",
    "other woman": "en_GB-cori-high",
}
ESPEAK_VOICES = {"zh": "cmn-latn-pinyin+f3", "ja": "ja"}
# Whisper base hears this alike wherever the sound starts, which a live microphone leaves to chance.
# With most sentences in the robot's voice, a shift of milliseconds changes a character.
CHINESE = "我们一起学习中文，这个问题很重要。"
TRADITIONAL_CHINESE = "我們一起學習中文，這個問題很重要。"
# With no noise a voice says the same thing the same way every time.
STEADY = {"noise_scale": 0.0, "noise_w_scale": 0.0, "length_scale": 1.1}
SPOKEN = ROOT / ".cache/speech"
SENTENCE = "Please bring the green folder to the meeting on Friday."
OTHER_SENTENCE = "My brother keeps seven horses near the river."
LONG_SENTENCE = (
    "When the rain had stopped the children ran down to the river and watched the boats "
    "while their mother sat under the old tree and read a long letter from her sister."
)
DIALOGUE = (
    ("man", SENTENCE),
    ("woman", "I will bring the folder, and I will also call the printer today."),
    ("man", OTHER_SENTENCE),
    ("woman", "Then we should visit him together when the weather is warm."),
)


@cache
def _voice(speaker):
    from piper import PiperVoice

    voice = PIPER_VOICES[speaker]
    name = f"en/{voice.replace('-', '/')}/{voice}.onnx"
    model, config = (hf_hub_download("rhasspy/piper-voices", name + end) for end in ("", ".json"))
    return PiperVoice.load(model, config)


def _synthesize(text, speaker):
    from piper import SynthesisConfig

    chunks = list(_voice(speaker).synthesize(text, SynthesisConfig(**STEADY)))
    spoken = np.concatenate([chunk.audio_float_array for chunk in chunks]) / 2
    return encode(spoken, source_rate=chunks[0].sample_rate)


@cache
def say(text=SENTENCE, speaker="man"):
    inputs = text, PIPER_VOICES[speaker], STEADY, version("piper-tts")
    path = SPOKEN / f"{hashlib.sha256(repr(inputs).encode()).hexdigest()}.wav"
    if not path.exists():
        SPOKEN.mkdir(parents=True, exist_ok=True)
        write_private(path, _synthesize(text, speaker))
    return join(silence(0.2), files.read_all(io.BytesIO(path.read_bytes())), silence(0.2))


@dataclass(frozen=True)
class Conversation:
    samples: np.ndarray
    turns: tuple[Turn, ...]
    """One for each line. Speakers are numbered in the order in which they first speak."""

    texts: tuple[str, ...]

    @property
    def wav(self):
        return encode(self.samples)


def conversation(*lines, gap=0.3):
    """A line is one of `PIPER_VOICES` and its text. By default a man and a woman take turns."""
    lines = lines or DIALOGUE
    speakers = [*dict.fromkeys(speaker for speaker, _ in lines)]
    parts, turns = [], []
    for speaker, text in lines:
        spoken, start = say(text, speaker), sum(map(len, parts))
        first, last = np.flatnonzero(np.abs(spoken) > 0.01)[[0, -1]] + start
        turns.append(Turn(speakers.index(speaker), pcm.to_ms(int(first)), pcm.to_ms(int(last))))
        parts += spoken, silence(gap)
    return Conversation(join(*parts), tuple(turns), tuple(text for _, text in lines))


def say_in(language, text):
    """A robot's voice, since the tests' Piper voices have only English."""
    command = [need("espeak-ng"), "-v", ESPEAK_VOICES[language], "-s", "150", "--stdout", text]
    spoken = files.read_all(io.BytesIO(subprocess.check_output(command)))
    return join(silence(0.2), spoken / 2, silence(0.2))


def say_chinese():
    return say_in("zh", CHINESE.removesuffix("。"))


def silence(seconds):
    return np.zeros(pcm.from_seconds(seconds), np.float32)


def join(*parts):
    return np.concatenate(parts)


def words(text):
    return re.findall(r"\w+", text.lower().replace("7", "seven"))


def encode(
    samples, container="wav", codec="pcm_s16le", rate=16000, layout="mono", source_rate=16000
):
    file = io.BytesIO()
    with av.open(file, "w", container) as output:
        track = output.add_stream(codec, rate=rate, layout=layout)
        frame = av.AudioFrame.from_ndarray(samples.astype(np.float32)[None], "flt", "mono")
        frame.sample_rate, frame.pts = source_rate, 0
        output.mux(track.encode(frame) + track.encode(None))
    return file.getvalue()
