"""Turns a file's bytes into text."""

from collections.abc import Iterator
from io import BufferedReader, TextIOWrapper

import webencodings

from common.errors import OwnerError

NOT_TEXT = "The file is not UTF-8 text. Save it as UTF-8."


def text_of(content: bytes, errors: str = "strict") -> str:
    """UTF-8, or UTF-16 with its byte order mark. A guess at any other could misspell words."""
    try:
        return str(webencodings.decode(content, "utf-8", errors)[0])
    except UnicodeDecodeError:
        raise OwnerError(NOT_TEXT) from None


def lines_of(stream: BufferedReader) -> Iterator[str]:
    """Decoded as by `text_of`, each as soon as it has come."""
    # The library's own stream decoder would hold back a first line of under three bytes.
    _, encoding = webencodings.decode(stream.peek(), "utf-8")
    try:
        for line in TextIOWrapper(stream, encoding.name):
            yield line.removeprefix("\ufeff").removesuffix("\n")
    except UnicodeDecodeError:
        raise OwnerError(NOT_TEXT) from None
