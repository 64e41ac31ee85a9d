"""The pasteboard of macOS."""

import sys

assert sys.platform == "darwin"

from AppKit import NSPasteboard, NSPasteboardContentsCurrentHostOnly, NSPasteboardTypeString

from dictation.desktop.interface import DesktopError, Part


class MacClipboard(Part):
    def copy(self, text: str) -> None:
        board = NSPasteboard.generalPasteboard()
        # Or Universal Clipboard would send it to the owner's other devices.
        board.prepareForNewContentsWithOptions_(NSPasteboardContentsCurrentHostOnly)
        if not board.setString_forType_(text, NSPasteboardTypeString):
            raise DesktopError("The clipboard did not take the text.")
