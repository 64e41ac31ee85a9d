"""Writes the English "first … second …" or "number one … number two …" as a numbered list."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from streams.styles.layout.lines import capitalized, start_line
from streams.styles.tables import english
from streams.styles.tables.table import words
from streams.styles.tokens import EDGE, Token, at, by_first_word, find_phrase, length

ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth")
LAST = 0
PLACES = {"first off": 1, "finally": LAST, "lastly": LAST, "last but not least": LAST} | {
    phrase: place
    for place, (nth, n) in enumerate(zip(ORDINALS, english.DIGITS[1:], strict=True), 1)
    for phrase in (nth, f"{nth}ly", f"{nth} of all", f"number {n}", f"number {place}")
}
PHRASES = by_first_word(PLACES)
# Beside one of these, with no mark between, it is a word of the sentence.
BINDS = english.PREPOSITIONS | english.AUXILIARIES | words("and or")
NOT_BEFORE = (BINDS - words("is are do and")) | english.DETERMINERS | english.SUBJECTS
NOT_BEFORE |= english.MONTHS | english.NUMBERS | words("you came come comes finished ranked")
NOT_AFTER = BINDS | words("""
    aid base class day floor gear grade half name night one parties party place prize quarter round
    thing things time week year
""")  # fmt: skip
OBJECTS = words("a all an her him his it me my our some the their them us your")
OPENERS = english.SUBJECTS | english.QUESTION_WORDS | OBJECTS | words("if please there you")
ORDERS = words(
    "add ask book bring buy call check clean eat find fix get go make pay read send take"
)
# These stay at the end of the line before an item, since they tell how the items relate.
LINKS = words("but or so then")
ABBREVIATION = re.compile(r"(?:.*\.)?[a-z]|ave|co|corp|dept|etc|gen|gov|inc|jr|ltd|mt|rev|sen")
LONGEST_ITEM = 80


class Marker(NamedTuple):
    start: int
    end: int
    place: int
    opens: bool
    """Whether a clause ends before it."""

    leads: bool
    """Whether one begins after it."""


def lay_out_lists(tokens: list[Token]) -> list[Token]:
    if any(a.is_break and b.text in ("-", "1.") for a, b in pairwise([EDGE, *tokens])):
        return tokens
    written, done = list[Token](), 0
    for markers in filter(_is_list, _chains(tokens)):
        if markers[0].start < done:
            continue
        start_line(written, tokens[done : markers[0].start], ".", 2)
        ends = [marker.start for marker in markers[1:]]
        done = markers[-1].end + 1
        while at(tokens, done).text.strip() and not _ends_item(tokens[done - 1], tokens[done]):
            done += 1
        for place, (marker, end) in enumerate(zip(markers, [*ends, done], strict=True), 1):
            number = tokens[marker.start].through(tokens[marker.end - 1], f"{place}.")
            item = [number, capitalized(tokens[marker.end]), *tokens[marker.end + 1 : end]]
            is_linked = at(tokens, marker.start - 1).text.lower() in LINKS
            start_line(written, item, ":" if place == 1 else "." * (not is_linked), 1)
        written[-1] = written[-1].ending_in(".") if written[-1].marks == "," else written[-1]
    start_line(written, tokens[done:], ".", 2)
    return written


def _ends_item(last: Token, after: Token) -> bool:
    is_short = last.marks == "." and ABBREVIATION.fullmatch(last.key)
    return last.ends_sentence and after.is_capital and (not is_short or after.key in OPENERS)


def _chains(tokens: Sequence[Token]) -> Iterator[list[Marker]]:
    """Markers that count up from one."""
    chain: list[Marker] = []
    for marker in filter(None, (_marker(tokens, index) for index in range(len(tokens)))):
        is_near = bool(chain) and marker.start - chain[-1].end <= LONGEST_ITEM
        if marker.place == 1 and (marker.opens or not is_near):
            yield chain
            chain = [marker]
        elif is_near and chain[-1].place != LAST:
            closes = marker.place == LAST and marker.opens and marker.leads and len(chain) > 1
            chain += [marker] if closes or marker.place == len(chain) + 1 else []
    yield chain


def _is_list(markers: Sequence[Marker]) -> bool:
    if len(markers) < 2 or any(a.end >= b.start for a, b in pairwise(markers)):
        return False
    # Where the others open a clause and "first" does not, it is the adverb of "eat first".
    if not markers[0].opens and any(marker.opens for marker in markers):
        return False
    if len(markers) > 2 and all(marker.leads for marker in markers):
        return True
    return markers[1].opens and any(marker.opens and marker.leads for marker in markers)


def _marker(tokens: Sequence[Token], start: int) -> Marker | None:
    if not (phrase := find_phrase(tokens, start, PHRASES)):
        return None
    end, place = start + length(phrase), PLACES[phrase]
    is_joined = place != 1 and at(tokens, start - 1).text.lower() in ("and", "and,")
    start -= is_joined
    before, mark, after = at(tokens, start - 1), tokens[end - 1].marks, at(tokens, end)
    is_linked = before.key in LINKS and at(tokens, start - 2).key not in english.NUMBERS
    announces = place == 1 and before.key in ("is", "are") and not mark and after.key in OPENERS
    opens = bool(before.marks) or is_joined or is_linked or announces
    if not after.word or mark not in ("", ",", ":", "." * opens):
        return None
    # "Secondly" and "first of all" can be nothing else.
    is_plain = phrase not in (*ORDINALS, "finally") and not phrase.startswith("number")
    describes = after.key in NOT_AFTER and not (mark or is_plain)
    if describes or (before.key in NOT_BEFORE and not opens):
        return None
    takes_object = not after.marks and at(tokens, end + 1).key in OBJECTS
    leads = is_plain or after.key in OPENERS or takes_object or (is_joined and place == LAST)
    leads |= phrase.startswith("number") and after.key in ORDERS
    # The comma of "Italy first, France second, Spain third" ends a clause and begins no item.
    leads = (opens or (is_plain and place != 1)) if mark else leads
    # A "second" is what makes a list, so it needs the most evidence.
    is_clear = leads or (opens and place != 2)
    return Marker(start, end, place, opens, leads) if is_clear or phrase not in ORDINALS else None
