"""Tells a language's everyday words from names and jargon, by simplemma's dictionaries."""

import re
from collections.abc import Iterable

# The dictionaries list abbreviations such as "js" and figures, and lack three ambiguous words.
NO_WORD = re.compile(r"[b-df-hj-np-tv-xz]{2,}|.*\d.*")
UNLISTED = "her", "du", "au"


def is_everyday(word: str, languages: Iterable[str]) -> bool:
    """Whatever its case. A dictionary has names only with their capital, as it has German nouns."""
    word = word.lower()
    return not NO_WORD.fullmatch(word) and any(
        word in UNLISTED or is_listed(form, [language])
        for language in languages
        for form in (word, word.title() if language == "de" else word)
    )


def is_listed(form: str, languages: Iterable[str]) -> bool:
    """In just this case, so that Iran and Mr are."""
    # Late, so that only those who have terms pay for it.
    from simplemma.strategies.dictionaries import LOW_MEMORY_DICTIONARY_FACTORY as FACTORY
    from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

    return any(form in FACTORY.get_dictionary(it) for it in languages if it in SUPPORTED_LANGUAGES)
