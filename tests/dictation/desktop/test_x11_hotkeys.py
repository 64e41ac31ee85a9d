"""Combinations and buttons on a real X server."""

import pytest

from dictation.desktop.interface import Key
from dictation.desktop.platforms import open_desktop
from dictation.desktop.x11.hotkey import X11Hotkey
from tests.support.desktop import pause
from tests.support.hex import eventually

# By keycode, since xdotool presses more keys than a name stands for.
CTRL, ALT, SUPER, SPACE, NUM_LOCK = "37", "64", "133", "65", "77"
HOLD = "keydown", CTRL, "keydown", ALT, "keydown", SPACE
LET_GO = "keyup", SPACE, "keyup", ALT, "keyup", CTRL


@pytest.fixture
def desktop(screen, monkeypatch):
    monkeypatch.delenv("WAYLAND_DISPLAY", raising=False)
    for name, value in screen.environment.items():
        monkeypatch.setenv(name, value)
    parts = open_desktop()
    yield parts
    screen.key(*LET_GO)
    for part in vars(parts).values():
        part.close()


def test_a_combinations_key_never_reaches_the_app(screen, desktop):
    terminal, seen = screen.terminal(), []
    desktop.hotkey.watch("ctrl+alt+space", seen.append)
    screen.key("key", NUM_LOCK, *HOLD, "keyup", CTRL, "keyup", ALT)
    # Long enough for the key to repeat.
    pause(0.9)
    assert desktop.typing.modifiers_held()
    assert seen == [Key.OTHER_DOWN, Key.HOTKEY_DOWN]
    screen.key("keyup", SPACE, "key", NUM_LOCK, "a", SPACE)
    eventually(lambda: seen[2:] == [Key.HOTKEY_UP, *[Key.OTHER_DOWN] * 3])
    assert not desktop.typing.modifiers_held()
    desktop.hotkey.watch(None, seen.append)
    screen.key(*HOLD, *LET_GO)
    # The last is what xterm makes of the combination, once it is no hotkey.
    assert terminal.all_text() == "a \x80"


def test_modifiers_alone_and_a_mouse_button(screen, desktop):
    seen = []
    desktop.hotkey.watch("ctrl+super", seen.append, "mouse_back")
    screen.key("keydown", SUPER, "key", CTRL, "keyup", SUPER, "click", "4", "click", "8")
    expected = [Key.HOTKEY_DOWN, Key.HOTKEY_UP, Key.SECOND_DOWN, Key.SECOND_UP]
    eventually(lambda: seen == expected)
    assert desktop.hotkey.problems() == []


@pytest.mark.parametrize("hotkey", ["ctrl+alt+d", "mouse_forward"])
def test_a_hotkey_that_another_app_has_is_reported(desktop, hotkey):
    other = X11Hotkey()
    other.watch(hotkey, print)
    desktop.hotkey.watch(hotkey, print)
    other.close()
    assert ["Another app" in problem.what for problem in desktop.hotkey.problems()] == [True]


def test_a_password_field_is_known_while_the_combination_is_held(screen, desktop):
    screen.spawn("zenity", "--password", "--title=Secret")
    screen.focus("Secret")
    eventually(desktop.focus.secure)
    desktop.hotkey.watch("ctrl+alt+space", print)
    screen.key(*HOLD)
    # For the app to say that it lost the keyboard.
    pause(0.5)
    assert desktop.focus.secure()
    screen.key(*LET_GO)
    screen.terminal()
    eventually(lambda: not desktop.focus.secure())
    pause(0.3)
    screen.key(*HOLD)
    eventually(desktop.hotkey.grabbed_at)
    assert not desktop.focus.secure()
