"""Carries a transcript's segments and word times through the rules."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import groupby, pairwise

from streams.engine import text
from streams.engine.events import Final, Segment, Word
from streams.styles.tokens import EDGE, Token, render

Split = Callable[[str], list[Token]]


def tokens_of(final: Final, split: Split) -> list[Token]:
    tokens: list[Token] = []
    previous = ""
    for number, segment in enumerate(final.segments):
        own = _timed(segment, number, split)
        unspaced = previous and text.join([previous, segment.text]) == previous + segment.text
        if own and unspaced:
            own[0] = replace(own[0], gap="")
        tokens += own
        previous = segment.text
    return tokens


def with_whole_snippets(final: Final, tokens: list[Token]) -> list[Token]:
    """The owner wrote a snippet of several lines as they want it. As one token, no rule fits it.

    It is known by its word, so where the engine gives no words, a style can still change it.
    """
    for word in (w for segment in final.segments for w in segment.words if "\n" in w.text):
        span = word.start_ms, word.end_ms
        own = [i for i, token in enumerate(tokens) if (token.start_ms, token.end_ms) == span]
        if own and render(tokens[own[0] : own[-1] + 1]).strip() == word.text:
            tokens[own[0] : own[-1] + 1] = [tokens[own[0]].written(word.text)]
    return tokens


def with_tokens(final: Final, tokens: Sequence[Token]) -> Final:
    """A segment that has lost all its words is left out, and the rest are numbered anew."""
    segments: list[Segment] = []
    for number, run in groupby(tokens, key=lambda token: token.segment):
        own, old = list(run), final.segments[number]
        if not (written := render(own).strip()):
            continue
        spoken = [token for token in own if token.text.strip()]
        words = old.words
        if written != old.text:
            words = tuple(_word(token, old.words) for token in _as_words(own) if token.end_ms)
        # A number that was said across a join belongs to the segment in which it began.
        end = max(old.end_ms, spoken[-1].end_ms)
        taken = segments[-1].end_ms if segments else 0
        start = max(old.start_ms, min(taken, spoken[0].start_ms))
        segments.append(Segment(len(segments), start, end, written, words, old.channel))
    return replace(final, text=render(tokens), segments=tuple(segments))


def _as_words(tokens: Sequence[Token]) -> list[Token]:
    """A word ends only where `text.join` puts back the same spacing: not inside 花了350块."""
    words: list[Token] = []
    for before, token in pairwise([EDGE, *tokens]):
        if not token.text.strip():
            continue
        is_unspaced = token.gap == "" and before.text.strip()
        overlaps = token.start_ms < before.end_ms
        if is_unspaced and (overlaps or text.continuing(before.text, token.text) != token.text):
            words[-1] = words[-1].through(token, words[-1].text + token.text)
        else:
            words.append(token)
    return words


def _word(token: Token, heard: Sequence[Word]) -> Word:
    """As sure as the least sure of the words that it was made from."""
    own = (w.confidence for w in heard if token.start_ms <= w.start_ms and w.end_ms <= token.end_ms)
    least = min((confidence for confidence in own if confidence is not None), default=None)
    return Word(token.text, token.start_ms, token.end_ms, least)


def _timed(segment: Segment, number: int, split: Split) -> list[Token]:
    """Tokens and words are matched by their characters, since they may be cut differently."""
    tokens = split(segment.text)
    owners = [word for word in segment.words for _ in _squeezed(word.text)]
    if len(owners) != len(_squeezed(segment.text)):
        return [replace(token, segment=number) for token in tokens]
    timed, position = [], 0
    for token in tokens:
        said = owners[position : position + len(_squeezed(token.text))]
        start, end = (said[0].start_ms, said[-1].end_ms) if said else (0, 0)
        timed.append(Token(token.text, token.gap, number, start, end))
        position += len(said)
    return timed


def _squeezed(written: str) -> str:
    return "".join(written.split())
