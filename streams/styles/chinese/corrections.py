"""Applies a correction between like things: 周二不对周三."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from streams.engine import chinese
from streams.styles.chinese.numbers import NUMERALS, UNIT
from streams.styles.chinese.words import Edit, any_of
from streams.styles.tables import chinese as table

REACH = 20
PAUSE = "[，,、。…— ]"
# 哦不是 is 哦 and 不是.
SAID = (
    rf"(?:(?!.不[是对])(?:{any_of(table.MARKERS)})"
    rf"|{any_of(table.WEAK_MARKERS | table.BESIDE_MARKERS)})"
)
# Such as 哦不对是, with any pauses before it and in it.
MARKER = rf"(?P<opened>{PAUSE}{{0,3}})(?P<said>(?:{SAID}[，, ]{{0,2}}){{1,5}})"
NUMBER = rf"[{NUMERALS}\d]+"
KINDS = table.KINDS | {
    # 三点半, 3点20, 3:20 or 三点, but not the start of 三点五公里.
    "time": rf"{NUMBER}(?:点(?:半|钟|整|[一三]刻|{NUMBER}分|[二三四五]?十[{NUMERALS}]?|\d\d)|:\d\d"
    rf"|点(?!{NUMBER}{UNIT}))",
    "percentage": rf"百分之{NUMBER}(?:点{NUMBER})?|[\d.]+%",
    "number": rf"{NUMBER}(?:[点.,]{NUMBER})*",
}
KIND = "|".join(f"(?P<{kind}>{pattern})" for kind, pattern in KINDS.items())
NAMES = (chinese.PERSON, chinese.PLACE)
# Up to a mark, other than that of 3.5, 10:30 or 1,000.
CLAUSE = r"(?:[\w% ]|(?<=\d)[.:,](?=\d))*"


class Part(NamedTuple):
    shape: str
    """Its kind, or the character itself."""

    text: str


def find_corrections(text: str) -> Iterator[Edit]:
    done = 0
    for found in re.finditer(MARKER, text):
        start, end = found.span()
        if start < done or not _is_marker(found["said"], bool(found["opened"])):
            continue
        old = re.findall(CLAUSE, text[max(start - REACH, done) : start][::-1])[0][::-1]
        new = re.findall(CLAUSE, text[end : end + REACH])[0]
        if any(denial in old for denial in table.DENIALS):
            continue
        before, after = (_parts(each, names=bool(found["opened"])) for each in (old, new))
        spans = [(i, i + n) for i in range(len(before)) if (n := _said_again(before[i:], after))]
        if not spans:
            continue
        first, last = max(spans, key=lambda span: (span[1], -span[0]))
        wrong, rest = _text(before[first:last]), _text(before[last:])
        right = _text(after[: last - first])
        # Two things are wrong in 第一不对第二不全.
        if not found["opened"] and new.startswith(f"{right}不"):
            continue
        if not rest:
            yield start - len(wrong), end, ""
        # What followed the wrong words stays, as in 周二开会不对周三, if that is all it can mean.
        elif len(spans) == 1 and not rest.startswith("是") and not found["said"].startswith("应该"):
            yield start - len(wrong + rest), start - len(rest), right
            yield start, end + len(right), ""
        done = end + len(right)


def _is_marker(said: str, opened: bool) -> bool:
    phrases, closed = re.findall(SAID, said), not said[-1].isalnum()
    markers = [each for each in phrases if each not in table.BESIDE_MARKERS]
    if not markers or (phrases[-1] in table.WEAK_MARKERS and not closed):
        return False
    # With a comma only after it, it ends a statement. With none, 应该是 is a verb.
    return opened or len(phrases) > 1 or not (closed or said.endswith("是"))


def _said_again(old: Sequence[Part], new: Sequence[Part]) -> int:
    """How many parts of `new` repeat those of `old`, with another day, number or the like."""
    pairs = list(zip(old, new, strict=False))
    if any(a.shape != b.shape for a, b in pairs) or all(a == b for a, b in pairs):
        return 0
    rest, (wrong, right) = _text(new[len(pairs) :]), pairs[-1]
    # The units differ, or it is unclear: 五千不对六 may mean 6 or 6,000.
    if wrong.shape == "number" and (re.match(UNIT, rest) or len(right.text) == 1 < len(wrong.text)):
        return 0
    return 0 if rest.startswith(tuple(table.VERDICTS)) else len(pairs)


def _parts(clause: str, names: bool) -> list[Part]:
    parts: list[Part] = []
    tagged = chinese.tagged(clause) if names else []
    # The dictionary takes 三楼 for a name.
    named = {w: tag for w, tag in tagged if tag in NAMES and not re.match(NUMBER + UNIT, w)}
    while clause:
        found = re.match(KIND, clause)
        options = [Part(str(found.lastgroup), found[0]) if found else Part(clause[0], clause[0])]
        options += [Part(tag, name) for name, tag in named.items() if clause.startswith(name)]
        parts.append(max(options, key=lambda part: len(part.text)))
        clause = clause[len(parts[-1].text) :]
    return parts


def _text(parts: Sequence[Part]) -> str:
    return "".join(part.text for part in parts)
