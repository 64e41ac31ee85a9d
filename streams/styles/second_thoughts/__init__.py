"""Drops what an English speaker took back: the tagger marks it, and plain conditions check it."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from itertools import groupby, takewhile

from streams.engine.everyday import is_everyday
from streams.styles.second_thoughts import conditions, cues, tagger, values
from streams.styles.style import Change
from streams.styles.tables import english
from streams.styles.tokens import Token, at

# Every word of a run, and the word on each side, must be tagged with this probability.
SURE = 0.8
# A sign with no mark or pause near it is more often a plain word: "it emits no code".
SURE_OF_BARE_SIGN = 0.95
LEAD_INS = "or", "oh", "i'm"
ALWAYS_CAPITAL = english.WEEKDAYS | english.MONTHS | english.FORMS_OF_I
QUOTES = "\"'([«„“‘"


def drop_second_thoughts(
    tokens: list[Token], changes: Collection[Change], is_command: bool = False
) -> list[Token]:
    """One with a spoken sign counts among the corrections, and any other among the stutters."""
    written: list[Token] = []
    for passage in cues.passages(tokens):
        written += _mended(passage, changes, is_command) if cues.has_cue(passage) else passage
    return written


def _mended(passage: list[Token], changes: Collection[Change], is_command: bool) -> list[Token]:
    tags = tagger.tag(passage)
    strays = {id(t) for t, word, mark in zip(passage, *tags, strict=True) if mark >= SURE > word}
    # From the end, so that the earlier runs keep their places.
    for start, end in reversed(list(_sure_runs(tags.words))):
        before, run, rest = passage[:start], passage[start:end], passage[end:]
        previous, repair = at(before, start - 1), _clause(rest)
        if (kind := conditions.kind_of(previous, run, repair)) not in changes:
            continue
        is_bare = kind is Change.CORRECTIONS and not conditions.has_pause(run, repair[0])
        if is_bare and tags.words[end - 1] < SURE_OF_BARE_SIGN:
            continue
        # A command may repeat a word on purpose, and take "no" or "wait" as an argument.
        if is_command and (is_bare or kind is Change.STUTTERS):
            continue
        old = [token for token in run[: cues.find_sign(run) or None] if token.key not in LEAD_INS]
        if new := values.carried_over(before, old, repair):
            if repair[-1].marks == "," and id(repair[-1]) in strays:
                new[-1] = new[-1].ending_in("")
            passage = before + _in_place_of(run, new + rest[len(repair) :], previous)
    return passage


def _sure_runs(chances: Sequence[float]) -> Iterator[tuple[int, int]]:
    start = 0
    for goes, group in groupby(chances, key=lambda chance: chance > 0.5):
        end = start + len(list(group))
        if goes and all(max(p, 1 - p) >= SURE for p in chances[max(start - 1, 0) : end + 1]):
            yield start, end
        start = end


def _clause(tokens: Sequence[Token]) -> list[Token]:
    spoken = list(takewhile(lambda token: token.word, tokens))
    end = next((index for index, token in enumerate(spoken) if token.marks), len(spoken))
    return spoken[: end + 1]


def _in_place_of(run: Sequence[Token], rest: list[Token], before: Token) -> list[Token]:
    """The repair gets the capital, opening quote and question mark of what it replaces."""
    first, old = rest[0], run[0]
    if before.ends_sentence:
        first = first.capitalized() if old.is_capital or old.is_literal else first
    elif old.key == first.key:
        first = first.written(first.text.replace(first.word, old.word))
    elif run[-1].ends_sentence and _is_common(rest, old):
        first = first.written(first.text.lower())
    quotes = "".join(c for c in old.opening if c in QUOTES and c not in first.opening)
    rest = [replace(first, text=quotes + first.text, gap=old.gap), *rest[1:]]
    if not before.ends_sentence and any("?" in token.marks for token in run):
        end = next((i for i, token in enumerate(rest) if token.ends_sentence), len(rest) - 1)
        if rest[end].marks in ("", "."):
            rest[end] = rest[end].ending_in("?")
    return rest


def _is_common(rest: Sequence[Token], old: Token) -> bool:
    """Whether the repair's capital only came from the full stop after the sign."""
    first = rest[0]
    if first.key in ALWAYS_CAPITAL or first.word != first.word.capitalize():
        return False
    # A word alone may well be a name, as Mark and Turkey are.
    if first.marks or len(rest) == 1:
        return first.key in english.NUMBERS
    is_small = first.key in conditions.SMALL_WORDS
    return is_small or (old.word.islower() and is_everyday(first.key, ["en"]))
