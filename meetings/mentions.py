"""Finds the speakers' labels in a model's notes, and writes others in their place."""

import calendar
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

from meetings.models import SPEAKERS
from meetings.phrases import is_respelling, is_whole
from meetings.search.words import fold

# Models translate `Speaker 1` along with the notes, whatever they are told.
SPEAKER = (
    "speaker|sprecher(?:in)?|spreker|locut(?:eur|rice|or)|intervenante?|orat(?:eur|ore)|hablante|"
    "oradora?|falante|parlante|talare|taler|puhuja|mówca|mluvčí|спикер|говорящий|说话人|发言人|"
    "說話者|発言者|話者|スピーカー|화자"
)
AND = r",? and |, | & "
NUMBERED = rf"(?i:(?:{SPEAKER})[\s_#-]{{0,2}}\d+|speakers \d+(?:(?:{AND})\d+)*)(?![.,]?\d)"
WORD_BEFORE, WORD_AFTER = re.compile(r"(\w+) \Z"), re.compile(r" (\w+)")
LONGEST_WORD = 40


@dataclass(frozen=True)
class Mention:
    start: int
    end: int
    labels: list[str]
    """`Speakers 1 and 2` has two."""


def find(text: str, labels: Iterable[str]) -> Iterator[Mention]:
    """Those of the labels, and of any numbered speaker."""
    spellings = {each: label for label in labels for each in (label[0].upper() + label[1:], label)}
    unnumbered = [each for each in spellings if not re.fullmatch(NUMBERED, each)]
    names = "|".join(map(re.escape, sorted(unnumbered, key=len, reverse=True))) or "(?!)"
    pattern = re.compile(f"{NUMBERED}|{names}")
    position = 0
    while found := pattern.search(text, position):
        contracted = found[0] in SPEAKERS.values() and text.startswith(("'", "\u2019"), found.end())
        if contracted or not is_whole(text, *found.span()):
            position = found.start() + 1
            continue
        label = spellings.get(found[0])
        numbered = [f"Speaker {number}" for number in re.findall(r"\d+", found[0])]
        yield Mention(*found.span(), [label] if label else numbered)
        position = found.end()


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
            if names == mention.labels or self._stays(text, mention, names[0]):
                names = [text[mention.start : mention.end]]
            *others, final = dict.fromkeys(names)
            new = f"{', '.join(others)} and {final}" if others else final
            between = text[position : mention.start]
            # Two who were merged would be `Ana and Ana`.
            if not (new == last and mention.labels != last_labels and re.fullmatch(AND, between)):
                written += between + new
            position, last, last_labels = mention.end, new, mention.labels
        return written + text[position:]

    def _stays(self, text: str, mention: Mention, name: str) -> bool:
        label = mention.labels[0]
        # In `Ann` → `Ann Lee`, an `Ann Lee` is right already.
        start = mention.start - name.find(label)
        if 0 <= start <= mention.start and text.startswith(name, start):
            return is_whole(text, start, start + len(name))
        if label in SPEAKERS.values() or (is_respelling(label, name) and not self._is_word(label)):
            return False
        return self._is_quoted(text, mention)

    def _is_quoted(self, text: str, mention: Mention) -> bool:
        """What was said, as in `launch in May` or `ask Ann`, is so whoever has that label."""
        own = text[mention.start : mention.end]
        before = WORD_BEFORE.search(text[max(mention.start - LONGEST_WORD, 0) : mention.start])
        after = WORD_AFTER.match(text, mention.end)
        pairs = before and f"{before[1]} {own}", after and f"{own} {after[1]}"
        return any(f" {fold(pair)} " in self._folded for pair in pairs if pair)

    def _is_word(self, name: str) -> bool:
        """Such as `Mark`, where somebody said `mark`."""
        word = re.compile(rf"\b{re.escape(name.lower())}\b")
        return name in calendar.month_name or any(map(word.search, self._said))

    @cached_property
    def _folded(self) -> str:
        return "\n".join(f" {fold(line)} " for line in self._said)
