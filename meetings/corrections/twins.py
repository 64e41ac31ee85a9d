"""Two voices of one person, who is then never recognized, since neither leads the other.

A migration uses these too, so they ask nothing of a voice but its fields.
"""

import numpy as np

from meetings.corrections.phrases import is_respelling
from meetings.models import Voice
from streams.engine.speakers import recognition
from streams.engine.speakers.turns import Voiceprint

# With one name, spelled in any way, they must only be more alike than two people get.
MIN_SIMILARITY_OF_NAMESAKES = 0.7
MIN_SIMILARITY = recognition.MIN_SIMILARITY + recognition.MIN_LEAD


def are_one_person(first: Voice, second: Voice) -> bool:
    if len(first.voiceprint) != len(second.voiceprint):
        return False
    namesakes = is_respelling(first.name, second.name)
    least = MIN_SIMILARITY_OF_NAMESAKES if namesakes else MIN_SIMILARITY
    return bool(_vector(first) @ _vector(second) >= least)


def add_speech(voice: Voice, more: Voice) -> None:
    merged = recognition.merged([_vector(voice), _vector(more)], [voice.speech_ms, more.speech_ms])
    voice.voiceprint = merged.astype("<f4").tobytes()
    voice.speech_ms += more.speech_ms


def unite(voice: Voice, twin: Voice) -> None:
    """Deletes the twin, and gives `voice` what it had."""
    add_speech(voice, twin)
    voice.save()
    twin.speakers.update(voice=voice)
    twin.delete()


def _vector(voice: Voice) -> Voiceprint:
    return np.frombuffer(voice.voiceprint, "<f4")
