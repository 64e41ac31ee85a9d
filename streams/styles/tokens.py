"""A text as words that rules can drop, merge and mark, each with the time when it was said."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise

from streams.engine import text as texts
from streams.engine.chinese import simplified
from streams.engine.vocabulary import straighten

# A line break is a token too. French sets some marks off with a space, which stays in the token.
TOKEN = re.compile(r"([^\S\n]*)(\n|(?:\S*« )*\S+(?: [?!:;»]\S*)*|\Z)")
PARTS = re.compile(r"(\W*)(.*\w|)(.*)", re.DOTALL)
SENTENCE_END = re.compile(r"[.?!…\n]")
STOPS = ",.;:?!… "
NARROW = str.maketrans(texts.WIDE_STOPS, texts.STOPS)
ABBREVIATIONS = frozenset(
    ["mr", "mrs", "ms", "dr", "prof", "st", "vs", "e.g", "i.e", "sr", "sra", "mme", "z.b", "bzw"]
)
PAUSE_MS = 300


@dataclass(slots=True)
class Token:
    """Rules make new tokens and never change one, so that passes can be compared."""

    text: str
    gap: str | None = None
    """The space before it, where that is not the usual one."""

    segment: int = 0
    start_ms: int = 0
    end_ms: int = 0
    is_literal: bool = field(default=False, compare=False)
    """Whether its capitals and marks were asked for: in the terminal style, or by a term."""

    opening: str = field(init=False, compare=False)
    word: str = field(init=False, compare=False)
    marks: str = field(init=False, compare=False)
    """Whatever follows the word, with full-width stops as their ASCII forms."""

    key: str = field(init=False, compare=False)
    """The word as the tables spell it."""

    def __post_init__(self) -> None:
        found = None if self.text.isalnum() else PARTS.fullmatch(self.text)
        parts = found.groups() if found else ("", self.text, "")
        self.opening, self.word, self.marks = parts if parts[1] else ("", "", self.text)
        if self.text.isascii():
            self.key = self.word.lower()
        else:
            self.key = simplified(straighten(self.word)).lower()
            self.marks = self.marks.translate(NARROW)

    @property
    def is_break(self) -> bool:
        return self.text == "\n"

    @property
    def is_capital(self) -> bool:
        return self.word[:1].isupper()

    @property
    def ends_sentence(self) -> bool:
        if self.marks == "." and self.key in ABBREVIATIONS:
            return False
        return bool(SENTENCE_END.search(self.marks)) or self.text == "-"

    def written(self, text: str) -> "Token":
        return replace(self, text=text)

    def as_term(self) -> "Token":
        return replace(self, is_literal=True)

    def through(self, last: "Token", text: str) -> "Token":
        """One token in place of this one and all up to `last`."""
        return replace(self, text=text, end_ms=max(self.end_ms, last.end_ms))

    def ending_in(self, marks: str) -> "Token":
        """The marks take the place of its comma or full stop. Quotes and brackets stay."""
        own_stop = self.marks.startswith(".") and (self.key in ABBREVIATIONS or self._is_dotted)
        bare = self.text.rstrip(STOPS + "".join(texts.SPACED_MARKS)) or self.text
        return self.written(bare + "." * (own_stop and bare[-1].isalpha() and marks != ".") + marks)

    def capitalized(self) -> "Token":
        """Not iPhone, k8s or an address."""
        if self.is_literal:
            return self
        if self.word.islower() and re.fullmatch(r"(?:[^\W\d_]|['’-])+", self.word):
            return self.written(self.text.replace(self.word[0], self.word[0].title(), 1))
        return self

    @property
    def _is_dotted(self) -> bool:
        return bool(re.fullmatch(r"(?:[^\W\d]\.)+[^\W\d]", self.word))


EDGE = Token("\n")
"""What lies before the first token and after the last."""


def at(tokens: Sequence[Token], index: int) -> Token:
    return tokens[index] if 0 <= index < len(tokens) else EDGE


def split(text: str) -> list[Token]:
    """`render` gives the same text back. Space at its end is kept in a token without text."""
    return from_pieces(TOKEN.findall(text))


def from_pieces(pieces: Iterable[tuple[str, str]]) -> list[Token]:
    """Each piece is a gap and the text after it."""
    tokens: list[Token] = []
    for gap, word in pieces:
        if gap or word:
            usual = _usual_gap(at(tokens, len(tokens) - 1).text, word)
            tokens.append(Token(word, None if gap == usual else gap))
    return tokens


def render(tokens: Iterable[Token]) -> str:
    return "".join(with_gaps(tokens))


def with_gaps(tokens: Iterable[Token]) -> Iterator[str]:
    return (
        (_usual_gap(before.text, token.text) if token.gap is None else token.gap) + token.text
        for before, token in pairwise([EDGE, *tokens])
    )


def is_marked(before: Token, after: Token) -> bool:
    """Whether the model wrote anything between two words."""
    return bool(before.marks or after.opening or not after.word)


def is_set_off(before: Token, after: Token) -> bool:
    """Whether a mark or a pause parts two words."""
    return is_marked(before, after) or (0 < before.end_ms <= after.start_ms - PAUSE_MS)


def find_phrase(tokens: Sequence[Token], start: int, phrases: Mapping[str, list[str]]) -> str:
    """The longest of the `by_first_word` phrases that begins here, outside quotes."""
    first = at(tokens, start)
    if first.key not in phrases or first.opening.strip("¿¡"):
        return ""
    for phrase in phrases[first.key]:
        run = tokens[start : start + length(phrase)]
        if " ".join(token.key for token in run) == phrase:
            return phrase
    return ""


def by_first_word(phrases: Iterable[str]) -> dict[str, list[str]]:
    index: dict[str, list[str]] = {}
    for phrase in sorted(phrases, key=len, reverse=True):
        index.setdefault(phrase.split()[0], []).append(phrase)
    return index


def length(phrase: str) -> int:
    return phrase.count(" ") + 1


def clause_before(tokens: Sequence[Token], end: int, limit: int) -> Iterator[Token]:
    """The tokens before `end`, nearest first, as far back as the last mark."""
    for index in range(end - 1, max(end - 1 - limit, -1), -1):
        if index < end - 1 and tokens[index].marks:
            return
        yield tokens[index]


def _usual_gap(before: str, word: str) -> str:
    return "" if "\n" in (before, word) or not word else " "
