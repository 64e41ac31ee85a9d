"""Wayland: GNOME and KDE through their portals, and other compositors through wtype."""
