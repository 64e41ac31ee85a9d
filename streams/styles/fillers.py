"""Drops "um", with the commas that the model put around it."""

from collections.abc import Sequence

from streams.engine.chinese import HAN
from streams.styles.language import votes
from streams.styles.numbers import count_numbers
from streams.styles.tables import english
from streams.styles.tables.table import Table
from streams.styles.tokens import STOPS, Token, at, clause_before

# After these, it is half of an answer: "uh huh".
SECOND_HALVES = frozenset(["huh", "oh", "hum"])
NEIGHBOURS = 8
ALWAYS_CAPITAL = english.DAYS | english.FORMS_OF_I


def drop_fillers(tokens: list[Token], table: Table, guessed: bool) -> list[Token]:
    """`guessed` says that the owner did not name the language."""
    kept: list[Token] = []
    capital = False
    for index, token in enumerate(tokens):
        if not _is_filler(tokens, index, table) or _may_be_foreign(tokens, index, table, guessed):
            kept.append(token.capitalized() if capital else token)
            capital = False
            continue
        before, after = at(kept, len(kept) - 1), at(tokens, index + 1)
        if before.ends_sentence:
            capital = capital or token.is_capital
        elif token.ends_sentence and (after.is_capital or not after.word):
            kept[-1] = before.ending_in(token.marks)
        elif before.marks == "," and not _comma_belongs(kept, tokens[index + 1 : index + 3], table):
            kept[-1] = before.ending_in("")
    return kept


def _is_filler(tokens: Sequence[Token], index: int, table: Table) -> bool:
    before, token = at(tokens, index - 1), tokens[index]
    # Parakeet often writes "uh" so. It exclaims only at the start of a sentence, or of a quote.
    if token.key == "ah" and "uh" in table.fillers:
        inside = before.key in table.leading | table.determiners | table.prepositions
        quoted = token.opening or before.key in ("said", "says")
        return inside and not quoted and before.marks in ("", ",")
    return token.key in table.fillers and not _is_meant(tokens, index)


def _is_meant(tokens: Sequence[Token], index: int) -> bool:
    """The ER, "um" in quotes, 5 um, or a Mr Um."""
    before, token, after = at(tokens, index - 1), tokens[index], at(tokens, index + 1)
    if token.opening or token.marks.strip(STOPS) or token.word.isupper():
        return True
    # A tag that asks: "¿Vienes, eh?"
    if "?" in token.marks and token.key == "eh":
        return True
    if not token.marks and after.key in SECOND_HALVES:
        return True
    if token.is_capital and not before.marks and before.is_capital and before.word != "I":
        return True
    return not before.marks and (before.key in ("word", "say") or _is_unit(before, token))


def _may_be_foreign(tokens: Sequence[Token], index: int, table: Table, guessed: bool) -> bool:
    """Whether it may be another language's word, by the words around it in its own sentence."""
    token = tokens[index]
    if token.key not in table.fillers_with_meaning:
        return False
    before, near = at(tokens, index - 1), _neighbours(tokens, index)
    # A name or a title tells nothing: "Filmen er The Matrix". Nor does Chinese.
    names = [t for t in near[1:] if t.is_capital and t.key not in ALWAYS_CAPITAL]
    names += [t for t in near if HAN.match(t.key)]
    found = votes([each for each in near if each not in names], table)
    if not guessed:
        return found.foreign > found.own + found.shared / 2
    if token.marks and before.marks:
        return found.lead < 0
    # With no comma on each side, it stands where a word would.
    leads_up = before.key in table.common | table.shared or not (names or found.unknown)
    return found.own <= 2 * found.foreign or found.own + found.shared // 3 + leads_up < 2


def _neighbours(tokens: Sequence[Token], index: int) -> Sequence[Token]:
    """It, with the nearest words of its sentence."""
    start = end = index
    while start > index - NEIGHBOURS and not at(tokens, start - 1).ends_sentence:
        start -= 1
    while end < index + NEIGHBOURS and not at(tokens, end).ends_sentence:
        end += 1
    return tokens[start : end + 1]


def _is_unit(before: Token, token: Token) -> bool:
    return token.key == "um" and before.word[-1:].isdigit()


def _comma_belongs(kept: Sequence[Token], following: Sequence[Token], table: Table) -> bool:
    """Whether the comma before a filler would be there without it."""
    clause = list(clause_before(kept, len(kept), limit=4))
    before, after = clause[0], at(following, 0)
    # Without it, "twenty, um, five" would be one number.
    if clause[-1].key in table.greetings or all(count_numbers([t.key]) for t in (before, after)):
        return True
    if any(before.key in each for each in (table.leading, table.determiners, table.prepositions)):
        return False
    in_list = after.marks == "," or at(following, 1).key in ("and", "or")
    new_clause = after.key in table.openers and after.key not in table.determiners
    return len(clause) == 1 or in_list or new_clause
