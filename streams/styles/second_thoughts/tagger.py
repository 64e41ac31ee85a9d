"""Runs the model that marks which words were taken back. `python -m training` makes it."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from streams.styles.tables.english import AUXILIARIES, SUBJECTS
from streams.styles.tokens import EDGE, Token, is_set_off

# The libraries are imported late, since every `hex` command imports the styles.
if TYPE_CHECKING:
    from onnxruntime import InferenceSession
    from tokenizers import Encoding
    from tokenizers.implementations.bert_wordpiece import BertWordPieceTokenizer

WEIGHTS = Path(__file__).with_name("tagger.onnx")
MAX_PIECES = 160


class Tags(NamedTuple):
    """For each token, the probability that it should go."""

    words: list[float]
    marks: list[float]
    """Of the mark after it alone, as with the second comma in "boil, I mean steam, the rice"."""


def tag(passage: Sequence[Token]) -> Tags:
    return _tag(units(passage))


def units(passage: Sequence[Token]) -> tuple[str, ...]:
    """Each word and then its mark, which may be empty. A pause counts as a comma."""
    found: list[str] = []
    for token, after in pairwise([*passage, EDGE]):
        paused = bool(after.word) and not after.opening and is_set_off(token, after)
        breaks_off = _only_breaks_off(passage[0], token, after)
        found += token.opening + token.key, "," if breaks_off else token.marks or "," * paused
    return tuple(found)


def _only_breaks_off(first: Token, token: Token, after: Token) -> bool:
    """A recognizer may end a sentence too soon: "We can. We can go", "Can we go at 5? No 6"."""
    if token.marks == "?":
        return first.key in ("can", "could", "shall") and after.text == "No"
    return token.marks == "." and token.key in AUXILIARIES and after.key in SUBJECTS


def tokenizer_for(pieces: Sequence[str]) -> "BertWordPieceTokenizer":
    from tokenizers.implementations.bert_wordpiece import BertWordPieceTokenizer

    tokenizer = BertWordPieceTokenizer({piece: index for index, piece in enumerate(pieces)})
    tokenizer.enable_truncation(MAX_PIECES)
    return tokenizer


def first_pieces(encoding: "Encoding") -> dict[int, int]:
    """Where each unit begins. Its first piece carries its tag."""
    owners = reversed(list(enumerate(encoding.word_ids)))
    return {unit: position for position, unit in owners if unit is not None}


@cache
def load() -> tuple["InferenceSession", "BertWordPieceTokenizer"]:
    from streams.engine.parakeet.sessions import open_session

    session = open_session(WEIGHTS, threads=1)
    pieces = session.get_modelmeta().custom_metadata_map["pieces"]
    return session, tokenizer_for(pieces.split())


@contextmanager
def remembering() -> Iterator[None]:
    """Most passages don't change between a style's passes. Afterwards their words are forgotten."""
    try:
        yield
    finally:
        _tag.cache_clear()


@cache
def _tag(said: tuple[str, ...]) -> Tags:
    session, tokenizer = load()
    # A lone surrogate is no text to the tokenizer.
    encoding = tokenizer.encode([u.encode(errors="replace").decode() for u in said], None, True)
    [[chances]] = session.run(None, {"pieces": [encoding.ids]})
    first = first_pieces(encoding)
    found = [float(chances[first[unit]]) if unit in first else 0 for unit in range(len(said))]
    return Tags(found[::2], found[1::2])
