"""The GlobalShortcuts portal as GNOME 48 has it, and notifications, against stand-ins."""

import subprocess
import tempfile
import threading
from contextlib import suppress

import pytest
from jeepney import (
    DBusAddress,
    HeaderFields,
    MessageType,
    new_error,
    new_method_return,
    new_signal,
)
from jeepney.bus_messages import message_bus
from jeepney.io.blocking import open_dbus_connection

from dictation.desktop.combination import parse
from dictation.desktop.indicator.parent import Indicator
from dictation.desktop.interface import Key
from dictation.desktop.wayland import portal, portal_hotkey, shortcuts
from tests.support.desktop import Programs
from tests.support.hex import eventually
from tests.support.portal_desktops import BUS

SESSION = f"{portal.PATH}/session/stand_in"


class Service:
    """Answers each call with its method of that name."""

    def __init__(self, address, name):
        self.bus, self.calls = open_dbus_connection(address), []
        self.bus.send_and_get_reply(message_bus.RequestName(name))
        threading.Thread(target=self._serve, daemon=True).start()

    def _serve(self):
        with suppress(OSError), self.bus:
            while call := self.bus.receive():
                if call.header.message_type is MessageType.method_call:
                    self.calls.append(method := call.header.fields[HeaderFields.member])
                    self.bus.send(getattr(self, method)(call, *call.body))


class GnomePortal(Service):
    def __init__(self, address, applications):
        self.applications, self.app, self.answer, self.keys = applications, "", 0, None
        super().__init__(address, portal.NAME)

    def Get(self, call, interface, name):
        return new_method_return(call, "v", (("u", 1),))

    def Register(self, call, app, options):
        if (self.applications / f"{app}.desktop").exists():
            self.app = app
        return new_method_return(call)

    def CreateSession(self, call, options):
        if not self.app:
            return new_error(call, "org.freedesktop.portal.Error.NotAllowed")
        return self._respond(call, 0, {"session_handle": ("s", SESSION)})

    def BindShortcuts(self, call, session, wanted, parent, options):
        self.preferred = {name: details["preferred_trigger"][1] for name, details in wanted}
        return self._respond(call, self.answer, {"shortcuts": ("a(sa{sv})", self.described())})

    def Close(self, call):
        return new_method_return(call)

    def described(self):
        return [
            (name, {"trigger_description": ("s", self.keys or f"Press {preferred}")})
            for name, preferred in self.preferred.items()
        ]

    def tell(self, signal, signature, *values, session=SESSION):
        self.bus.send(
            new_signal(portal.at("GlobalShortcuts"), signal, f"o{signature}", (session, *values))
        )

    def _respond(self, call, answer, results):
        sender = call.header.fields[HeaderFields.sender][1:].replace(".", "_")
        path = f"{portal.PATH}/request/{sender}/{call.body[-1]['handle_token'][1]}"
        if answer is not None:
            request = DBusAddress(path, interface="org.freedesktop.portal.Request")
            self.bus.send(new_signal(request, "Response", "ua{sv}", (answer, results)))
        return new_method_return(call, "o", (path,))


class Notifications(Service):
    def __init__(self, address):
        self.shown = []
        super().__init__(address, "org.freedesktop.Notifications")

    def GetCapabilities(self, call):
        return new_method_return(call, "as", (["body-markup"],))

    def Notify(self, call, app, replaces, icon, summary, body, *rest):
        self.shown.append((replaces, summary, body))
        return new_method_return(call, "u", (7,))

    def CloseNotification(self, call, number):
        self.shown.append(number)
        return new_method_return(call)


@pytest.fixture
def bus(monkeypatch):
    """It can start no service, so none of this computer's can answer."""
    with tempfile.TemporaryDirectory() as folder, Programs(folder) as programs:
        (config := programs.folder / "bus.conf").write_text(BUS.format(folder=folder))
        options = f"--config-file={config}", "--print-address"
        daemon = programs.spawn("dbus-daemon", *options, stdout=subprocess.PIPE)
        address = daemon.stdout.readline().decode().strip()
        monkeypatch.setenv("DBUS_SESSION_BUS_ADDRESS", address)
        monkeypatch.delenv("XDG_CURRENT_DESKTOP", raising=False)
        yield address


@pytest.fixture
def gnome(bus, monkeypatch, tmp_path):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    monkeypatch.setattr(portal_hotkey, "RETRY_SECONDS", 0)
    monkeypatch.setattr(portal, "NOTICE_SECONDS", 0)
    return GnomePortal(bus, tmp_path / "applications")


@pytest.fixture
def hotkey(bus):
    yield (hotkey := portal_hotkey.PortalHotkey("GNOME"))
    hotkey.close()


