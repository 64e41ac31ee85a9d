import io
import itertools
import random
import unicodedata

import av
import pytest

from streams import subtitles
from streams.engine.events import Segment, Word
from streams.engine.word_times import spans
from streams.subtitles.timing import Cue


def test_the_two_formats():
    cues = [Cue(3_723_004, 3_724_000, "Hello.")]
    assert subtitles.srt(cues) == "1\n01:02:03,004 --> 01:02:04,000\nHello.\n\n"
    assert subtitles.vtt(cues) == "WEBVTT\n\n01:02:03.004 --> 01:02:04.000\nHello.\n\n"


def test_text_stays_text():
    cues = [Cue(0, 1, "<i>a</i> & b\n\n--> {\\an8}")]
    assert subtitles.vtt(cues).splitlines()[3] == "&lt;i&gt;a&lt;/i&gt; &amp; b --&gt; {\\an8}"
    [line] = subtitles.srt(cues).splitlines()[2:-1]
    assert not any(markup in line for markup in ("<i>", "-->", "{\\"))
    assert line.replace("\u2060", "") == "<i>a</i> & b --> {\\an8}"


def test_a_speaker_s_name_stays_text():
    cues = [Cue(0, 1, "Hello.", "<b>R&D\n\n-->")]
    assert subtitles.vtt(cues).splitlines()[3:] == ["<v &lt;b&gt;R&amp;D --&gt;>Hello.", ""]
    assert subtitles.srt(cues).splitlines()[2:] == ["<\u2060b>R&D --\u2060>: Hello.", ""]


def spoken(text, start=0, word_ms=300):
    words = [
        Word(word, start + n * word_ms, start + (n + 1) * word_ms)
        for n, word in enumerate(text.split())
    ]
    return Segment(0, start, words[-1].end_ms, text, tuple(words))


def shown(cues):
    return [block.splitlines()[2:] for block in subtitles.srt(cues).split("\n\n")[:-1]]


def test_cues_break_at_sentences_and_lines_at_clauses():
    text = "We met Dr. Lee on Monday. If the kiln is still too hot, the glaze will crack again."
    assert shown(subtitles.cues([spoken(text)])) == [
        ["We met Dr. Lee on Monday."],
        ["If the kiln is still too hot,", "the glaze will crack again."],
    ]


def test_a_brief_sentence_shares_a_cue_and_a_long_pause_ends_one():
    segments = [spoken("Yes. That is right."), spoken("And then", 2000), spoken("we left.", 6000)]
    assert shown(subtitles.cues(segments)) == [["Yes. That is right."], ["And then"], ["we left."]]


def test_fast_speech_stays_up_until_it_is_read_or_the_next_begins():
    fast = "Nobody could possibly read this so quickly."
    first, second = subtitles.cues([spoken(fast, 0, 150), spoken(fast, 2000, 150)])
    assert (first.start_ms, first.end_ms, second.start_ms) == (0, 2000, 2000)
    assert second.end_ms - second.start_ms >= len(fast) / 17 * 1000


def test_someone_who_interrupts_waits_for_the_other_s_cue_to_be_read():
    said = [("Ann", spoken("The kiln was far too hot.")), ("Ben", spoken("Yes.", 200))]
    ann, ben = subtitles.dialogue(said)
    assert (ann.start_ms, ann.speaker, ben.speaker) == (0, "Ann", "Ben")
    assert 1400 < ann.end_ms == ben.start_ms <= 1800


def test_a_corrected_line_shows_its_text_at_its_words_times():
    heard = spoken("We asked shove on about it. She had not heard of it.", word_ms=500)
    text = "We asked Siobhán about it. She had not heard of it."
    cues = subtitles.cues([Segment(0, 0, heard.end_ms, text, heard.words)])
    assert [(cue.start_ms, cue.text) for cue in cues] == [
        (0, "We asked Siobhán about it."),
        (3000, "She had not heard of it."),
    ]


SCRIPTS = [
    (" ", ["a", "the", "word,", "Dr.", "Yes.", "Schifffahrt", "quoi ?", "« oui »", "x" * 50, "7"]),
    ("", ["广州", "市。", "「東京」", "コーヒー", "好,", "Hex", "2026"]),
    (" ", ["안녕하세요", "회의는", "끝났습니다.", "네"]),
    ("", ["สวัสดี", "ครับ", "เรา", "ไป", "ที่นี่", " "]),
]
NAMES = ["", "You", "Speaker 12", "山田太郎", "Maximiliane " * 5]


