"""Writes a name that is spelled aloud in English once, as it was spelled."""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher

from streams.styles.tables import english
from streams.styles.tables.table import words
from streams.styles.tokens import Token, at, clause_before

LETTERS = re.compile(r"[a-z]|[A-Z]+(?:[-.][A-Z]+)*|[a-zA-Z](?:[-.][a-zA-Z])+")
NAME = re.compile(r"(O['’]|Mc|)[^\W\d_]+")
CUE = re.compile(r"(?:(?:that's|that is|it's|it is|which is) )?spel(?:led|t)|that's|that is")
# Letters that may sound alike become the same one, and all vowels an "a".
SOUNDS = {r"(.)\1+": r"\1", "ph|bh|mh$|v": "f", "sch|ck|[ckqxz]": "s", "(?<=...)e$|[hw]": ""}
SOUNDS |= {"[aeiouy]+": "a", "j": "g", "m": "n"}
# What a name may lose and still be said the same way: John, Nick, Phillip, Anne.
SILENT = re.compile(r"h|c(?=k)|(.)(?=\1)|(?<=[^aeiou][^aeioulr])e$")
NEW_CLAUSE = english.SUBJECTS | english.CONJUNCTIONS | words("no not please thank thanks")
GOES_ON = english.PREPOSITIONS | english.ENGLISH.verbs | english.DAYS
LEAD_INS = words("dear hello hey hi if once thanks unless when")
NEAR, LONGEST = 8, 30


def write_spelled_names(tokens: list[Token]) -> list[Token]:
    written, start = list[Token](), 0
    while start < len(tokens):
        end = start
        while _letters(tokens, end):
            end += 1
        taken = _respell(written, tokens, start, end) if 0 < end - start <= LONGEST else 0
        end = taken or max(end, start + 1)
        written += [] if taken else tokens[start:end]
        start = end
    return written


def without_spellings(tokens: Sequence[Token]) -> list[Token]:
    """Letters such as "Y" and "E" would pass for words of another language."""
    single = {i for i, token in enumerate(tokens) if len(token.word) == 1 and token.is_capital}
    return [t for i, t in enumerate(tokens) if i not in single or not single & {i - 1, i + 1}]


def _letters(tokens: Sequence[Token], index: int) -> str:
    token, after = at(tokens, index), at(tokens, index + 1)
    token = after if token.key == "double" and len(after.word) == 1 else token
    return _bare(token.key) if LETTERS.fullmatch(token.word) and not token.opening else ""


def _respell(written: list[Token], tokens: Sequence[Token], start: int, end: int) -> int:
    """Mends the name in `written`, and tells where its letters end. 0 if they spell no name."""
    said = (" ".join(t.opening + t.key for t in written[-size:]) for size in (3, 2, 1))
    cue = next(filter(CUE.fullmatch, said), "")
    kept = len(written) - len(cue.split())
    last = at(written, kept - 1)
    is_aside = last.is_capital or (cue and last.word and last.marks)
    is_one_word = end == start + 1 and tokens[start].word.isalpha()
    if not is_aside or (is_one_word and not cue) or (cue and "?" in written[-1].marks):
        return 0
    # A last "I" or "a" may be the next word.
    ends = (end, end - 1) if tokens[end - 1].text in ("I", "a", "A") else (end,)
    spellings = {each: "".join(_letters(tokens, i) for i in range(start, each)) for each in ends}
    names = [i for i in range(max(kept - NEAR, 0), kept) if written[i].is_capital]
    fits = [
        (fit, written[i].key, each)
        for i in names
        for each, letters in spellings.items()
        if (fit := _fit(letters, written[i], at(written, i + 1), is_announced="spel" in cue))
    ]
    _, name, end = max(fits, default=((), "", 0))
    marks, after = at(tokens, end - 1).marks, at(tokens, end)
    # "Is Ann spelled A N N?" asks about the letters.
    if not fits or ("?" in marks and cue.startswith("spel") and not last.marks):
        return 0
    places = [i for i in names if written[i].key == name]
    for place in places:
        written[place] = _spelled(written[place], spellings[end])
    # "Jon Lee, Jon spelled J O N" names him twice.
    kept -= len(places) > 1 and last.key == name and bool(written[kept - 2].marks)
    if marks in ("", ",") or (marks == "." and after.word.islower()):
        asks = after.key in english.AUXILIARIES and at(tokens, end + 1).key in ("i", "we", "you")
        leads_in = any(token.key in LEAD_INS for token in clause_before(written, kept, NEAR))
        goes_on = after.key in GOES_ON or re.fullmatch(r"[a-z]{2,}(?:ed|s)", after.word)
        is_needed = (marks or last.marks) if leads_in else (marks and not goes_on)
        marks = "," * bool(after.key in NEW_CLAUSE or asks or is_needed)
    written[kept - 1 :] = [written[kept - 1].ending_in(marks)]
    return end


def _fit(letters: str, name: Token, after: Token, is_announced: bool) -> tuple[float, ...]:
    """How well they agree in sound and in writing. Nothing if they are different words."""
    if not NAME.fullmatch(name.word) or name.word.isupper() or not 2 < len(letters) <= LONGEST:
        return ()
    heard, spelled, alike = _sounds(name.key), _sounds(letters), _ratio(name.key, letters)
    # An acronym lacks vowels, and so may a spelling of which the model missed a letter.
    has_vowels = heard.find("a") == spelled.find("a") and heard.count("a") <= spelled.count("a") + 1
    is_two_names = after.is_capital and _ratio(name.key + after.key, letters) > alike
    ours, theirs = heard.replace("a", ""), spelled.replace("a", "")
    sounds_alike = _ratio(ours, theirs) > 0.8 and ours[-1:] == theirs[-1:]
    # A code such as OSL, or a spelling with a letter missed, is the name with letters left out.
    whole, part = SILENT.sub("", name.key), SILENT.sub("", letters)
    is_cut = len(part) < len(_bare(whole)) and re.search(".*".join(part), whole)
    is_same = has_vowels and sounds_alike and not is_cut and not is_two_names
    return (_ratio(heard, spelled), alike) if is_same and (is_announced or alike >= 0.5) else ()


def _spelled(name: Token, letters: str) -> Token:
    prefix = NAME.sub(r"\1", name.word)
    rest = letters.removeprefix(_bare(prefix))
    word = name.word if letters == _bare(name.key) else prefix * (rest != letters) + rest.title()
    return name.written(name.text.replace(name.word, word))


def _sounds(word: str) -> str:
    for letters, sound in SOUNDS.items():
        word = re.sub(letters, sound, _bare(word))
    return word


def _bare(word: str) -> str:
    return re.sub(r"\W", "", word.lower())


def _ratio(one: str, other: str) -> float:
    return SequenceMatcher(None, one, other).ratio()
