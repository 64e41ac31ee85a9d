"""What a search finds, in which order, and how the page shows it."""

import html
import random
import re
from importlib import import_module

import pytest
from django.db import connection
from hypothesis import given, settings
from hypothesis import strategies as st

from hexsite.dashboard import owner
from meetings import queries, runtime
from meetings.errors import MeetingError
from meetings.models import Meeting, Status
from meetings.search import index
from meetings.search.common_words import COMMON_WORDS
from meetings.search.highlighting import highlight
from meetings.search.query import MAX_TERMS
from meetings.search.words import fold, locate
from tests.support.idle_runtime import IdleRuntime
from tests.support.meetings import stored_meeting

pytestmark = pytest.mark.django_db

# Long enough to end a passage.
FILLER = "Lorem ipsum dolor. " * 20


def lines(query, **options):
    results = queries.search(query, **options)["results"]
    return [entry["text"] for result in results for entry in result["entries"]]


def ids(query, **options):
    return [result["meeting"]["id"] for result in queries.search(query, **options)["results"]]


def marked(text, query):
    return [piece for piece, matches in highlight(text, query) if matches]


def test_the_exact_phrase_comes_first_among_lines_and_meetings():
    exact = stored_meeting("The cat and the dog.", "Glaze, glaze!", "Mix the glaze.", "The glaze.")
    other = stored_meeting("Glaze, glaze and more glaze for the kiln.")
    stored_meeting("The the the.")
    assert ids("the glaze") == [exact.id, other.id]
    assert lines("the glaze", limit=1) == ["The glaze.", "Mix the glaze.", "Glaze, glaze!"]


def test_a_passage_with_all_the_words_beats_one_that_repeats_a_frequent_word():
    apart = ["Budget, budget, budget.", FILLER, "A budget.", FILLER]
    together = stored_meeting(*apart, "We need a kiln.", "Is there a budget?", FILLER)
    scattered = stored_meeting(*apart, "We need a kiln.", FILLER)
    assert ids("budget kiln") == [together.id, scattered.id]
    best = queries.search("budget kiln")["results"][0]
    assert [entry["start_ms"] for entry in best["entries"]] == [4, 0, 2]
    assert (best["passages"][0], best["more_entries"]) == ({"start_ms": 4, "end_ms": 7}, 1)


@pytest.mark.parametrize(
    ("text", "query", "word"),
    [
        ("The presentation is ready.", "presenta", "presentation"),
        ("Pricing comes later.", "prices", "Pricing"),
        ("One battery is enough.", "batteries", "battery"),
        ("Обсудили размер бюджета.", "бюджет", "бюджета"),
        ("После встречи.", "встреча", "встречи"),
        ("Ещё раз.", "еще", "Ещё"),
        ("내일 회의를 합니다.", "회의", "회의를"),
        ("집에 갑니다.", "집", "집에"),
        ("พรุ่งนี้เราจะประชุมเรื่องงบประมาณ", "ประชุม", "ประชุม"),
        ("ฉันดื่มน้ำเย็น", "น้ำ", "น้ำ"),
        ("我们用iPhone开会。", "iphone", "iPhone"),
        ("我們討論了經濟。", "经济", "經濟"),
        ("我们讨论了经济。", '"討論了經濟"', "讨论了经济"),
        ("他看著計畫。", "看着计划", "看著計畫"),
        ("乾隆年間。", "乾", "乾"),
        ("张伟昨天说了。", "张伟说", "张伟"),
        ("東京で会議を開きます。", "会議", "会議"),
        ("東京で会議を開きます。", "会議を開き", "会議を開き"),
        ("आज बैठक है।", "बैठक", "बैठक"),
        ("In Zu\u0308rich.", "ZÜRICH", "Zu\u0308rich"),
        ("Die Straße.", "strasse", "Straße"),
        ("It costs 3.5 euros, not 5.", "3.5", "3.5"),
        ("To be or not to be.", "not to be", "not to be"),
        ("Ask the IT desk.", "“it”", "IT"),
    ],
)
def test_what_is_found_is_highlighted(text, query, word):
    stored_meeting(FILLER, text)
    assert (lines(query), marked(text, query)) == ([text], [word])


