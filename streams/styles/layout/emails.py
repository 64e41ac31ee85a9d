"""Gives an English email's greeting and sign-off their own lines."""

import re
from collections.abc import Sequence
from itertools import combinations

from streams.styles.layout.lines import is_snippet, start_line
from streams.styles.tables import english
from streams.styles.tables.table import words
from streams.styles.tokens import Token, at

GREETING = re.compile(r"(?:hi|hello|hey|dear|good (?:morning|afternoon|evening))(?![\w'’-])")
FORMAL = (
    r"(?:with )?(?:(?:best|kind|kindest|warm|warmest) )?regards|(?:best|warm) wishes"
    r"|(?:yours? )?sincerely(?: yours)?|yours (?:truly|faithfully)|all the best"
)
# These may also be said to the person who is named, so they close only what began as an email.
CASUAL = (
    r"(?:many )?thanks|(?:thanks|thank you)(?: again| so much| very much| a lot| in advance)?"
    r"|cheers|best|(?:lots of )?love|take care|talk soon|see you soon|warmly|yours"
)
SIGN_OFF = re.compile(rf"(?:(?:{CASUAL}) and )?(?:({FORMAL})|{CASUAL})")
GROUPS = words("all both colleagues customer everybody everyone folks friends guys hiring madam")
GROUPS |= words("manager sir support team there")
TITLES = words("doctor dr miss misses missus mister mr mrs ms prof professor")
OPENERS = (english.ENGLISH.openers - {"and"}) | english.DETERMINERS | words("attached quick")
NO_NAMES = (OPENERS - {"best"}) | english.DAYS | words("god lord ok okay")
IN_SIGNATURE = re.compile(r"[A-Z]\.|and|of|bin|d[aeiu]|de[lnr]|l[ae]|v[ao]n")
LONGEST_PART = 7
# With no sign-off and fewer words than this, it may be a chat message.
SHORTEST_BODY = 20


def lay_out_email(tokens: list[Token]) -> list[Token]:
    found = GREETING.match(" ".join(token.text.lower() for token in tokens[:2]))
    hello = len(found[0].split()) if found else 0
    body = hello and _greeting_end(tokens, hello)
    closing, name = _sign_off(tokens, body)
    is_letter = body <= closing - SHORTEST_BODY or is_snippet(at(tokens, len(tokens) - 1))
    is_email = closing < len(tokens) or (hello < body and is_letter)
    if not is_email and not (body > 1 and tokens[0].key == "dear"):
        return tokens
    written = tokens[:body]
    if hello < body and not at(tokens, body).is_break:
        written[hello - 1] = written[hello - 1].ending_in("")
    start_line(written, tokens[body:closing], ",", 2)
    start_line(written, tokens[closing:name], ".", 2)
    start_line(written, tokens[name:], ",", 1)
    if name < len(tokens) and written[-1].marks in (".", ",") and not is_snippet(written[-1]):
        written[-1] = written[-1].ending_in("")
    return written


def _greeting_end(tokens: Sequence[Token], start: int) -> int:
    """`start` is where the names of those who are greeted begin."""
    end = 0
    for index in range(start, start + LONGEST_PART):
        token, after = at(tokens, index), at(tokens, index + 1)
        if token.key in TITLES or token.key in ("and", "or"):
            continue
        if not _is_name(token) and token.key not in GROUPS:
            break
        if token.marks in (",", ".", "!", ":") or after.is_break or after.key in OPENERS:
            end = index + 1
        # Only "Ann, Bob and Cy" goes on past a mark.
        if token.marks and (token.marks != "," or at(tokens, index + 2).key != "and"):
            break
    is_nameless = tokens[start - 1].marks and at(tokens, start).key in OPENERS
    return end or (start if is_nameless else 0)


def _sign_off(tokens: Sequence[Token], body: int) -> tuple[int, int]:
    """Where its words and its name begin. What is missing begins at the end."""
    end, greeted = len(tokens), {token.key for token in tokens[:body]}
    for start, name in combinations(range(max(body, end - 2 * LONGEST_PART), end + 1), 2):
        found = SIGN_OFF.fullmatch(" ".join(token.key for token in tokens[start:name]))
        before, signed = at(tokens, start - 1), [token for token in tokens[name:] if token.word]
        if not found or not _is_signature(signed, greeted) or tokens[start].opening:
            continue
        # With no mark before them, the words belong to the sentence: "I wish you all the best".
        is_bare = found[0] == "thanks" and not any(token.marks for token in tokens)
        is_apart = body and signed and (before.marks == "," or is_bare)
        is_verb = found[0] == "love" and not tokens[start].marks
        closes = found[1] or (0 < body < start and signed and not is_verb)
        if closes and (is_apart or before.ends_sentence or is_snippet(before)):
            return start, name
    last = at(tokens, end - 1)
    is_own = at(tokens, end - 2).ends_sentence or re.match(rf"(?:{FORMAL}|{CASUAL})\b", last.key)
    return end - bool(body and is_snippet(last) and is_own), end


def _is_signature(signed: Sequence[Token], greeted: set[str]) -> bool:
    if not signed or is_snippet(signed[0]):
        return len(signed) < 2
    names = [t for t in signed[:-1] if t.key not in TITLES and not IN_SIGNATURE.fullmatch(t.text)]
    names.append(signed[-1])
    is_other = names[0].key not in greeted and not SIGN_OFF.fullmatch(names[0].key)
    is_whole = all(t.marks in ("", ",") for t in names[:-1]) and names[-1].marks in ("", *".,!")
    return signed[0].is_capital and is_other and is_whole and all(map(_is_name, names))


def _is_name(token: Token) -> bool:
    is_word = re.fullmatch(r"[\w'’-]+\W*", token.text)
    return bool(is_word) and token.is_capital and token.key not in NO_NAMES
