"""`diarized_json`. Speakers are found first, so that each segment can be sent as it is read."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import aclosing
from itertools import count, product
from string import ascii_uppercase

from common.http.replies import Json
from streams.engine.clips import Position
from streams.engine.events import Segment
from streams.engine.speakers import assignment, recognition
from streams.engine.speakers.turns import Voiceprint
from streams.transcript import FileEvents, SpeakerEvents

# The field can't be null.
NOBODY = "unknown"


class Labeller:
    """Gives known speakers their names, and the others A, B and so on."""

    def __init__(self, known: Mapping[str, Voiceprint]) -> None:
        self._known = known
        letters = (
            "".join(each) for size in (1, 2) for each in product(ascii_uppercase, repeat=size)
        )
        self._letters = (letter for letter in letters if letter not in known)
        self._numbers = count()

    async def speakers_first(self, speakers: SpeakerEvents, events: FileEvents) -> FileEvents:
        """The same events, once it knows who speaks when."""
        async with aclosing(speakers):
            while isinstance(found := await anext(speakers), Position):
                yield found
        self._turns = found.diarization.turns
        self._names = recognition.recognize(found.diarization.voiceprints, self._known)
        async with aclosing(events):
            async for event in events:
                yield event

    def segments(self, heard: Iterable[Segment]) -> Iterator[Json]:
        for speaker, segment in assignment.split(heard, self._turns):
            if speaker is not None and speaker not in self._names:
                self._names[speaker] = next(self._letters)
            yield {
                "type": "transcript.text.segment",
                "id": f"seg_{next(self._numbers)}",
                "start": segment.start_ms / 1000,
                "end": segment.end_ms / 1000,
                "text": segment.text,
                "speaker": NOBODY if speaker is None else self._names[speaker],
            }
