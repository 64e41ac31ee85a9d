"""Chinese and Japanese as they are written, whichever way a model spells them."""

import re
from itertools import groupby

from streams.engine import chinese, languages
from streams.engine.text import HANGUL, STOPS, UNSPACED, WIDE_STOPS

# Stands for a character that is left out, so that the others keep their places.
GONE = "\0"

_WIDE = dict(zip(STOPS, WIDE_STOPS, strict=True))
# With the marks inside it: Node.js, 3.5, 1,000, 10:30 or a URL.
_WORD = r"(?>[A-Za-z0-9](?:[!#$&-~]*[A-Za-z0-9])?)"
_NEXT_WORD = rf"(?:(?:(?<!\d)[,.:;])? +{_WORD})"
_KEPT = (
    rf"(?<=[\"“]){_WORD}{_NEXT_WORD}*+[.?!]+(?=[\"”])",  # 他说"Thank you."
    rf"{_WORD}{_NEXT_WORD}{{{chinese.LONGEST_TERM},}}+[.?!]+(?=\W*$)",  # 好 I will see you there.
    r"(?:[A-Za-z]\.){2,}+(?=.)(?![A-Za-z])",  # U.S.的
    r"(?<!\w)\d\.(?= ?[^\W\d])",  # 1. 打开
    rf"{_WORD}{_NEXT_WORD}*+",  # Hello, world
    r"\.(?:[A-Za-z/]|\.(?!\.))|[:!][/\\=]",  # .NET, ../ and !=
)
_MARK = re.compile(rf"{'|'.join(_KEPT)}|(?P<ellipsis>\.{{3,}})|(?P<stop>[{STOPS}])")
# Quotes and brackets, but not those of print(x).
_PAIR = re.compile(r'"[^"\n]*"|\((?:(?<![A-Za-z0-9]\()|(?![ -~]))[^()\n]*\)')
_OWN, _SPACED = UNSPACED.pattern, f"[{WIDE_STOPS}、（）《》「」]"
_SPACE_AT_MARK = re.compile(
    rf"(?<={_SPACED}) +|(?<! ) +(?={_SPACED})|(?<={_OWN}) +(?=[“…])|(?<=[”…—\0]) +(?={_OWN})"
)


def written(text: str, language: str | None) -> str:
    return aligned(text, language).replace(GONE, "")


def aligned(text: str, language: str | None) -> str:
    """As long as the text, with GONE in place of the spaces that full-width marks include."""
    if not UNSPACED.search(text):
        return text
    passages: list[str] = []
    for is_own, run in groupby(chinese.SENTENCE.findall(_in_script(text, language)), chinese.fills):
        if is_own:
            passages.append(_with_pairs("".join(_with_stops(s, language) for s in run), language))
        else:
            passages += run
    return _SPACE_AT_MARK.sub(lambda space: GONE * len(space[0]), "".join(passages))


def _in_script(text: str, language: str | None) -> str:
    """Models drift between the two. Beside kana, even a sentence without any may be Japanese."""
    if chinese.KANA.search(text) or HANGUL.search(text):
        return text
    if language == languages.TRADITIONAL_CHINESE:
        return chinese.traditional(text)
    return chinese.simplified(text) if language == "zh" else text


def _with_stops(sentence: str, language: str | None) -> str:
    wide = _WIDE | {",": "、"} if _is_japanese(sentence, language) else _WIDE

    def widened(found: re.Match[str]) -> str:
        if found["ellipsis"]:
            return "……".ljust(len(found[0]), GONE)
        return wide.get(found["stop"], found[0])

    return _MARK.sub(widened, sentence)


def _with_pairs(passage: str, language: str | None) -> str:
    pairs = {"(": "（）", '"': "「」" if _is_japanese(passage, language) else "“”"}

    def widened(found: re.Match[str]) -> str:
        marks = pairs[found[0][0]]
        return marks[0] + _PAIR.sub(widened, found[0][1:-1]) + marks[1]

    return _PAIR.sub(widened, passage)


def _is_japanese(text: str, language: str | None) -> bool:
    return language == "ja" or bool(chinese.KANA.search(text))
