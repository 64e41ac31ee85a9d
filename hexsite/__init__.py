"""A private speech service for your own computer."""

__version__ = "0.1.0"
