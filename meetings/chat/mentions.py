"""Finds the speakers' labels in a model's notes, and writes others in their place."""

import calendar
import re
from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

from meetings.corrections.phrases import is_respelling, is_whole
from meetings.models import SPEAKERS
from meetings.search.common_words import COMMON_WORDS
from meetings.search.words import fold

# Models translate `Speaker 1` along with the notes, whatever they are told.
SPEAKER = (
    "speaker|sprecher(?:in)?|spreker|locut(?:eur|rice|or)|intervenante?|orat(?:eur|ore)|hablante|"
    "oradora?|falante|parlante|talare|taler|puhuja|mówca|mluvčí|спикер|говорящий|说话人|发言人|"
    "說話者|発言者|話者|スピーカー|화자"
)
AND = r",? and |, | & "
RANGE = r"(\d\d?)(?:[-\u2013]| to | through )(\d\d?)"
SEVERAL = rf"speakers (?:{RANGE}|\d+)(?:(?:{AND})(?:{RANGE}|\d+))*"
NUMBERED = rf"(?i:(?:{SPEAKER})[\s_#-]{{0,2}}\d+|{SEVERAL})(?![.,]?\d)"
# As in `Speaker 1/2`, where a name would take the place of only the first number.
MORE_NUMBERS = re.compile(r"(?i)speakers.*\d (?:or|[-\u2013/]) \d|.*\d[-\u2013/]\d")
WORDS_BEFORE, WORDS_AFTER = re.compile(r"(?:\w+ )*\Z"), re.compile(r"(?: \w+)*")
NEXT_WORD = re.compile(r"[ -](\w+)")
CONTEXT_LENGTH = 60
TITLES = frozenset(("dr", "doctor", "prof", "professor", "mr", "mrs", "ms", "herr", "frau", "jr"))
# They stand beside any name.
PLAIN_WORDS = COMMON_WORDS | TITLES | {"will", "may", "must", "might", "shall", "said", "says"}


@dataclass(frozen=True)
class Mention:
    start: int
    end: int
    labels: list[str]
    """`Speakers 1 and 2` has two."""

    is_short: bool = False
    """Only a part of the name is written."""


def parts(label: str) -> list[str]:
    """The words that someone with this name may be called by."""
    if re.fullmatch(NUMBERED, label):
        return []
    words = re.findall(r"\w[^\s,.()]+", label)
    return [word for word in words if word[0].isupper() and fold(word) not in PLAIN_WORDS]


def mentioned(text: str, labels: Collection[str]) -> list[str]:
    """The labels that the text may mean, also by a part that several of them share."""
    found = [label for mention in find(text, labels) for label in mention.labels]
    folded = fold(text)
    return found + [label for label in labels if any(_has(folded, n) for n in _forms(label))]


def find(text: str, labels: Collection[str]) -> Iterator[Mention]:
    """Those of the labels, of parts that only one of them has, and of any numbered speaker."""
    owners = Counter(fold(part) for label in labels for part in set(parts(label)))
    short = {part: label for label in labels for part in parts(label) if owners[fold(part)] == 1}
    whole = {each: label for label in labels for each in (label[0].upper() + label[1:], label)}
    spellings = short | whole
    # Two capitals are more likely an abbreviation.
    spellings = {k.upper(): label for k, label in spellings.items() if len(k) > 2} | spellings
    unnumbered = [each for each in spellings if not re.fullmatch(NUMBERED, each)]
    names = "|".join(map(re.escape, sorted(unnumbered, key=len, reverse=True))) or "(?!)"
    pattern = re.compile(f"{NUMBERED}|{names}")
    position = 0
    while found := pattern.search(text, position):
        contracted = found[0] in SPEAKERS.values() and text.startswith(("'", "\u2019"), found.end())
        if contracted or not is_whole(text, *found.span()):
            position = found.start() + 1
            continue
        if label := spellings.get(found[0]):
            yield Mention(*found.span(), [label], is_short=fold(found[0]) != fold(label))
        else:
            yield Mention(*found.span(), [f"Speaker {number}" for number in _numbers(found[0])])
        position = found.end()


def _numbers(text: str) -> list[str]:
    def spelled_out(found: re.Match[str]) -> str:
        first, last = sorted(map(int, found.groups()))
        return " ".join(map(str, range(first, last + 1)))

    return re.findall(r"\d+", re.sub(RANGE, spelled_out, text, flags=re.IGNORECASE))


def _forms(label: str) -> list[str]:
    return [label, *parts(label)]


def _has(folded: str, name: str) -> bool:
    """Also as a possessive without an apostrophe."""
    return bool(fold(name)) and any(f" {fold(name)}{end} " in f" {folded} " for end in ("", "s"))


def _words_before(text: str, mention: Mention) -> list[str]:
    """The nearest first, as far as any punctuation."""
    found = WORDS_BEFORE.search(text[max(mention.start - CONTEXT_LENGTH, 0) : mention.start])
    return found[0].split()[::-1] if found else []


