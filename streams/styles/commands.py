"""Tells spoken punctuation from the same words in a sentence: "the trial period"."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from streams.styles.tables.table import Table
from streams.styles.tokens import (
    EDGE,
    STOPS,
    Token,
    at,
    clause_before,
    find_phrase,
    is_marked,
    is_set_off,
    length,
)

NOUN_PHRASE = 7
LONGEST_CLAUSE = 30
LONGEST_QUOTE = 120
OR = frozenset(["or", "oder", "ou", "o"])


class Command(NamedTuple):
    start: int
    end: int
    phrase: str


def find_commands(tokens: Sequence[Token], table: Table) -> list[Command]:
    candidates = list(_candidates(tokens, table))
    starts = {each.start for each in candidates}
    paired = _paired(tokens, candidates, table)
    found: list[Command] = []
    mention_end = -2
    for each in candidates:
        follows = bool(found) and found[-1].end == each.start
        # One of a list: "a comma, colon or dash".
        joined = at(tokens, each.start - 1).key in OR and mention_end == each.start - 1
        listed = joined or (mention_end == each.start and at(tokens, each.end).key in OR)
        if each in paired or (
            not listed and _is_command(tokens, each, table, follows, each.end in starts)
        ):
            found.append(each)
        else:
            mention_end = each.end
    return found


def _candidates(tokens: Sequence[Token], table: Table) -> Iterator[Command]:
    end = 0
    for start in range(len(tokens)):
        if start >= end and (phrase := find_phrase(tokens, start, table.commands)):
            *inner, last = tokens[start : start + length(phrase)]
            is_whole = all(each.marks in ("", ",") for each in inner)
            # As in "they question Mark".
            is_name = [tokens[start].word, last.word] == ["question", "Mark"]
            if is_whole and not is_name and not last.marks.strip(STOPS):
                end = start + length(phrase)
                yield Command(start, end, phrase)


def _paired(tokens: Sequence[Token], candidates: Sequence[Command], table: Table) -> set[Command]:
    """Quotes and brackets that are both opened and closed, around something."""
    paired: set[Command] = set()
    for openers, closers in table.pairs.values():
        unclosed: list[Command] = []
        for each in candidates:
            if each.phrase in openers and not _is_described(tokens, each, table, closely=True):
                # Inside a quote, a bare "quote" is a word.
                if not (unclosed and each.phrase in table.ambiguous):
                    unclosed.append(each)
            elif each.phrase in closers and unclosed:
                opener = unclosed.pop()
                if 0 < each.start - opener.end <= LONGEST_QUOTE:
                    paired |= {opener, each}
    return paired


def _is_command(
    tokens: Sequence[Token], command: Command, table: Table, follows: bool, precedes: bool
) -> bool:
    """`follows` and `precedes` say whether another command stands right beside it."""
    start, end, phrase = command
    before, after = at(tokens, start - 1), at(tokens, end)
    ambiguous, mark = phrase in table.ambiguous, table.after_word.get(phrase, "").strip()
    opened = follows or is_set_off(before, tokens[start])
    marked = precedes or is_set_off(tokens[end - 1], after)
    closed = marked or (after.is_capital and not table.capital_nouns)
    asks = mark == "?" and closed and _is_question(tokens, command, table)
    # A question may end in a preposition: "Are you in question mark".
    stranded = asks and before.key in table.prepositions
    if not (follows or stranded) and _is_described(tokens, command, table):
        return False
    if mark or phrase in table.between_words:
        if not before.word and not (follows or len(tokens) == end - start):
            return False
    elif phrase not in table.line_breaks:
        # Half of a pair, whose other half may be in another dictation.
        return opened and marked and not ambiguous
    if not closed and after.key in table.heads:
        return False
    continues = not closed and (after.key in table.prepositions or after.key in table.verbs)
    if opened and ambiguous:
        return not continues if follows else closed or after.key in table.openers
    if opened:
        return follows or not (continues and before.ends_sentence)
    in_phrase = _has_determiner(tokens, start, table)
    if in_phrase and (continues or before.key.endswith(table.adjective_endings)):
        return False
    if precedes:
        return True
    if ambiguous:
        return not in_phrase and _fits_unmarked(tokens, command, table, closed)
    # After "a" or "the", the mark must at least make sense where it would stand.
    if in_phrase and mark == "?":
        return asks or after.key in table.openers
    return not in_phrase or mark in (".", "!") or not tokens[end - 1].ends_sentence


def _fits_unmarked(tokens: Sequence[Token], command: Command, table: Table, closed: bool) -> bool:
    """For an everyday word, which neither a mark nor a pause sets off from the word before."""
    start, end, phrase = command
    before, last, after = tokens[start - 1], tokens[end - 1], at(tokens, end)
    restarts = after.key in table.openers and after.key not in OR | {"and"}
    if phrase in table.between_words or not (closed or restarts):
        return False
    if phrase in table.line_breaks:
        return True
    if table.after_word.get(phrase) != ".":
        return bool(after.word) and not last.ends_sentence
    # Not the heading "Payback period", or "in Edo period, Japan".
    is_clause = before.key in table.closers or len(list(clause_before(tokens, start, 3))) == 3
    return is_clause and last.marks in ("", ".")


def _is_question(tokens: Sequence[Token], command: Command, table: Table) -> bool:
    *_, first = EDGE, *clause_before(tokens, command.start, LONGEST_CLAUSE)
    return "?" in tokens[command.end - 1].marks or first.key in table.asking or not table.asking


def _is_described(
    tokens: Sequence[Token], command: Command, table: Table, closely: bool = False
) -> bool:
    """Whether the word before it makes it a noun."""
    before = at(tokens, command.start - 1)
    if is_marked(before, tokens[command.start]):
        return before.text in ("a,", "an,", "the,")
    is_letter = before.word == "A" and not at(tokens, command.start - 2).ends_sentence
    if before.key in table.determiners and not is_letter:
        return not (closely and before.key in ("this", "that") and " " in command.phrase)
    if closely:
        return False
    describes = before.key in table.modifiers or before.key in table.prepositions
    return describes or _is_possessive(before, table)


def _is_possessive(token: Token, table: Table) -> bool:
    return token.key.endswith("'s") and token.key not in table.openers


def _has_determiner(tokens: Sequence[Token], start: int, table: Table) -> bool:
    """Whether it may end a noun phrase: "a long and difficult period"."""
    for back, token in enumerate(clause_before(tokens, start, NOUN_PHRASE), 1):
        if token.key in table.determiners or _is_possessive(token, table):
            return True
        if token.key in table.closers or token.key in table.verbs:
            return False
        in_range = at(tokens, start - back - 1).word.isdigit()
        if token.key in table.prepositions and not in_range:
            # "During exam period", but "at five period".
            return back == 2 and token.key in ("during", "per", "of", "in", "de")
    return False
