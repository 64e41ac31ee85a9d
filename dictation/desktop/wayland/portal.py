"""A small client for the desktop portals, through which GNOME and KDE grant what Wayland keeps."""

import logging
import secrets
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from queue import SimpleQueue
from typing import Any

import platformdirs
from jeepney import DBusAddress, HeaderFields, MatchRule, Message, MessageType, new_method_call
from jeepney.bus_messages import message_bus
from jeepney.io.threading import ReceiveStopped, open_dbus_connection

from dictation.desktop.interface import DesktopError

logger = logging.getLogger(__name__)

NAME, PATH = "org.freedesktop.portal.Desktop", "/org/freedesktop/portal/desktop"
APP_ID = "local.hexsite"
# The portal takes an id only if there is an entry of that name. Nothing is started by it.
APP_ENTRY = "[Desktop Entry]\nType=Application\nName=Hexsite\nExec=true\nNoDisplay=true\n"
REGISTRY = DBusAddress(PATH, NAME, "org.freedesktop.host.portal.Registry")
PROPERTIES = DBusAddress(PATH, NAME, "org.freedesktop.DBus.Properties")
ANSWER_SECONDS = 25
NOTICE_SECONDS = 1
GRANTED, CANCELLED = 0, 1
GONE = "The desktop's portal has gone away."

Options = dict[str, tuple[str, Any]]
"""Each value comes with its D-Bus signature."""


class PortalError(DesktopError):
    def __init__(self, message: str, name: str = "") -> None:
        super().__init__(message)
        self.name = name
        """D-Bus's name for the error, if it gave one."""


class RefusedError(PortalError):
    """The owner closed the dialog or said no, or the desktop did."""


class Bus:
    """A connection to the session bus, for any thread. Its sessions and dialogs end with it."""

    def __init__(self) -> None:
        try:
            self._connection = open_dbus_connection(enable_fds=True)
        except (OSError, KeyError, ValueError, RuntimeError):
            raise PortalError("The desktop's session bus can't be reached.") from None
        self.closed: Future[None] = Future()
        self._replies: dict[int, Future[Message]] = {}
        self._listeners: list[tuple[MatchRule, Callable[..., object]]] = []
        self._signals: SimpleQueue[Message | threading.Event | None] = SimpleQueue()
        self._lock = threading.Lock()
        for job in self._receive, self._dispatch:
            threading.Thread(target=job, name="portal", daemon=True).start()

    def call(self, address: DBusAddress, method: str, signature: str = "", *arguments: Any) -> Any:
        """Returns the reply's values as a tuple."""
        return self._send(new_method_call(address, method, signature or None, arguments))

    def listen(self, address: DBusAddress, signal: str, on_signal: Callable[..., object]) -> None:
        """Signals are handled in order, on one thread, which may make calls."""
        where = {"interface": address.interface, "path": address.object_path, "member": signal}
        self._listeners.append((MatchRule(type="signal", **where), on_signal))
        self._send(message_bus.AddMatch(MatchRule(type="signal", sender=address.bus_name, **where)))

    def catch_up(self) -> None:
        """Returns once the signals that have come so far are handled."""
        self._signals.put(handled := threading.Event())
        handled.wait(0 if self.closed.done() else ANSWER_SECONDS)

    def close(self) -> None:
        with self._lock, suppress(OSError):
            if not self.closed.done():
                self._connection.interrupt()

    def _send(self, message: Message) -> Any:
        with self._lock:
            if self.closed.done():
                raise PortalError(GONE)
            serial = next(self._connection.outgoing_serial)
            self._replies[serial] = waiting = Future[Message]()
        try:
            self._connection.send(message, serial=serial)
            reply = waiting.result(ANSWER_SECONDS)
        except TimeoutError:
            raise PortalError("The desktop's portal does not answer.") from None
        except OSError:
            raise PortalError(GONE) from None
        if reply.header.message_type is MessageType.error:
            name = reply.header.fields[HeaderFields.error_name]
            reason = reply.body[0] if reply.body else name
            raise PortalError(f"The desktop's portal failed: {reason}", name)
        return reply.body

    def _receive(self) -> None:
        with suppress(ReceiveStopped, OSError):
            while True:
                message = self._connection.receive()
                if message.header.message_type is MessageType.signal:
                    self._signals.put(message)
                elif reply := self._replies.pop(
                    message.header.fields.get(HeaderFields.reply_serial), None
                ):
                    reply.set_result(message)
        with self._lock:
            self._connection.close()
            for reply in self._replies.values():
                reply.set_exception(PortalError(GONE))
            self.closed.set_result(None)
        self._signals.put(None)

    def _dispatch(self) -> None:
        for signal in iter(self._signals.get, None):
            if isinstance(signal, threading.Event):
                signal.set()
                continue
            for rule, on_signal in list(self._listeners):
                if rule.matches(signal):
                    try:
                        on_signal(*signal.body)
                    except (DesktopError, OSError) as error:
                        logger.warning("A signal of the desktop was not handled: %s", error)


