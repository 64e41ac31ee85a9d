"""Finds where the language changes. Given two at once, Whisper translates one or leaves it out."""

from bisect import bisect
from collections.abc import Mapping, Sequence
from itertools import pairwise

from streams.engine import languages
from streams.engine.whisper.activity import Span, VoiceActivity

# Less speech than this can pass for any language.
SHORTEST_PHRASE_MS = 900
# A language that the owner speaks, or that was heard last, is taken to be this much likelier.
EXPECTED = 20
# A less certain phrase goes with the one before it.
SURE = 0.8


def phrases(activity: VoiceActivity) -> list[Span]:
    """The whole audio, cut in its pauses. The longer pauses are tried first."""
    cuts = [0, activity.length_ms]
    pauses = (Span(before.end_ms, after.start_ms) for before, after in pairwise(activity.speech))
    for pause in sorted(pauses, key=lambda pause: -pause.ms):
        cut = pause.start_ms + pause.ms // 2
        place = bisect(cuts, cut)
        sides = Span(cuts[place - 1], cut), Span(cut, cuts[place])
        if min(map(activity.spoken_ms, sides)) >= SHORTEST_PHRASE_MS:
            cuts.insert(place, cut)
    return [Span(*each) for each in pairwise(cuts)]


def likeliest(odds: Mapping[str, float], expected: Sequence[str]) -> tuple[str, float]:
    """The language and its probability."""
    known = {*map(languages.spoken, expected)}
    weighted = {code: p * (EXPECTED if code in known else 1) for code, p in odds.items()}
    best = max(weighted, key=weighted.__getitem__)
    return languages.as_expected(best, expected), weighted[best] / sum(weighted.values())


def runs(spans: Sequence[Span], heard: Sequence[tuple[str, float]]) -> list[tuple[Span, str]]:
    """Joins the phrases that are in one language."""
    language = next((name for name, p in heard if p >= SURE), max(heard, key=lambda h: h[1])[0])
    joined: list[tuple[Span, str]] = []
    for span, (own, probability) in zip(spans, heard, strict=True):
        language = own if probability >= SURE else language
        start = joined.pop()[0].start_ms if joined and joined[-1][1] == language else span.start_ms
        joined.append((Span(start, span.end_ms), language))
    return joined
