"""The text that a transcription has read but not yet sent. Nothing here takes a lock."""

import sys
from collections.abc import Callable, Sequence
from copy import copy
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple, cast

from streams.audio.pcm import from_seconds
from streams.engine import text
from streams.engine.check import Check
from streams.engine.foreign import ForeignSpeech
from streams.engine.passage import Passage
from streams.engine.recognizer import Abort, PassageReader, Reader, Reading, Stage, count_before
from streams.engine.voice import FRAME
from streams.engine.windows import EARLIEST_FORCED_CUT, Window

# How much finished audio stays in a passage, as the reference for normalizing what follows.
CONTEXT = from_seconds(8)


class Finished(NamedTuple):
    """A window's final text. Its words have their times in the recording."""

    window: Window
    reading: Reading


class Draft:
    """Has each window, or each batch of them, read alone."""

    def __init__(self, make_reader: Callable[[], Reader]) -> None:
        self.reading = Reading("")
        """What is known so far of the text after the last finished window."""

        self.held: list[Window] = []
        """Closed windows whose last words may still change."""

        self._make_reader = make_reader
        self._reader: Reader | None = None
        self._start: int | None = None

    def read(self, windows: Sequence[Window], stage: Stage, abort: Abort) -> Reading:
        if not self._reader or self._start != windows[0].start:
            self._reader, self._start = self._make_reader(), windows[0].start
        settle_before = EARLIEST_FORCED_CUT * FRAME if stage is Stage.GROWING else 0
        passage = Passage.unshortened(windows)
        heard = self._reader.read(passage.audio, abort, settle_before=settle_before)
        words = tuple(map(passage.in_recording, heard.words))
        return replace(heard, words=words)

    def close(self, windows: Sequence[Window]) -> None:
        """`reading` is that of these windows, which are complete."""
        self.held += windows

    def release(self, *, everything: bool) -> list[Finished]:
        if not self.held:
            return []
        held, reading = self.held, self.reading
        self.held, self.reading = [], Reading("")
        if len(held) == 1 or (reading.text and not reading.words):
            return [Finished(_spanning(held), reading)]
        ends = [0, *(count_before(window.end, reading.words) for window in held[:-1]), None]
        parts = (reading.words[start:end] for start, end in pairwise(ends))
        return [
            Finished(window, replace(reading, text=text.join(w.text for w in words), words=words))
            for window, words in zip(held, parts, strict=True)
        ]


class PassageDraft(Draft):
    """Has the windows read as one passage, so that a later one can mend the end of the last."""

    def __init__(
        self, make_reader: Callable[[], Reader], foreign: ForeignSpeech | None = None
    ) -> None:
        super().__init__(make_reader)
        self._passage, self._check, self._foreign = Passage(), Check(make_reader), foreign
        self._missed_from: int | None = None
        """The window at whose end the reader was lost. It would skip what follows too."""

    def read(self, windows: Sequence[Window], stage: Stage, abort: Abort) -> Reading:
        # A copy, so that an abort in the check leaves the reader as it was too.
        reader = cast(PassageReader, copy(self._reader) or self._make_reader())
        passage, last = self._passage.extended(windows), windows[-1]
        # What comes after these may yet be cut off the window.
        sure_until = min(last.speech_end, last.start + EARLIEST_FORCED_CUT * FRAME)
        heard = reader.read(
            passage.audio, abort, settle_before=passage.index_of(sure_until), stage=stage
        )
        words = tuple(map(passage.in_recording, heard.words))

        def check(left_out: Sequence[range] = ()) -> Reading:
            unfinished = [*self.held, *windows]
            checked = self._check.run(passage.muted(left_out), heard, unfinished, stage, abort)
            return replace(checked, words=tuple(map(passage.in_recording, checked.words)))

        foreign, told = self._foreign, self.reading.stable_words
        reading = foreign.run(windows, words, check, told, stage, abort) if foreign else check()
        missed = (reading.words and reading.words[-1] not in words) or (
            foreign and foreign.stretches
        )
        self._reader, self._missed_from = reader, last.start if missed else None
        recorded = sum(window.end - window.start for window in windows)
        return replace(reading, reused=recorded - (len(passage) - heard.reused))

    def close(self, windows: Sequence[Window]) -> None:
        super().close(windows)
        self._passage = self._passage.extended(windows)

    def release(self, *, everything: bool) -> list[Finished]:
        """Short of `everything`, only the windows whose words are all stable."""
        afresh = bool(self.held) and self.held[-1].start == self._missed_from
        everything = everything or afresh
        words, stable, finished = self.reading.words, len(self.reading.stable_words), []
        while self.held:
            count = count_before(self.held[0].end, words)
            if everything and len(self.held) == 1:
                count = len(words)
            elif not everything and count > stable:
                break
            window, own = self.held.pop(0), Reading.of_words(words[:count], count)
            language = self._foreign.language_in(window) if self._foreign else None
            finished.append(Finished(window, replace(own, language=language)))
            words, stable = words[count:], max(stable - count, 0)
        if finished:
            self.reading = replace(
                Reading.of_words(words, stable), provisional=self.reading.provisional
            )
        if afresh:
            self._reader, self._passage = None, Passage()
        elif finished:
            end = self._passage.index_of(finished[-1].window.end)
            reader = cast(PassageReader, self._reader)
            reader.take(sys.maxsize if everything else end)
            spare = min(end, len(self._passage) - CONTEXT)
            self._passage = self._passage.without_first(reader.forget(spare))
        return finished


def _spanning(windows: list[Window]) -> Window:
    return replace(windows[0], end=windows[-1].end, speech_end=windows[-1].speech_end)
