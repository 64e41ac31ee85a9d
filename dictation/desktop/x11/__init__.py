"""X11: the hotkey through RECORD, typing through XTEST, the focus and the clipboard."""
