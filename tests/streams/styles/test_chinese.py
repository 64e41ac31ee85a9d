import re
import subprocess
import sys
import time
from itertools import pairwise
from timeit import timeit

import cn2an
import pytest
from hypothesis import given
from hypothesis import strategies as st

from streams.engine import text as texts
from streams.engine.events import Final, Segment, Word
from streams.styles.apply import is_take_back, style_final
from streams.styles.style import ALL, Change, Style
from tests.support.hex import ROOT
from tests.support.rewrites import cases, styled

FILLERS = """
嗯，我们明天开会。 | 我们明天开会。
我觉得，嗯，这个方案不错。 | 我觉得这个方案不错。
我觉得呃这个方案嗯还行 | 我觉得这个方案还行
今天下雨，呃，不去了。 | 今天下雨，不去了。
今天下雨呃，不去了。 | 今天下雨，不去了。
嗯，呃……那就这样吧，嗯。 | 那就这样吧。
额，我再想想。 | 我再想想。
Um, 我再想想。 | 我再想想。
我们用，呃，Python 写。 | 我们用Python 写。
他说：“嗯，可以。” | 他说：“可以。”
嗯，[inaudible] 好的。 | [inaudible] 好的。
嗯。
嗯嗯
你去吗？嗯。
嗯？你说什么？
他嗯了一声。
他只说了“嗯”。
嗯哼，然后呢？
请核对金额，再调整额度。
呃逆就是打嗝。
"""
PUNCTUATION = """
你好逗号世界句号 | 你好，世界。
你好，逗号，世界。句号。 | 你好，世界。
你好 逗号 世界 句号 | 你好，世界。
你吃饭了吗问号 | 你吃饭了吗？
太好了感叹号真棒叹号 | 太好了！真棒！
好的逗号我会去的句号 | 好的，我会去的。
要买冒号苹果顿号香蕉分号还有别的东西省略号 | 要买：苹果、香蕉；还有别的东西……
他来了破折号带着礼物 | 他来了——带着礼物
他说冒号左引号明天见右引号句号 | 他说：“明天见”。
我在读，左书名号，红楼梦，右书名号。 | 我在读《红楼梦》。
北京左括号首都右括号很大 | 北京（首都）很大
第一行换行第二行 | 第一行\\n第二行
会议结束了。新段落。下面是总结。 | 会议结束了。\\n\\n下面是总结。
谢谢句号另起一段此致 | 谢谢。\\n\\n此致
先装好句号npm 也要更新 | 先装好。npm 也要更新
我们用 Node.js 和 Python 3.5逗号很稳定句号 | 我们用 Node.js 和 Python 3.5，很稳定。
你好,我是小王.你呢? | 你好，我是小王。你呢？
我们用 Python, 他们用 Java. | 我们用 Python，他们用 Java。
他说"明天见",然后走了... | 他说“明天见”，然后走了……
好的逗号 [unknown language] 句号 | 好的，[unknown language]。
他写了 Hello, world 就走了。
请打开说明.txt 和 .NET 的文档。
为这次活动画上一个圆满的句号。
这个逗号是多余的。
这件事要打个问号。
这件事要打一个大大的问号。
文件里有换行符。
请打开自动换行。
按回车可以换行。
这里少了逗号。
文字不会换行。
英文的分号和中文的分号不一样。
比赛以平局画下句号。
我们交换行李吧。
他想换行业。
逗号和句号的区别是什么？
字段之间用逗号分隔。
请问号码是多少？
这部分号码已经停用。
"""
CORRECTIONS = """
周二，不对，周三 | 周三
我们周二不对周三开会 | 我们周三开会
我们周二,不对,周三开会 | 我们周三开会
我们周二开会，不对，是周三。 | 我们周三开会。
我们周二开会。不对，周三开会。 | 我们周三开会。
周二，不是，周三，哦不，周四见。 | 周四见。
下午三点半，哦不，四点出发。 | 下午4点出发。
三月五号，不对，六号交。 | 3月6号交。
要三个，我是说五个。 | 要五个。
一共三百块，应该是四百块。 | 一共400块。
一共300块，不对，400块。 | 一共400块。
我要红色，不对，蓝色的。 | 我要蓝色的。
发给张伟，不对，李娜。 | 发给李娜。
下周去北京，嗯，不对，上海。 | 下周去上海。
明天是周二，不对，周三。 | 明天是周三。
我们周2，不对，周三开会。 | 我们周三开会。
每周3次不对4次 | 每周4次
会议室在三楼，不对，四楼。 | 会议室在四楼。
周二，不对，周三不上班。 | 周三不上班。
我带蛋糕。删掉上一句。我带水果。 | 我带水果。
这样不对，我们再想想。
不是周二，是周三。
不是周二，应该是周三。
是周二，不是周三。
是周二哦不是周三
周二不对，周三才对。
周二不对周三才对
我以为是周二，应该是周三。
周二不对外开放。
今天是五号，应该是周二。 | 今天是5号，应该是周二。
第一不对第二不全
要三个，不对，五本书都在这里。
请帮我删掉上一句。
"""
NUMBERS = """
增长了百分之三点五 | 增长了3.5%
百分之十到二十 | 10%到20%
百分之十到百分之二十 | 10%到20%
花了三百五十块 | 花了350块
三块五 | 3块5
两千五百元 | 2500元
月薪一万五。 | 月薪15000。
今天二十九度 | 今天29度
零下五度 | 零下5度
十五万个 | 15万个
一亿两千万人 | 1亿2000万人
一千零五十万元 | 1050万元
三点五万元 | 3.5万元
二十多个人 | 20多个人
跑了三点五公里 | 跑了3.5公里
三到五公里 | 3到5公里
二十到三十个 | 20到30个
等十分钟 | 等10分钟
二零二七年一月四号 | 2027年1月4号
一九九八年五月 | 1998年5月
下午三点半 | 下午3点半
周五三点半 | 周五3点半
周二十点见 | 周二10点见
十点二十到 | 10点20到
考了九十八点五分 | 考了98.5分
早上八点零五分 | 早上8点05分
下午三点一起去 | 下午3点一起去
下午两点到四点 | 下午2点到4点
幺三五幺二三四五六七八 | 13512345678
电话是一三五一二三四五六七八 | 电话是13512345678
电话一三五，一二三四，五六七八。 | 电话135，1234，5678。
验证码是零四七二 | 验证码是0472
在三零二房间 | 在302房间
这瓶水两块钱，转你五块。 | 这瓶水2块钱，转你5块。
我们三点开会，明天两点见。 | 我们3点开会，明天2点见。
我三月去，五号走，下个月一号回。 | 我3月去，5号走，下个月1号回。
身高一米七五。 | 身高1米75。
一共二十，不是一百二十三。 | 一共20，不是123。
我有五点建议，这两点开始变得重要。
一号到五号，三到五月，一块钱。 | 1号到5号，3到5月，1块钱。
一百二十万零五千元 | 1205000元
给我两块蛋糕，我们一块去。
阳春三月，三月三，五月初五。
一亿三，一亿两千五，三百三百五，十五十六。
他一心一意，十分感谢。
一个人吃一点，等一下一起走。
千万不要，万一出事呢？
心里七上八下。
来了三四个人，十几辆车，两三百块，十七八岁，几十万人。
周二和星期三，第一和第二十三届。
张三在四川的三井过五一。
十一期间和双十一都打折。
这一点十分重要。
晚上一点都不困。
三十而立，十万火急，一五一十。
你这个二百五。
张三十分生气。
便宜一点三十。
八百标兵奔北坡。
三分之一和三十分之一，百分之三四十，百分之百。
一百一个，三千一个月。
三十两银子。
两到三百个。
每周三十个小时。
八月十五和腊月二十三。
我们三点一个会。
版本二点一点三。
一二三四五六七八。
"""
TRADITIONAL = """
嗯，我們週二，不對，週三開會逗號謝謝句號 | 我們週三開會，謝謝。
週二開會，不對，禮拜三。 | 禮拜三開會。
十五萬個換行兩千五百塊 | 15萬個\\n2500塊
二零二七年一月四號下午三點半 | 2027年1月4號下午3點半
這個逗號是多餘的，千萬不要自動換行。
"""
MIXED = """
嗯，花了三百块。Um, it was forty two dollars. | 花了300块。It was $42.
See you on Monday, no, Friday. 周二，不对，周三见。 | See you on Friday. 周三见。
明天开会 um, I think twenty five people will come. | 明天开会 I think 25 people will come.
Um, I met 张伟 on Monday, no, Friday. | I met 张伟 on Friday.
我带蛋糕。Scratch that. I will bring wine. | I will bring wine.
我们在看 Twenty One Pilots 的演出。
"""


