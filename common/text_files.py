"""Turns a file's bytes into text."""

import webencodings

from common.errors import OwnerError


def text_of(content: bytes, errors: str = "strict") -> str:
    """UTF-8, or UTF-16 with its byte order mark. A guess at any other could misspell words."""
    try:
        return str(webencodings.decode(content, "utf-8", errors)[0])
    except UnicodeDecodeError:
        raise OwnerError("The file is not UTF-8 text. Save it as UTF-8.") from None
