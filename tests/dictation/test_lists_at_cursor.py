import asyncio

import pytest

from dictation.cursor import Cursor, Text
from dictation.desktop.interface import Target
from streams.styles.style import Style
from tests.dictation.test_cursor import made, typist_of

LIST = "1. Eat.\n2. Rest."


@pytest.mark.parametrize(
    ("app", "before", "text"),
    [
        ("gedit", "", LIST),
        ("gedit", "To do:\n", f"To do:\n{LIST}"),
        ("gedit", "To do:", f"To do:\n{LIST}"),
        ("XTerm", "To do:", "To do: 1. Eat. 2. Rest."),
        ("odd", "To do:", "To do: 1. Eat. 2. Rest."),
    ],
)
def test_a_list_starts_a_line_where_that_is_safe(app, before, text):
    async def write():
        typist = typist_of(desktop)
        await Cursor(typist, tuple).write(Text(LIST, Style.PROSE), await typist.snapshot())

    desktop = made(target=Target(app, 1), readable=True, text=before)
    asyncio.run(write())
    assert desktop.text == text
