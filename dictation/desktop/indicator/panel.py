"""The indicator's process on macOS, where Tk takes the focus whenever it shows a window.

Each line of stdin is JSON: the lines to show, and the level.
"""

# The assertion comes before the imports, so that mypy skips them on other platforms.

import sys

assert sys.platform == "darwin"

import json
import os
import threading

import AppKit
from PyObjCTools import AppHelper

MARGIN, MAX_WIDTH, ABOVE_DOCK, BARS = 12, 560, 40, 10


class Panel:
    def __init__(self) -> None:
        self._panel = AppKit.NSPanel.alloc().initWithContentRect_styleMask_backing_defer_(
            ((0, 0), (1, 1)),
            AppKit.NSWindowStyleMaskBorderless | AppKit.NSWindowStyleMaskNonactivatingPanel,
            AppKit.NSBackingStoreBuffered,
            False,
        )
        # A panel would otherwise show only while its app is the active one.
        self._panel.setHidesOnDeactivate_(False)
        self._panel.setIgnoresMouseEvents_(True)
        self._panel.setLevel_(AppKit.NSStatusWindowLevel)
        self._panel.setCollectionBehavior_(
            AppKit.NSWindowCollectionBehaviorCanJoinAllSpaces
            | AppKit.NSWindowCollectionBehaviorFullScreenAuxiliary
            | AppKit.NSWindowCollectionBehaviorIgnoresCycle
        )
        self._panel.setOpaque_(False)
        self._panel.setBackgroundColor_(AppKit.NSColor.clearColor())
        pill = AppKit.NSBox.alloc().init()
        pill.setBoxType_(AppKit.NSBoxCustom)
        pill.setBorderWidth_(0)
        pill.setContentViewMargins_((0, 0))
        pill.setCornerRadius_(1.5 * MARGIN)
        pill.setFillColor_(AppKit.NSColor.colorWithWhite_alpha_(0.12, 1))
        self._label = AppKit.NSTextField.wrappingLabelWithString_("")
        self._label.setSelectable_(False)
        pill.contentView().addSubview_(self._label)
        self._panel.setContentView_(pill)

    def show(self, lines: list[str], level: float | None) -> None:
        if not lines or (screen := AppKit.NSScreen.mainScreen()) is None:
            self._panel.orderOut_(None)
            return
        self._label.setAttributedStringValue_(_coloured(lines, level))
        width, height = self._label.cell().cellSizeForBounds_(((0, 0), (MAX_WIDTH, 10_000)))
        self._label.setFrame_(((MARGIN, MARGIN), (width + 1, height)))
        (left, bottom), (screen_width, _) = screen.visibleFrame()
        width, height = width + 2 * MARGIN, height + 2 * MARGIN
        corner = left + (screen_width - width) // 2, bottom + ABOVE_DOCK
        self._panel.setFrame_display_((corner, (width, height)), True)
        # This one neither activates the app nor changes the key window.
        self._panel.orderFrontRegardless()


def _coloured(lines: list[str], level: float | None) -> object:
    colour = AppKit.NSColor
    runs = [("● ", colour.systemRedColor()), (lines[0], colour.whiteColor())]
    if level is not None:
        lit = round(level * BARS)
        runs.append(("  " + "▮" * lit, colour.systemGreenColor()))
        runs.append(("▮" * (BARS - lit), colour.darkGrayColor()))
    runs += [(f"\n{line}", colour.lightGrayColor()) for line in lines[1:]]
    whole = AppKit.NSMutableAttributedString.alloc().init()
    for text, ink in runs:
        style = {
            AppKit.NSFontAttributeName: AppKit.NSFont.systemFontOfSize_(14),
            AppKit.NSForegroundColorAttributeName: ink,
        }
        run = AppKit.NSAttributedString.alloc().initWithString_attributes_(text, style)
        whole.appendAttributedString_(run)
    return whole


def main() -> None:
    app = AppKit.NSApplication.sharedApplication()
    # Python.app would be activated as it finishes launching, unless that is prohibited.
    app.setActivationPolicy_(AppKit.NSApplicationActivationPolicyProhibited)
    panel = Panel()

    def follow() -> None:
        try:
            print("ready", flush=True)
            for line in sys.stdin.buffer:
                AppHelper.callAfter(panel.show, *json.loads(line))
        finally:
            os._exit(0)

    def launched() -> None:
        # An accessory may show windows, and has no Dock icon.
        app.setActivationPolicy_(AppKit.NSApplicationActivationPolicyAccessory)
        threading.Thread(target=follow, daemon=True).start()

    AppHelper.callAfter(launched)
    app.run()


if __name__ == "__main__":
    main()
