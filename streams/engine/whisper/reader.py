"""Reads a window quickly, and again with more care where the checks find fault."""

from faster_whisper import WhisperModel

from streams.audio.pcm import Samples, from_seconds
from streams.engine import text
from streams.engine.events import Word
from streams.engine.recognizer import Abort, Hints, Reading
from streams.engine.whisper import checks
from streams.engine.whisper.activity import Span, VoiceActivity
from streams.engine.whisper.decoder import Decoder, Hypothesis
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
        self._decoder = Decoder(model, hints)
        # A translation's words don't follow the speech, so their times would prove nothing.
        self._timed = can_align and not hints.translate
        self._running_text = ""

    def read(self, audio: Samples, abort: Abort, *, settle_before: int = 0) -> Reading:
        if settle_before:
            reading = self._read_provisionally(audio, abort)
        elif self._timed:
            reading = self._read_and_check(audio, abort, MAX_SPLIT_DEPTH)
        else:
            reading = self._read_untimed(audio, abort)
        self._running_text = reading.text
        return reading

    def _read_provisionally(self, audio: Samples, abort: Abort) -> Reading:
        """While the speaker goes on, the next reading will mend this one."""
        heard = self._decoder.decode(audio, abort, thorough=False, timed=False)
        shown = self._running_text if checks.is_doubtful(heard) else heard.text
        return Reading(shown, language=heard.language, provisional=True)

    def _read_untimed(self, audio: Samples, abort: Abort) -> Reading:
        """Without word times, nothing shows whether a quick reading is complete."""
        heard = self._decoder.decode(audio, abort, thorough=True, timed=False)
        if checks.is_noise(heard, VoiceActivity.of(audio)):
            return Reading("")
        return Reading(heard.text, language=heard.language)

    def _read_and_check(self, audio: Samples, abort: Abort, splits: int) -> Reading:
        activity = VoiceActivity.of(audio)
        heard = self._decoder.decode(audio, abort, thorough=False, timed=True)
        if _needs_care(heard, activity, can_split=splits > 0 and len(activity.speech) > 1):
            heard = self._decoder.decode(audio, abort, thorough=True, timed=True)
            if checks.is_noise(heard, activity):
                return Reading("")
        whole = _reading(tuple(map(activity.trim, to_words(heard.tokens))), heard.language)
        looped = heard.looped and checks.is_crammed(heard)
        fault = Span(0, activity.length_ms) if looped else checks.skipped(heard, activity)
        if not (splits and fault and (pause := activity.pause_nearest(fault))):
            return whole
        apart = self._read_apart(audio, pause, abort, splits - 1)
        return apart if looped or _gains(apart, whole, activity.spoken_ms(fault)) else whole

    def _read_apart(self, audio: Samples, pause: Span, abort: Abort, splits: int) -> Reading:
        """Whisper often skips a second speaker or language, and reads it well alone."""
        cut_ms = pause.start_ms + pause.ms // 2
        cut = from_seconds(cut_ms / 1000)
        first = self._read_and_check(audio[:cut], abort, splits)
        second = self._read_and_check(audio[cut:], abort, splits)
        later = (word.later(cut_ms) for word in second.words)
        return _reading((*first.words, *later), second.language or first.language)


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


def _reading(words: tuple[Word, ...], language: str | None) -> Reading:
    return Reading(text.join(word.text for word in words), words=words, language=language)
