"""The owner's corrections to a transcript. Bad requests raise OwnerError."""

import hashlib
import unicodedata

from django.db import transaction
from django.db.models import F, QuerySet

from meetings import storage
from meetings.corrections.phrases import Phrase
from meetings.errors import LINE_CHANGED, LINE_GONE, Conflict, MeetingError
from meetings.models import Entry, Meeting, Status
from streams import terms
from streams.engine.events import Segment, Word
from streams.engine.text import clean_line
from streams.engine.word_times import estimate_words, spans
from streams.models import LONGEST as MAX_PHRASE_LENGTH
from streams.models import Term

MAX_LINE_LENGTH = 5000


@transaction.atomic
def edit(entry: Entry, text: str, expected_text: str) -> None:
    """Raises Conflict unless the line still reads `expected_text`. Updates `entry`."""
    text = _checked(text, MAX_LINE_LENGTH, "A line")
    _refresh(entry)
    # A save that is sent twice is no conflict.
    if entry.text != text:
        _write(entry, text, expected_text)
        storage.revise(entry.meeting)


@transaction.atomic
def restore(entry: Entry) -> None:
    """Brings back what the model wrote. Updates `entry`."""
    _refresh(entry)
    if _restore(Entry.objects.filter(id=entry.id)):
        entry.refresh_from_db()
        storage.revise(entry.meeting)


@transaction.atomic
def restore_all(meeting: Meeting) -> int:
    """Returns how many lines had been edited."""
    if count := _restore(meeting.entries.all()):
        storage.revise(meeting)
    return count


def edited(meeting: Meeting) -> QuerySet[Entry]:
    return meeting.entries.filter(original_text__isnull=False)


def digest(meeting: Meeting) -> str:
    """Names the edits as they are now. Empty if there are none."""
    edits = list(edited(meeting).values_list("id", "text"))
    return hashlib.sha256(repr(edits).encode()).hexdigest() if edits else ""


def occurrences(meeting: Meeting, word: str) -> int:
    """How often a whole word or phrase stands in the transcript, in any letter case."""
    phrase = _phrase(word)
    return sum(len(phrase.places(text)) for text in meeting.entries.values_list("text", flat=True))


@transaction.atomic
def replace(meeting: Meeting, word: str, replacement: str, add_to_vocabulary: bool = False) -> int:
    """Returns how many places changed. The vocabulary gets the replacement as a term."""
    phrase, replacement = _phrase(word), _checked(replacement, MAX_PHRASE_LENGTH, "A replacement")
    _check_complete(meeting.id)
    count = 0
    for entry in meeting.entries.defer("words", "original_words"):
        text, changes = phrase.replace(entry.text, replacement)
        if changes:
            _write(entry, _checked(text, MAX_LINE_LENGTH, "A line"), entry.text)
            count += changes
    if add_to_vocabulary:
        # Not as a replacement: what was misheard here may be the right word in another meeting.
        terms.add([Term(written=replacement, key=Term.key_for("", replacement))])
    if count:
        storage.revise(meeting)
    return count


def _write(entry: Entry, text: str, expected_text: str) -> None:
    original_text = entry.text if entry.original_text is None else entry.original_text
    original_words = entry.original_words if entry.edited else entry.words
    fields: dict[str, object]
    if text == original_text:
        fields = {"words": original_words, "original_text": None, "original_words": []}
    else:
        heard = tuple(Word(*word) for word in original_words)
        fields = {
            "words": _timed_words(Segment(0, entry.start_ms, entry.end_ms, text, heard)),
            "original_text": original_text,
            "original_words": original_words,
        }
    if not Entry.objects.filter(id=entry.id, text=expected_text).update(text=text, **fields):
        raise Conflict(LINE_CHANGED)
    vars(entry).update(text=text, **fields)


def _timed_words(segment: Segment) -> list[tuple[str, int, int, float | None]]:
    """The words of the new text, each at the time of the heard words that it stands for.

    Only a word that is still as it was heard keeps its confidence.
    """
    return [
        (word.text, word.start_ms, word.end_ms, heard.get(word.text))
        for span in (spans(segment) if segment.words else [])
        for heard in [{each.text: each.confidence for each in span.words}]
        for word in estimate_words(Segment(0, span.start_ms, span.end_ms, span.text.strip(), ()))
    ]


def _restore(entries: QuerySet[Entry]) -> int:
    return entries.filter(original_text__isnull=False).update(
        text=F("original_text"), words=F("original_words"), original_text=None, original_words=[]
    )


def _refresh(entry: Entry) -> None:
    try:
        entry.refresh_from_db()
    except Entry.DoesNotExist:
        raise MeetingError(LINE_GONE) from None
    _check_complete(entry.meeting_id)


def _check_complete(meeting_id: str) -> None:
    if not Meeting.objects.filter(id=meeting_id, status=Status.COMPLETE).exists():
        raise MeetingError("Lines can be corrected once the meeting is complete.")


def _phrase(word: str) -> Phrase:
    return Phrase(_checked(word, MAX_PHRASE_LENGTH, "The word to find"))


def _checked(typed: str, max_length: int, what: str) -> str:
    text = unicodedata.normalize("NFC", clean_line(typed))
    if not text:
        raise MeetingError(f"{what} can't be empty.")
    if len(text) > max_length:
        raise MeetingError(f"{what} is {max_length} characters at most.")
    return text
