"""The owner's text is offered on the clipboard when it can't be typed."""

import asyncio
import sys

import pytest

from dictation import delivery
from dictation.desktop.interface import DesktopError, Field, Part, Parts, Target
from dictation.desktop.typist import FocusSnapshot, NotTyped, Typist
from dictation.desktop.x11.clipboard import X11Clipboard
from dictation.writing import style_for
from streams.engine.events import Final

TEXT = "Où est 中文?"
MOVED = "Not typed. Another window came to the front."


class Clipboard(Part):
    text = "before"

    def copy(self, text):
        self.text = text


class BrokenClipboard(Part):
    def copy(self, text):
        raise DesktopError("The clipboard did not take the text.")


class Elsewhere(Part):
    """Another window is in front than the one that was dictated to."""

    piece_length, password = 5, False

    def front(self):
        return Target("mail", 2)

    def secure(self):
        return self.password

    def field(self):
        return Field()

    def modifiers_held(self):
        return False


@pytest.fixture
def dictate(monkeypatch):
    async def save(entry):
        return True

    async def run(clipboard, password_before=False, password_after=False, device=False):
        desktop = Elsewhere()
        desktop.password = password_after
        typist = Typist(Parts(desktop, desktop, desktop, clipboard))
        aim = FocusSnapshot(Target("gedit", 1), password_before)
        try:
            if device:
                return await typist.type(TEXT, aim)
            final, style = Final(TEXT, (), 0), style_for("", "verbatim")
            return await delivery.Delivery(typist, tuple).deliver(final, aim, style, "fr", "")
        finally:
            await typist.close()

    monkeypatch.setattr(delivery, "_save", save)
    return lambda *arguments, **options: asyncio.run(run(*arguments, **options))


def test_it_is_offered_and_the_owner_is_told(dictate):
    said = dictate(clipboard := Clipboard())
    assert (said, clipboard.text) == (f"{MOVED} The text is on the clipboard and in History.", TEXT)


def test_a_clipboard_that_fails_is_not_promised(dictate):
    assert dictate(BrokenClipboard()) == f"{MOVED} The text is in History."


@pytest.mark.parametrize("when", ["password_before", "password_after"])
def test_what_may_be_a_password_is_not_offered(dictate, when):
    said = dictate(clipboard := Clipboard(), **{when: True})
    assert (said, clipboard.text) == ("Not typed. A password field has the focus.", "before")


def test_a_devices_text_is_not_offered(dictate):
    with pytest.raises(NotTyped):
        dictate(clipboard := Clipboard(), device=True)
    assert clipboard.text == "before"


def test_an_x11_app_pastes_it(screen, monkeypatch):
    monkeypatch.setenv("DISPLAY", screen.environment["DISPLAY"])
    for text in "replaced", TEXT:
        X11Clipboard().copy(text)
    paste = "import tkinter; print(tkinter.Tk().clipboard_get())"
    assert screen.run(sys.executable, "-c", paste) == TEXT


def test_a_missing_display_is_an_error(monkeypatch):
    monkeypatch.setenv("DISPLAY", "")
    with pytest.raises(DesktopError):
        X11Clipboard().copy(TEXT)
