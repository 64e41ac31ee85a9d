from contextlib import closing
from dataclasses import asdict

import pytest

from dictation.desktop.typist import NotTyped
from dictation.desktop.wayland import remote_desktop, toggle_shortcut
from dictation.desktop.wayland.layouts import possible_layouts
from dictation.desktop.wayland.portal_hotkey import NO_TOGGLE
from tests.support.hex import ROOT
from tests.support.portal_desktops import F9, Gnome
from tests.support.portal_typing import (
    FOREIGN,
    PLAIN,
    Entry,
    Foot,
    Owner,
    TypingRules,
    clipboard,
    running,
)
from tests.support.sockets import Socket
from tests.support.speech import say
from tests.support.visitor import Visitor

SOURCES = "gsettings", "set", "org.gnome.desktop.input-sources", "sources"


@pytest.fixture(scope="module")
def desktop():
    with running(Gnome) as desktop:
        yield desktop


class TestGnome(TypingRules):
    def test_an_open_dialog_and_a_refusal_are_told_truly(self, desktop, monkeypatch):
        monkeypatch.setattr(remote_desktop, "RESTORE_SECONDS", 0)
        with closing(Owner(desktop)) as owner:
            aim = owner.run(owner.typist.snapshot())
            with pytest.raises(NotTyped, match="not yet been asked"):
                owner.run(owner.typist.type("from a device", aim))
            with pytest.raises(NotTyped, match="is asking"):
                owner.run(owner.typist.enter(PLAIN, aim))
            assert owner.problems() == [remote_desktop.UNANSWERED]
            desktop.answer(allow=False)
            desktop.wait(lambda: owner.problems() == [remote_desktop.REFUSED])
            with pytest.raises(NotTyped, match="was not given"):
                owner.run(owner.typist.enter(PLAIN, aim))
            assert owner.run(owner.typist.copy(PLAIN))
            assert clipboard(desktop) == PLAIN

    def test_a_terminal_gets_its_own_keys_for_pasting(self, desktop, owner):
        """Not on KDE, whose virtual screen has a size that crashes foot."""
        window = Foot(desktop)
        owner.enter(FOREIGN, window)
        owner.run(owner.typist.erase(1, owner.aim(window)))
        desktop.wait(lambda: window.text == f"{FOREIGN}\x7f")

    def test_two_layouts_that_differ(self, desktop, owner):
        def keys_for(text):
            return possible_layouts("GNOME") and all(
                text in each.chords for each in possible_layouts("GNOME")
            )

        try:
            desktop.run(*SOURCES, "[('xkb', 'de'), ('xkb', 'fr')]")
            desktop.wait(lambda: keys_for("§"))
            window = Entry(desktop)
            owner.run(owner.typist.type("Lazy quiz § 5 @ Max", owner.aim(window)))
            desktop.wait(lambda: window.text == "Lazy quiz § 5 @ Max")
        finally:
            desktop.run(*SOURCES, "[('xkb', 'us')]")
            desktop.wait(lambda: not keys_for("§"))


def test_the_toggle_shortcut_dictates_under_a_notification(desktop, scripted, sound):
    def taken_by_gnome():
        """It grabs the key a moment after it starts. Until then, the window gets it."""
        marks, presses = window.raw.count("."), window.raw.count("~")
        desktop.press(F9)
        desktop.press(ord("."))
        desktop.wait(lambda: window.raw.count(".") > marks)
        return window.raw.count("~") == presses

    with desktop.temporarily():
        notifications = "/usr/share/gnome-shell/org.gnome.Shell.Notifications"
        desktop.serve("org.freedesktop.Notifications", "gjs", notifications)
        app = scripted(**desktop.environment, PULSE_SERVER=sound.environment["PULSE_SERVER"])
        app.start("--no-browser", command="start").set(devices__allow_typing="on")
        desktop.answer(allow=True)
        desktop.wait(lambda: app.control("problems").json == [asdict(NO_TOGGLE)])
        owner = Visitor(app).sign_in()
        form = {"csrfmiddlewaretoken": owner.csrf("/dashboard/"), "desktop": "add"}
        assert b"Press <kbd>F9</kbd>" in owner.request("/dashboard/dictation/hotkeys/", form).body
        assert b"press <kbd>F9</kbd>" in owner.request("/dashboard/readiness/").body
        desktop.spawn("env", f"PYTHONPATH={ROOT}", "/usr/libexec/gsd-media-keys")
        window = Foot(desktop)
        desktop.wait(taken_by_gnome)
        desktop.wait(sound.recordings)
        sound.play(say()[:24000])
        desktop.press(F9)
        desktop.wait(lambda: "scripted words" in window.text.lower())
        assert app.control("problems").json == []
        # Foot is not on the accessibility bus.
        with Socket(app, app.add_device("audio,insert")) as socket:
            assert socket.op("start", deliver="insert").error() == ("no_target", None)
        assert app("shortcut", "remove") == "The shortcut is removed."


def test_the_owners_other_shortcuts_are_kept(desktop):
    theirs = toggle_shortcut.PATH.replace("hexsite", "custom0")
    schema = toggle_shortcut.OURS.replace(toggle_shortcut.PATH, theirs)
    desktop.run("gsettings", "set", *toggle_shortcut.LIST, [theirs])
    desktop.run("gsettings", "set", schema, "binding", "<Primary><Alt>d")
    with pytest.raises(toggle_shortcut.ShortcutError, match="Choose another hotkey"):
        toggle_shortcut.add("alt+ctrl+d")
    assert [toggle_shortcut.add(keys) for keys in ("f7", "ctrl+alt+e")] == ["F7", "Ctrl+Alt+E"]
    listed = "gsettings", "get", *toggle_shortcut.LIST
    assert desktop.run(*listed) == str([theirs, toggle_shortcut.PATH])
    assert [toggle_shortcut.remove(), toggle_shortcut.remove()] == [True, False]
    assert desktop.run(*listed) == str([theirs])
