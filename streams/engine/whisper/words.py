"""Turns Whisper's tokens, which are parts of words, into words with times."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import accumulate, pairwise

import opencc

from streams.engine import languages, text
from streams.engine.events import Word

# Whisper drifts between the two Chinese scripts. A prompt mostly stops it, and OpenCC the rest.
SCRIPT_CONVERSIONS = {"zh": "t2s", languages.TRADITIONAL_CHINESE: "s2t"}


@dataclass(frozen=True)
class Token:
    """One of the model's tokens, or the few that spell one character. Spaces are in the text."""

    text: str
    start_ms: int = 0
    end_ms: int = 0
    probability: float = 1.0

    @property
    def spoken(self) -> bool:
        return any(character.isalnum() for character in self.text)


def in_script_of(language: str, tokens: Sequence[Token]) -> list[Token]:
    if language not in SCRIPT_CONVERSIONS:
        return list(tokens)
    # A character's conversion depends on its neighbours, so the text is converted whole.
    converted = _converter(language).convert("".join(token.text for token in tokens))
    starts = [*accumulate((len(token.text) for token in tokens[:-1]), initial=0), len(converted)]
    return [
        replace(token, text=converted[start:end])
        for token, (start, end) in zip(tokens, pairwise(starts), strict=False)
    ]


def to_words(tokens: Sequence[Token]) -> tuple[Word, ...]:
    """A word ends only where `text.join` would put back the same spacing.

    So it is one token in Chinese and Japanese, and a whole phrase in Thai and the like.
    """
    words: list[Word] = []
    space = ""
    for token in tokens:
        if token.text[:1].isspace():
            space = " "
        if not (letters := " ".join(token.text.split())):
            continue
        joined = words[-1].text + space + letters if words else ""
        may_begin = space or token.spoken
        if not words or (may_begin and text.join([words[-1].text, letters]) == joined):
            words.append(Word(letters, token.start_ms, token.end_ms, token.probability))
        elif token.spoken:
            confidence = min(words[-1].confidence or 0, token.probability)
            words[-1] = Word(joined, words[-1].start_ms, token.end_ms, confidence)
        else:
            # A mark's time is that of the pause after its word.
            words[-1] = replace(words[-1], text=joined)
        space = " " * token.text[-1].isspace()
    return tuple(words)


@cache
def _converter(language: str) -> opencc.OpenCC:
    return opencc.OpenCC(SCRIPT_CONVERSIONS[language])
