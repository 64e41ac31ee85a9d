"""Measurements against real speech. Run `python -m benchmarks --help`."""
