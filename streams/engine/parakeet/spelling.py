"""Turns tokens into words with times."""

import re
from collections.abc import Iterable
from pathlib import Path

from tokenizers import Tokenizer

from streams.engine.events import Word
from streams.engine.parakeet.decoder import Token
from streams.engine.parakeet.shape import BLANK, FRAME_MS

WORD_START = "▁"
CONTROL_TOKEN = re.compile(r"<.+>")


class Speller:
    def __init__(self, folder: Path) -> None:
        tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self.pieces = [
            CONTROL_TOKEN.sub("", tokenizer.id_to_token(id) or "") for id in range(BLANK)
        ]

    def words(self, tokens: Iterable[Token]) -> list[Word]:
        words: list[Word] = []
        for token in tokens:
            piece = self.pieces[token.id]
            start, end = token.frame * FRAME_MS, (token.frame + token.frames) * FRAME_MS
            if piece.startswith(WORD_START) or not words:
                words.append(Word(piece.removeprefix(WORD_START), start, end))
            else:
                last = words[-1]
                # A full stop is often written long after its word was spoken.
                end = end if any(map(str.isalnum, piece)) else last.end_ms
                words[-1] = Word(last.text + piece, last.start_ms, end)
        return [word for word in words if word.text]
