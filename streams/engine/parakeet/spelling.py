"""Turns tokens into words with times."""

import itertools
import re
import unicodedata
from bisect import bisect_right
from collections.abc import Iterable
from pathlib import Path

import numpy as np
from tokenizers import Tokenizer

from streams.audio.pcm import Samples
from streams.engine.events import Word
from streams.engine.parakeet.decoder import Token
from streams.engine.parakeet.shape import BLANK, FRAME_MS

WORD_START = "▁"
CONTROL_TOKEN = re.compile(r"<.+>")
# Besides Latin, which these languages use for names too.
SCRIPTS = {"bg": "CYRILLIC", "ru": "CYRILLIC", "uk": "CYRILLIC", "el": "GREEK"}


class Speller:
    def __init__(self, folder: Path) -> None:
        tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self.pieces = [
            CONTROL_TOKEN.sub("", tokenizer.id_to_token(id) or "") for id in range(BLANK)
        ]

    def words(self, tokens: Iterable[Token]) -> list[Word]:
        groups: list[list[Token]] = []
        for token in tokens:
            if self.starts_word(token) or not groups:
                groups.append([])
            groups[-1].append(token)
        return [word for word in map(self._word, groups) if word.text]

    def _word(self, tokens: list[Token]) -> Word:
        """Marks don't count for its time or confidence: they are often written long after it."""
        spoken = self.spoken(tokens) or tokens
        return Word(
            self.spelled(tokens).removeprefix(WORD_START),
            spoken[0].frame * FRAME_MS,
            (spoken[-1].frame + spoken[-1].frames) * FRAME_MS,
            round(min(token.probability for token in spoken), 3),
        )

    def is_spoken(self, token: Token) -> bool:
        return any(map(str.isalnum, self.pieces[token.id]))

    def spoken(self, tokens: Iterable[Token]) -> tuple[Token, ...]:
        return tuple(filter(self.is_spoken, tokens))

    def spelled(self, tokens: Iterable[Token]) -> str:
        return "".join(self.pieces[token.id] for token in tokens)

    def starts_word(self, token: Token) -> bool:
        return self.pieces[token.id].startswith(WORD_START)

    def without_leading_marks(self, tokens: tuple[Token, ...]) -> tuple[Token, ...]:
        """They belong to a word that has been taken."""
        return tuple(
            itertools.dropwhile(lambda t: not (self.is_spoken(t) or self.starts_word(t)), tokens)
        )

    def tokens_of_first(self, count: int, tokens: tuple[Token, ...]) -> tuple[Token, ...]:
        """Those that spell the first words."""
        ends = range(len(tokens) + 1)
        return tokens[: bisect_right(ends, count, key=lambda n: len(self.words(tokens[:n]))) - 1]

    def mask(self, language: str) -> Samples:
        """The model can't be told a language, but it can be kept from other scripts' letters."""
        foreign = tuple({*SCRIPTS.values()} - {SCRIPTS.get(language)})
        masked = [
            any(unicodedata.name(letter, "").startswith(foreign) for letter in piece)
            for piece in [*self.pieces, ""]
        ]
        return np.where(masked, -np.inf, 0).astype(np.float32)