@pytest.mark.parametrize(
    ("chosen", "asked"),
    [
        (("right_ctrl", "mouse_back"), ["F9", "F8"]),
        (("ctrl+super", "f9"), ["F8", "F9"]),
        (("super+ctrl+enter", "scroll_lock"), ["CTRL+LOGO+Return", "Scroll_Lock"]),
        (("alt+shift+f", "f12"), ["ALT+SHIFT+f", "F12"]),
    ],
)
def test_what_is_no_shortcut_gets_a_stand_in(chosen, asked):
    assert [shortcuts.portal_trigger(each) for each in shortcuts.bindable(chosen)] == asked


def test_gnomes_keys_are_written_and_read():
    assert shortcuts.gnome_accelerator(parse("alt+ctrl+space")) == "<Ctrl><Alt>space"
    assert shortcuts.readable("Press <ctrl><alt>space") == "Ctrl+Alt+Space"


def test_a_held_shortcut_goes_down_once_and_comes_up(gnome, hotkey):
    keys = []
    hotkey.watch("right_ctrl", keys.append, "ctrl+alt+space")
    eventually(lambda: hotkey.problems() == [])
    first, second = gnome.preferred
    gnome.tell("Activated", "sta{sv}", second, 0, {}, session=f"{SESSION}_of_another_app")
    for signal, name in [("Activated", first)] * 3 + [
        ("Deactivated", first),
        ("Activated", second),
    ]:
        gnome.tell(signal, "sta{sv}", name, 0, {})
    eventually(lambda: Key.SECOND_DOWN in keys)
    hotkey.watch(None, keys.append)
    assert keys == [Key.HOTKEY_DOWN, Key.HOTKEY_UP, Key.SECOND_DOWN, Key.SECOND_UP]
    assert (gnome.calls[-1], hotkey.triggers()) == ("Close", [])


def test_the_keys_shown_are_those_that_the_desktop_bound(gnome, hotkey):
    gnome.keys = "Press <super>d"
    hotkey.watch("f9", print)
    eventually(lambda: hotkey.triggers() == ["Super+D"])
    gnome.keys = "Press F7"
    gnome.tell("ShortcutsChanged", "a(sa{sv})", gnome.described())
    eventually(lambda: hotkey.triggers() == ["F7"])
    gnome.tell("ShortcutsChanged", "a(sa{sv})", [("f9", {})])
    eventually(lambda: hotkey.problems() == [portal_hotkey.NO_KEYS])


def test_an_open_dialog_and_a_refusal_are_named(gnome, hotkey, monkeypatch):
    monkeypatch.setattr(portal_hotkey, "SETTLE_SECONDS", 0)
    gnome.answer = None
    hotkey.watch("f9", print)
    eventually(lambda: "BindShortcuts" in gnome.calls)
    assert hotkey.problems() == [portal_hotkey.ASKING]
    hotkey.close()
    gnome.answer = portal.CANCELLED
    hotkey.watch("f9", print)
    eventually(lambda: hotkey.problems() == [portal_hotkey.REFUSED])
    assert hotkey.triggers() == []


def test_a_lost_session_lets_go_of_the_key_and_is_bound_again(gnome, hotkey):
    keys = []
    hotkey.watch("f9", keys.append)
    eventually(hotkey.triggers)
    gnome.tell("Activated", "sta{sv}", "f9", 0, {})
    eventually(lambda: keys)
    gnome.bus.send(new_signal(portal.at("Session", SESSION), "Closed", "a{sv}", ({},)))
    eventually(lambda: gnome.calls.count("BindShortcuts") == 2 and hotkey.triggers())
    assert keys == [Key.HOTKEY_DOWN, Key.HOTKEY_UP]


def test_a_missing_portal_is_named(hotkey):
    hotkey.watch("f9", print)
    eventually(lambda: hotkey.problems() == [portal_hotkey.NO_PORTAL])


def test_without_xwayland_the_indicator_is_a_notification_that_lacks_the_words(bus, monkeypatch):
    monkeypatch.setenv("WAYLAND_DISPLAY", "no-compositor")
    monkeypatch.delenv("DISPLAY", raising=False)
    desktop, sign = Notifications(bus), Indicator()
    sign.show(["Microphone: Your dictation", "my words"], 0.5, "my words")
    eventually(lambda: desktop.shown)
    sign.show(["Microphone: Your dictation", "Audio from <b>desk</b>"])
    eventually(lambda: len(desktop.shown) == 2)
    assert sign.problems() == []
    sign.close()
    eventually(lambda: len(desktop.shown) == 3)
    assert desktop.shown == [
        (0, "Microphone: Your dictation", ""),
        (7, "Microphone: Your dictation", "Audio from &lt;b&gt;desk&lt;/b&gt;"),
        7,
    ]
