"""Tells a text's language from its common words, since Parakeet does not report one."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from streams.styles.tables.english import ENGLISH
from streams.styles.tables.french import FRENCH
from streams.styles.tables.german import GERMAN
from streams.styles.tables.others import OTHER_WORDS
from streams.styles.tables.spanish import SPANISH
from streams.styles.tables.table import Table
from streams.styles.tokens import Token, find_phrase

TABLES = {"en": ENGLISH, "de": GERMAN, "fr": FRENCH, "es": SPANISH}
OTHER = "other"
KNOWN = OTHER_WORDS.union(*(table.common | table.shared for table in TABLES.values()))
# None of the tables' languages has these.
OTHER_LETTER = re.compile("[ãåæðòõøýþ\u0100-\u0152\u0154-\uffff]")


class Votes(NamedTuple):
    """Counts of different words."""

    own: int
    shared: int
    foreign: int
    unknown: int

    @property
    def lead(self) -> float:
        return self.own + self.shared / 2 - 2 * self.foreign


def votes(tokens: Sequence[Token], table: Table) -> Votes:
    keys = {token.key for token in tokens if token.key[:1].isalpha()} - table.fillers_with_meaning
    phrases = {find_phrase(tokens, index, table.commands) for index in range(len(tokens))}
    own, shared = keys & (table.common | table.fillers), keys & table.shared
    rest = keys - own - shared
    foreign = sum(key in KNOWN or bool(OTHER_LETTER.search(key)) for key in rest)
    commands = sum(" " in phrase for phrase in phrases)
    return Votes(len(own) + commands, len(shared), foreign, len(rest) - foreign)


def guess(tokens: Sequence[Token]) -> str:
    """A table's language only where it is well ahead."""
    found = {code: votes(tokens, table) for code, table in TABLES.items()}
    code = max(found, key=lambda code: found[code].lead)
    best = found[code]
    # "Um, okay" has no word that is only English, but no other kind of word either.
    is_plain = best.shared and not (best.foreign or best.unknown)
    return code if best.lead >= (0 if best.own else 1) or is_plain else OTHER
