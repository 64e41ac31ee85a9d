"""Chinese and Japanese as they are written, whichever way a model spells them."""

import re

from streams.engine import languages
from streams.engine.chinese import HAN, KANA, converted

# Models drift between the two Chinese scripts.
SCRIPT_CONVERSIONS = {"zh": "t2s", languages.TRADITIONAL_CHINESE: "s2t"}
FULL_WIDTH = dict(zip(",.?!:;()", "，。？！：；（）", strict=True))
# Stands for a space that is left out, so that the other characters keep their places.
GONE = "\0"

_OWN = f"(?:{HAN.pattern}|{KANA.pattern}|[ー々])"
_SENTENCE = re.compile(r".+?(?:[。？！]|[.?!](?![A-Za-z0-9.])|\Z)", re.DOTALL)
# Not the marks of Node.js, 3.5, 1,000, 10:30, https:// or an ellipsis.
_MARK = re.compile(r"(?<!\.)[,.?!:;](?![./])(?:(?![A-Za-z0-9])|(?<![A-Za-z0-9].)(?<! \.))")
_BRACKETS = re.compile(rf"\([^()]*{_OWN}[^()]*\)")
_BESIDE_LATIN = re.compile(r"[A-Za-z]\W+[A-Za-z]")
_SPACE_AT_MARK = re.compile("(?<=[，。？！：；、（）]) +| +(?=[，。？！：；、（）])")


def written(text: str, language: str | None) -> str:
    return aligned(text, language).replace(GONE, "")


def aligned(text: str, language: str | None) -> str:
    """As long as the text, with GONE in place of the spaces that full-width marks include."""
    if not re.search(_OWN, text):
        return text
    sentences = "".join(_sentence(each, language) for each in _SENTENCE.findall(text))
    return _SPACE_AT_MARK.sub(lambda space: GONE * len(space[0]), sentences)


def _sentence(text: str, language: str | None) -> str:
    if not re.search(_OWN, text):
        return text
    japanese = language == "ja" or bool(KANA.search(text))
    if language in SCRIPT_CONVERSIONS and not japanese:
        text = converted(text, SCRIPT_CONVERSIONS[language])
    marks = FULL_WIDTH | {",": "、"} if japanese else FULL_WIDTH

    def widened(mark: re.Match[str]) -> str:
        in_english = _BESIDE_LATIN.match(text, max(mark.start() - 1, 0))
        return mark[0] if in_english else marks[mark[0]]

    return _BRACKETS.sub(lambda found: f"（{found[0][1:-1]}）", _MARK.sub(widened, text))
