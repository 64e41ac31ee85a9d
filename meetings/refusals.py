"""Tells notes from a refusal, an apology or an error, in whatever words and language.

Notes are about what was said, or else have the parts that were asked for.
"""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from meetings.answers import ACTION_ITEMS, DECISIONS, Notes
from meetings.errors import MeetingError
from meetings.search.common_words import COMMON_WORDS
from meetings.search.words import fold, is_unspaced

NO_NOTES = "The model refused, or its answer is not about this meeting."
MAX_TOPICS = 25
# Shorter words are in any text, and the rest of a longer one changes with its form.
STEM_LENGTH = 5
WRITTEN_LIST = re.compile(rf"(?im)^\W*(?:{DECISIONS}|{ACTION_ITEMS})\W*(?::|$)")


class Topics:
    """The material's most frequent words, but for those that any reply to the request may have."""

    def __init__(self, material: str, instructions: str) -> None:
        echoed = {stem for stem in _stems(instructions) if stem.isalpha()}
        counts = Counter(stem for stem in _stems(material) if stem not in echoed)
        self._stems = {stem for stem, _ in counts.most_common(MAX_TOPICS)}

    @property
    def are_many(self) -> bool:
        return len(self._stems) == MAX_TOPICS

    def count_in(self, text: str) -> int:
        return len(self._stems.intersection(_stems(text)))

    def fit(self, text: str) -> bool:
        """A refusal may share a word or two by chance. Less is expected of notes on few words."""
        enough = 3 if self.are_many else 2 if len(self._stems) > 2 else 1
        return self.count_in(text) >= enough


def check(notes: Notes, topics: Topics, wary: bool = False) -> None:
    """Raises MeetingError. If `wary`, a title and a summary must name at least one topic."""
    text = f"{notes.title}\n{notes.markdown}"
    if topics.fit(text):
        return
    # A model that is bound to the schema has to put its refusal into the fields.
    if notes.refused or (notes.title and fold(notes.title) == fold(notes.summary)):
        raise MeetingError(NO_NOTES)
    unrelated = wary and topics.are_many and not topics.count_in(text)
    if not (WRITTEN_LIST.search(notes.markdown) or (notes.title and not unrelated)):
        raise MeetingError(NO_NOTES)


def _stems(text: str) -> Iterator[str]:
    for word, following in pairwise([*fold(text).split(), ""]):
        if is_unspaced(word):
            if is_unspaced(following):
                yield word + following
        elif word == "speaker" and following.isdigit():
            yield word + following
        elif word not in COMMON_WORDS:
            # Hangul has several letters in each character.
            letters = unicodedata.normalize("NFD", word)
            if len(letters) >= STEM_LENGTH:
                yield letters[:STEM_LENGTH]
