"""Obeys "scratch that", which drops the sentence before it."""

from collections.abc import Sequence

from streams.styles.tables import english
from streams.styles.tables.table import Table, words
from streams.styles.tokens import (
    STOPS,
    Token,
    at,
    by_first_word,
    clause_before,
    find_phrase,
    is_set_off,
    length,
)

LEAD_INS = words("no oh wait actually sorry oops okay ok hmm um uh nein non 哦 不对 算了")
# After one of these, someone scratches something, or is quoted.
BEFORE_VERB = (
    english.AUXILIARIES
    | english.NEGATIONS
    | english.SUBJECTS
    | words("to you it and or just please say says said")
)
CONDITIONS = words("if whenever wherever")
LONGEST_CLAUSE = 12


def is_alone(tokens: Sequence[Token], table: Table) -> bool:
    keys = [token.key for token in tokens if token.word]
    while keys and (keys[0] in LEAD_INS or keys[0] in table.fillers):
        del keys[0]
    return " ".join(keys) in table.take_backs


def take_back(tokens: list[Token], table: Table) -> list[Token]:
    """With nothing before it to drop, the phrase stays."""
    phrases = by_first_word(table.take_backs)
    kept: list[Token] = []
    index, capital = 0, False
    while index < len(tokens):
        phrase = find_phrase(tokens, index, phrases)
        end = index + length(phrase)
        if phrase and _is_command(tokens, index, end, table) and _drop_sentence(kept):
            index, capital = end, table.has_capitals
        else:
            kept.append(tokens[index].capitalized() if capital else tokens[index])
            index, capital = index + 1, False
    return kept


def _is_command(tokens: Sequence[Token], start: int, end: int, table: Table) -> bool:
    before, last, after = at(tokens, start - 1), tokens[end - 1], at(tokens, end)
    if last.marks.strip(STOPS) or "?" in last.marks:
        return False
    if before.key in BEFORE_VERB and (not before.marks or before.key in ("say", "says", "said")):
        return False
    # "If it itches, scratch that."
    clause = [*clause_before(tokens, start, LONGEST_CLAUSE)]
    if before.marks == "," and clause[-1].key in CONDITIONS and last.marks == ".":
        return False
    opened = is_set_off(before, tokens[start]) or before.key in LEAD_INS
    restarts = after.key in table.openers and after.key not in english.CONJUNCTIONS
    if opened:
        return bool(last.marks or not after.word or restarts)
    # Not "a deep scratch that I got".
    is_noun = any(token.key in table.determiners for token in clause_before(tokens, start, 3))
    return restarts and not is_noun and tokens[start].key == "scratch"


def _drop_sentence(kept: list[Token]) -> bool:
    end = len(kept)
    while end and (not kept[end - 1].word or kept[end - 1].key in LEAD_INS):
        end -= 1
        if len(kept) - end > len(LEAD_INS):
            return False
    if not end:
        return False
    start = end - 1
    while start and not kept[start - 1].ends_sentence:
        start -= 1
    del kept[start:]
    return True