class Portal(Bus):
    """Interfaces go by their last word, such as "RemoteDesktop". It closes if the portal ends."""

    def __init__(self) -> None:
        super().__init__()
        rule = MatchRule(type="signal", sender=message_bus.bus_name, member="NameOwnerChanged")
        rule.add_arg_condition(0, NAME)
        self._listeners.append((rule, self._owner_changed))
        self._send(message_bus.AddMatch(rule))

    def register(self) -> None:
        """Says who we are. Without that, new portals refuse us, or take us for the terminal."""
        # An older portal has no registry, and works without.
        with suppress(PortalError, OSError):
            self.call(PROPERTIES, "Get", "ss", REGISTRY.interface, "version")
            entry = platformdirs.user_data_path() / "applications" / f"{APP_ID}.desktop"
            if not entry.exists():
                entry.parent.mkdir(parents=True, exist_ok=True)
                entry.write_text(APP_ENTRY)
                # The portal learns of it by watching the folder.
                time.sleep(NOTICE_SECONDS)
            self.call(REGISTRY, "Register", "sa{sv}", APP_ID, {})

    def version(self, interface: str) -> int:
        """0 where the desktop lacks this portal. The first call may have to start the service."""
        try:
            ((_, version),) = self.call(PROPERTIES, "Get", "ss", at(interface).interface, "version")
        except PortalError as error:
            if error.name.rpartition(".")[2] in ("InvalidArgs", "ServiceUnknown", "UnknownMethod"):
                return 0
            raise
        return int(version)

    def request(
        self, interface: str, method: str, signature: str, *arguments: Any, **options: Any
    ) -> dict[str, Any]:
        """Waits for as long as a dialog is open, or until `close`. Raises RefusedError on a no.

        `signature` is that of `arguments`. Each option is a signature and a value.
        """
        token, answers = _token(), SimpleQueue[tuple[int, Options] | None]()
        sender = self._connection.unique_name.removeprefix(":").replace(".", "_")
        # The answer may come before the call returns, so its path is worked out beforehand.
        request = at("Request", f"{PATH}/request/{sender}/{token}")
        self.listen(request, "Response", lambda *answer: answers.put(answer))
        self.closed.add_done_callback(lambda _: answers.put(None))
        options["handle_token"] = "s", token
        self.call(at(interface), method, f"{signature}a{{sv}}", *arguments, options)
        if not (answer := answers.get()):
            raise PortalError(GONE)
        if answer[0] != GRANTED:
            how = "refused" if answer[0] == CANCELLED else "ended"
            raise RefusedError(f"The desktop's request for permission was {how}.")
        return {name: value for name, (_, value) in answer[1].items()}

    def session(self, interface: str) -> str:
        """Returns the session's path. When the desktop ends the session, this connection closes."""
        made = self.request(interface, "CreateSession", "", session_handle_token=("s", _token()))
        self.listen(at("Session", made["session_handle"]), "Closed", lambda *_: self.close())
        return str(made["session_handle"])

    def _owner_changed(self, name: str, old: str, new: str) -> None:
        if old:
            self.close()


def at(interface: str, path: str = PATH) -> DBusAddress:
    return DBusAddress(path, NAME, f"org.freedesktop.portal.{interface}")


def _token() -> str:
    return f"hexsite_{secrets.token_hex(8)}"
