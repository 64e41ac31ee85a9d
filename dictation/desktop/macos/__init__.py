"""macOS, through Quartz events and the accessibility API."""