@pytest.mark.parametrize(
    "query", ["the", "of and the", "the zebra", '"budg"', "udget", "ข่าว", '"budget of"', "*", '""']
)
def test_what_is_no_match(query):
    stored_meeting("The end of the day and the budget.", "สีขาว")
    assert ids(query) == []


@pytest.mark.parametrize("query", ["中国经济发展", "中國經濟發展"])
def test_chinese_is_cut_into_words_and_the_exact_phrase_comes_first(query):
    texts = "谈谈中国经济发展。", "中国的经济发展。", "中國的經濟很好。", "发展很快。"
    found = [stored_meeting(text).id for text in texts]
    stored_meeting("国中的经理发了言。")
    assert ids(query) == found
    assert ids(f'"{query}"') == found[:1]
    assert lines(query) == list(texts)
    assert marked(texts[1], query) == ["中国", "经济发展"]
    assert marked("政策和措施", "政策措施") == ["政策", "措施"]


@pytest.mark.parametrize(
    "query", ["的", "我們的斑馬", "新斑马", "这个和那个", "猫和狗", "天我鑫好魑", "会議を閉じる"]
)
def test_common_and_leftover_chinese_is_no_match(query):
    stored_meeting("我们的新猫和这个天气都很好。", "会議を開きます。")
    assert ids(query) == []


def test_common_words_are_folded():
    assert all(fold(word) == word for word in COMMON_WORDS)


def test_a_traditional_meeting_that_was_indexed_before_the_upgrade_is_found():
    meeting = stored_meeting("Hello.", "經濟發展 OK", given_title="會議")
    other = stored_meeting("A kiln.")
    with connection.cursor() as cursor:
        cursor.execute(
            "UPDATE meetings_search SET title = %s, transcript = %s WHERE rowid = %s",
            ["會 議", "hello\n經 濟 發 展 ok", meeting.timestamp_ms],
        )
    assert ids("经济") == []
    [upgrade] = import_module("meetings.migrations.0011_simplified_search").Migration.operations
    upgrade.code(None, connection.schema_editor())
    assert lines("经济") == lines("經濟") == ["經濟發展 OK"]
    assert (ids("会议"), ids("kiln")) == ([meeting.id], [other.id])


@pytest.mark.parametrize("seed", range(4))
def test_any_stretch_of_chinese_finds_its_line_in_both_scripts(seed):
    texts = "我们明天讨论中国的经济发展和干部的头发", "我們明天討論中國的經濟發展和幹部的頭髮"
    stored_meeting(*texts)
    chance = random.Random(seed)
    for _ in range(15):
        start = chance.randrange(len(texts[0]) - 1)
        stretch = slice(start, start + chance.randint(2, 9))
        query = chance.choice(texts)[stretch]
        assert sorted(lines(query)) == sorted(texts)
        assert all(text[stretch] in "|".join(marked(text, query)) for text in texts)


def test_every_quoted_phrase_must_match_and_may_run_into_the_next_line():
    meeting = stored_meeting("Take the green", "folder home.", "Blue pen.")
    stored_meeting("A green folder.")
    assert ids('"green folder" "blue pen" zebra') == [meeting.id]
    assert sorted(lines('"green folder" "blue pen"')) == ["Blue pen.", "Take the green"]


def test_a_phrase_too_long_for_the_index_is_still_matched_to_its_end():
    meeting = stored_meeting(FILLER, "…", "The end.")
    stored_meeting(FILLER, "The endless story.")
    assert ids(f'"{FILLER} the end"') == ids(f'"the end" "{FILLER}"') == [meeting.id]


