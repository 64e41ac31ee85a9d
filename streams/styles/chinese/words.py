"""Chinese text as tokens: a word each, with its marks."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, groupby, pairwise

from streams.engine import chinese
from streams.styles.tables.chinese import BEFORE_VERB, CHINESE
from streams.styles.tokens import Token, from_pieces, with_gaps

Edit = tuple[int, int, str]
"""A span of a text, and what takes its place."""

HAN = chinese.HAN.pattern[1:-1]
OPENING, CLOSING = "“‘（《「『【", "，。？！：；、）》」』】"
# The patterns of this package are strings, so that they are compiled only when first used.
# A gap, then a line break or a run of one script, with the marks that open and close it.
PIECE = (
    rf"([^\S\n]*)(?:(\n)|([{OPENING}]*)"
    rf"([{HAN}]+|[^\s{HAN}{OPENING}{CLOSING}]*)([^\w\s{OPENING}]*))"
)


def any_of(phrases: Iterable[str]) -> str:
    return f"(?:{'|'.join(sorted(phrases, key=len, reverse=True))})"


PHRASES = (
    any_of(CHINESE.determiners | CHINESE.modifiers),
    any_of([*CHINESE.commands, *CHINESE.take_backs]),
    any_of(BEFORE_VERB) + any_of(CHINESE.line_breaks),
)


def split(text: str) -> list[Token]:
    """`render` gives the same text back."""
    return from_pieces(_pieces(text))


def edited(tokens: list[Token], find: Callable[[str], Iterable[Edit]]) -> list[Token]:
    """`find` reads Simplified characters. New words get the time of those that they replace."""
    spaced = list(with_gaps(tokens))
    said = [(c, token) for token, text in zip(tokens, spaced, strict=True) for c in text]
    simple = chinese.simplified(line := "".join(spaced))
    # In Traditional text, a number keeps its 萬, and a correction its 禮拜.
    script = dict(zip(simple, line, strict=True))
    written: list[tuple[str, Token]] = []
    done = 0
    for start, end, new in find(simple):
        last = said[end - 1][1]
        source = said[start][1].through(last, "")
        written += said[done:start] + [(script.get(c, c), source) for c in new]
        done = end
        # The rest of its last word goes with it, even from the next segment.
        while new and end < len(said) and said[end][1] is last:
            said[end], end = (said[end][0], source), end + 1
    return _recut(written + said[done:]) if done else tokens


def glued(tokens: Sequence[Token]) -> list[Token]:
    """Cut at spaces alone, as other languages are."""
    starts = [i for i, token in enumerate(tokens) if not i or token.gap != ""]
    runs = (tokens[start:end] for start, end in pairwise([*starts, len(tokens)]))
    parts = (list(part) for run in runs for _, part in groupby(run, lambda token: token.segment))
    return [part[0].through(part[-1], "".join(t.text for t in part)) for part in parts]


def _recut(characters: Sequence[tuple[str, Token]]) -> list[Token]:
    """Each character comes with the token in which it was said. No word spans two segments."""
    runs = groupby(characters, key=lambda each: each[1].segment)
    pieces = [p for _, run in runs for p in _pieces("".join(c for c, _ in run)) if any(p)]
    ends = accumulate(len(gap + word) for gap, word in pieces)
    return [
        replace(characters[end - max(len(token.text), 1)][1], gap=token.gap).through(
            characters[end - 1][1], token.text
        )
        for token, end in zip(from_pieces(pieces), ends, strict=True)
    ]


def _pieces(text: str) -> Iterator[tuple[str, str]]:
    for gap, line_break, opening, body, marks in re.findall(PIECE, text):
        words = _words(body) if chinese.HAN.match(body) else [body + line_break]
        words[0] = opening + words[0]
        words[-1] += marks
        yield from ((gap * (not index), word) for index, word in enumerate(words))


def _words(run: str) -> list[str]:
    """A phrase of the table is one word, unless it begins or ends inside one: 交换行李."""
    simple = chinese.simplified(run)
    # A guess at an unknown word would join a numeral or 右 to its neighbour.
    cuts = set(accumulate(map(len, chinese.words(simple, guess=False)), initial=0))
    for found in (each for phrase in PHRASES for each in re.finditer(phrase, simple)):
        if cuts.issuperset(found.span()):
            cuts.difference_update(range(found.start() + 1, found.end()))
    return [run[start:end] for start, end in pairwise(sorted(cuts))]
