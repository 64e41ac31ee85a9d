"""Stands in for the engine, so that a typed sentence is written as a spoken one would be."""

import re
from dataclasses import replace

from streams.engine.events import Final, Segment, Word
from streams.engine.languages import AUTO
from streams.engine.text import UNSPACED, clean_text
from streams.engine.vocabulary import Vocabulary
from streams.models import Term
from streams.settings import spoken_languages

WORD = re.compile(rf"{UNSPACED.pattern}|[^\s{UNSPACED.pattern[1:-1]}]+")


def vocabulary_for(language: str) -> Vocabulary:
    return Term.vocabulary().speaking(spoken_languages() if language == AUTO else [language])


def as_heard(typed: str, vocabulary: Vocabulary) -> Final:
    """With the vocabulary's replacements, which come before any style."""
    # Pasted text has no-break spaces, which no model writes.
    heard = re.sub(r"[^\S\n]", " ", clean_text(typed))
    text = vocabulary.rewrite(heard)
    final = Final(text, (), 0, lower_case=vocabulary.lower_case(text))
    if text == heard or "\n" not in text:
        return final
    # The styles leave a snippet alone, and know it by its word and that word's time.
    words = tuple(Word(word, at, at + 1) for at, word in enumerate(WORD.findall(heard)))
    segment = Segment(0, 0, len(words), text, vocabulary.rewrite_words(words))
    return replace(final, segments=(segment,))
