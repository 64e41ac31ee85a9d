"""The macOS desktop, through Quartz events and the accessibility API."""

import sys

assert sys.platform == "darwin"

import ctypes
import time
from typing import Any

import ApplicationServices
import objc
import Quartz

from dictation.desktop.editing import CONTEXT_LENGTH, FIELD_SECONDS, Field, Stroke
from dictation.desktop.interface import DesktopError, Part, Parts, Problem, Target
from dictation.desktop.macos.hotkey import OUR_MARK, MacHotkey, permission_remedy

ANY_MODIFIER = (
    Quartz.kCGEventFlagMaskControl
    | Quartz.kCGEventFlagMaskAlternate
    | Quartz.kCGEventFlagMaskShift
    | Quartz.kCGEventFlagMaskCommand
)
STROKES = {Stroke.LINE_BREAK: (36, Quartz.kCGEventFlagMaskShift), Stroke.BACKSPACE: (51, 0)}
# Browsers show link previews in low windows of their own.
LEAST_WINDOW_HEIGHT = 50


NO_ACCESSIBILITY = Problem(
    "Typing needs the Accessibility permission.", permission_remedy("Accessibility")
)


def mac_parts() -> Parts:
    return Parts(MacTyping(), MacHotkey(), MacFocus())


class MacFocus(Part):
    def __init__(self) -> None:
        self._carbon = ctypes.CDLL("/System/Library/Frameworks/Carbon.framework/Carbon")
        self._carbon.IsSecureEventInputEnabled.restype = ctypes.c_bool

    def front(self) -> Target | None:
        # NSWorkspace's front app goes stale in a process that has no main run loop.
        with objc.autorelease_pool():
            process = _focused_process()
            windows = [
                window
                for window in _windows_from_the_front()
                if process in (None, window[Quartz.kCGWindowOwnerPID])
            ]
            ordinary = [window for window in windows if window[Quartz.kCGWindowLayer] == 0]
            # Spotlight and its like have only a floating panel.
            if not (candidates := ordinary or (windows if process else [])):
                return None
            app = candidates[0].get(Quartz.kCGWindowOwnerName, "")
            return Target(str(app), int(candidates[0][Quartz.kCGWindowNumber]))

    def secure(self) -> bool:
        return bool(self._carbon.IsSecureEventInputEnabled())

    def field(self) -> Field:
        with objc.autorelease_pool():
            system = ApplicationServices.AXUIElementCreateSystemWide()
            if (element := _attribute(system, "AXFocusedUIElement")) is None:
                return Field()
            ApplicationServices.AXUIElementSetMessagingTimeout(element, FIELD_SECONDS)
            if self.secure() or _attribute(element, "AXSubrole") == "AXSecureTextField":
                return Field(multiline=False)
            # A terminal is an AXTextArea too, so that role doesn't make a line break safe.
            one_line = _attribute(element, "AXRole") in ("AXTextField", "AXComboBox")
            return Field(_before_cursor(element), False if one_line else None)


class MacTyping(Part):
    # An event carries at most 20 UTF-16 units, and a character may take two.
    piece_length = 10

    def problems(self) -> list[Problem]:
        return [] if ApplicationServices.AXIsProcessTrusted() else [NO_ACCESSIBILITY]

    def modifiers_held(self) -> bool:
        flags = Quartz.CGEventSourceFlagsState(Quartz.kCGEventSourceStateHIDSystemState)
        return bool(flags & ANY_MODIFIER)

    def type(self, piece: str) -> None:
        self._post(0, 0, piece)

    def press(self, stroke: Stroke) -> None:
        self._post(*STROKES[stroke])

    def _post(self, code: int, flags: int, piece: str = "") -> None:
        # Without the permission, events are dropped with no error.
        if not ApplicationServices.AXIsProcessTrusted():
            Quartz.CGRequestPostEventAccess()
            raise DesktopError(NO_ACCESSIBILITY.what)
        units = len(piece.encode("utf-16-le")) // 2
        for down in (True, False):
            event = Quartz.CGEventCreateKeyboardEvent(None, code, down)
            if event is None:
                raise DesktopError("macOS would not make a key event.")
            Quartz.CGEventSetFlags(event, flags)
            Quartz.CGEventSetIntegerValueField(event, Quartz.kCGEventSourceUserData, OUR_MARK)
            if piece:
                Quartz.CGEventKeyboardSetUnicodeString(event, units, piece)
            Quartz.CGEventPost(Quartz.kCGSessionEventTap, event)
        # Some apps lose events that come with no gap between them.
        time.sleep(0.004)


def _attribute(element: Any, name: str) -> Any:
    error, value = ApplicationServices.AXUIElementCopyAttributeValue(element, name, None)
    return None if error else value


def _before_cursor(element: Any) -> str | None:
    kind = ApplicationServices.kAXValueCFRangeType
    if (selection := _attribute(element, "AXSelectedTextRange")) is None:
        return None
    known, selected = ApplicationServices.AXValueGetValue(selection, kind, None)
    if not known:
        return None
    length = min(selected[0], CONTEXT_LENGTH)
    span = ApplicationServices.AXValueCreate(kind, (selected[0] - length, length))
    error, text = ApplicationServices.AXUIElementCopyParameterizedAttributeValue(
        element, "AXStringForRange", span, None
    )
    return None if error or text is None else str(text)


def _focused_process() -> int | None:
    error, app = ApplicationServices.AXUIElementCopyAttributeValue(
        ApplicationServices.AXUIElementCreateSystemWide(),
        ApplicationServices.kAXFocusedApplicationAttribute,
        None,
    )
    if error or app is None:
        return None
    error, process = ApplicationServices.AXUIElementGetPid(app, None)
    return None if error else int(process)


def _windows_from_the_front() -> list[Any]:
    shown = Quartz.kCGWindowListOptionOnScreenOnly | Quartz.kCGWindowListExcludeDesktopElements
    return [
        window
        for window in Quartz.CGWindowListCopyWindowInfo(shown, Quartz.kCGNullWindowID) or ()
        if window[Quartz.kCGWindowAlpha] > 0
        and window[Quartz.kCGWindowBounds]["Height"] >= LEAST_WINDOW_HEIGHT
    ]
