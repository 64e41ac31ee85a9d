"""The indicator's process. Each line of stdin is JSON: the lines to show, and the level."""

import json
import math
import os
import sys
import threading
import tkinter
from tkinter import font

from common.stdio import take_stdin

BACKGROUND, RED, FIRST_LINE, OTHER_LINES = "#1d1f24", "#ff453a", "#ffffff", "#c3c7d1"
SEE_THROUGH = "#010203"
LIT, UNLIT = "#32d74b", "#484c55"
MAX_CHARACTERS = 72
BARS = 10


class Pill:
    def __init__(self, root: tkinter.Tk) -> None:
        self._window = tkinter.Toplevel(root)
        self._window.withdraw()
        self._window.title("Hexsite indicator")
        self._canvas = tkinter.Canvas(self._window, highlightthickness=0, background=BACKGROUND)
        self._canvas.pack(fill="both", expand=True)
        self._font = font.nametofont("TkDefaultFont").copy()
        self._font.configure(size=11)
        self._platform = _Platform(self._window, self._canvas)
        self._drawn: tuple[list[str], bool] = [], False

    def show(self, lines: list[str], level: float | None) -> None:
        """The level changes ten times a second, so alone it only recolours the meter."""
        if (wanted := (lines, level is not None)) != self._drawn:
            self._drawn = wanted
            self._draw(*wanted)
        for number, bar in enumerate(self._canvas.find_withtag("bar")):
            self._canvas.itemconfigure(bar, fill=LIT if number < (level or 0) * BARS else UNLIT)

    def _draw_meter(self, left: int, top: int, line: int) -> int:
        """Returns where it ends."""
        step = max(line // 3, 3)
        for x in range(left, left + BARS * step, step):
            corners = x, top + line // 5, x + step - 2, top + line - line // 5
            self._canvas.create_rectangle(corners, width=0, tags="bar")
        return left + BARS * step

    def _draw(self, lines: list[str], metered: bool) -> None:
        if not lines:
            self._window.withdraw()
            return
        canvas, line = self._canvas, self._font.metrics("linespace")
        margin = line * 2 // 3
        radius = margin + line // 2
        canvas.delete("all")
        right, bottom = 0, margin
        for number, text in enumerate(lines):
            item = canvas.create_text(
                (2 * radius, bottom),
                text=text,
                anchor="nw",
                font=self._font,
                fill=OTHER_LINES if number else FIRST_LINE,
                width=self._font.measure("n") * MAX_CHARACTERS,
            )
            _, _, text_right, bottom = canvas.bbox(item)
            if metered and not number:
                text_right = self._draw_meter(text_right + margin, margin, line)
            right = max(right, text_right)
        width, height = right + radius, max(bottom + margin, 2 * radius)
        # A glyph has smooth edges everywhere. On X11 and Windows, an oval does not.
        canvas.create_text((radius * 1.15, radius), text="●", font=self._font, fill=RED)
        rows = _rounded_rows(width, height, radius)
        for x, y, row_width, _ in rows:
            canvas.lower(canvas.create_line(x, y, x + row_width, y, fill=BACKGROUND))
        left, top, screen_width, screen_height = self._platform.screen()
        x, y = left + (screen_width - width) // 2, top + screen_height - height - 5 * line
        self._window.geometry(f"{width}x{height}+{x}+{y}")
        self._window.update_idletasks()
        self._platform.before_showing(rows)
        self._window.deiconify()
        self._window.lift()


Rectangle = tuple[int, int, int, int]


def _rounded_rows(width: int, height: int, radius: int) -> list[Rectangle]:
    rows = []
    for y in range(height):
        rise = max(0, radius - 0.5 - min(y, height - 1 - y))
        inset = round(radius - math.sqrt(radius**2 - rise**2))
        rows.append((inset, y, width - 2 * inset, 1))
    return rows


class _AnyPlatform:
    def __init__(self, window: tkinter.Toplevel) -> None:
        self._window = window
        window.overrideredirect(True)
        window.attributes("-topmost", True)

    def screen(self) -> Rectangle:
        return 0, 0, self._window.winfo_screenwidth(), self._window.winfo_screenheight()

    def before_showing(self, outline: list[Rectangle]) -> None:
        """For what can be set only once the system has made the window."""


if sys.platform == "win32":
    import ctypes

    GWL_EXSTYLE = -20
    WS_EX_NOACTIVATE, WS_EX_TOOLWINDOW, WS_EX_TRANSPARENT = 0x8000000, 0x80, 0x20

    class _Platform(_AnyPlatform):
        def __init__(self, window: tkinter.Toplevel, canvas: tkinter.Canvas) -> None:
            super().__init__(window)
            window.attributes("-transparentcolor", SEE_THROUGH)
            canvas.configure(background=SEE_THROUGH)

        def before_showing(self, outline: list[Rectangle]) -> None:
            user32, frame = ctypes.windll.user32, ctypes.c_void_p(int(self._window.frame(), 16))
            added = WS_EX_NOACTIVATE | WS_EX_TOOLWINDOW | WS_EX_TRANSPARENT
            style = user32.GetWindowLongW(frame, GWL_EXSTYLE)
            user32.SetWindowLongW(frame, GWL_EXSTYLE, style | added)

else:
    from Xlib import X, display
    from Xlib.ext import shape

    class _Platform(_AnyPlatform):
        def __init__(self, window: tkinter.Toplevel, canvas: tkinter.Canvas) -> None:
            super().__init__(window)
            window.attributes("-type", "notification")
            self._display = display.Display()

        def screen(self) -> Rectangle:
            """The first monitor: the middle of the whole screen may be the gap between two."""
            if self._display.has_extension("XINERAMA"):
                for first in self._display.xinerama_query_screens().screens:
                    return first.x, first.y, first.width, first.height
            return super().screen()

        def before_showing(self, outline: list[Rectangle]) -> None:
            if not self._display.has_extension("SHAPE"):
                return
            # Asking for the pointer makes Tk send what it has queued, the window included.
            self._window.winfo_pointerxy()
            inner = self._display.create_resource_object("window", self._window.winfo_id())
            frame = inner.query_tree().parent
            frame.shape_rectangles(shape.SO.Set, shape.SK.Bounding, X.Unsorted, 0, 0, outline)
            # With no area for input, clicks reach the window below.
            frame.shape_rectangles(shape.SO.Set, shape.SK.Input, X.Unsorted, 0, 0, [])
            self._display.sync()


def main() -> None:
    root = tkinter.Tk()
    root.withdraw()
    pill = Pill(root)

    def follow() -> None:
        try:
            print("ready", flush=True)
            for line in take_stdin():
                root.after(0, pill.show, *json.loads(line))
        finally:
            os._exit(0)

    # Tk takes calls from another thread only once its loop runs.
    root.after_idle(threading.Thread(target=follow, daemon=True).start)
    root.mainloop()


if __name__ == "__main__":
    main()
