from contextlib import closing

import pytest
from jeepney import DBusAddress

from dictation.desktop.interface import Key
from dictation.desktop.wayland import portal_hotkey
from tests.support.portal_desktops import ALT, CONTROL, F9, SPACE, Kde
from tests.support.portal_typing import Entry, TypingRules, running

LAYOUTS = DBusAddress("/Layouts", "org.kde.KWin", "org.kde.KeyboardLayouts")


@pytest.fixture(scope="module")
def desktop():
    with running(Kde) as desktop:
        yield desktop


class TestKde(TypingRules):
    def test_a_device_types_with_the_layout_in_use(self, desktop, owner):
        window, text = Entry(desktop), "Größe: 5 € @ Lazy"
        try:
            desktop.call(LAYOUTS, "setLayout", "u", 1)
            owner.run(owner.typist.type(text, owner.aim(window)))
            desktop.wait(lambda: window.text == text)
        finally:
            desktop.call(LAYOUTS, "setLayout", "u", 0)


def test_the_hotkeys_are_held_through_the_portal(desktop):
    keys = []
    with closing(portal_hotkey.PortalHotkey("KDE")) as hotkey:
        hotkey.watch("right_ctrl", keys.append, "ctrl+alt+space")
        desktop.wait(lambda: hotkey.triggers() == ["F9", "Ctrl+Alt+Space"])
        desktop.key(F9, True)
        desktop.wait(lambda: keys == [Key.HOTKEY_DOWN])
        desktop.key(F9, False)
        desktop.press(CONTROL, ALT, SPACE)
        desktop.wait(lambda: keys[1:] == [Key.HOTKEY_UP, Key.SECOND_DOWN, Key.SECOND_UP])
        # KWin's own window menu has these keys.
        hotkey.watch("alt+f3", keys.append)
        desktop.wait(lambda: hotkey.problems() == [portal_hotkey.NO_KEYS])
        assert hotkey.triggers() == []
