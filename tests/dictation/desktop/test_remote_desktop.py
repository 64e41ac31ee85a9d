"""Restore tokens and ended sessions, against a stand-in: Debian 12's portals have no tokens."""

import stat

import pytest
from jeepney import HeaderFields, new_error, new_method_return, new_signal

from dictation.desktop.interface import DesktopError
from dictation.desktop.wayland import portal, remote_desktop
from dictation.desktop.wayland.remote_desktop import RemoteDesktop
from tests.dictation.desktop.test_shortcuts import SESSION, GnomePortal, bus  # noqa: F401
from tests.support.hex import PATIENCE, eventually


class Portal(GnomePortal):
    version, devices, token, dialogs = 2, 1, "", 0

    def Get(self, call, interface, name):
        if not self.version:
            return new_error(call, "org.freedesktop.DBus.Error.InvalidArgs")
        return new_method_return(call, "v", (("u", self.version),))

    def CreateSession(self, call, options):
        return self._respond(call, 0, {"session_handle": ("s", SESSION)})

    def SelectDevices(self, call, session, options):
        self.options = {name: value for name, (_, value) in options.items()}
        if self.options.get("restore_token") == "damaged":
            return new_error(call, "org.freedesktop.portal.Error.InvalidArgument")
        return self._respond(call, 0, {})

    def Start(self, call, session, parent, options):
        self.dialogs += self.options.get("restore_token") != self.token
        results = {"devices": ("u", self.devices)}
        if self.options.get("persist_mode") == 2:
            self.token = f"token-{call.header.fields[HeaderFields.sender]}"
            results["restore_token"] = "s", self.token
        return self._respond(call, self.answer, results)

    def end_session(self):
        self.bus.send(new_signal(portal.at("Session", SESSION), "Closed", "a{sv}", ({},)))


@pytest.fixture
def desktop(bus, monkeypatch, tmp_path):  # noqa: F811
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    monkeypatch.setattr(portal, "NOTICE_SECONDS", 0)
    monkeypatch.setattr(remote_desktop, "RESTORE_SECONDS", PATIENCE)
    return Portal(bus, tmp_path / "applications")


@pytest.fixture
def token_file(tmp_path):
    return tmp_path / "token"


def test_the_owner_is_asked_once_across_starts_and_ended_sessions(desktop, token_file):
    first, second = RemoteDesktop(token_file), RemoteDesktop(token_file)
    first.require(may_ask=True)
    first.close()
    second.require(may_ask=False)
    desktop.end_session()
    eventually(lambda: second.problem() == remote_desktop.ENDED)
    with pytest.raises(DesktopError, match="ended"):
        second.key("NotifyKeyboardKeycode", 30, down=True)
    second.require(may_ask=False)
    assert (desktop.dialogs, desktop.calls.count("Start"), second.problem()) == (1, 3, None)
    assert (token_file.read_text(), desktop.app) == (desktop.token, portal.APP_ID)
    assert stat.S_IMODE(token_file.stat().st_mode) == 0o600


def test_without_tokens_only_the_owner_brings_the_dialog_back(desktop, token_file):
    desktop.version, remote = 1, RemoteDesktop(token_file)
    remote.require(may_ask=True)
    desktop.end_session()
    eventually(remote.problem)
    with pytest.raises(DesktopError, match="ended"):
        remote.require(may_ask=False)
    assert desktop.dialogs == 1
    remote.require(may_ask=True)
    assert (desktop.dialogs, token_file.exists()) == (2, False)


@pytest.mark.parametrize(("answer", "devices"), [(1, 1), (2, 1), (0, 0)])
def test_a_refusal_holds_until_the_owner_asks_again(desktop, token_file, answer, devices):
    desktop.answer, desktop.devices, remote = answer, devices, RemoteDesktop(token_file)
    for _ in range(2):
        with pytest.raises(DesktopError, match="not given"):
            remote.require(may_ask=True)
    assert (desktop.dialogs, token_file.exists()) == (1, False)
    desktop.answer, desktop.devices = 0, 1
    remote.ask()
    assert remote.problem() is None


def test_a_damaged_token_is_dropped(desktop, token_file):
    token_file.write_text("damaged")
    RemoteDesktop(token_file).require(may_ask=True)
    assert token_file.read_text() == desktop.token


def test_a_missing_portal_is_named(desktop, token_file):
    desktop.version = 0
    with pytest.raises(DesktopError, match=r"no RemoteDesktop portal.*Install"):
        RemoteDesktop(token_file).require(may_ask=True)
