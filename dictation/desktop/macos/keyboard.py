"""Types through Quartz events."""

import sys

assert sys.platform == "darwin"

import time

import ApplicationServices
import Quartz

from dictation.desktop.interface import DesktopError, Part, Problem, Stroke
from dictation.desktop.macos.hotkey import permission_remedy
from dictation.desktop.matcher import OUR_MARK

ANY_MODIFIER = (
    Quartz.kCGEventFlagMaskControl
    | Quartz.kCGEventFlagMaskAlternate
    | Quartz.kCGEventFlagMaskShift
    | Quartz.kCGEventFlagMaskCommand
)
STROKES = {Stroke.LINE_BREAK: (36, Quartz.kCGEventFlagMaskShift), Stroke.BACKSPACE: (51, 0)}
NO_ACCESSIBILITY = Problem(
    "Typing needs the Accessibility permission.", permission_remedy("Accessibility")
)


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
