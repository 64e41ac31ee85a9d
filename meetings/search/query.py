"""What a query asks for, and where that stands in a text."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby
from os.path import commonprefix

from meetings.search.common_words import COMMON_WORDS
from meetings.search.words import fold, is_unspaced
from streams.engine import chinese
from streams.engine.text import HANGUL

MAX_TERMS = 32
SHORTEST_BEGINNING = 3
QUOTES = re.compile(r'["“”„«»＂]')
STEMMED = {"english": re.compile("[a-z]{3,30}"), "russian": re.compile("[а-я]{3,30}")}


@dataclass(frozen=True)
class Phrase:
    """Whole words in a row."""

    text: str

    def spans(self, folded: str) -> Iterator[tuple[int, int]]:
        """Its places in folded text that has a space at each end."""
        for start in _starts(folded, f"{self.text} "):
            yield start, start + len(self.text)


@dataclass(frozen=True)
class Beginning:
    """Any word that begins so, or is another form of the same word."""

    text: str

    @property
    def root(self) -> str:
        """What all those words begin with: `pric` for `price` and `pricing`."""
        shared = commonprefix([self.text, stem(self.text)])  # noqa: RUF071
        return shared[:-1] if len(shared) > 2 and shared[-1] in "eiy" else shared or self.text

    def matches(self, word: str) -> bool:
        return word.startswith(self.text) or (
            word not in COMMON_WORDS and stem(word) == stem(self.text)
        )

    def spans(self, folded: str) -> Iterator[tuple[int, int]]:
        for start in _starts(folded, self.root):
            end = folded.index(" ", start)
            if self.matches(folded[start:end]):
                yield start, end


Term = Phrase | Beginning


@dataclass(frozen=True)
class Query:
    exact: Phrase
    """All of it as it was typed, which goes before any other match."""

    required: tuple[Phrase, ...]
    """What stood in quotes."""

    optional: tuple[Term, ...]
    """The other words, without the common ones."""

    ignored: tuple[str, ...]
    """Words past `MAX_TERMS`."""

    @property
    def is_empty(self) -> bool:
        """It has no word, or one common word alone."""
        return not self.terms and " " not in self.exact.text

    @property
    def terms(self) -> tuple[Term, ...]:
        """Those that add to the rank."""
        return tuple(dict.fromkeys((*self.required[:MAX_TERMS], *self.optional)))


# A page highlights thousands of lines for one query.
@lru_cache(maxsize=1)
def parse(query: str) -> Query:
    parts, whole = QUOTES.split(query), fold(query)
    required = dict.fromkeys(Phrase(text) for text in map(fold, parts[1::2]) if text)
    unquoted = " ".join(parts[::2])
    if not chinese.KANA.search(query):
        unquoted = chinese.HAN_RUN.sub(lambda run: f" {' '.join(_cut(run[0]))} ", unquoted)
    words = (word for typed in unquoted.split() for word in _words(typed))
    unique = [word for word in dict.fromkeys(words) if word not in COMMON_WORDS]
    return Query(
        exact=Phrase(whole),
        required=tuple(required),
        optional=tuple(map(_term, unique[:MAX_TERMS])),
        ignored=tuple(word.replace(" ", "") for word in unique[MAX_TERMS:]),
    )


@lru_cache(maxsize=20_000)
def stem(word: str) -> str:
    # Not at the top, since it loads some thirty languages, and every command would wait.
    import snowballstemmer

    for language, spelling in STEMMED.items():
        if spelling.fullmatch(word):
            return str(snowballstemmer.stemmer(language).stemWord(word))
    return word


def _cut(run: str) -> list[str]:
    """The words of a run of Chinese. A character left alone is in too many others to count."""
    words = []
    for single, group in groupby(
        chinese.words(run), lambda word: len(word) == 1 and fold(word) not in COMMON_WORDS
    ):
        pieces = [part for word in group for part in chinese.parts(word)]
        words += ["".join(pieces)] if single else pieces
    return [word for word in words if len(word) > 1 and fold(word) not in COMMON_WORDS] or [run]


def _words(typed: str) -> Iterator[str]:
    """`Anna's` is two words, but `3.5` is one, and so is a run of Thai or Japanese."""
    for (number, unspaced), run in groupby(
        fold(typed).split(), lambda word: (word.isdigit(), is_unspaced(word))
    ):
        words = list(run)
        yield from [" ".join(words)] if number or unspaced else words


def _term(word: str) -> Term:
    # One Korean syllable is often a whole noun, and endings are written straight after it.
    long_enough = len(word) >= SHORTEST_BEGINNING or HANGUL.match(word)
    return (
        Beginning(word) if long_enough and " " not in word and not word.isdigit() else Phrase(word)
    )


def _starts(folded: str, beginning: str) -> Iterator[int]:
    start, needle = 0, f" {beginning}"
    while start := folded.find(needle, start) + 1:
        yield start
