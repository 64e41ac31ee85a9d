"""Asks Linux's accessibility bus about the field and the window that have the focus."""

import os
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from jeepney import (
    DBusAddress,
    DBusErrorResponse,
    HeaderFields,
    MatchRule,
    Properties,
    new_method_call,
)
from jeepney.bus_messages import message_bus
from jeepney.io.blocking import DBusConnection, open_dbus_connection
from jeepney.wrappers import unwrap_msg

from dictation.desktop.interface import (
    CONTEXT_LENGTH,
    FIELD_SECONDS,
    DesktopError,
    Field,
    Part,
    Problem,
    Target,
)

Element = tuple[str, str]

REGISTRY = "org.a11y.atspi.Registry"
DESKTOP: Element = REGISTRY, "/org/a11y/atspi/accessible/root"
ACCESSIBLE = "org.a11y.atspi.Accessible"
TEXT = "org.a11y.atspi.Text"
PASSWORD_ROLE, TERMINAL_ROLE = 40, 60
EDITABLE, MULTI_LINE = 1 << 7, 1 << 17
# Stands for a child element, such as a paragraph or a picture, whose text is elsewhere.
EMBEDDED = "\ufffc"
ACTIVE, FOCUSED, SHOWING = 1 << 1, 1 << 12, 1 << 25
# Their windows are the overview, the lock screen and the like, and can stay active behind an app.
SHELLS = "gnome-shell", "kwin", "kwin_wayland"
ANSWER_SECONDS = 0.5
SEARCH_SECONDS = 2
RETRY_SECONDS = 5
# An app may tell of a grab before the X server does.
GRAB_SECONDS = 0.2
FAILURES = OSError, DBusErrorResponse, KeyError, ValueError, RuntimeError
# How the bus, and each toolkit, says that an app or its field is no longer there.
GONE = tuple(
    f"org.freedesktop.DBus.Error.{name}"
    for name in ("ServiceUnknown", "NameHasNoOwner", "UnknownObject", "UnknownMethod")
)
NO_ANSWER = "The app with the focus does not answer."
LOST_BUS = Problem(
    "The accessibility bus does not answer, so nothing is typed.",
    "Start Hexsite again, from your desktop session.",
)
NO_BUS = Problem(
    "The accessibility bus can't be reached, so password fields are not recognized.",
    "Install at-spi2-core, and start Hexsite from your desktop session.",
)


