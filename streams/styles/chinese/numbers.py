"""Finds the numbers that people write in figures. Their values come from cn2an.

Numerals that stand side by side are written whole or not at all, so 三四个 stays.
"""

import re
from collections.abc import Callable, Iterator

from streams.engine import chinese
from streams.styles.chinese.words import Edit, any_of
from streams.styles.tables import chinese as table

DIGITS = "零〇幺一二三四五六七八九"
NUMERALS = f"{DIGITS}两十百千万亿"
N, DIGIT = f"[{NUMERALS}]++", f"[{DIGITS}]"
MEASURE, UNIT = any_of(table.MEASURES), any_of(table.MEASURES | table.COUNTERS)
DAYTIME, WEEK, END = any_of(table.DAYTIMES), any_of(table.WEEK), r"(?!\w)"
DECIMAL = f"{N}(?:点{DIGIT}+)?"
MINUTES = f"(?:零{DIGIT}|[二三四五]?十{DIGIT}?)(?![{NUMERALS}])"
SEVERAL = f"(?=十|[{NUMERALS}]{{2}})"
CUE = f"{any_of(table.BEFORE_CODE)}[是为]?[：:，, ]?"
# Not the points of 以上三点 or 五点建议.
NO_POINTS = f"(?<![这那])(?<!以[上下])(?!.点{any_of(table.POINTS)})"
# They stand in for a numeral and a unit that are part of another word.
NUMERAL_IN_WORD, UNIT_IN_WORD = "某", "其"
# In the first form that fits, each group is written in figures. These are read digit by digit.
CODES = (
    f"(一[七八九]{DIGIT}{{2}})年",  # 一九九八年
    rf"(?:{CUE}|(?<=\d{{3}}[，, ]))({DIGIT}{{3,20}}+)(?!{UNIT})",  # 电话一三五 一二三四
    f"({DIGIT}{{3,4}}+){any_of(table.AFTER_CODE)}",  # 五一八房间
    f"(?!一二三四)({DIGIT}{{7,20}}+)",  # 八八六五三二一七
    f"(?={DIGIT}*[零〇幺])({DIGIT}{{3,20}}+)",  # 二零二七
    f"(一)米({DIGIT}{{2}}){END}",  # 一米七五
)
AMOUNTS = (
    f"(百分之{DECIMAL})(?:[到至](?!百)({DECIMAL}))?(?![多点到至]{N}|多)",  # 百分之十到二十
    f"(百分之{DECIMAL})(?=[到至]百)|(百分之{N}点{DIGIT}+)",  # 百分之十到百分之二十
    rf"({N})月(?:({N})|\d+)[日号]|(?<=年)({N})月|(?<=\d月)({N})[日号]",  # 一月四号
    f"({DIGIT})(?:号|(?<!一)月(?![{NUMERALS}{NUMERAL_IN_WORD}初]))",  # 五号, not 三月三
    f"{DAYTIME}({N})点(?:({MINUTES})(?:分|(?!{UNIT}))|({DIGIT})分)",  # 下午一点十分
    # 十点二十, but not 这一点十分重要 or 便宜一点三十.
    rf"({N})点(?!十分\w)({MINUTES})(?:分|(?<!零.)(?<!一点.)(?<!一点..)(?!{UNIT}))",
    f"{DAYTIME}?({N})点(?:半(?!点)|钟|整{END}|[一三]刻)",  # 三点半, not 一点半点
    # 下午两点 and 两点到四点, but not 晚上一点都不困.
    rf"(?:{DAYTIME}(?!一点\w)|(?={N}点[到至]{N}点))({N})点(?:半?[到至]({N})点)?",
    f"({N}点{DIGIT}++[万亿]*)(?:(?<=[万亿])|{MEASURE}|[版折]|(?<!点零.){END})",  # 三点五公里
    f"((?=[三四五六七八九]十){N}点{DIGIT})分",  # 九十八点五分
    f"(?!一[块度])({N})[块米度]({DIGIT}{{1,2}})(?:毛|{END})",  # 三块五
    # 二十到三十, but not 两到三百, where the two means 200.
    f"(?!.[到至].[十百千])({N})[到至](?:{SEVERAL}|(?=.(?:{MEASURE}|[月号])))({N})",
    f"(?![一两](?!{N}))({N})(?:{MEASURE}|块{END})",  # 五公里, not 两小时
    f"(?!一元)({N}){any_of(table.MONEY)}",  # 两块钱
    f"(?!十分){SEVERAL}({N})[多余]?[万亿]?(?!点{N}){UNIT}",  # 二十多个
    f"{NO_POINTS}(?:([五六七八九])点(?!{N})|([两三四])点{any_of(table.AFTER_HOUR)})",  # 三点开会
    f"([{NUMERALS}]{{3,}}+|.[万亿]|.[百千](?={END}|[多的左以减]))(?!点{N})",  # 一百二十三
    f"(?<![月年点])(?!十一)({DIGIT}十|十{DIGIT}){END}",  # 一共二十, not 八月十五
)
START = f"{DAYTIME}|{CUE}|{N}"
# A word of the dictionary that is only a number with its unit, such as 三点半.
NUMERIC = rf"(?:百分之?)?[{NUMERALS}点多余半]*(?:{UNIT}|刻|小时|百分点)?[多半钟]?|个.*|本书"
JOINED = rf"[{NUMERALS}{NUMERAL_IN_WORD}\d]"
AFTER_PART = rf"(?:{JOINED}|{any_of(table.BEFORE_WORDS)}|{WEEK})$"
AFTER_UNWRITTEN = f"[{NUMERALS}][点到至]$"


