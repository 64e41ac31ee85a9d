"""How a dictation joins the text before the cursor. In doubt, it gets only a space."""

import re
from collections.abc import Iterable
from enum import Enum, auto

from dictation import joining_words as words
from streams.engine import text as texts

WORD = re.compile(r"[^\W_]+(?:['’][^\W_]+)*")
OPENS = re.compile(r"""(?:[\s(\[{“„‘¿¡/@]|(?:^|[\s(\[{])["'])\Z""")
CLOSES = re.compile(rf"[,.;:!?)\]}}”…]+(?:\s|\Z)|[{texts.WIDE_STOPS}、）》」]")
# A full-width mark brings its own space.
WIDE_MARK = re.compile(rf"[{texts.WIDE_STOPS}、（）《》「」]”?\Z")
# Ends in a word, a comma or a dash, or in an abbreviation whose stop ends no sentence.
MID_SENTENCE = re.compile(r"""(?:[\w,;%–—]["'”’)]*|\b(?:e\.g|i\.e|vs)\.) *\(?\Z""")
FULL_STOPS = ".", "。"
NEAR = 20
ENDINGS = ("", ""), ("s", ""), ("es", ""), ("ies", "y"), ("ed", ""), ("ed", "e")
NOT_A_NAME = re.compile(r".{3,}(?:ing|ally|ely|tly|tions?|sions?|ments?|ness|able|ful|ous|ized?)")


class Stop(Enum):
    """What became of the full stop that the model put at the end of our last text."""

    NONE = auto()
    TYPED = auto()
    DROPPED = auto()
    """By the chat style. The sentence has ended all the same."""


def stop_of(heard: str, written: str) -> Stop:
    """A stop that the owner spoke is not the model's: its name is the last word heard."""
    if not heard.endswith(FULL_STOPS) or heard.endswith(".."):
        return Stop.NONE
    same_word = _words(heard)[-1:] == _words(written)[-1:]
    if written.endswith(FULL_STOPS):
        return Stop.TYPED if same_word else Stop.NONE
    return Stop.DROPPED if written[-1:].isalnum() else Stop.NONE


def full_stop(sentence: str) -> str:
    """The one that ends it, or that would."""
    if sentence.endswith(FULL_STOPS):
        return sentence[-1]
    return "。" if _is_unspaced(sentence.rpartition("。")[2][-NEAR:]) else "."


def spaced(before: str, text: str) -> str:
    if not before or OPENS.search(before) or CLOSES.match(text) or text.startswith("\n"):
        return text
    # Two numbers or two English words stay apart in Chinese too.
    both = _is_unspaced(before[-NEAR:]) and _is_unspaced(text[:NEAR])
    if WIDE_MARK.search(before) or (both and not (before[-1] + text[0]).isascii()):
        return text
    return texts.continuing(before, text)


def continued(before: str, text: str, language: str, terms: Iterable[str] = ()) -> str:
    """With its space, and with a small letter if a sentence is under way."""
    if MID_SENTENCE.search(before) and _is_ordinary(before, text, language, terms):
        text = text[0].lower() + text[1:]
    return spaced(before, text)


def runs_on(before: str, text: str, language: str) -> bool:
    """Whether `text` is the rest of the sentence in `before`, which is given without its stop."""
    if CLOSES.match(text):
        return True
    earlier, later = WORD.findall(before), _words(text)
    if not earlier or not later or text.startswith("\n"):
        return False
    # Its case counts: Plan A and Will may end a sentence.
    last, first = earlier[-1], _stem(later[0])
    if last in words.of(words.NEVER_LAST, language):
        return True
    if language not in ("en", "auto") or first in words.SENTENCE_OPENERS:
        return False
    if last in words.BEFORE_A_VERB:
        return first not in words.DETERMINERS and first not in words.DATES
    if last in words.PARTICLES:
        return first in words.DATES or first[0].isdigit()
    return last in words.PREPOSITIONS and (
        first in words.DETERMINERS or not _is_common(first, "en")
    )


def _is_ordinary(before: str, text: str, language: str, terms: Iterable[str]) -> bool:
    """Whether the first word has its capital only because the model began a sentence."""
    if not (found := WORD.match(text)):
        return False
    # An English word that begins a Chinese sentence got no capital for that.
    if _is_unspaced(text[:NEAR]):
        return False
    first = _stem(found[0])
    if first != first.capitalize() or (first == "I" and language in ("en", "auto")):
        return False
    if any(term[:1].isupper() and re.match(rf"{re.escape(term)}\b", text) for term in terms):
        return False
    if text.startswith(words.NAMES_OF_COMMON_WORDS) or first.lower() in words.DATES:
        return False
    # Written with a capital inside a sentence nearby, so it is a name.
    if re.search(rf"[^\W_],? {re.escape(first)}\b", f"{before}\n{text}"):
        return False
    follows_verb_cue = language in ("en", "auto") and before.split()[-1] in words.BEFORE_A_VERB
    return follows_verb_cue or _is_common(first.lower(), language)


def _is_unspaced(text: str) -> bool:
    """Chinese or Japanese, which may hold figures and English words."""
    return len(texts.UNSPACED.findall(text)) > text.count(" ")


def _is_common(word: str, language: str) -> bool:
    common = words.of(words.COMMON, language)
    if language not in ("en", "auto"):
        return word in common
    stems = (word.removesuffix(ending) + rest for ending, rest in ENDINGS if word.endswith(ending))
    return any(stem in common for stem in stems) or bool(NOT_A_NAME.fullmatch(word))


def _words(text: str) -> list[str]:
    return WORD.findall(text.lower())


def _stem(word: str) -> str:
    return re.split("['’]", word)[0]
