"""What a second thought must have, and so which passages the tagger reads at all."""

import re
from collections.abc import Iterator, Sequence

from streams.styles.tables.english import ENGLISH, QUESTION_WORDS
from streams.styles.tokens import Token, by_first_word, find_phrase

# These are also answers, apologies and asides. "Um" and "uh" are none: they fall between any words.
WEAK = (
    *("no", "sorry", "actually", "wait", "oops", "i mean", "excuse me", "pardon", "well"),
    *("er", "err", "erm"),
)
STRONG = (
    *("no wait", "no weight", "i meant", "rather", "make that", "make it", "correction", "whoops"),
    *("scratch that", "strike that", "forget that", "never mind", "nevermind", "my mistake"),
    *("hang on", "hold on", "let me rephrase", "on second thought", "should be", "should say"),
    *("i guess", "instead", "or even", "or better", "better yet", "let's say", "more like"),
    *("more specifically", "that is"),
)
SIGNS = by_first_word(WEAK + STRONG)
ASKING = QUESTION_WORDS | {"which"}
LONGEST_RESTART = 8
SHORT_SENTENCE = 4
# The tagger has learned on passages of these lengths, in words.
LONG, LONGEST = 48, 80


def passages(tokens: Sequence[Token]) -> Iterator[list[Token]]:
    """Sentences, of which those that a second thought may span stay together. A break is alone."""
    start = 0
    for end in range(1, len(tokens) + 1):
        last, size = tokens[end - 1], end - start
        if end < len(tokens) and size < LONGEST and _is_spoken(last) and _is_spoken(tokens[end]):
            near = [
                t for t in tokens[max(start, end - 3) : end + 3] if t.key not in ENGLISH.fillers
            ]
            restarts = size <= SHORT_SENTENCE and begins_again(tokens[start], tokens[end])
            if not (last.ends_sentence or size >= LONG) or restarts or find_sign(near):
                continue
        yield list(tokens[start:end])
        start = end


def has_cue(passage: Sequence[Token]) -> bool:
    return bool(find_sign(passage)) or any(
        begins_again(first, again) or asks_again(first, again)
        for index, first in enumerate(passage)
        for again in passage[index + 1 : index + 1 + LONGEST_RESTART]
    )


def find_sign(tokens: Sequence[Token]) -> int:
    """Where the first sign begins, or 0. The first word is none, since it takes nothing back."""
    return next((index for index in range(1, len(tokens)) if find_phrase(tokens, index, SIGNS)), 0)


def begins_again(first: Token, again: Token) -> bool:
    """The same word, or more of it: "we, we", "I, I'll" and "th- the"."""
    if not first.key or not again.key.startswith(first.key):
        return False
    return first.marks == "-" or bool(re.fullmatch(r"(n?'\w+)?", again.key[len(first.key) :]))


def asks_again(first: Token, again: Token) -> bool:
    """As in "where did, what time is it"."""
    return all(token.key.partition("'")[0] in ASKING for token in (first, again))


def _is_spoken(token: Token) -> bool:
    return bool(token.text.strip()) and "\n" not in token.text