def find_numbers(text: str) -> Iterator[Edit]:
    if not re.search(N, text):
        return
    text, done = _masked(text), 0
    forms = [*((form, _code) for form in CODES), *((form, _amount) for form in AMOUNTS)]
    for start in (found.start() for found in re.finditer(START, text)):
        if start < done or re.search(AFTER_UNWRITTEN, text[max(start - 2, done) : start]):
            continue
        for form, read in forms:
            found = re.compile(form).match(text, start)
            if found and (edits := _edits(found, read)):
                yield from edits
                done = found.end()
                break


def _masked(text: str) -> str:
    """Hides what only looks like a number, as in 一心一意 and 四川, or like a unit, as in 元素."""

    def hidden(found: re.Match[str]) -> str:
        return re.sub(N, lambda numerals: NUMERAL_IN_WORD * len(numerals[0]), found[0])

    # The weekday is no part of the hour in 周五三点半.
    text = re.sub(f"({WEEK})[一二三四五六](?={N}点)", rf"\1{UNIT_IN_WORD}", text)
    words = chinese.words(re.sub(any_of(table.IDIOMS), hidden, text), guess=False)
    return "".join(
        word
        if len(word) == 1 or re.fullmatch(NUMERIC, word)
        else re.sub(f"^(?={UNIT}).", UNIT_IN_WORD, re.sub(N, hidden, word))
        for word in words
    )


def _edits(found: re.Match[str], read: Callable[[str], str]) -> list[Edit]:
    """Nothing, unless every number in it is whole and clear."""
    edits, text = [], found.string
    for start, end in (found.span(i) for i, group in enumerate(found.groups(), 1) if group):
        said, after = text[start:end], text[end : end + 4]
        before = text[max(start - 2, 0) : start]
        # 一百一个 may be 110 of them, or 100 each.
        is_short = re.search("[百千万亿][一二三四五六七八九]$", said)
        counts = re.match(r"\w" if said[-1] == "一" else f"(?![块元]){UNIT}", after)
        if re.search(AFTER_PART, before) or re.match(f"{JOINED}|几|分之", after):
            return []
        try:
            figures = "" if is_short and counts else read(said.removeprefix("百分之"))
        except (KeyError, ValueError):
            figures = ""
        if not figures:
            return []
        edits.append((start, end, figures + "%" * found[0].startswith("百分之")))
    return edits


def _code(said: str) -> str:
    import cn2an

    return str(cn2an.cn2an(said, "direct"))


def _amount(said: str) -> str:
    """A round one keeps its 万 or 亿, as people write it. Raises if it is unclear."""
    import cn2an

    whole, _, decimals = said.partition("点")
    if re.fullmatch(f"零{DIGIT}", said):
        return _code(said)
    # cn2an is slow on what is too long for a number, and misreads 一亿两千五.
    if re.search(".{30}|亿[^零万]+$", whole):
        raise ValueError(said)
    value = cn2an.cn2an(whole, "normal")
    # It also finds a value in 三四百 and 三百三百五. Only a last unit may go unsaid.
    if _plain(cn2an.an2cn(value)) not in [_plain(whole) + unit for unit in ("", *"十百千")]:
        raise ValueError(said)
    if said[-1] in "万亿" and "亿零" not in whole:
        return re.sub("[^万亿]+", lambda part: _amount(part[0]), said)
    return f"{value}.{_code(decimals)}" if decimals else str(value)


def _plain(number: str) -> str:
    """Without what is said in either of two ways: 两百, 一十 and 一万零五千."""
    return re.sub("一(?=十)|零(?=.千)", "", re.sub("两(?=[百千万亿])|^两", "二", number))
