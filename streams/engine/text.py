import re
import unicodedata
from collections.abc import Iterable

# Chinese and Japanese characters, with their punctuation and full-width forms.
UNSPACED = re.compile(r"[\u3000-\u30ff\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\uff00-\uffef]")
STOPS, WIDE_STOPS = ",.?!:;", "，。？！：；"
# These hold their own space.
SPACED_MARKS = (*WIDE_STOPS, "、")
HANGUL = re.compile(r"[\uac00-\ud7a3]")


def join(texts: Iterable[str]) -> str:
    """Joins segments with a space, except in scripts that are written without."""
    pieces: list[str] = []
    for text in filter(None, texts):
        if pieces and not _unspaced(pieces[-1], text):
            pieces.append(" ")
        pieces.append(text)
    return "".join(pieces)


def continuing(previous: str, text: str) -> str:
    """The text, with the space that parts it from the previous one."""
    return join([previous, text]).removeprefix(previous)


def letters(text: str) -> str:
    """What is left when letter case, spaces and punctuation don't count."""
    return "".join(filter(str.isalnum, text)).lower()


def without_controls(line: str) -> str:
    """Joiners stay, since Persian and Indic scripts spell with them."""
    return "".join(c for c in line if unicodedata.category(c) not in ("Cc", "Cs"))


def one_line(text: str) -> str:
    return " ".join(text.split())


def clean_text(text: str) -> str:
    """Keeps the lines, and drops what would steer a terminal or can't be encoded."""
    return "\n".join(without_controls(line.expandtabs(4)) for line in text.splitlines()).strip()


def clean_line(text: str) -> str:
    return one_line(clean_text(text))


def _unspaced(before: str, after: str) -> bool:
    # Text that was stored or typed may end in an ASCII mark, which says nothing of the script.
    between = UNSPACED.match(before.rstrip(",.!?")[-1:]) and UNSPACED.match(after)
    return bool(between) or before.endswith(SPACED_MARKS)
