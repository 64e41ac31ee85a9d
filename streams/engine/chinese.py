"""What the rules need to know of Chinese. Each dictionary is loaded only once it is needed."""

import os
import re
from collections.abc import Callable, Iterator
from functools import cache
from itertools import accumulate, pairwise

from streams.engine.text import HANGUL, STOPS

HAN = re.compile(r"[\u3007\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U0003134f]")
KANA = re.compile(r"[\u3041-\u3096\u30a1-\u30fa]")
HAN_RUN = re.compile(f"{HAN.pattern}+")
# OpenCC takes quadratic time.
_CONVERTED_AT_ONCE = re.compile(f"{HAN.pattern}{{1,200}}")
# Not the stops of Mr., U.S., an ellipsis, the 1. of a list, Node.js or 3.5.
_STOP = r"(?<!Mr|Ms|Dr|vs|\.[A-Za-z.]|[ :：]\d)(?<!Mrs)\."
_END = rf"(?:[。？！\n]|(?:[?!]|{_STOP})(?![A-Za-z0-9.=/]))"
SENTENCE = re.compile(rf'(?=.).*?(?:{_END}(?: *{_END})*["”」)）]*|\Z)', re.DOTALL)
# So few characters in an English sentence are a name, and so few words in a Chinese one a term.
LONGEST_NAME = 3
LONGEST_TERM = 4
# They lean on the word before them.
PARTICLES = frozenset("的了们吗呢吧啊")
# Taiwan and Hong Kong write these in some words only, as in 看著 and 計畫. OpenCC leaves them.
VARIANTS = str.maketrans("著瞭覆藉妳甚画衞", "着了复借你什划卫")
# The dictionary's tags.
PERSON, PLACE = "nr", "ns"


def fills(sentence: str) -> bool:
    """Whether it is Chinese or Japanese, and not another language with a name in it."""
    characters = len(HAN.findall(sentence) + KANA.findall(sentence))
    others = sum(
        word.rstrip(STOPS).isalpha() and not (HAN.search(word) or KANA.search(word))
        for word in sentence.split()
    )
    return characters > min(others, LONGEST_NAME) and not HANGUL.search(sentence)


def runs(text: str) -> Iterator[re.Match[str]]:
    """Each stretch of Chinese characters. A sentence with kana is Japanese, and has none."""
    for sentence in SENTENCE.finditer(text) if HAN.search(text) else ():
        if not KANA.search(sentence[0]):
            yield from HAN_RUN.finditer(text, *sentence.span())


def words(text: str, *, guess: bool = True) -> list[str]:
    """Joined, they give the text back. Without `guess`, an unknown word is single characters."""
    import rjieba

    # The dictionary has only Simplified words.
    ends = accumulate(map(len, rjieba.cut(simplified(text), guess)), initial=0)
    return [text[start:end] for start, end in pairwise(ends)]


def parts(word: str) -> list[str]:
    """The dictionary also has compounds, such as 政策措施."""
    for middle in range(2, len(word) - 1):
        if is_word(word[:middle]) and is_word(word[middle:]):
            return [word[:middle], *parts(word[middle:])]
    return [word]


def inside_words(text: str) -> set[int]:
    """The places where a cut would part a Chinese word, or take its particle or unit from it."""
    inside: set[int] = set()
    for run in runs(text):
        start = run.start()
        for word in words(run[0]):
            is_unit = len(word) == 1 and text[start - 1 : start].isdigit()
            leans = is_unit or (start > run.start() and simplified(word) in PARTICLES)
            inside.update(range(start + (not leans), start + len(word)))
            start += len(word)
    return inside


def tagged(text: str) -> list[tuple[str, str]]:
    """The words of Simplified text, each with its kind, such as PERSON."""
    import rjieba

    return [(word, tag[:2]) for word, tag in rjieba.tag(text)]


def is_word(text: str) -> bool:
    import rjieba

    return bool(rjieba.has_word(simplified(text)))


def simplified(text: str) -> str:
    """Each character keeps its place. It would change Japanese too."""
    return _converted(text, "t2s")


def traditional(text: str) -> str:
    """OpenCC knows words by their Simplified form, and would make 萬裡 of 萬里."""
    simple = simplified(text)
    choices = zip(text, simple, _converted(simple, "s2tw"), strict=True)
    return "".join(new if old == plain else old for old, plain, new in choices)


def folded(text: str) -> str:
    """For searching. One character at a time, so that a query folds as it does in any sentence."""
    return HAN.sub(lambda found: simplified(found[0]), text).translate(VARIANTS)


@cache
def readings(character: str) -> tuple[str, ...]:
    """In pinyin, with tones, the usual one first."""
    # Its phrases, which only choose among a character's readings, would take 40 MB.
    os.environ.setdefault("PYPINYIN_NO_PHRASES", "1")
    import pypinyin

    return tuple(pypinyin.pinyin(character, heteronym=True)[0])


def _converted(text: str, conversion: str) -> str:
    def convert(run: re.Match[str]) -> str:
        return new if len(new := _converter(conversion)(run[0])) == len(run[0]) else run[0]

    return _CONVERTED_AT_ONCE.sub(convert, text)


@cache
def _converter(conversion: str) -> Callable[[str], str]:
    import opencc

    convert: Callable[[str], str] = opencc.OpenCC(conversion).convert
    return convert
