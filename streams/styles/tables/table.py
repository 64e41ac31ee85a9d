"""What a language's table holds. Everything in one is written in small letters.

A new filler goes into `fillers`, and a new phrase into `after_word`, `between_words`, `pairs` or
`line_breaks`. Give tests/streams/styles/test_rules.py a sentence that changes and one that must
not. For a new language, copy spanish.py, list it in `language.TABLES`, and take its words out of
others.py. Its numbers are described in numbers/languages.py. Chinese has no spaces, so it has
rules of its own in streams/styles/chinese/, and its tests in test_chinese.py.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

from streams.styles.tokens import by_first_word

Words = frozenset[str]


def words(text: str) -> Words:
    return frozenset(text.split())


@dataclass(frozen=True)
class Table:
    common: Words
    """Frequent words that tell this language from others."""

    shared: Words
    """Its frequent words that another language has too, or has borrowed. They tell nothing."""

    fillers: Words
    after_word: Mapping[str, str]
    """Spoken punctuation, and the mark that it stands for."""

    pairs: Mapping[str, tuple[tuple[str, ...], tuple[str, ...]]]
    """Two marks with a _ between, then the phrases that open and that close them."""

    line_breaks: Mapping[str, str]
    ambiguous: frozenset[str]
    """Those of the phrases that are everyday words too, and so need more evidence."""

    determiners: Words
    """After one of these, a phrase is talked about: "a comma"."""

    prepositions: Words
    modifiers: Words
    """Other words that show so from before it: "trial period"."""

    heads: Words
    """Words that show so from after it: "comma separated"."""

    verbs: Words
    """Frequent verbs, which show that the words before them are a subject."""

    openers: Words
    """Words that often begin a sentence, and are never names."""

    greetings: Words
    """A line that begins with one keeps its comma."""

    take_backs: tuple[str, ...]
    listen_for: tuple[str, ...]
    """The phrases that the decoder leans towards. None may sound like common words.

    Only Parakeet gets them. Given the list, Whisper writes commands that nobody said.
    """

    fillers_with_meaning: Words = frozenset()
    """Those of the fillers that are a word in another language: "er" is Danish for "is"."""

    between_words: Mapping[str, str] = field(default_factory=dict)
    closers: Words = frozenset()
    """Words that end a clause, and can't describe a noun after them: "tomorrow"."""

    leading: Words = frozenset()
    """Other words that no comma follows: "think"."""

    asking: Words = frozenset()
    """Words that begin a question. Without any, every sentence may be one."""

    adjective_endings: tuple[str, ...] = ()
    capital_nouns: bool = False
    has_capitals: bool = True
    """Without them, an English word that begins a sentence keeps its case."""

    @cached_property
    def commands(self) -> dict[str, list[str]]:
        paired = (phrase for sides in self.pairs.values() for side in sides for phrase in side)
        return by_first_word([*self.after_word, *self.between_words, *self.line_breaks, *paired])
