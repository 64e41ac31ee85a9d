"""The hotkey, the front window, typing and the indicator, with one module for each platform."""