def conversation(chance):
    space, vocabulary = chance.choice(SCRIPTS)
    start = 0
    for _ in range(chance.randint(1, 6)):
        words = chance.choices(vocabulary, k=chance.choice([1, 3, 40]))
        timed = spoken(" ".join([*words, "end"]), start, chance.choice([0, 80, 300, 9000]))
        written = chance.choice([words, words[::2], words * 2])
        times = chance.choice([timed.words, ()])
        yield chance.choice(NAMES), Segment(0, start, timed.end_ms, space.join(written), times)
        start = chance.choice([start, timed.end_ms, timed.end_ms + 3000])


@pytest.mark.parametrize("seed", range(4))
def test_any_speech_follows_the_rules_with_nothing_lost(seed):
    chance = random.Random(seed)
    for _ in range(40):
        said = list(conversation(chance))
        cues = list(subtitles.dialogue(said))
        for name in NAMES:
            given = "".join(segment.text for speaker, segment in said if speaker == name)
            kept = "".join(cue.text for cue in cues if cue.speaker == name.strip())
            assert kept.replace(" ", "") == given.replace(" ", "")
        assert all(1000 <= cue.end_ms - cue.start_ms <= 7000 for cue in cues)
        assert all(0 <= a.start_ms < a.end_ms <= b.start_ms for a, b in itertools.pairwise(cues))
        for cue, lines in zip(cues, shown(cues), strict=True):
            assert 1 <= len(lines) <= 2
            assert "".join("".join(lines).split()).endswith(cue.text.replace(" ", ""))
            for line in lines:
                assert len(line) <= 42
                assert sum(unicodedata.east_asian_width(c) == "W" for c in line) <= 16
                assert line[0] not in "。ー」?»"
                assert unicodedata.category(line[0]) != "Mn"


CHINESE = [
    "落实 房地产 市场 调控 政策 偏差 我们 讨论 经济的 问题， 会议。 图书馆 《报告》 3月",
    "落實 房地產 市場 調控 政策 偏差 我們 討論 經濟的 問題， 會議。 圖書館 《報告》 3月",
]


@pytest.mark.parametrize("vocabulary", CHINESE)
@pytest.mark.parametrize("speaker", ["", "Speaker 1"])
def test_chinese_breaks_between_words(vocabulary, speaker):
    chance = random.Random(0)
    for _ in range(40):
        words = chance.choices(vocabulary.split(), k=chance.randint(5, 40))
        text = "".join(words)
        timed = spoken(" ".join(text), word_ms=chance.choice([100, 250, 600]))
        segment = Segment(0, 0, timed.end_ms, text, chance.choice([timed.words, ()]))
        cues = shown(subtitles.dialogue([(speaker, segment)]))
        lines = [line.removeprefix("Speaker 1:").strip() for cue in cues for line in cue]
        assert "".join(lines) == text
        assert max(map(len, lines)) <= 17
        edges = {0, *itertools.accumulate(map(len, words))}
        assert set(itertools.accumulate(map(len, lines))) <= edges
        # Speakers change only between spans.
        cuts = itertools.accumulate(len(span.text) for span in spans(segment))
        assert all(cut in edges or not text[cut - 1].isalnum() for cut in cuts)


def test_english_in_chinese_keeps_its_spaces_and_a_mark_stays_with_it():
    text = "我们明天要用 New York Times ，请大家提前准备好材料"
    [lines] = shown(subtitles.cues([Segment(0, 0, 5000, text, ())]))
    assert lines == ["我们明天要用 New York Times ，", "请大家提前准备好材料"]


def test_a_long_pause_parts_what_looks_like_one_word():
    segment = Segment(0, 0, 9300, "好的", (Word("好", 0, 300), Word("的", 9000, 9300)))
    assert shown(subtitles.cues([segment])) == [["好"], ["的"]]


@pytest.mark.parametrize("form", ["srt", "vtt"])
def test_ffmpeg_reads_every_cue_at_its_time(form):
    text = "If a < b & the kiln --> is still too hot, the glaze will crack. " * 3
    cues = list(subtitles.dialogue([("Ann", spoken(text)), ("Ben", spoken("42", 900))]))
    written = subtitles.srt(cues) if form == "srt" else subtitles.vtt(cues, note="A --> B")
    with av.open(io.BytesIO(written.encode())) as file:
        read = [(each.pts, each.pts + each.duration) for each in file.demux() if each.size]
    assert len(read) > 3
    assert read == [(cue.start_ms, cue.end_ms) for cue in cues]
