import time
from timeit import timeit

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from streams.engine import text as texts
from streams.engine.marks import FOREIGN, INAUDIBLE
from streams.engine.orthography import aligned, written
from streams.engine.whisper.words import Token, as_written, to_words
from tests.support.rewrites import cases

CHINESE = """
你好,世界 | 你好，世界
你好, 世界 | 你好，世界
你好 , 世界 . | 你好，世界。
真的吗?!太好了!注意:别急;慢慢来. | 真的吗？！太好了！注意：别急；慢慢来。
苹果表配Apple Pay. | 苹果表配Apple Pay。
OK,好. | OK，好。
我们用 Node.js 和 Python 3.5, 很稳定. | 我们用 Node.js 和 Python 3.5，很稳定。
10:30开始,一共1,000元. | 10:30开始，一共1,000元。
涨了5%,3月又跌了.4月呢? | 涨了5%，3月又跌了。4月呢？
打开https://example.com/?a=1,再写信给li@example.com. | 打开https://example.com/?a=1，再写信给li@example.com。
请看说明.txt、../docs 和 .NET 的 print(x) 与 a != b
我见了Mr. Smith,他在U.S.工作. | 我见了Mr. Smith，他在U.S.工作。
步骤:1. 打开 | 步骤：1. 打开
我想想... 还是算了...... | 我想想……还是算了……
我想想……还是算了。
他说: "好. 明天见." 然后走了. | 他说：“好。明天见。”然后走了。
世界卫生组织 (WHO) 在日内瓦(瑞士). | 世界卫生组织（WHO）在日内瓦（瑞士）。
他说"我用Go(不是C)" | 他说“我用Go（不是C）”
他写了 Hello, world 就走了. | 他写了 Hello, world 就走了。
他写了"Hello, world!"就走了. | 他写了“Hello, world!”就走了。
Thanks, everyone. 下周见. See you, bye! | Thanks, everyone. 下周见。See you, bye!
苹果表配Apple Pay. It works. | 苹果表配Apple Pay。It works.
I met 张伟 (my boss), and he said "好".
I visited 中华人民共和国 last year, and it was great.
好, [unknown language] 对, [inaudible] 走吧. | 好，[unknown language] 对，[inaudible] 走吧。
"""
JAPANESE = """
はい,東京で会議を開きます. | はい、東京で会議を開きます。
東京都. 会議は10:30からですか? | 東京都。会議は10:30からですか？
彼は"機械"と言った。 | 彼は「機械」と言った。
コーヒー, お願いします! | コーヒー、お願いします！
"""
LANGUAGES = [None, "auto", "en", "zh", "zh-hant", "ja", "ko"]
PIECES = [
    *("你好", "头发", "萬里", "東京", "です", "한국", "Hello", "Mr", "a", "3", "%", "Node.js"),
    *(INAUDIBLE, FOREIGN, "...", " ", " ", " ", "\n", *',.?!:;()"/，。“”'),
]
pieces = st.lists(st.sampled_from(PIECES), max_size=14)
languages = st.sampled_from(LANGUAGES)
seeded = settings(derandomize=True, max_examples=500, deadline=None)


@pytest.mark.parametrize(("said", "expected"), cases(CHINESE))
def test_marks_are_full_width_in_chinese_only(said, expected):
    assert written(said, "zh") == written(said, None) == written(expected, "zh") == expected


@pytest.mark.parametrize(("said", "expected"), cases(JAPANESE))
@pytest.mark.parametrize("language", LANGUAGES)
def test_japanese_gets_its_own_marks_and_keeps_its_kanji(said, expected, language):
    assert written(said, language) == expected


@pytest.mark.parametrize("said", ["안녕하세요, 반갑습니다.", "大韓民國 만세, 좋아요!"])
@pytest.mark.parametrize("language", LANGUAGES)
def test_korean_is_unchanged(said, language):
    assert written(said, language) == said


@pytest.mark.parametrize(
    ("said", "language", "expected"),
    [
        ("我們开会", "zh", "我们开会"),
        ("我們开会", "zh-hant", "我們開會"),
        ("我們开会", None, "我們开会"),
        ("東京,大阪.", "ja", "東京、大阪。"),
        ("因为在这里吃面条", "zh-hant", "因為在這裡吃麵條"),
        ("萬里長城", "zh-hant", "萬里長城"),
    ],
)
def test_the_language_chooses_the_script(said, language, expected):
    assert written(said, language) == expected


@seeded
@given(pieces.map("".join) | st.text().map("你好{}".format), languages)
def test_each_character_keeps_its_place(text, language):
    result = aligned(text, language)
    assert [*map(str.isalnum, result)] == [*map(str.isalnum, text)]
    assert all(result.count(mark) == text.count(mark) for mark in (INAUDIBLE, FOREIGN, "Node.js"))


@seeded
@given(st.text(st.characters(max_codepoint=0x2FFF)), languages)
def test_other_scripts_are_unchanged(text, language):
    assert aligned(text, language) == text


@seeded
@given(pieces.map("".join), languages)
def test_a_second_time_changes_nothing_more(text, language):
    once = written(text, language)
    assert written(once, language) == once


@seeded
@given(pieces, languages)
def test_the_words_join_into_the_text(said, language):
    words = to_words(as_written(language, [*map(Token, said)]))
    assert texts.join(w.text for w in words) == texts.one_line(written("".join(said), language))


@pytest.mark.parametrize("unit", ["a ", "a.", " ", ".", "a(", '"a', "好,", "!"])
def test_the_time_grows_with_the_length(unit):
    def seconds(count):
        text = f"你好你好{unit * count}好"
        return timeit(lambda: written(text, "zh"), timer=time.process_time, number=1)

    seconds(1)
    assert seconds(16_000) < 24 * seconds(2000) + 0.1
