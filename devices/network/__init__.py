"""Paired devices on other computers: who may connect, and how much they may ask."""
