"""Hold-to-talk through the GlobalShortcuts portal."""

import threading
import time
from contextlib import suppress
from typing import Any

from dictation.desktop.interface import Key, OnKey, Part, Problem
from dictation.desktop.matcher import EVENTS
from dictation.desktop.wayland import toggle_shortcut
from dictation.desktop.wayland.portal import Portal, PortalError, RefusedError, at
from dictation.desktop.wayland.programs import BY_HAND
from dictation.desktop.wayland.shortcuts import bindable, portal_trigger, readable

SHORTCUTS = "GlobalShortcuts"
DESCRIPTIONS = "Dictate while held", "Dictate while held, as the second hotkey"
SETTLE_SECONDS = 2
RETRY_SECONDS = 1

ASK_AGAIN = "Choose “Ask the desktop again” on the Dictation page."
MISSING = "This desktop has no shortcuts that can be held, so there is no hotkey."
NO_PORTAL = Problem(MISSING, BY_HAND)
NO_TOGGLE = Problem(
    MISSING,
    "Add a shortcut that starts and stops, on the Dictation page or with `hex shortcut add`.",
)
ASKING = Problem("The desktop has not granted the hotkey yet.", "Answer its dialog.")
REFUSED = Problem("The desktop did not grant the hotkey.", ASK_AGAIN)
NO_KEYS = Problem(
    "The desktop has given a hotkey no keys. Another shortcut may have them.",
    "Choose another hotkey, or give it keys in the desktop's shortcut settings.",
)


class PortalHotkey(Part):
    def __init__(self, desktop: str) -> None:
        self._desktop = desktop
        self._binding: _Binding | None = None

    def watch(self, hotkey: str | None, on_key: OnKey, second: str | None = None) -> None:
        self.close()
        if hotkey or second:
            self._binding = _Binding(self._desktop, (hotkey, second), on_key)

    def problems(self) -> list[Problem]:
        if not (binding := self._binding):
            return []
        binding.settled.wait(max(0, binding.began_at + SETTLE_SECONDS - time.monotonic()))
        if binding.settled.is_set() and not binding.triggers and toggle_shortcut.registered():
            return []
        if self.lacks_portal() and toggle_shortcut.possible():
            return [NO_TOGGLE]
        return [problem] if (problem := binding.problem) else []

    def lacks_portal(self) -> bool:
        return bool((binding := self._binding) and binding.problem is NO_PORTAL)

    def triggers(self) -> list[str]:
        return binding.triggers if (binding := self._binding) else []

    def close(self) -> None:
        if self._binding:
            self._binding.close()
            self._binding = None


class _Binding:
    """One choice of hotkeys. It has a thread, since the desktop's dialog may stay open for long."""

    def __init__(self, desktop: str, hotkeys: tuple[str | None, str | None], on_key: OnKey) -> None:
        self.problem: Problem | None = ASKING
        self.triggers: list[str] = []
        self.began_at, self.settled = time.monotonic(), threading.Event()
        self._desktop, self._on_key = desktop, on_key
        # A desktop takes our preferred keys only for an id that is new to it, so they are the id.
        self._wanted: list[tuple[str, Any]] = []
        self._events: dict[str, tuple[Key, Key]] = {}
        for keys, description, events in zip(bindable(hotkeys), DESCRIPTIONS, EVENTS, strict=True):
            if keys:
                details = {"description": description, "preferred_trigger": portal_trigger(keys)}
                self._wanted.append((str(keys), {k: ("s", v) for k, v in details.items()}))
                self._events[str(keys)] = events
        self._portal: Portal | None = None
        self._session = self._held = ""
        self._closed, self._lock = threading.Event(), threading.Lock()
        threading.Thread(target=self._keep_bound, name="shortcuts", daemon=True).start()

    def close(self) -> None:
        self._closed.set()
        if portal := self._portal:
            # Waited for, or KDE could end these shortcuts after the next ones have begun.
            self._end_session(portal)
            portal.close()
        self._release()

    def _keep_bound(self) -> None:
        """Binds again when the portal is restarted, but asks nobody twice."""
        while self._bind_until_lost() and not self._closed.wait(RETRY_SECONDS):
            pass
        self.settled.set()

    def _bind_until_lost(self) -> bool:
        try:
            self._portal = portal = Portal()
            if not portal.version(SHORTCUTS) or not self._opens(portal) or self._closed.is_set():
                self.problem = NO_PORTAL
                return False
            self._bind(portal)
            self.settled.set()
            portal.closed.result()
            self.problem = ASKING
        except PortalError as error:
            refused = isinstance(error, RefusedError)
            self.problem = REFUSED if refused else Problem(f"{REFUSED.what} {error}", ASK_AGAIN)
            return False
        finally:
            self.triggers = []
            self._release()
            if self._portal:
                self._portal.close()
        return True

    def _opens(self, portal: Portal) -> bool:
        """An old portal on GNOME offers KDE's shortcuts if those are installed, and then fails."""
        portal.register()
        try:
            self._begin_session(portal)
        except PortalError as error:
            if error.name:
                raise
            return False
        return True

    def _bind(self, portal: Portal) -> None:
        portal.listen(at(SHORTCUTS), "Activated", self._activated)
        portal.listen(at(SHORTCUTS), "Deactivated", self._deactivated)
        portal.listen(at(SHORTCUTS), "ShortcutsChanged", self._changed)
        bound = []
        if self._desktop == "KDE":
            # Plasma 5's first session registers the shortcuts, but never hears of a press.
            self._end_session(portal)
            self._begin_session(portal)
            bound = self._list(portal)
        # Plasma opens its settings at each BindShortcuts, and needs none for those it lists.
        if not self._events.keys() <= dict(bound).keys():
            arguments = self._session, self._wanted, ""
            answer = portal.request(SHORTCUTS, "BindShortcuts", "oa(sa{sv})s", *arguments)
            bound = answer.get("shortcuts") or self._list(portal)
        portal.listen(at("Session", self._session), "Closed", lambda *_: portal.close())
        self._changed(self._session, bound)

    def _begin_session(self, portal: Portal) -> None:
        # Plasma 5 takes the shortcuts here, and stores the owner's keys under the token.
        options = {
            "session_handle_token": ("s", "hexsite"),
            "shortcuts": ("a(sa{sv})", self._wanted),
        }
        self._session = portal.request(SHORTCUTS, "CreateSession", "", **options)["session_handle"]

    def _end_session(self, portal: Portal) -> None:
        session, self._session = self._session, ""
        if session:
            with suppress(PortalError):
                portal.call(at("Session", session), "Close")

    def _list(self, portal: Portal) -> Any:
        return portal.request(SHORTCUTS, "ListShortcuts", "o", self._session).get("shortcuts", [])

    def _changed(self, session: str, shortcuts: list[tuple[str, Any]]) -> None:
        if session == self._session:
            keys = {name: d.get("trigger_description", ("s", ""))[1] for name, d in shortcuts}
            self.triggers = [readable(keys[name]) for name in self._events if keys.get(name)]
            self.problem = None if len(self.triggers) == len(self._events) else NO_KEYS

    def _activated(self, session: str, name: str, *_: object) -> None:
        with self._lock:
            # A held key repeats.
            if session == self._session and name in self._events and name != self._held:
                self._held = name
                self._on_key(self._events[name][0])

    def _deactivated(self, session: str, name: str, *_: object) -> None:
        if session == self._session and name == self._held:
            self._release()

    def _release(self) -> None:
        with self._lock:
            held, self._held = self._held, ""
            if held:
                self._on_key(self._events[held][1])
