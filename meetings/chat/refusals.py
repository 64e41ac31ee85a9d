"""Tells notes from a refusal, an apology or an error, in whatever words and language.

Notes are about what was said, or else have the parts that were asked for. So a refusal that the
model does not declare still passes if it has the form of notes, or if it names the subject and
there are no fuller notes to compare it with.
"""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from meetings.chat.answers import Notes
from meetings.errors import MeetingError
from meetings.search.common_words import COMMON_WORDS
from meetings.search.words import fold, is_unspaced

NO_NOTES = "The model refused, or its answer is not about this meeting."
LESS_WHOLE = (
    "The model refused, or wrote much less than the present notes, which were kept. "
    "To get shorter notes, remove these first."
)
# About three sentences.
BRIEF_BYTES = 400
MAX_SHRINKAGE = 3
MAX_TOPICS = 25
# Shorter words are in any text, and the rest of a longer one changes with its form.
STEM_LENGTH = 5
WRITTEN_LIST = re.compile(r"(?im)^\W*(?:Decisions|Action items)\W*(?::|$)")


class Topics:
    """The material's most frequent words, but for those that any reply to the request may have."""

    def __init__(self, material: str, instructions: str) -> None:
        echoed = {stem for stem in _stems(instructions) if stem.isalpha()}
        counts = Counter(stem for stem in _stems(material) if stem not in echoed)
        self._stems = {stem for stem, _ in counts.most_common(MAX_TOPICS)}

    def count_in(self, text: str) -> int:
        return len(self._stems.intersection(_stems(text)))

    def fit(self, text: str) -> bool:
        """A refusal may share a word or two by chance. Less is expected of notes on few words."""
        enough = 3 if len(self._stems) == MAX_TOPICS else 2 if len(self._stems) > 2 else 1
        return self.count_in(text) >= enough


def check(notes: Notes, topics: Topics, wary: bool = False) -> None:
    """Raises MeetingError. If `wary`, a summary under a title must name at least one topic."""
    # A model that is bound to the schema has to put its refusal into the fields.
    if notes.refused:
        items = [item for each in notes.lists.values() for item in each]
        if not topics.fit("\n".join(item for item in items if fold(item) != fold(notes.summary))):
            raise MeetingError(NO_NOTES)
    # The title is left out, since a refusal's often names the subject.
    if topics.fit(notes.markdown):
        return
    if notes.title and fold(notes.title) == fold(notes.summary):
        raise MeetingError(NO_NOTES)
    unrelated = wary and not topics.count_in(notes.markdown)
    if not (WRITTEN_LIST.search(notes.markdown) or (notes.title and not unrelated)):
        raise MeetingError(NO_NOTES)


def check_successor(notes: Notes, present: Notes) -> None:
    """Raises MeetingError for a few sentences in place of more: a refusal can name the subject."""
    size, present_size = len(notes.markdown.encode()), len(present.markdown.encode())
    if _has_lists(notes) or size >= max(BRIEF_BYTES, present_size // MAX_SHRINKAGE):
        return
    much_shorter = present_size > max(BRIEF_BYTES, size * MAX_SHRINKAGE)
    if much_shorter or _has_lists(present) or (present.title and not notes.title):
        raise MeetingError(LESS_WHOLE)


def _has_lists(notes: Notes) -> bool:
    return any(notes.lists.values()) or bool(WRITTEN_LIST.search(notes.summary))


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
