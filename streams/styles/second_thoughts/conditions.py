"""The plain conditions that a run must meet, however sure the tagger is."""

from collections.abc import Sequence
from itertools import pairwise, takewhile

from streams.styles.second_thoughts import cues
from streams.styles.style import Change
from streams.styles.tables import english
from streams.styles.tables.english import ENGLISH
from streams.styles.tables.table import words
from streams.styles.tokens import Token, find_phrase, is_set_off

SMALL_WORDS = ENGLISH.openers | english.DETERMINERS | english.PREPOSITIONS | english.AUXILIARIES
SMALL_WORDS |= english.CONJUNCTIONS
OFTEN_DOUBLED = words("had that her no yes sorry thanks thank please so")
PAIRED = words("quote unquote paren parenthesis bracket brace")
JOINING = words("dot slash dash hyphen underscore")


def kind_of(before: Token, run: Sequence[Token], repair: Sequence[Token]) -> Change | None:
    """None, unless the run has a sign or is begun again, and a repair follows."""
    # What a mark such as [inaudible] stands for is not known.
    if not repair or any(token.opening == "[" for token in (*run, *repair)):
        return None
    if _cuts_symbols(run, repair[0]):
        return None
    signs = {find_phrase(run, index, cues.SIGNS) for index in range(1, len(run))} - {""}
    asks = any("?" in token.marks for token in run)
    if signs <= ENGLISH.fillers and not asks and _is_restart(before, run, repair):
        return Change.STUTTERS
    # Neither "not Monday, no, Friday" nor "it went well, too" takes anything back.
    if (signs == {"no"} and before.key in ("not", "never")) or _ends_in_adverb(run):
        return None
    if signs <= {"no", "well", *ENGLISH.fillers} and (not signs or _is_meant(run, repair[0], asks)):
        return None
    return None if signs <= {*cues.WEAK} and _runs_on(run, repair) else Change.CORRECTIONS


def has_pause(run: Sequence[Token], after: Token) -> bool:
    return any(is_set_off(*pair) for pair in pairwise([*run, after]))


def may_be_denied(token: Token) -> bool:
    """Whether a "no" may belong to it, as to "fever" but not to "Friday", "ten" or "the"."""
    is_plain = token.word.islower() and token.word[0].isalpha()
    return is_plain and token.key not in SMALL_WORDS | english.NUMBERS | english.DAYS


def _ends_in_adverb(run: Sequence[Token]) -> bool:
    return len(run) > 1 and run[-1].key == "well" and not is_set_off(run[-2], run[-1])


def _cuts_symbols(run: Sequence[Token], after: Token) -> bool:
    """Whether a spoken quote would be left open, or an address would lose its "dot com"."""
    pairs = sum(token.key in PAIRED for token in run)
    return pairs % 2 == 1 or (run[0].key in JOINING and run[0].key != after.key)


def _is_meant(run: Sequence[Token], after: Token, asks: bool) -> bool:
    """Whether its "no" answers or denies: "Any pain? No. Chills?", "a cough, no fever"."""
    if run[-1].key != "no" or is_set_off(run[-1], after):
        return asks or run[0].key == "no"
    if is_set_off(run[-2], run[-1]):
        return may_be_denied(after)
    # With no pause at all, the repair must begin like what it replaces. Not so "by no means".
    return (run[0].key in SMALL_WORDS) != (after.key in SMALL_WORDS) and len(run) == 2


def _is_restart(before: Token, run: Sequence[Token], repair: Sequence[Token]) -> bool:
    """Its words are said again. A small last word may differ, and before a filler any."""
    said = [token for token in run if token.key not in ENGLISH.fillers]
    again = len([*takewhile(bool, map(cues.begins_again, said, repair))])
    # A whole clause is said twice on purpose: "I know, I know".
    if again == len(repair) or (len(said) == 1 and not _may_stutter(before, said[0])):
        return False
    # Nor is "on and on and on" a stutter.
    keys = {token.key for token in said}
    if len(keys) == 2 and "and" in keys and not keys & (english.SUBJECTS | english.DETERMINERS):
        return False
    asks_again, hesitates = cues.asks_again(run[0], repair[0]), run[-1].key in ENGLISH.fillers
    if asks_again and len(said) <= cues.SHORT_SENTENCE and said[-1].key in SMALL_WORDS:
        return True
    breaks_off = bool(run[-1].marks) and run[-1].key in SMALL_WORDS
    return bool(again or asks_again) and (hesitates or again >= len(said) - breaks_off)


def _may_stutter(before: Token, token: Token) -> bool:
    """Not a word doubled for emphasis, as in "far, far too long", nor a letter, as in "A A P L"."""
    # "I need to, to go", but not "who do I write to, to complain".
    if token.key == "to":
        return before.key in ENGLISH.leading
    return token.marks == "-" or (token.key in SMALL_WORDS - OFTEN_DOUBLED and token.word != "A")


def _runs_on(run: Sequence[Token], repair: Sequence[Token]) -> bool:
    """Whether a clause follows the repair with no link: "on Friday, sorry, Saturday I'm away"."""
    unlinked = takewhile(lambda token: token.key not in english.LINKS, repair)
    subjects = [index for index, token in enumerate(unlinked) if token.key in english.SUBJECTS]
    return bool(subjects and subjects[0]) and not any(t.key in english.SUBJECTS for t in run)
