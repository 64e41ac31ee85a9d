"""Windows, through user32 and UI Automation."""
