"""Follows speech and its pauses, for all that cut audio: windows, turns and utterances."""

from collections.abc import Iterable

from streams.audio.pcm import SAMPLE_RATE
from streams.engine.voice import FRAME, Frame


def frames_in(seconds: float) -> int:
    return int(seconds * SAMPLE_RATE / FRAME)


# Speech needs some clear frames, and then doubtful ones count too.
OPENING_VOICE = 0.5
CONTINUING_VOICE = 0.3
FEWEST_VOICED = 3
MARGIN_BEFORE = frames_in(0.64)


class Sound:
    """The frames that have not been cut off yet."""

    def __init__(self) -> None:
        self.frames: list[Frame] = []
        self.voiced: list[int] = []
        """Which of them hold a voice."""

        self.pause = 0
        """How many frames have come since the last voice."""

    def add(self, frame: Frame, threshold: float) -> None:
        self.pause = 0 if frame.voice >= threshold else self.pause + 1
        if not self.pause:
            self.voiced.append(len(self.frames))
        self.frames.append(frame)

    def is_speech(self, voiced: list[int], clear: float = OPENING_VOICE) -> bool:
        return len(voiced) >= FEWEST_VOICED and any(self.frames[n].voice >= clear for n in voiced)

    def has_ended(self, length: int, cuts: Iterable[tuple[int, int]]) -> bool:
        """Each cut is (least length, least pause): the longer the speech, the shorter the pause."""
        return any(length >= least and self.pause >= enough for least, enough in cuts)

    def cut(self, length: int | None = None) -> list[Frame]:
        """Takes off the first frames, or all. A negative length is how many stay."""
        taken = self.frames[:length]
        del self.frames[:length]
        self.voiced = [index - len(taken) for index in self.voiced if index >= len(taken)]
        return taken
