"""The process: Daphne, adjusted, and what it starts and stops."""
