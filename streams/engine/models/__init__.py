"""Which models exist, and how they get onto this computer."""
