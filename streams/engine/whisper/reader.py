"""Reads a window quickly, and again with more care where the checks find fault."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np
from faster_whisper import WhisperModel

from streams.audio.pcm import Samples, from_seconds, to_ms
from streams.engine import text
from streams.engine.languages import AUTO
from streams.engine.recognizer import Abort, Hints, Reading, Run
from streams.engine.whisper import checks, switching
from streams.engine.whisper.activity import Span, VoiceActivity
from streams.engine.whisper.decoder import Clip, Decoder, Hypothesis
from streams.engine.whisper.words import to_words

# Bounds the work on sound that no reading explains, such as singing.
MAX_SPLIT_DEPTH = 3
# Less speech than this is read badly alone, so it is first sought with its context.
SHORTEST_PASSAGE_MS = 1000
# Most of the errors that a thorough pass mends are in the readings below this.
SURE_LOG_PROBABILITY = -0.4


class WhisperReader:
    """Reads the whole window every time, so none of its text is stable before the end."""

    def __init__(self, model: WhisperModel, hints: Hints, can_align: bool) -> None:
        self._decoder, self._hints = Decoder(model, hints), hints
        self._language = hints.language if model.model.is_multilingual else "en"
        # A translation's words don't follow the speech, so their times would prove nothing.
        self._timed = can_align and not hints.translate
        self._running_text = ""

    def read(self, audio: Samples, abort: Abort, *, settle_before: int = 0) -> Reading:
        if settle_before:
            reading = self._read_provisionally(audio, abort)
        else:
            reading = _joined([run.read(abort) for run in self.runs(audio, abort)])
        self._running_text = reading.text
        return reading

    def runs(self, audio: Samples, abort: Abort) -> list[Run]:
        return [
            Run(
                start, start + len(clip.audio), language, partial(self._read, start, clip, language)
            )
            for start, clip, language in self._by_language(audio, abort)
        ]

    def _by_language(
        self, audio: Samples, abort: Abort, before: str | None = None
    ) -> list[tuple[int, Clip, str]]:
        """The audio's parts, each with its start."""
        whole = Clip(audio)
        if self._language != AUTO:
            return [(0, whole, self._language)]
        phrases = switching.phrases(whole.activity)
        odds = self._decoder.detect(whole, phrases, abort)
        runs = switching.runs(phrases, odds, self._hints.expected, before)
        starts = [from_seconds(span.start_ms / 1000) for span, _ in runs]
        clips = [*map(Clip, np.split(audio, starts[1:]))] if runs[1:] else [whole]
        return [*zip(starts, clips, (language for _, language in runs), strict=True)]

    def _read_provisionally(self, audio: Samples, abort: Abort) -> Reading:
        """While the speaker goes on, the next reading will mend this one."""
        heard = [
            self._decoder.decode(clip, language, abort, thorough=False, timed=False)
            for _, clip, language in self._by_language(audio, abort)
        ]
        doubtful = any(map(checks.is_doubtful, heard))
        shown = self._running_text if doubtful else text.join(each.text for each in heard)
        return Reading(shown, provisional=True)

    def _read(self, start: int, clip: Clip, language: str, abort: Abort) -> Reading:
        if self._timed:
            return _later(self._read_and_check(clip, language, abort, MAX_SPLIT_DEPTH), start)
        # Without word times, nothing shows whether a quick reading is complete.
        heard = self._decoder.decode(clip, language, abort, thorough=True, timed=False)
        is_noise = checks.is_noise(heard, clip.activity)
        return Reading("") if is_noise else Reading(heard.text, language=language)

    def _read_and_check(self, clip: Clip, language: str, abort: Abort, splits: int) -> Reading:
        activity = clip.activity
        heard = self._decoder.decode(clip, language, abort, thorough=False, timed=True)
        if _needs_care(heard, activity, can_split=splits > 0 and len(activity.speech) > 1):
            heard = self._decoder.decode(clip, language, abort, thorough=True, timed=True)
            if checks.is_noise(heard, activity):
                return Reading("")
        words = tuple(map(activity.trim, to_words(heard.tokens)))
        whole = Reading(text.join(word.text for word in words), words=words, language=language)
        looped = heard.looped and checks.is_crammed(heard)
        fault = Span(0, activity.length_ms) if looped else checks.skipped(heard, activity)
        if not (splits and fault and (pause := activity.pause_nearest(fault))):
            return whole
        apart = self._read_apart(clip.audio, pause, language, abort, splits - 1)
        return apart if looped or _gains(apart, whole, activity.spoken_ms(fault)) else whole

    def _read_apart(
        self, audio: Samples, pause: Span, before: str, abort: Abort, splits: int
    ) -> Reading:
        """Whisper often skips a second speaker or language, and reads it well alone."""
        cut = from_seconds(pause.middle_ms / 1000)
        return _joined(
            [
                _later(self._read_and_check(clip, language, abort, splits), offset + start)
                for offset, half in ((0, audio[:cut]), (cut, audio[cut:]))
                for start, clip, language in self._by_language(half, abort, before)
            ]
        )


def _needs_care(heard: Hypothesis, activity: VoiceActivity, can_split: bool) -> bool:
    unsure = heard.log_probability < SURE_LOG_PROBABILITY or not activity.clear
    if unsure or heard.looped or checks.is_crammed(heard):
        return True
    gap = checks.skipped(heard, activity)
    return gap is not None and (not can_split or activity.spoken_ms(gap) < SHORTEST_PASSAGE_MS)


def _gains(apart: Reading, whole: Reading, skipped_ms: int) -> bool:
    """A split must find more text, and for the sake of a word or two, more than it changes."""
    before, after = _spellings(whole), _spellings(apart)
    changed = [word for word in before if word not in after and skipped_ms < SHORTEST_PASSAGE_MS]
    return sum(map(len, after)) - sum(map(len, before)) > sum(map(len, changed))


def _spellings(reading: Reading) -> list[bytes]:
    """In bytes, so that a Chinese character counts for more than a letter."""
    return [text.letters(word.text).encode() for word in reading.words]


def _later(reading: Reading, samples: int) -> Reading:
    return replace(reading, words=tuple(word.later(to_ms(samples)) for word in reading.words))


def _joined(readings: Sequence[Reading]) -> Reading:
    return Reading(
        text.join(reading.text for reading in readings),
        words=tuple(word for reading in readings for word in reading.words),
        language=next((each.language for each in reversed(readings) if each.language), None),
    )
