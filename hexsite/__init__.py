"""A private speech service for your own computer."""

__version__ = "0.2.0"