@pytest.mark.parametrize(
    ("said", "written"), cases(FILLERS + PUNCTUATION + CORRECTIONS + NUMBERS + TRADITIONAL)
)
def test_chinese(said, written):
    for language in ("auto", "zh", "zh-hant"):
        assert styled(said, Style.PROSE, language) == written.replace("\\n", "\n")


@pytest.mark.parametrize(("said", "written"), cases(MIXED))
@pytest.mark.parametrize("heard", [None, "en", "zh"])
def test_each_language_of_a_text_gets_its_own_rules(said, written, heard):
    for language in ("auto", "en", "zh", "zh-hant"):
        assert style_final(Final(said, (), 0, heard), Style.PROSE, language).text == written


@pytest.mark.parametrize("style", [Style.PROSE, Style.CHAT])
@pytest.mark.parametrize(
    ("said", "language", "heard"),
    [("三百五十円です,二十九度。", "auto", None), ("三百五十人。", "ja", None),
     ("三百五十人。", "auto", "ja"), ("東京。三百五十人がいます。", "zh", "zh")],
)  # fmt: skip
def test_japanese_is_never_converted(said, language, heard, style):
    assert style_final(Final(said, (), 0, heard), style, language).text == said


@pytest.mark.parametrize(
    ("style", "said", "written"),
    [
        (Style.CHAT, "好的。明天见。", "好的。明天见"),
        (Style.CHAT, "明天见？", "明天见？"),
        (Style.CHAT, "好的。See you tomorrow.", "好的。See you tomorrow"),
        (Style.TERMINAL, "嗯，修复登录\n的问题。", "修复登录 的问题"),
        (Style.TERMINAL, "Git commit dash M quote 修复换行 quote.", 'git commit -m "修复换行"'),
        (Style.VERBATIM, "嗯,三百块句号", "嗯,三百块句号"),
    ],
)
def test_the_other_styles(style, said, written):
    assert styled(said, style, "zh") == styled(said, style, "auto") == written


