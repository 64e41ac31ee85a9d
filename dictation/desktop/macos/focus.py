"""The front window, and through the accessibility API the field in it."""

import sys

assert sys.platform == "darwin"

import ctypes
from typing import Any

import ApplicationServices
import objc
import Quartz

from dictation.desktop.interface import CONTEXT_LENGTH, FIELD_SECONDS, Field, Part, Target

# Browsers show link previews in low windows of their own.
LEAST_WINDOW_HEIGHT = 50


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
            if (element := _of_system("AXFocusedUIElement")) is None:
                return Field()
            ApplicationServices.AXUIElementSetMessagingTimeout(element, FIELD_SECONDS)
            if self.secure() or _attribute(element, "AXSubrole") == "AXSecureTextField":
                return Field(multiline=False)
            # A terminal is an AXTextArea too, so that role doesn't make a line break safe.
            one_line = _attribute(element, "AXRole") in ("AXTextField", "AXComboBox")
            return Field(_before_cursor(element), False if one_line else None)


def _of_system(name: str) -> Any:
    return _attribute(ApplicationServices.AXUIElementCreateSystemWide(), name)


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
    if (app := _of_system("AXFocusedApplication")) is None:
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
