"""Tells a listener the text that has been read, in the owner's spelling. It takes no lock."""

from dataclasses import replace
from heapq import merge

from streams.audio.pcm import to_ms
from streams.engine import marks, text
from streams.engine.events import Final, Listener, Partial, Segment, Word
from streams.engine.recognizer import Reading
from streams.engine.speech import FRAME_MS, SHORTEST_GAP, Speech
from streams.engine.vocabulary import Vocabulary
from streams.engine.windows import DECAY, Window


class Transcript:
    def __init__(self, listener: Listener, vocabulary: Vocabulary, marking: bool) -> None:
        self.listener, self.vocabulary, self._marking = listener, vocabulary, marking
        self.segments: list[Segment] = []
        self.heard: list[str] = []
        self.language: str | None = None
        self.last_named_language: str | None = None
        self._shown = Partial(0, "", "")
        self._shown_reading: Reading | None = None

    def add(self, window: Window, reading: Reading) -> None:
        """A window's final text. Its words have their times in the recording."""
        if self._marking:
            reading = _marked(window, reading)
        if not text.letters(reading.text):
            return
        self.heard.append(reading.text)
        # The vocabulary may leave all of its words out.
        if (segment := self._segment(window, reading)).text:
            self.segments.append(segment)
            self.language, self._shown = reading.language, Partial(len(self.segments), "", "")
            self.last_named_language = reading.language or self.last_named_language
            self.listener(segment)

    def show_running(self, reading: Reading) -> None:
        if reading is self._shown_reading:
            return
        self._shown_reading = reading
        stable = self.vocabulary.rewrite_stable(reading.stable)
        tentative = self.vocabulary.rewrite(reading.text).removeprefix(stable)
        if (latest := Partial(len(self.segments), stable, tentative)) != self._shown:
            self._shown = latest
            self.listener(latest)

    def final(self, duration_ms: int) -> Final:
        joined = text.join(segment.text for segment in self.segments)
        warnings, small = tuple(marks.warnings(self.segments)), self.vocabulary.lower_case(joined)
        return Final(joined, tuple(self.segments), duration_ms, self.language, warnings, small)

    def _segment(self, window: Window, reading: Reading) -> Segment:
        start = to_ms(max(window.start, window.speech_start - DECAY))
        end = to_ms(min(window.end, window.speech_end + DECAY))
        words = (word.between(start, end) for word in self.vocabulary.rewrite_words(reading.words))
        written = self.vocabulary.rewrite(reading.text)
        return Segment(len(self.segments), start, end, written, tuple(words))


def _marked(window: Window, reading: Reading) -> Reading:
    """With a mark wherever speech has no words. Text without word times shows no gaps."""
    if text.letters(reading.text) and not reading.words:
        return reading
    speech, start = Speech(window.frames), to_ms(window.start)
    gaps = speech.gaps([word.later(-start) for word in reading.words], range(len(window.frames)))
    missing = [
        Word(marks.INAUDIBLE, gap.start * FRAME_MS, gap.stop * FRAME_MS, 0.0).later(start)
        for gap in gaps
        if (sure := speech.sure_frames(gap)) >= SHORTEST_GAP
        # A short sound beside a word may be that word, mistimed. Alone, it is an answer.
        or (not reading.words and 2 * sure >= len(gap))
    ]
    if not missing:
        return reading
    words = tuple(merge(reading.words, missing, key=lambda word: word.start_ms))
    return replace(reading, text=text.join(word.text for word in words), words=words)
