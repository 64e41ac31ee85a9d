"""The vocabulary in Chinese: names of the same sound, and replacements without spaces."""

import random
import subprocess
import sys

import pytest

from streams.engine.events import Word
from streams.engine.text import join
from streams.engine.vocabulary import Vocabulary
from streams.engine.whisper.words import Token, to_words
from tests.support.rewrites import cases

NAMES = ("张玮", "李想", "施长江", "曾静", "单伟", "解明", "何大伟", "白雪梅", "王", "星辰科技")


def timed(text):
    """As Whisper gives them, if each character is a token."""
    return to_words([Token(character, at, at + 1) for at, character in enumerate(text)])


def check(vocabulary, heard, written):
    assert vocabulary.rewrite(heard) == written
    assert join(word.text for word in vocabulary.rewrite_words(timed(heard))) == written
    shown = ""
    for count in range(len(heard) + 1):
        stable = vocabulary.rewrite_stable(heard[:count])
        assert stable.startswith(shown)
        assert written.startswith(shown := stable)


@pytest.mark.parametrize(
    ("heard", "written"),
    cases("""
出纳员章伟在任职。 | 出纳员张玮在任职。
请张伟明天来,张伟说好。 | 请张玮明天来,张玮说好。
張偉說這個問題很難。 | 张玮說這個問題很難。
请 Ann Lee 和李响用 Python 3 写 | 请 Ann Lee 和李想用 Python 3 写
增静跟善伟去找谢明。 | 曾静跟单伟去找解明。
他在星晨科技上班。 | 他在星辰科技上班。
我的理想是当老师,他心里想的不是。
這是我的理想。
这篇文章伟大,这张尾款单不对。
这位师长江西人。
我和大伟去,白雪没来。
张薇和汪先生来了。
張瑋來了。
張偉さんは来ます。
明日、張偉、来ます。
"""),
)
def test_a_name_is_mended_and_nothing_else(heard, written):
    check(Vocabulary(NAMES), heard, written)


@pytest.mark.parametrize(
    ("terms", "heard", "written"),
    [
        (("张玮", "张伟"), "张伟和張偉", "张伟和張偉"),
        (("张玮", "张伟明"), "张伟明和章伟", "张伟明和张玮"),
        (("张玮", "张伟Lab"), "去张伟Lab", "去张伟Lab"),
        (("张玮", "张炜"), "张伟来了", "张伟来了"),
        (("张玮", "張瑋"), "张伟。張偉。", "张玮。張瑋。"),
        (("张玮", "张玮明"), "章伟鸣来了", "张玮明来了"),
    ],
)
def test_terms_of_one_sound(terms, heard, written):
    check(Vocabulary(terms), heard, written)


REPLACING = Vocabulary(
    ("张玮", "GitHub"),
    (("章伟", "老章"), ("北京", "Beijing"), ("那个", ""), ("AI公司", "智能公司"), ("a b", "甲")),
)


@pytest.mark.parametrize(
    ("heard", "written"),
    cases("""
章伟3点找张伟。 | 老章3点找张玮。
我在北京工作。 | 我在Beijing工作。
我那个，去 New York 了。 | 我去 New York 了。
一家AI公司用github。 | 一家智能公司用GitHub。
"""),
)
def test_replacements_win_and_add_no_spaces(heard, written):
    check(REPLACING, heard, written)


def test_mended_words_keep_their_times():
    heard = (Word("找章", 0, 5, 0.5), Word("伟", 5, 7, 0.9), Word("来。", 8, 9))
    mended = (Word("找张", 0, 5, 0.5), Word("玮", 5, 7, 0.9), heard[2])
    assert Vocabulary(NAMES).rewrite_words(heard) == mended


def test_a_finished_sentence_is_stable():
    assert Vocabulary(NAMES).rewrite_stable("张伟来了。OK 我找张") == "张玮来了。OK"


PIECES = "张伟 章 伟 明 天 文 張偉 北京 北 那个 我们 的 さん ， 。 AI 公司 3 github"


@pytest.mark.parametrize("seed", range(4))
def test_text_words_and_stable_text_agree(seed):
    chance = random.Random(seed)
    for _ in range(100):
        heard = "我" + "".join(chance.choices([*PIECES.split(), " a b ", " OK "], k=8)) + "好"
        heard = join(word.text for word in timed(heard))
        check(REPLACING, heard, REPLACING.rewrite(heard))


def test_no_dictionary_is_loaded_without_chinese():
    script = """
import sys
from meetings.search.highlighting import highlight
from streams import subtitles
from streams.engine.events import Segment
from streams.engine.vocabulary import Vocabulary

def use(text):
    written = Vocabulary(("张玮", "GitHub")).rewrite(text)
    subtitles.srt(subtitles.cues([Segment(0, 0, 9000, written, ())]))
    highlight(text, text)
    print(*{"rjieba", "pypinyin", "opencc"} & sys.modules.keys(), end=".")

use("The kiln is on github. " * 4)
use("東京都、大阪府の会議は明日です。")
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == ".opencc."
