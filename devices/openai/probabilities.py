"""The words' confidences in OpenAI's fields. There each word counts as one token."""

import math
from collections.abc import Iterable
from statistics import fmean

from common.http.replies import Json
from streams.engine import text
from streams.engine.events import Segment, Word

# JSON has no number for the logarithm of zero.
LEAST = 1e-4


def logprobs(segments: Iterable[Segment], previous: str = "") -> Json:
    """The field. Its tokens have their spaces, so that they add up to the text."""
    tokens = []
    for word in (word for segment in segments for word in segment.words):
        token, previous = text.continuing(previous, word.text), word.text
        tokens.append({"token": token, "logprob": _logprob(word), "bytes": [*token.encode()]})
    return {"logprobs": tokens}


def avg_logprob(segment: Segment) -> float:
    return fmean([*map(_logprob, segment.words)] or [0])


def _logprob(word: Word) -> float:
    return 0 if word.confidence is None else math.log(max(word.confidence, LEAST))
