"""One pass of the model over some audio."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate, pairwise

import ctranslate2
import numpy as np
from faster_whisper import WhisperModel
from faster_whisper.tokenizer import Tokenizer
from faster_whisper.transcribe import get_compression_ratio, get_suppressed_tokens

from streams.audio.pcm import SAMPLE_RATE, Samples, from_seconds, to_ms
from streams.engine import languages
from streams.engine.recognizer import Abort, Hints
from streams.engine.whisper.activity import Span, VoiceActivity
from streams.engine.whisper.words import Token, as_written

FULL_CONTEXT = from_seconds(30)
# Padding to less than the 30 s it was trained on is far quicker. Less than this costs accuracy.
PADDING = from_seconds(4)
SHORTEST_CONTEXT = from_seconds(10)
# The encoder gives one frame for this many samples.
FRAME = 320
# The alignment smooths over seven frames.
SHORTEST_ALIGNED = 7 * FRAME
BEAMS = 5
# Twice what fast speech needs in the scripts that take the most tokens; past it, the model loops.
TOKENS_PER_SECOND = 16
SPARE_TOKENS = 12
LOOPING_COMPRESSION = 2.4
SHORTEST_PHRASE_TOKENS = 4
PEAK = 0.5
# For the terms and for a prompt, each. The model has 448 tokens, and the text needs half of them.
MAX_HINT_TOKENS = 100
# Whisper drifts between the two Chinese scripts, and leaves out punctuation.
SCRIPT_PROMPTS = {
    "zh": "以下是普通话的句子。",
    languages.TRADITIONAL_CHINESE: "以下是普通話的句子。",
}


@dataclass(frozen=True, eq=False)
class Clip:
    """Audio, with the work that finding its language and reading it can share."""

    audio: Samples
    encodings: dict[int, ctranslate2.StorageView] = field(default_factory=dict)

    @cached_property
    def activity(self) -> VoiceActivity:
        return VoiceActivity.of(self.audio)


@dataclass(frozen=True)
class Hypothesis:
    tokens: list[Token]
    log_probability: float
    """The mean over its tokens."""

    no_speech_probability: float
    looped: bool
    """Whether it seems to go round in circles. True speech may too."""

    @property
    def text(self) -> str:
        return " ".join("".join(token.text for token in self.tokens).split())


@dataclass(frozen=True)
class Decoder:
    model: WhisperModel
    hints: Hints

    def detect(self, clip: Clip, spans: Sequence[Span], abort: Abort) -> list[dict[str, float]]:
        """Each span's languages, with their probabilities. Its part of the encoding is enough."""
        frames = np.array(self._encode(clip, abort).to_device(ctranslate2.Device.cpu))
        found = []
        for start, end in spans:
            abort.check()
            own = frames[:, start // to_ms(FRAME) : end // to_ms(FRAME) + 1].copy()
            [odds] = self.model.model.detect_language(ctranslate2.StorageView.from_array(own))
            found.append({token.strip("<|>"): probability for token, probability in odds})
        return found

    def decode(
        self, clip: Clip, language: str, abort: Abort, *, thorough: bool, timed: bool
    ) -> Hypothesis:
        """A thorough pass has the full context, timestamps and a beam search."""
        audio, encoded = clip.audio, self._encode(clip, abort, thorough)
        written = "en" if self.hints.translate else language
        tokenizer = Tokenizer(
            self.model.hf_tokenizer,
            self.model.model.is_multilingual,
            "translate" if self.hints.translate else "transcribe",
            languages.spoken(language),
        )
        prompt = self._prompt(tokenizer, written, timestamps=thorough)
        most_tokens = SPARE_TOKENS + math.ceil(TOKENS_PER_SECOND * len(audio) / SAMPLE_RATE)
        # CTranslate2 lets the text have half of `max_length`.
        max_length = min(2 * max(most_tokens, len(prompt)), self.model.max_length)
        [result] = self.model.model.generate(
            encoded,
            [prompt],
            beam_size=BEAMS if thorough else 1,
            max_length=max_length,
            suppress_tokens=get_suppressed_tokens(tokenizer, [-1]),
            return_scores=True,
            return_no_speech_prob=True,
        )
        ids = [id for id in result.sequences_ids[0] if id < tokenizer.eot]
        if timed and ids and len(audio) >= SHORTEST_ALIGNED:
            tokens = self._align(encoded, tokenizer, written, ids, len(audio))
        else:
            tokens = [Token(tokenizer.decode(ids))]
        return Hypothesis(
            as_written(written, tokens),
            result.scores[0],
            result.no_speech_prob,
            looped=len(result.sequences_ids[0]) >= max_length // 2
            or get_compression_ratio(tokenizer.decode(ids)) > LOOPING_COMPRESSION
            or _ends_twice(ids),
        )

    def _encode(self, clip: Clip, abort: Abort, thorough: bool = False) -> ctranslate2.StorageView:
        audio = clip.audio
        short_context = min(max(len(audio) + PADDING, SHORTEST_CONTEXT), FULL_CONTEXT)
        context = FULL_CONTEXT if thorough else short_context
        if context not in clip.encodings:
            # CTranslate2 can't be stopped inside a call, so an abort is heeded between them.
            abort.check()
            gain = max(PEAK / max(float(np.abs(audio).max(initial=0)), 1e-4), 1)
            padded = np.zeros(context - context % FRAME, np.float32)
            padded[: len(audio)] = audio * gain
            features = self.model.feature_extractor(padded, padding=0)
            clip.encodings[context] = self.model.encode(features)
        abort.check()
        return clip.encodings[context]

    def _prompt(self, tokenizer: Tokenizer, language: str, timestamps: bool) -> list[int]:
        lead = f" {self.hints.prompt}" * bool(self.hints.prompt) + SCRIPT_PROMPTS.get(language, "")
        terms = list(self.hints.terms[:MAX_HINT_TOKENS])
        sizes = accumulate(len(tokenizer.encode(f" {term},")) for term in terms)
        fitting = terms[: sum(size <= MAX_HINT_TOKENS for size in sizes)]
        prompt: list[int] = self.model.get_prompt(
            tokenizer,
            tokenizer.encode(lead)[-MAX_HINT_TOKENS:],
            without_timestamps=not timestamps,
            hotwords=", ".join(fitting) + "." if fitting else None,
        )
        return prompt

    def _align(
        self,
        encoded: ctranslate2.StorageView,
        tokenizer: Tokenizer,
        language: str,
        ids: list[int],
        length: int,
    ) -> list[Token]:
        features = length // self.model.feature_extractor.hop_length
        # Without its script's prompt, a character would share its probability with the other form.
        lead = self.model.get_prompt(tokenizer, tokenizer.encode(SCRIPT_PROMPTS.get(language, "")))
        [result] = self.model.model.align(encoded, lead, [ids], features)
        first_frames = dict(reversed(result.alignments))
        times = [to_ms(first_frames[index] * FRAME) for index in range(len(ids) + 1)]
        texts, groups = tokenizer.split_tokens_on_unicode(ids)
        spans = pairwise(accumulate(map(len, groups), initial=0))
        return [
            Token(text, times[start], times[end], round(min(result.text_token_probs[start:end]), 3))
            for text, (start, end) in zip(texts, spans, strict=True)
        ]


def _ends_twice(ids: list[int]) -> bool:
    sizes = range(SHORTEST_PHRASE_TOKENS, len(ids) // 2 + 1)
    return any(ids[-size:] == ids[-2 * size : -size] for size in sizes)
