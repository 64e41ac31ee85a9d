"""Makes the marks of a Chinese sentence full-width, with no space beside them."""

import re
from collections.abc import Iterator

from streams.engine import chinese
from streams.styles.chinese.words import HAN, Edit
from streams.styles.tokens import ASCII_STOPS, WIDE_STOPS

WIDE = str.maketrans(ASCII_STOPS, WIDE_STOPS)
# Not those of "Hello, world", .NET, 3.5 or an ellipsis.
NARROW = (
    rf"(?<=[{HAN}”’）》])(?:[,;:?!]+|\.(?![.a-zA-Z\d])) *"
    rf"|(?<=[a-zA-Z\d%])(?:[,;:?!]+ *(?=[{HAN}]|\n|$)|\.(?=[{HAN}]|\n|$))"
    rf"|(?<=[{WIDE_STOPS}、）》]) +|(?<=[{HAN}][…—]{{2}}) +|(?<=[{HAN}]”) +(?=[{HAN}])"
    rf"|(?<=[{HAN}]) +(?=[“（《])"
)


def find_narrow_marks(text: str) -> Iterator[Edit]:
    # A lone word may be quoted in another language.
    if len(chinese.HAN.findall(text)) > 2 or re.search(f"[{WIDE_STOPS}]", text):
        for found in re.finditer(NARROW, text):
            yield found.start(), found.end(), found[0].strip().translate(WIDE)
