"""A sentence that every working model can read.

A model built wrongly for this CPU gives nonsense, not an error, so each is proved on it.
The recording is synthesized with Piper's en_US-ljspeech-medium voice.
"""

import re
from functools import cache
from pathlib import Path

from streams.audio.files import read_all
from streams.audio.pcm import Samples
from streams.engine.recognizer import Abort, Hints, Recognizer

RECORDING = Path(__file__).with_name("proof.flac")
SENTENCE = "The weather is good this morning, so we will walk to the station."


@cache
def audio() -> Samples:
    with RECORDING.open("rb") as file:
        return read_all(file)


def read_by(recognizer: Recognizer) -> str:
    """Running text comes first, since the second tries of a finished reading can hide damage.

    There is none where a quick pass loops, as it does with an undamaged Whisper tiny.
    """
    running = recognizer.reader(Hints("en")).read(audio(), Abort(), settle_before=1).text
    return running or recognizer.reader(Hints("en")).read(audio(), Abort()).text


def matches(text: str) -> bool:
    return letters(text) == letters(SENTENCE)


def letters(text: str) -> list[str]:
    """What is compared: letter case, spaces and punctuation don't count."""
    return re.findall(r"\w", text.lower())
