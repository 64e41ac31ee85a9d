import pytest

from common.errors import OwnerError
from common.text_files import text_of

TEXT = "Zoë pays 5 €.\r\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be"])
def test_a_byte_order_mark_tells_the_encoding_and_is_dropped(encoding):
    assert text_of(f"\ufeff{TEXT}".encode(encoding)) == text_of(TEXT.encode()) == TEXT


@pytest.mark.parametrize("content", [TEXT.encode("cp1252"), TEXT.encode("utf-16")[:-1]])
def test_nothing_else_is_guessed_at(content):
    with pytest.raises(OwnerError, match="not UTF-8"):
        text_of(content)
