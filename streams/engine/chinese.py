"""What the rules need to know of Chinese. Each dictionary is loaded only once it is needed."""

import os
import re
from collections.abc import Callable, Iterator
from functools import cache
from itertools import accumulate, pairwise

HAN = re.compile(r"[\u3007\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U0003134f]")
KANA = re.compile(r"[\u3041-\u3096\u30a1-\u30fa]")
HAN_RUN = re.compile(f"{HAN.pattern}+")
SENTENCE = re.compile(r"[^.!?。！？\n]+")
# They lean on the word before them.
PARTICLES = frozenset("的了们吗呢吧啊")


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


def tagged(text: str) -> list[tuple[str, bool]]:
    """The words of Simplified text, each with whether it looks like a person's name."""
    import rjieba

    return [(word, tag.startswith("nr")) for word, tag in rjieba.tag(text)]


def is_word(text: str) -> bool:
    import rjieba

    return bool(rjieba.has_word(simplified(text)))


def simplified(text: str) -> str:
    """For comparing, not for showing: it would change Japanese too."""
    return converted(text, "t2s")


def converted(text: str, conversion: str) -> str:
    """By one of OpenCC's conversions. Each character keeps its place."""

    def convert(run: re.Match[str]) -> str:
        return new if len(new := _converter(conversion)(run[0])) == len(run[0]) else run[0]

    return HAN_RUN.sub(convert, text)


@cache
def readings(character: str) -> tuple[str, ...]:
    """In pinyin, with tones, the usual one first."""
    # Its phrases, which only choose among a character's readings, would take 40 MB.
    os.environ.setdefault("PYPINYIN_NO_PHRASES", "1")
    import pypinyin

    return tuple(pypinyin.pinyin(character, heteronym=True)[0])


@cache
def _converter(conversion: str) -> Callable[[str], str]:
    import opencc

    convert: Callable[[str], str] = opencc.OpenCC(conversion).convert
    return convert
