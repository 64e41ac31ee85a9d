"""The voices that a caller sends with its file. The owner's remembered voices are never used."""

import base64
import io
from collections import defaultdict

from devices.openai import wire
from streams.audio.pcm import InvalidAudio
from streams.engine.clips import read_clip
from streams.engine.engine import Engine
from streams.engine.scheduler import Priority
from streams.engine.speakers import recognition, stage
from streams.engine.speakers.turns import Voiceprint
from streams.transcript import as_api_errors

FIELDS = NAMES, REFERENCES = "known_speaker_names", "known_speaker_references"
MAX_REFERENCES = 8
LONGEST_NAME = 100
LONGEST_SECONDS = 30


async def voiceprints(
    engine: Engine, label: str, names: list[str], references: list[str]
) -> dict[str, Voiceprint]:
    """A name that is given twice gets the mean of its samples."""
    if len(names) != len(references):
        raise wire.bad_field(REFERENCES, f"Send one data URL in {REFERENCES} for each of {NAMES}.")
    if len(names) > MAX_REFERENCES:
        raise wire.bad_field(NAMES, f"Send {MAX_REFERENCES} known speakers at most.")
    if any(len(name) > LONGEST_NAME for name in names):
        raise wire.bad_field(NAMES, f"A name may have {LONGEST_NAME} characters at most.")
    samples = defaultdict(list)
    for number, (name, reference) in enumerate(zip(names, references, strict=True), 1):
        with as_api_errors():
            try:
                samples[name].append(await _voiceprint(engine, label, reference))
            except InvalidAudio as error:
                raise wire.bad_field(REFERENCES, f"Reference {number}: {error}") from None
    return {name: recognition.merged(own, [1] * len(own)) for name, own in samples.items()}


async def _voiceprint(engine: Engine, label: str, reference: str) -> Voiceprint:
    pieces = await read_clip(engine, io.BytesIO(_content(reference)), label, LONGEST_SECONDS)
    found = await stage.find_speakers(engine, pieces, label, count=1, priority=Priority.INTERACTIVE)
    if not found.voiceprints:
        raise InvalidAudio("It has too little speech. Send 2 to 10 seconds of one voice.")
    return found.voiceprints[0]


def _content(url: str) -> bytes:
    header, _, data = url.partition(",")
    try:
        if not (header.lower().startswith("data:") and header.lower().endswith(";base64")):
            raise ValueError
        return base64.b64decode(data)
    except ValueError:
        raise InvalidAudio("It must be a data URL, such as data:audio/wav;base64,UklG…") from None