def test_titles_and_both_kinds_of_notes_are_searched():
    stored_meeting(given_title="Okapi", notes_summary="One.\nA quokka.", own_notes="Ring Imre.")
    excerpts = [
        [result["notes_excerpt"] for result in queries.search(word)["results"]]
        for word in ("okapi", "quokka", "imre")
    ]
    assert excerpts == [[None], ["A quokka."], ["Ring Imre."]]


def test_a_live_meeting_gives_the_right_line_when_the_index_lags():
    meeting = Meeting.begin("", Status.RECORDING)
    meeting.entries.create(source="system", start_ms=9000, end_ms=9900, text="A kiln.")
    index.put(meeting, queries.transcript(meeting))
    meeting.entries.create(source="microphone", start_ms=0, end_ms=900, text="Hello.")
    assert lines("kiln") == ["A kiln."]


def test_words_past_the_limit_are_named_and_repeats_do_not_count():
    stored_meeting("A kiln.")
    many = " ".join(str(number) for number in range(MAX_TERMS))
    assert queries.search(f"{many} kiln")["ignored"] == ["kiln"]
    assert lines("the zebra " * 90 + "kiln") == ["A kiln."]
    with pytest.raises(MeetingError, match="1000 characters"):
        queries.search("a" * 1001)


def test_meetings_past_the_first_page_are_counted_and_can_be_reached(monkeypatch):
    monkeypatch.setattr(index, "PAGE_LENGTH", 2)
    exact, *others = (stored_meeting(text).id for text in ("Red kiln", "Kiln kiln red", "Kiln"))
    assert ids("red kiln") + ids("red kiln", skip=2) == [exact, *others]
    assert queries.search("red kiln", limit=1)["more_meetings"] == 2


TEXTS = st.text(st.sampled_from('ab "*-(^:é\u0301\0\ud800²ßй한ﾞ中ก้ำ\u200d') | st.characters())


@settings(max_examples=100, deadline=None, derandomize=True)
@given(TEXTS, TEXTS)
def test_any_query_is_taken_and_highlighting_keeps_the_text(text, query):
    assert "".join(piece for piece, _ in highlight(text, f"{query} {text}")) == text
    assert all(text[word.start : word.end] and fold(word.folded) for word in locate(text))
    assert queries.search(query)["results"] == []


@pytest.fixture
def visit(client, monkeypatch):
    monkeypatch.setattr(runtime, "_current", IdleRuntime())
    client.force_login(owner.user())
    return lambda url: client.get(url if url[0] == "/" else f"/dashboard/meetings/{url}").text


def test_the_page_marks_words_links_to_their_second_and_gives_every_match(visit):
    meeting = stored_meeting(*(f"<b>Kiln</b> {number}" for number in range(25)))
    meeting.entries.filter(start_ms=24).update(start_ms=61_500, end_ms=62_000)
    parts = [visit("?q=kiln+%26")]
    while more := re.search(r'more-matches[^>]* hx-get="(.*?)"', parts[-1]):
        parts.append(visit(html.unescape(more[1])))
    assert re.findall(r"\d+ more match\w*", "".join(parts)) == ["22 more matches", "2 more matches"]
    numbers = re.findall(r"&lt;b&gt;<mark>Kiln</mark>&lt;/b&gt; (\d+)", "".join(parts))
    assert sorted(map(int, numbers)) == list(range(25))
    assert f'/{meeting.id}/?q=kiln%20%26#t=61.5"' in "".join(parts)


def test_the_page_finds_simplified_chinese_for_traditional(visit):
    stored_meeting("中国的经济发展很快。")
    assert "<mark>中国</mark>的<mark>经济发展</mark>" in visit("?q=中國經濟發展")


def test_the_page_says_why_it_found_nothing(visit):
    assert "put it in quotes" in visit("?q=the")
    assert "link is damaged" in visit("?q=kiln&skip=x")
    assert "No meeting matches" in visit("1700000000000-1/matches/?q=kiln")