def _words_after(text: str, mention: Mention) -> list[str]:
    found = WORDS_AFTER.match(text[mention.end : mention.end + CONTEXT_LENGTH])
    return found[0].split() if found else []


def _up_to_a_telling_word(words: list[str]) -> list[str]:
    """Nothing if all are plain."""
    ends = (at for at, word in enumerate(words, 1) if fold(word) not in PLAIN_WORDS)
    return words[: next(ends, 0)]


class Renamer:
    """`names` says what each label has become, and `said` is the transcript's text."""

    def __init__(self, names: Mapping[str, str], said: list[str]) -> None:
        self._names, self._said = names, said

    def rename(self, text: str) -> str:
        """All at once, so that two speakers can swap their labels."""
        written, position = "", 0
        last, last_labels = "", list[str]()
        for mention in find(text, self._names):
            names = [self._names.get(label, label) for label in mention.labels]
            if names == mention.labels or self._stays(text, mention):
                names = [text[mention.start : mention.end]]
            *others, final = dict.fromkeys(names)
            new = f"{', '.join(others)} and {final}" if others else final
            between = text[position : mention.start]
            # Two who were merged would be `Ana and Ana`.
            if not (new == last and mention.labels != last_labels and re.fullmatch(AND, between)):
                written += between + new
            position, last, last_labels = mention.end, new, mention.labels
        return written + text[position:]

    def leaves_old_name(self, text: str) -> bool:
        """Whether `rename` leaves a label that has changed, or a part of one, as it was."""
        left, position = [], 0
        for mention in find(text, self._names):
            changed = any(self._names.get(label, label) != label for label in mention.labels)
            if not (changed and self._stays(text, mention)):
                left.append(text[position : mention.start])
                position = mention.end
            elif re.fullmatch(NUMBERED, text[mention.start : mention.end]):
                return True
        rest = re.sub(r"\w+", self._unless_a_word, " 0 ".join([*left, text[position:]]))
        folded = fold(rest)
        return any(
            _has(folded, form) and not _has(fold(name), form)
            for label, name in self._names.items()
            for form in _forms(label)
        )

    def _unless_a_word(self, found: re.Match[str]) -> str:
        word = found[0]
        ordinary = word.islower() and (fold(word) in PLAIN_WORDS or word in self._lowercase_said)
        return "0" if ordinary else word

    def _stays(self, text: str, mention: Mention) -> bool:
        label, own = mention.labels[0], text[mention.start : mention.end]
        name = self._names.get(label, label)
        if re.fullmatch(NUMBERED, own):
            following = text[mention.end : mention.end + len(" or 2")]
            if MORE_NUMBERS.match(re.sub(r"\d.*", "1", own) + following):
                return True
        # In `Ann` → `Ann Lee`, an `Ann Lee` is right already.
        start = mention.start - name.find(own)
        if 0 <= start <= mention.start and text.startswith(name, start):
            return is_whole(text, start, start + len(name))
        if mention.is_short:
            # A name that has grown, as by `(unconfirmed)`, is written out.
            still_fits = _has(fold(name), own) and label not in name
            if still_fits or self._is_word(own) or self._is_someone_else(text, mention):
                return True
        if label in SPEAKERS.values() or (is_respelling(label, name) and not self._is_word(label)):
            return False
        return self._is_quoted(text, mention)

    def _is_someone_else(self, text: str, mention: Mention) -> bool:
        """As `Ana Berg` and `Maria Lopez` are, beside `Ana Lopez`."""
        neighbours = [after[1]] if (after := NEXT_WORD.match(text, mention.end)) else []
        if fold(text[mention.start : mention.end]) != fold(mention.labels[0].split()[0]):
            neighbours += _words_before(text, mention)[:1]
        return any(word[0].isupper() and fold(word) not in PLAIN_WORDS for word in neighbours)

    def _is_quoted(self, text: str, mention: Mention) -> bool:
        """What was said, as in `launch in May` or `ask Ann`, is so whoever has that label."""
        own = text[mention.start : mention.end]
        before, after = _words_before(text, mention), _words_after(text, mention)
        if self._is_word(own):
            # Here a plain word does tell the month from the person.
            before, after = before[:1], after[:1]
        else:
            before, after = _up_to_a_telling_word(before), _up_to_a_telling_word(after)
        phrases = before and [*reversed(before), own], after and [own, *after]
        return any(f" {fold(' '.join(words))} " in self._folded for words in phrases if words)

    def _is_word(self, name: str) -> bool:
        """Such as `Mark`, where somebody said `mark`."""
        return name.capitalize() in calendar.month_name or name.lower() in self._lowercase_said

    @cached_property
    def _lowercase_said(self) -> set[str]:
        return {word for line in self._said for word in re.findall(r"\w+", line) if word.islower()}

    @cached_property
    def _folded(self) -> str:
        return "\n".join(f" {fold(line)} " for line in self._said)
