"""Turns Whisper's tokens, which are parts of words, into words with times."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, pairwise

from streams.engine import orthography, text
from streams.engine.events import Word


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


def as_written(language: str, tokens: Sequence[Token]) -> list[Token]:
    # How a character is written depends on its neighbours, so the text is converted whole.
    converted = orthography.aligned("".join(token.text for token in tokens), language)
    starts = [*accumulate((len(token.text) for token in tokens[:-1]), initial=0), len(converted)]
    return [
        replace(token, text=converted[start:end].replace(orthography.GONE, ""))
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