class AccessibleFocus(Part):
    """Follows the focus, since searching a window's whole tree at each key would be too slow."""

    def __init__(self, grabbed_at: Callable[[], float | None] = lambda: None) -> None:
        self._grabbed_at = grabbed_at
        self._left: tuple[Element | None, float] = None, 0.0
        self._bus: DBusConnection | None = None
        self._has_bus = False
        """Whether this desktop has one, even if it is out of reach now."""

        self._focused: Element | None = None
        self._harmless: Element | None = None
        self._front: tuple[Element, Target] | None = None
        self._tried_at = -RETRY_SECONDS - 1.0

    def problems(self) -> list[Problem]:
        return [] if self._connect() else [LOST_BUS if self._has_bus else NO_BUS]

    def secure(self) -> bool:
        if not self._connect() and self._has_bus:
            raise DesktopError("The accessibility bus does not answer.")
        if (element := self._current()) in (None, self._harmless):
            return False
        assert element
        try:
            if self._ask(element, "GetRole") != PASSWORD_ROLE:
                self._harmless = element
                return False
            return bool(self._state(element) & FOCUSED or self._grabbed_at())
        except FAILURES as error:
            if isinstance(error, DBusErrorResponse) and error.name in GONE:
                return False
            raise DesktopError(NO_ANSWER) from None

    def field(self) -> Field:
        with suppress(*FAILURES):
            if self._connect() and (element := self._current()):
                role, state = self._ask(element, "GetRole"), self._state(element)
                state |= FOCUSED if self._grabbed_at() else 0
                if state & FOCUSED and role in (PASSWORD_ROLE, TERMINAL_ROLE):
                    return Field(multiline=False)
                if state & FOCUSED and state & EDITABLE:
                    return Field(self._before_cursor(element), bool(state & MULTI_LINE))
        return Field()

    def front(self) -> Target | None:
        """For GNOME and KDE, which don't name their front window. Only its own app can.

        None if the front app is not on the bus, or if two windows claim to be in front.
        """
        if not self._connect():
            return None
        # Asking every app at each piece of text would be slow, so the last answer is tried first.
        last, self._front = self._front, None
        if last and self._still_active(last[0]):
            self._front = last
        else:
            with suppress(*FAILURES):
                apps = self._ask(DESKTOP, "GetChildren")
                active = [window for app in apps for window in self._active_windows(app)]
                self._front = active[0] if len(active) == 1 else None
        return self._front[1] if self._front else None

    def _still_active(self, window: Element) -> bool:
        try:
            active = self._ask(window, "GetState", SEARCH_SECONDS)[0] & ACTIVE
        except TimeoutError:
            raise DesktopError("The app in front does not answer.") from None
        except FAILURES:
            return False
        return bool(active) and (self._focused or window)[0] == window[0]

    def _active_windows(self, app: Element) -> list[tuple[Element, Target]]:
        with suppress(*FAILURES):
            windows = [w for w in self._ask(app, "GetChildren") if self._state(w) & ACTIVE]
            if windows and (bus := self._bus):
                asking = Properties(DBusAddress(app[1], app[0], ACCESSIBLE)).get("Name")
                _, name = _call(bus, asking, ANSWER_SECONDS)[0]
                return [(w, Target(name, "".join(w))) for w in windows if name not in SHELLS]
        return []

    def _current(self) -> Element | None:
        """While a hotkey has grabbed the keyboard, apps say that their field lost the focus."""
        if (focused := self._focused) or not (grabbed_at := self._grabbed_at()):
            return focused
        element, left_at = self._left
        return element if left_at > grabbed_at - GRAB_SECONDS else None

    def _before_cursor(self, element: Element) -> str | None:
        if not (bus := self._bus):
            return None
        text = DBusAddress(element[1], element[0], TEXT)

        def ask(*method: Any) -> Any:
            return _call(bus, new_method_call(text, *method), FIELD_SECONDS)[0]

        if ask("GetNSelections"):
            end = ask("GetSelection", "i", (0,))
        else:
            _, end = _call(bus, Properties(text).get("CaretOffset"), FIELD_SECONDS)[0]
        if end < 0:
            return None
        before = str(ask("GetText", "ii", (max(0, end - CONTEXT_LENGTH), end))) if end else ""
        return None if before.endswith(EMBEDDED) else before

    def _connect(self) -> bool:
        if self._bus is None and time.monotonic() - self._tried_at > RETRY_SECONDS:
            self._tried_at = time.monotonic()
            try:
                address = os.environ.get("AT_SPI_BUS_ADDRESS") or _ask_session_for_address()
                listener = _subscribe(address)
                self._bus, self._has_bus = open_dbus_connection(address), True
                threading.Thread(target=self._follow, args=[listener], daemon=True).start()
                self._focused = self._search() or self._focused
            except FAILURES as error:
                self._has_bus |= isinstance(error, TimeoutError)
        return self._bus is not None

    def _follow(self, listener: DBusConnection) -> None:
        with suppress(*FAILURES), listener:
            while True:
                signal = listener.receive()
                fields = signal.header.fields
                if fields.get(HeaderFields.member) == "StateChanged":
                    element = fields[HeaderFields.sender], fields[HeaderFields.path]
                    if signal.body[1]:
                        self._focused, self._harmless = element, None
                    elif element == self._focused:
                        self._left, self._focused = (element, time.monotonic()), None
        self._bus = None

    def _search(self) -> Element | None:
        """For a field that had the focus before we listened."""
        deadline = time.monotonic() + SEARCH_SECONDS
        waiting = [(app, 0) for app in self._ask(DESKTOP, "GetChildren")]
        while waiting and time.monotonic() < deadline:
            element, depth = waiting.pop()
            with suppress(*FAILURES):
                state = self._state(element)
                if depth > 1 and state & FOCUSED:
                    return element[0], element[1]
                if depth == 0 or state & (ACTIVE if depth == 1 else SHOWING):
                    waiting += [(child, depth + 1) for child in self._ask(element, "GetChildren")]
        return None

    def _state(self, element: Element) -> int:
        return int(self._ask(element, "GetState")[0])

    def _ask(self, element: Element, method: str, seconds: float | None = None) -> Any:
        if not (bus := self._bus):
            raise ConnectionError
        address = DBusAddress(element[1], element[0], ACCESSIBLE)
        return _call(bus, new_method_call(address, method), seconds or ANSWER_SECONDS)[0]


def _call(bus: DBusConnection, message: Any, seconds: float = 5) -> Any:
    return unwrap_msg(bus.send_and_get_reply(message, timeout=seconds))


def _ask_session_for_address() -> str:
    launcher = DBusAddress("/org/a11y/bus", "org.a11y.Bus", "org.a11y.Bus")
    with open_dbus_connection() as session:
        return str(_call(session, new_method_call(launcher, "GetAddress"))[0])


def _subscribe(address: str) -> DBusConnection:
    listener = open_dbus_connection(address)
    rule = MatchRule(type="signal", interface="org.a11y.atspi.Event.Object", member="StateChanged")
    rule.add_arg_condition(0, "focused")
    _call(listener, message_bus.AddMatch(rule))
    # Apps send only the events that someone has registered for.
    registry = DBusAddress("/org/a11y/atspi/registry", REGISTRY, REGISTRY)
    _call(
        listener, new_method_call(registry, "RegisterEvent", "s", ("object:state-changed:focused",))
    )
    return listener
