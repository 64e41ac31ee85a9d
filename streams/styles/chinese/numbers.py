"""Finds the numbers that people write in figures. Their values come from cn2an.

Numerals that stand side by side are written whole or not at all, so 三四个 stays.
"""

import re
from collections.abc import Callable, Iterator

from streams.styles.chinese.words import Edit, any_of, known_words
from streams.styles.tables import chinese as table

DIGITS = "零〇幺一二三四五六七八九"
NUMERALS = f"{DIGITS}两十百千万亿"
N, DIGIT = f"[{NUMERALS}]++", f"[{DIGITS}]"
MEASURE, UNIT = any_of(table.MEASURES), any_of(table.MEASURES | table.COUNTERS)
DAYTIME, WEEK, END = any_of(table.DAYTIMES), any_of(table.WEEK), r"(?!\w)"
MINUTES = f"(?:零{DIGIT}|[二三四五]?十{DIGIT}?)(?![{NUMERALS}])"
SEVERAL = f"(?=十|[{NUMERALS}]{{2}})"
CUE = f"{any_of(table.BEFORE_CODE)}[是为]?[：:，, ]?"
# In the first form that fits, each group is written in figures. These are read digit by digit.
CODES = (
    f"(一[七八九]{DIGIT}{{2}})年",
    rf"(?:{CUE}|(?<=\d{{3}}[，, ]))({DIGIT}{{3,20}}+)(?!{UNIT})",
    f"({DIGIT}{{3,4}}+){any_of(table.AFTER_CODE)}",
    f"(?!一二三四)({DIGIT}{{7,20}}+)",
    f"(?={DIGIT}*[零〇幺])({DIGIT}{{3,20}}+)",
)
AMOUNTS = (
    f"(百分之{N}(?:点{DIGIT}+)?)(?:[到至]((?!百){N}(?:点{DIGIT}+)?))?(?![多点到至]{N}|多)",
    f"(百分之{N})(?=[到至]百)|(百分之{N}点{DIGIT}+)",
    rf"({N})月(?:({N})|\d+)[日号]|(?<=年)({N})月|(?<=\d月)({N})[日号]",
    f"{DAYTIME}({N})点(?:({MINUTES})(?:分|(?!{UNIT}))|({DIGIT})分)",
    # Not 这一点十分重要, 一点半点 or 晚上一点都不困.
    rf"({N})点(?!十分\w)({MINUTES})(?:分|(?<!零.)(?<!一点.)(?<!一点..)(?!{UNIT}))",
    f"{DAYTIME}?({N})点(?:半(?!点)|钟|整{END}|[一三]刻)",
    rf"(?:{DAYTIME}(?!一点\w)|(?={N}点[到至]{N}点))({N})点(?:半?[到至]({N})点)?",
    f"({N}点{DIGIT}++[万亿]*)(?:(?<=[万亿])|{MEASURE}|[版折]|(?<!点零.){END})",
    f"((?=[三四五六七八九]十){N}点{DIGIT})分",
    f"(?!一[块度])({N})[块米度]({DIGIT}{{1,2}})(?:毛|{END})",
    # Not 两到三百, where the two means 200.
    f"(?!.[到至].[十百千])({N})[到至](?:{SEVERAL}|(?=.{MEASURE}))({N})",
    f"(?![一两](?!{N}))({N}){MEASURE}",
    f"(?!十分){SEVERAL}({N})[多余]?[万亿]?(?!点{N}){UNIT}",
    f"([五六七八九])点(?!{N})",
    f"([{NUMERALS}]{{3,}}+|.[万亿]|.[百千](?={END}|[多的左以]))(?!点{N})",
)
START = f"{DAYTIME}|{CUE}|{N}"
# They stand in for a numeral and a unit that are part of another word.
NUMERAL_IN_WORD, UNIT_IN_WORD = "某", "其"
NUMERIC = rf"(?:百分之?)?[{NUMERALS}点多余半]*(?:{UNIT}|刻|小时|百分点)?[多半钟]?|个.*|本书"
JOINED = rf"[{NUMERALS}{NUMERAL_IN_WORD}\d]"
AFTER_PART = rf"(?:{JOINED}|{any_of(table.BEFORE_WORDS)}|{WEEK})$"
AFTER_UNWRITTEN = f"[{NUMERALS}][点到至]$"
# Rough, as 三四百 is, or with 两 as a weight: 十两.
UNCLEAR = "[一二两三四五六七八九]{2}|.两(?![百千万亿])|^[百千万亿]|^零.|[〇幺]"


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
    words = known_words(re.sub(any_of(table.IDIOMS), hidden, text))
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
        except ValueError:
            figures = ""
        if not figures:
            return []
        edits.append((start, end, figures + "%" * found[0].startswith("百分之")))
    return edits


def _code(said: str) -> str:
    import cn2an

    return str(cn2an.cn2an(said, "direct"))


def _amount(said: str) -> str:
    """A round one keeps its 万 or 亿, as people write it. Raises ValueError."""
    import cn2an

    whole, _, decimals = said.partition("点")
    if re.fullmatch(f"零{DIGIT}", said):
        return _code(said)
    if re.search(UNCLEAR, whole):
        raise ValueError(said)
    value = cn2an.cn2an(whole, "normal")
    if said[-1] in "万亿" and "亿零" not in whole:
        return re.sub("[^万亿]+", lambda part: _amount(part[0]), said)
    return f"{value}.{_code(decimals)}" if decimals else str(value)
