"""Finds where the language changes. Given two at once, Whisper translates one or leaves it out."""

from bisect import bisect
from collections.abc import Mapping, Sequence
from itertools import pairwise

from streams.engine import languages
from streams.engine.whisper.activity import Span, VoiceActivity

# Less speech than this can pass for any language.
SHORTEST_PHRASE_MS = 900
# A language that the owner speaks, or that was heard last, is taken to be this much likelier.
EXPECTED = 8
# The language changes to one that is this much likelier, and expected or sure.
SWITCH, SURE = 4, 0.9
# Whisper takes an unclear bit for English, so a short phrase must be this sure on its own.
SHORT_MS, SHORT_SURE = 1800, 0.75

Odds = Mapping[str, float]
"""Each language's probability."""


def phrases(activity: VoiceActivity) -> list[Span]:
    """The whole audio, cut in its pauses. The longer pauses are tried first."""
    cuts = [0, activity.length_ms]
    for pause in sorted(activity.pauses, key=lambda pause: -pause.ms):
        cut = pause.middle_ms
        place = bisect(cuts, cut)
        sides = Span(cuts[place - 1], cut), Span(cut, cuts[place])
        if min(map(activity.spoken_ms, sides)) >= SHORTEST_PHRASE_MS:
            cuts.insert(place, cut)
    return [Span(*each) for each in pairwise(cuts)]


def runs(
    spans: Sequence[Span], heard: Sequence[Odds], expected: Sequence[str], before: str | None = None
) -> list[tuple[Span, str]]:
    """Joins the phrases that are in one language. `before` is the one that they were taken for."""
    known = {*map(languages.spoken, expected)}
    weighted = [_weighted(odds, known) for odds in heard]
    surest = max(weighted, key=lambda odds: max(odds.values()))
    language = languages.spoken(before) if before else _first(surest, known)
    joined: list[tuple[Span, str]] = []
    for span, plain, odds in zip(spans, heard, weighted, strict=True):
        own = _likeliest(odds)
        is_credible = (own in known or odds[own] >= SURE) and (
            span.ms >= SHORT_MS or plain[own] >= SHORT_SURE
        )
        if is_credible and odds[own] >= SWITCH * odds[language]:
            language = own
        start = joined.pop()[0].start_ms if joined and joined[-1][1] == language else span.start_ms
        joined.append((Span(start, span.end_ms), language))
    return [(span, languages.as_expected(language, expected)) for span, language in joined]


def _first(odds: Odds, known: set[str]) -> str:
    """A strong accent can pass for any of several languages, and is sure of none."""
    best = _likeliest(odds)
    usual = max(known & odds.keys(), key=odds.__getitem__, default=best)
    return usual if odds[best] < min(0.5, SWITCH * odds[usual]) else best


def _weighted(odds: Odds, known: set[str]) -> Odds:
    weights = {code: p * (EXPECTED if code in known else 1) for code, p in odds.items()}
    total = sum(weights.values())
    return {code: weight / total for code, weight in weights.items()}


def _likeliest(odds: Odds) -> str:
    return max(odds, key=odds.__getitem__)