@pytest.mark.parametrize(
    ("off", "written"),
    [
        ({Change.FILLERS}, "嗯，周三交300块。"),
        ({Change.CORRECTIONS}, "周二，不对，周三交300块。"),
        ({Change.NUMBERS}, "周三交三百块。"),
        ({Change.PUNCTUATION}, "周三交300块句号"),
        (ALL, "嗯，周二，不对，周三交三百块句号"),
    ],
)
def test_each_change_can_be_switched_off(off, written):
    assert styled("嗯，周二，不对，周三交三百块句号", Style.PROSE, "zh", ALL - off) == written


@pytest.mark.parametrize("language", ["auto", "en", "zh", "zh-hant"])
def test_a_dictation_is_taken_back_in_either_language(language):
    assert all(is_take_back(said, language) for said in ("嗯，刪掉上一句。", "Scratch that."))
    assert not is_take_back("请删掉上一句。", language)


def final_of(*segments):
    """A word is a character, as Whisper gives most."""
    made, now = [], 0
    for text in segments:
        words = tuple(Word(c, now + 100 * i, now + 100 * i + 100) for i, c in enumerate(text))
        made.append(Segment(len(made), now, now := words[-1].end_ms, text, words))
    return Final(texts.join(segments), tuple(made), now, "zh")


def test_words_keep_their_times():
    final = style_final(final_of("嗯，周二，不对，", "周三交三百块，谢谢。"), Style.PROSE, "auto")
    [segment] = final.segments
    assert segment.words == (
        Word("周三", 800, 1000), Word("交300块，", 1000, 1500), Word("谢谢。", 1500, 1800),
    )  # fmt: skip


