"""X11's clipboard, whose owner hands the text to each app that asks."""

import threading
from contextlib import closing, suppress
from typing import Any

from Xlib import X, Xatom
from Xlib.display import Display
from Xlib.protocol.event import SelectionNotify

from dictation.desktop.interface import DesktopError, Part
from dictation.desktop.x11.connection import FAILURES

# One request holds 256 KB at most.
CHUNK_BYTES = 65536


class X11Clipboard(Part):
    def copy(self, text: str) -> None:
        try:
            display = Display()
            # An app that asks may be gone before the answer.
            display.set_error_handler(lambda *_: None)
            window = display.screen().root.create_window(0, 0, 1, 1, 0, X.CopyFromParent)
            window.set_selection_owner(display.get_atom("CLIPBOARD"), X.CurrentTime)
            display.sync()
        except FAILURES:
            raise DesktopError("The X display can't be reached.") from None
        threading.Thread(target=_serve, args=[display, text], name="clipboard", daemon=True).start()


def _serve(display: Display, text: str) -> None:
    with suppress(*FAILURES), closing(display):
        while (event := display.next_event()).type != X.SelectionClear:
            if event.type == X.SelectionRequest:
                _answer(display, event, text.encode())


def _answer(display: Display, asked: Any, text: bytes) -> None:
    listing = display.get_atom("TARGETS")
    kinds = [display.get_atom(name) for name in ("UTF8_STRING", "text/plain;charset=utf-8")]
    window, place = asked.requestor, asked.property or asked.target
    if asked.target == listing:
        window.change_property(place, Xatom.ATOM, 32, [listing, *kinds])
    elif asked.target in kinds:
        for start in range(0, len(text) or 1, CHUNK_BYTES):
            mode = X.PropModeAppend if start else X.PropModeReplace
            window.change_property(place, asked.target, 8, text[start : start + CHUNK_BYTES], mode)
    else:
        place = X.NONE
    same = {name: getattr(asked, name) for name in ("time", "requestor", "selection", "target")}
    window.send_event(SelectionNotify(property=place, **same))
    display.flush()
