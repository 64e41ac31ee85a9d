"""Keeps a hotkey's key or button from the front app."""

from collections.abc import Iterable
from typing import Any

from Xlib import X, error

from dictation.desktop.combination import Combination

MASKS = {"ctrl": X.ControlMask, "alt": X.Mod1Mask, "shift": X.ShiftMask, "super": X.Mod4Mask}
# A grab is for exact modifiers, and Caps Lock and Num Lock count among them.
LOCKS = 0, X.LockMask, X.Mod2Mask, X.LockMask | X.Mod2Mask
BUTTONS = {2: "mouse_middle", 8: "mouse_back", 9: "mouse_forward"}


def grab(display: Any, hotkey: Combination, codes: Iterable[int]) -> bool:
    """False if another app has it. The grabs are asynchronous, so they never freeze the input."""
    root, refusal = display.screen().root, error.CatchError(error.BadAccess)
    modes = X.GrabModeAsync, X.GrabModeAsync
    masks = [sum(MASKS[name] for name in hotkey.modifiers) | lock for lock in LOCKS]
    for code in codes:
        for mask in masks:
            if hotkey.key in BUTTONS.values():
                root.grab_button(code, mask, False, 0, *modes, X.NONE, X.NONE, onerror=refusal)
            else:
                root.grab_key(code, mask, False, *modes, onerror=refusal)
    display.sync()
    return not refusal.get_error()


def ungrab_all(display: Any) -> None:
    root = display.screen().root
    root.ungrab_key(X.AnyKey, X.AnyModifier)
    root.ungrab_button(X.AnyButton, X.AnyModifier)
    display.ungrab_keyboard(X.CurrentTime)