PLAIN = ["我们", "河边", "慢慢", "散步", "咖啡", "蘋果", "iPhone", "Node.js"]
TRIGGERS = [
    *("嗯", "呃", "逗号", "句号", "换行", "左引号", "右引号", "不对", "删掉上一句", "周二", "周三"),
    *("三", "十", "五百", "万", "点", "块", "百分之", "幺", "12", "um", "five", "comma"),
]


def sentences(words, gaps=("", "", "", "，", "。", ",", " ", "\n")):
    pieces = st.lists(st.tuples(st.sampled_from(words), st.sampled_from(gaps)), max_size=12)
    return pieces.map(lambda chosen: "".join(word + gap for word, gap in chosen))


@given(sentences(PLAIN[:-2], ("", "，", "。", "、", " ", "\n", " Node.js ", " 3.5 ")))
def test_text_without_a_trigger_is_unchanged(text):
    assert styled(text, Style.PROSE, "zh") == text


@given(sentences(PLAIN + TRIGGERS) | st.text().map("你好{}".format))
def test_any_text_survives_being_cut_into_words(text):
    assert styled(text, Style.VERBATIM, "zh") == styled(text, Style.PROSE, "zh", ()) == text
    line = styled(text, Style.TERMINAL, "zh")
    assert line.splitlines() in ([], [line])


@given(sentences(PLAIN + TRIGGERS), st.sampled_from([Style.PROSE, Style.CHAT]))
def test_a_second_time_changes_nothing_more(text, style):
    once = styled(text, style, "zh")
    assert styled(once, style, "zh") == once


@given(st.integers(10, 10**8), st.sampled_from(["元", "公里", "个人"]))
def test_a_number_keeps_its_value(value, unit):
    said = f"一共是{cn2an.an2cn(value)}{unit}"
    figures = str(value) if value % 10**4 else f"{value // 10**4}万".replace("10000万", "1亿")
    assert styled(said, Style.PROSE, "zh") in (said, f"一共是{figures}{unit}")


@given(st.text("一两三零十百千万亿点", min_size=1, max_size=6), st.sampled_from(["", "元"]))
def test_any_numerals_are_written_whole_or_not_at_all(numerals, unit):
    written = styled(f"共{numerals}{unit}", Style.PROSE, "zh")
    assert not re.search(r"\d[一两三零十百千]|[一两三零十百千]\d", written)


@given(st.lists(sentences(PLAIN[:-2] + TRIGGERS[:-4], ("", "，", "。")).filter(bool), max_size=3))
def test_text_segments_and_words_agree(segments):
    final = style_final(final_of(*segments), Style.PROSE, "zh")
    words = [word for segment in final.segments for word in segment.words]
    assert "".join(word.text for word in words) == "".join(final.text.split())
    assert all(a.end_ms <= b.start_ms for a, b in pairwise(words))
    for segment in final.segments:
        if "\n" not in segment.text:
            assert texts.join(word.text for word in segment.words) == segment.text
        assert all(
            segment.start_ms <= w.start_ms < w.end_ms <= segment.end_ms for w in segment.words
        )


@pytest.mark.parametrize(
    "unit", ["嗯，周二不对周三交三百块句号", "一", "嗯", "不对", "逗号", "好 a ", "，"]
)
def test_the_time_grows_with_the_length(unit):
    def seconds(count):
        # Unlike a plain clock, timeit keeps the garbage collector's pauses out.
        text = "你好" + unit * (count // len(unit))
        return timeit(lambda: styled(text, Style.PROSE, "zh"), timer=time.process_time, number=1)

    seconds(100)
    assert seconds(8000) < 24 * seconds(1000) + 0.1


def test_english_loads_no_dictionary():
    script = (
        "import sys; from tests.support.rewrites import styled;"
        "from streams.styles.style import Style; styled('Um, café, five euros', Style.PROSE, 'zh');"
        "assert not {'cn2an', 'opencc', 'rjieba'} & {*sys.modules}"
    )
    subprocess.run([sys.executable, "-c", script], cwd=ROOT, check=True)
