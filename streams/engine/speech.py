"""Where speech was heard in some frames, and which of it has no words."""

from collections.abc import Sequence

import numpy as np

from streams.audio.pcm import to_ms
from streams.engine.events import Word
from streams.engine.pauses import CONTINUING_VOICE, frames_in
from streams.engine.voice import FRAME, Frame

FRAME_MS = to_ms(FRAME)
SHORTEST_PAUSE = frames_in(0.2)
# A word's times may be off by this much.
SLACK = frames_in(0.16)
# Less speech than this between two words may be the end of one of them, or an "uh".
SHORTEST_GAP = frames_in(0.7)
# A sound is surely speech if the detector is this sure of it, for this long.
SURE_VOICE, SHORTEST_SURE = 0.8, frames_in(0.13)


class Speech:
    """Spans are ranges of frames, and the words' times count from the first frame."""

    def __init__(self, frames: Sequence[Frame]) -> None:
        self._voices = np.array([frame.voice for frame in frames])
        self._voiced = np.flatnonzero(self._voices >= CONTINUING_VOICE)
        runs = np.split(self._voiced, np.flatnonzero(np.diff(self._voiced) > SHORTEST_PAUSE) + 1)
        self.utterances = [range(run[0], run[-1] + 1) for run in runs if len(run)]
        """The stretches of voice between pauses."""

    def sure_frames(self, span: range) -> int:
        return int((self._voices[span.start : span.stop] >= SURE_VOICE).sum())

    def doubt(self, span: range) -> float:
        """How likely it is that nobody speaks there, by the detector's surest frame."""
        return 1 - float(self._voices[span.start : span.stop].max(initial=0))

    def gaps(self, words: Sequence[Word], span: range) -> list[range]:
        """The stretches between these words that hold much speech, or a whole utterance."""
        lone = [
            utterance[len(utterance) // 2]
            for utterance in self.utterances
            if utterance[len(utterance) // 2] in span
            and self.sure_frames(utterance) >= SHORTEST_SURE
            and not any(_spells(word, utterance) for word in words)
        ]
        ends = [span.start, *(max(word.end_ms // FRAME_MS, span.start) for word in words)]
        starts = [*(min(word.start_ms // FRAME_MS, span.stop) for word in words), span.stop]
        found = []
        for between in filter(None, map(range, ends, starts)):
            voiced = self._voiced[slice(*self._voiced.searchsorted([between.start, between.stop]))]
            if len(voiced) >= SHORTEST_GAP or (len(voiced) and any(n in between for n in lone)):
                first, last = int(voiced[0]) - SLACK, int(voiced[-1]) + SLACK
                found.append(range(max(first, between.start), min(last + 1, between.stop)))
        return found


def middle(word: Word) -> int:
    return (word.start_ms + word.end_ms) // 2 // FRAME_MS


def _spells(word: Word, utterance: range) -> bool:
    """Its end says less than its start, since a model stretches a word over the pause after it."""
    reaches_in = word.end_ms // FRAME_MS >= utterance.start + SLACK
    begun = word.start_ms // FRAME_MS < utterance.stop + SLACK // 2
    return begun and (reaches_in or middle(word) >= utterance.start - SLACK // 2)
