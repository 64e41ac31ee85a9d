"""Applies an English self-correction where it is plain what replaces what."""

import re
import unicodedata
from collections.abc import Sequence
from itertools import groupby, takewhile

from streams.styles.numbers import count_numbers, price_in_figures
from streams.styles.tables import english
from streams.styles.tables.english import ENGLISH
from streams.styles.tables.table import words
from streams.styles.tokens import Token, at, by_first_word, find_phrase, is_set_off, length

# The weak ones are also answers and apologies.
WEAK = ("no", "sorry", "actually", "oh", "oops", "wait")
STRONG = ("i mean", "i meant", "or rather", "make that", "no wait", "correction", "scratch that")
MARKERS = by_first_word(WEAK + STRONG)
NUMBER, NAME = "<number>", "<name>"
KINDS = {
    word: f"<{kind}>"
    for kind, members in {
        "number": english.NUMBERS,
        "day": english.DAYS,
        "month": english.MONTHS,
        "time of day": words("morning afternoon evening"),
        "half of day": words("am pm a.m p.m"),
        "period": words("seconds minutes hours days weeks months years"),
        "colour": words("red orange yellow green blue purple pink brown black white grey gray"),
        "side": words("left right"),
        "direction": words("north south east west"),
    }.items()
    for word in members
}
QUOTES = "\"'([«„“‘"
# A figure with its unit written on, as in 5mg.
WITH_UNIT = re.compile(r"[\d.,]+(?!st$|nd$|rd$|th$|[ap]\.?m$)([^\W\d]+)")
NO_NAMES = ENGLISH.openers | english.DETERMINERS | english.PREPOSITIONS
REACH = 8
LONGEST_RESTART = 4


def apply_corrections(tokens: list[Token]) -> list[Token]:
    kept: list[Token] = []
    index = 0
    while index < len(tokens):
        said, end = _markers(tokens, index)
        count = _replaced(kept, tokens[index:end], tokens[end : end + REACH], said) if said else 0
        old, clause = (kept[-count:], _clause(tokens[end : end + REACH])) if count else ([], [])
        if not old or not (new := _priced(old, clause)):
            kept.append(tokens[index])
            index += 1
            continue
        del kept[-count:]
        if new != clause:
            tokens = [*tokens[:end], *new, *tokens[end + len(clause) :]]
        first = new[0]
        if at(kept, len(kept) - 1).ends_sentence and old[0].is_capital:
            first = first.capitalized()
        elif old[0].word.islower() and _shape(first) not in (NAME, "<day>", "<month>"):
            first = first.written(first.text.lower())
        new[0] = first.written("".join(c for c in old[0].opening if c in QUOTES) + first.text)
        if "?" in old[-1].marks and _ends_here(new, at(tokens, end + len(new))):
            new[-1] = new[-1].ending_in("?")
            kept += new
            index = end + len(new)
        else:
            kept.append(new[0])
            index = end + 1
    return kept


def _priced(old: Sequence[Token], new: list[Token]) -> list[Token]:
    """A bare amount takes the currency of the one that it replaces. Nothing, if it can't."""
    sign = next(filter(None, map(_currency, reversed(old))), "")
    start = next((index for index, token in enumerate(new) if _shape(token) == NUMBER), None)
    if not sign or start is None or _currency(new[start]):
        return new
    if not (price := price_in_figures([token.text for token in new[start:]], sign)):
        return []
    first, last = new[start], new[start + price.end - 1]
    written = [first.through(last, price.text)] if price.end else []
    return [*new[:start], *written, *new[start + price.end :]]


def _currency(token: Token) -> str:
    return "".join(c for c in token.opening if unicodedata.category(c) == "Sc")


def _markers(tokens: Sequence[Token], start: int) -> tuple[list[str], int]:
    """A run such as "no, sorry, I mean", and where it ends."""
    said: list[str] = []
    while len(said) < 3 and (phrase := find_phrase(tokens, start, MARKERS)):
        said.append(phrase)
        start += length(phrase)
    return ([] if said in (["oh"], ["wait"]) else said), start


def _ends_here(clause: Sequence[Token], after: Token) -> bool:
    return clause[-1].marks == "." or (not clause[-1].marks and not after.word)


def _clause(tokens: Sequence[Token]) -> list[Token]:
    spoken = list(takewhile(lambda token: token.word, tokens))
    end = next((index for index, token in enumerate(spoken) if token.marks), len(spoken))
    return spoken[: end + 1]


