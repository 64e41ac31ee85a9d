import json
import random

import pytest

from meetings import queries, storage
from meetings.corrections import editing
from meetings.corrections.phrases import Phrase
from meetings.documents import formats
from meetings.errors import Conflict, MeetingError
from meetings.models import News, Status
from meetings.work import attribution
from streams.engine.speakers.turns import Turn
from streams.models import Term
from tests.support.meetings import stored_meeting

pytestmark = pytest.mark.django_db(transaction=True)

HEARD = "We met Shivon today. She was late."


def timed_meeting(text=HEARD):
    """One line, in which each word takes a second."""
    meeting = stored_meeting(text)
    words = [[word, 1000 * n, 1000 * n + 900] for n, word in enumerate(text.split())]
    meeting.entries.update(words=words, start_ms=0, end_ms=words[-1][2])
    return meeting, meeting.entries.get()


def found(query):
    return len(queries.search(query)["results"])


def test_files_search_and_subtitles_follow_an_edit_and_a_restore():
    meeting, entry = timed_meeting()
    words, news = entry.words, News.objects.count()
    meeting.change(announced=True)

    editing.edit(entry, " We met\nSiobhán Roe today. She was late.\x1b", HEARD)

    stored = json.loads((meeting.folder / "transcript.json").read_text())
    assert stored["entries"][0]["text"] == "We met Siobhán Roe today. She was late."
    assert "Siobhán Roe" in formats.render(meeting, queries.transcript(meeting), "srt")
    assert (found("Siobhán"), found("Shivon")) == (1, 0)
    assert ["today.", 3000, 3900, None] in meeting.entries.get().words
    editing.edit(entry, "Another try.", entry.text)
    editing.restore(entry)
    assert (entry.text, entry.words, entry.original_text) == (HEARD, words, None)
    assert "Shivon" in (meeting.folder / "transcript.md").read_text()
    assert queries.find(meeting.id).announced
    assert News.objects.count() == news


def test_a_second_tab_is_told_of_the_first_ones_edit():
    meeting, entry = timed_meeting()
    stale = meeting.entries.get()
    editing.edit(entry, "First.", HEARD)
    editing.edit(entry, "First.", HEARD)

    with pytest.raises(Conflict):
        editing.edit(stale, "Second.", HEARD)

    assert stale.text == meeting.entries.get().text == "First."
    editing.edit(stale, HEARD, "First.")
    assert not editing.edited(meeting).exists()


def test_bad_edits_change_nothing():
    meeting, entry = timed_meeting()
    for text, reason in (" \n", "empty"), ("a" * 5001, "at most"):
        with pytest.raises(MeetingError, match=reason):
            editing.edit(entry, text, HEARD)
    meeting.change(status=Status.TRANSCRIBING)
    with pytest.raises(MeetingError, match="complete"):
        editing.replace(meeting, "met", "saw")
    assert meeting.entries.get().text == HEARD


@pytest.mark.parametrize(
    ("line", "word", "replacement", "expected"),
    [
        ("Jon, JON and Jon's Jonas.", "jon", "John", "John, John and John's Jonas."),
        ("Glace. The glace.", "glace", "glaze", "Glaze. The glaze."),
        ("Don, don't.", "don", "Dawn", "Dawn, don't."),
        ("Ann and Ann Lee", "Ann", "Ann Lee", "Ann Lee and Ann Lee"),
        ("Ask O’Neil now", "o'neil  now", r"\1 O'Neill", r"Ask \1 O'Neill"),
        ("In C++ or C", "c++", "Rust", "In Rust or C"),
        ("我们和张伟开会", "张伟", "章炜", "我们和章炜开会"),
        ("用Pyton写", "pyton", "Python", "用Python写"),
        ("민수가 김민수", "민수", "민서", "민서가 김민수"),
        ("ไปหาสมชายวันนี้", "สมชาย", "สมชัย", "ไปหาสมชัยวันนี้"),
        ("राम रामू", "राम", "श्याम", "श्याम रामू"),
        ("ИВАН Иванов", "иван", "Пётр", "Пётр Иванов"),
    ],
)
def test_only_whole_words_are_replaced(line, word, replacement, expected):
    assert Phrase(word).replace(line, replacement)[0] == expected


def test_replacing_everywhere_counts_teaches_and_can_be_undone():
    lines = ["Shivon, meet shivon.", "Nothing here.", "Bye, Shivon."]
    meeting = stored_meeting(*lines)

    assert editing.occurrences(meeting, "SHIVON") == 3
    assert editing.replace(meeting, "shivon", "Siobhán", add_to_vocabulary=True) == 3

    assert Term.vocabulary().terms == ("Siobhán",)
    assert editing.occurrences(meeting, "Siobha\u0301n") == 3
    assert editing.restore_all(meeting) == 2
    assert [entry.text for entry in meeting.entries.all()] == lines


def test_the_timed_words_of_any_edit_spell_it_in_order():
    _, entry = timed_meeting()
    chance = random.Random(1)
    for _ in range(25):
        words = chance.choices([*HEARD.split(), "new", "—", "x"], k=chance.randint(1, 12))
        editing.edit(entry, " ".join(words), entry.text)
        assert [word for word, *_ in entry.words] == words
        moments = [ms for _, *span, _ in entry.words for ms in span]
        assert moments == sorted(moments)
        assert entry.start_ms <= moments[0] <= moments[-1] <= entry.end_ms


def test_finding_speakers_again_keeps_an_edit_and_its_original():
    meeting, entry = timed_meeting()
    editing.replace(meeting, "Shivon", "Siobhán")
    turns = {"system": [Turn(0, 0, 3900), Turn(1, 4000, 6900)]}

    storage.revise_speakers(meeting, attribution.Findings(None, False, turns))

    entry = meeting.entries.get()
    assert (entry.text, entry.original_text) == ("We met Siobhán today. She was late.", HEARD)
    assert entry.speaker == "Speaker 1"
