"""Drops 嗯 and 呃, with the commas that the model put around them."""

import re
from collections.abc import Iterator

from streams.styles.chinese.words import OPENING, Edit, any_of
from streams.styles.tables.chinese import AFTER_MEANT_FILLER, CHINESE, LEADING

PAUSE = r"(?:[，,、… ]|\.{3})"
# One that is also a word, as in 金额, must stand alone.
FILLER = (
    rf"(?:{any_of(CHINESE.fillers)}"
    rf"|(?<!\w)(?<!\d )(?i:{any_of(CHINESE.fillers_with_meaning)})+(?=[，,…]))"
)
FILLERS = rf"(?P<before>[，,]? ?)(?P<said>{FILLER}(?:{PAUSE}{{0,4}}{FILLER})*)(?P<after>{PAUSE}*)"


def find_fillers(text: str) -> Iterator[Edit]:
    for found in re.finditer(FILLERS, text):
        start, end = found.span()
        last, following = text[start - 1 : start], text[end : end + 1]
        is_part = not found["after"] and text.startswith(tuple(AFTER_MEANT_FILLER), end)
        # As a whole sentence or a whole quote, it is an answer.
        goes_on = following.isalnum() or following in (*OPENING, "[")
        if is_part or not (goes_on or (last.isalnum() and found["before"])):
            continue
        if not goes_on or text.endswith(tuple(LEADING), 0, start):
            yield start, end, " " * (goes_on and following.isascii() and found[0].endswith(" "))
        elif last.isalnum() and not found["before"]:
            yield start, found.end("said"), ""
        else:
            yield found.start("said"), end, ""