def _replaced(
    kept: Sequence[Token], marker: Sequence[Token], coming: Sequence[Token], said: list[str]
) -> int:
    """How many of the last words the coming ones replace. None, if this is no correction."""
    old, new = _last_clause(kept), _clause(coming)
    if not old or not new or new[0].opening != _currency(new[0]) or old[-1].marks.strip(",.?…-"):
        return 0
    strong = any(phrase in STRONG for phrase in said) or len(said) > 1
    opened, closed = is_set_off(old[-1], marker[0]), is_set_off(marker[-1], new[0])
    if not strong and (_is_answer(old, marker, new) or (closed and not opened)):
        return 0
    begins_sentence = at(kept, len(kept) - len(old) - 1).ends_sentence
    # Not "Thanks, Bob. I mean, Alice helped too".
    names = strong and opened and (not old[-1].ends_sentence or all(t.is_capital for t in new))
    count = _alike(old, new, begins_sentence, names)
    restarts = closed and said != ["actually"] and not old[-1].ends_sentence
    if not count and opened and (strong or restarts):
        count = _restarted(old, new)
    # A verb of its own makes it a new statement: "Tuesday? No, Wednesday is better."
    states = any(token.key in ENGLISH.verbs for token in new[1:])
    if states and count < len(old) and (not strong or old[-1].ends_sentence):
        has_verb = any(token.key in ENGLISH.verbs for token in old)
        subject = all(token.key in english.DETERMINERS for token in old[:-count])
        later = any(token.key in english.CONJUNCTIONS | english.SUBJECTS for token in new[1:])
        return count if later or (subject and not has_verb and not old[-1].ends_sentence) else 0
    return 0 if states and old[-1].ends_sentence and not strong else count


def _last_clause(kept: Sequence[Token]) -> list[Token]:
    start = len(kept) - 1
    while start > max(len(kept) - 2 * REACH, 0) and not kept[start - 1].marks:
        start -= 1
    return list(kept[start:]) if kept and kept[-1].word else []


def _is_answer(old: Sequence[Token], marker: Sequence[Token], new: Sequence[Token]) -> bool:
    """As in "not Tuesday, no, Wednesday", "two, no one else", "No. 6" and "Sorry. Friday?"."""
    last = marker[-1]
    return (
        any(token.key in english.NEGATIONS for token in (*old, *new))
        or (last.key == "no" and not last.marks and new[0].key in ("one", "two", "second"))
        or (last.key == "sorry" and new[0].key in ("for", "about", "to") and len(new) > 2)
        or (last.text == "No." and new[0].word.isdigit())
        or (last.key != "no" and last.ends_sentence)
        or (last.key == "actually" and old[-1].ends_sentence and len(new) > 2)
    )


def _shape(token: Token) -> str:
    if measure := WITH_UNIT.fullmatch(token.key):
        return f"<number of {measure[1]}>"
    if token.word[:1].isdigit() or token.key.split("-")[0] in english.NUMBERS:
        return NUMBER
    if token.key in english.MONTHS and not token.is_capital:
        return token.key
    named = token.word.istitle() and not (token.key in NO_NAMES or token.key in MARKERS)
    return KINDS.get(token.key) or (NAME if named else token.key)


def _shapes(tokens: Sequence[Token]) -> list[tuple[str, list[str]]]:
    """Each word's kind, or the word itself. A number or a name of several words counts once."""
    shapes = [_shape(token) for token in tokens]
    for index in range(1, len(tokens) - 1):
        after_scale = tokens[index].key == "and" and tokens[index - 1].key in english.SCALES
        joins = after_scale or tokens[index].key == "point"
        if joins and shapes[index - 1] == shapes[index + 1] == NUMBER:
            shapes[index] = NUMBER
    runs = groupby(zip(shapes, tokens, strict=True), key=lambda pair: pair[0])
    return [(shape, [token.key for _, token in run]) for shape, run in runs]


def _alike(old: Sequence[Token], new: Sequence[Token], begins_sentence: bool, names: bool) -> int:
    """The longest ending of `old` that `new` says again with another day, number or the like."""
    before, after = _shapes(old), _shapes(new)
    for start in range(max(len(before) - len(after), 0), len(before)):
        pairs = list(zip(before[start:], after, strict=False))
        if any(a[0] != b[0] for a, b in pairs) or all(a == b for a, b in pairs):
            continue
        shape, replaced = before[start]
        if shape == NAME:
            # "Thanks, Bob, sorry, Alice" may address her, and any sentence begins with a capital.
            led = start and before[start - 1][0] in english.PREPOSITIONS
            if not (names or (led and old[-1].marks == ",")) or (begins_sentence and not start):
                continue
        # "Five thousand, no, six" may mean 6 or 6,000.
        shortened = len(replaced) > 1 and len(after[0][1]) == 1
        if shape == NUMBER and shortened and after[0][1][0] in english.DIGITS:
            return 0
        # In "room 12 twenty, no, thirty days ago", only the second number is meant.
        if shape == NUMBER and count_numbers(replaced) > count_numbers(after[0][1]):
            return 0
        return sum(len(keys) for _, keys in before[start:])
    return 0


def _restarted(old: Sequence[Token], new: Sequence[Token]) -> int:
    """A phrase begun again from its first word: "in the kitchen, no, in the garden"."""
    if new[0].key not in english.DETERMINERS | english.PREPOSITIONS:
        return 0
    for count in range(2, min(LONGEST_RESTART, len(old), len(new)) + 1):
        if old[-count].key == new[0].key:
            ends_alike = old[-1].key == new[count - 1].key
            # Not "on Monday, no, on purpose".
            is_kind = old[-1].key in KINDS and new[count - 1].key not in KINDS
            return count if ends_alike or (len(new) == count and not is_kind) else 0
    return 0
