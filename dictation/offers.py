"""What the vocabulary could learn from a corrected dictation."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from common.errors import OwnerError
from dictation import mishearings
from dictation.joining_words import COMMON, DATES
from dictation.models import HistoryEntry
from dictation.trying import vocabulary_for
from streams import term_lines
from streams.engine import chinese
from streams.engine.everyday import is_everyday, is_listed
from streams.engine.vocabulary import CLITIC, plain
from streams.models import Term
from streams.settings import LANGUAGE

SCREENFUL = 12


class Offer(NamedTuple):
    promise: str
    terms: list[Term]
    is_rash: bool = False
    """It would also rewrite words that the owner may mean another time."""

    def stored(self) -> dict[str, Term]:
        found = Term.objects.filter(key__in=[term.key for term in self.terms])
        return {term.key: term for term in found}

    def is_taken(self) -> bool:
        written = {key: term.written for key, term in self.stored().items()}
        return written == {term.key: term.written for term in self.terms}

    def overwrites(self) -> str:
        """The entries that would be lost."""
        stored = self.stored()
        rivals = (stored[t.key] for t in self.terms if stored.get(t.key, t).written != t.written)
        return " and ".join(f"“{' '.join(str(rival).split())}”" for rival in rivals)


def offers_for(entry: HistoryEntry) -> list[Offer]:
    offers: dict[str, Offer] = {}
    languages = vocabulary_for(LANGUAGE.get()).languages
    for found in mishearings.find(entry.heard, entry.original or entry.text, entry.text):
        # Such as a word that is too long for the vocabulary.
        with suppress(OwnerError):
            offers |= {offer.promise: offer for offer in _offers(found, languages)}
        if len(offers) >= SCREENFUL:
            break
    return [*offers.values()]


def _offers(found: mishearings.Mishearing, languages: tuple[str, ...]) -> Iterator[Offer]:
    heard, meant, begins_sentence, is_close = found
    is_known, means_known = (_is_known(phrase, languages) for phrase in (heard, meant))
    owns_capital = not begins_sentence or (
        is_listed(meant, languages) and meant.lower() not in COMMON["en"]
    )
    is_name = meant != meant.lower() and owns_capital and meant.lower() not in DATES
    is_rewording = is_known and means_known and not is_name
    # A faint likeness is chance, unless one name or unknown word stands for another.
    is_chance = not is_close and (means_known or (is_known and heard.islower()))
    if is_rewording or is_chance:
        return
    term, replacement = term_lines.parse(meant), term_lines.replacement(heard, meant)
    # Without the term, a sentence's start would give kubectl a capital.
    entries = [replacement, term] if meant.islower() else [replacement]
    always = f"Always write “{meant}” when Hexsite hears “{heard}”"
    may_be_meant = (is_known and _is_often_said(heard)) or _is_real_name(heard, languages)
    if is_close and not may_be_meant:
        yield Offer(f"{always}.", entries)
        return
    yield Offer(f"Listen for “{meant}”. Hexsite may still write “{heard}”.", [term])
    if heard.lower() != meant.lower():
        yield Offer(f"{always}, even where you mean “{heard}”.", entries, is_rash=True)


def _is_known(phrase: str, languages: tuple[str, ...]) -> bool:
    """Whether all of its words are everyday ones."""
    if chinese.HAN.search(phrase):
        is_name = chinese.tagged(chinese.simplified(phrase))[0][1] == chinese.PERSON
        return len(phrase) == 1 or (chinese.is_word(phrase) and not is_name)
    stems = (word.partition("'")[0] for word in plain(phrase).split())
    return all(stem in DATES or is_everyday(stem, languages) for stem in stems)


def _is_real_name(phrase: str, languages: tuple[str, ...]) -> bool:
    """Or an abbreviation. A model that guesses at a word puts no capital inside it, as in API."""
    *firsts, last = re.sub(CLITIC, "", phrase).split()
    if firsts:
        return all(map(str.istitle, [*firsts, last])) and is_listed(last, languages)
    forms = last, last.title(), last.upper()
    return any(map(str.isupper, last[1:])) or any(is_listed(form, languages) for form in forms)


def _is_often_said(phrase: str) -> bool:
    """Of everyday words. People say "in video" and "good year", but not "cube control"."""
    words = plain(phrase).split()
    is_pair = len(words) == 2 and min(map(len, words)) < 3 and phrase[1:].islower()
    return len(words) == 1 or is_pair or COMMON["en"].issuperset(words)
