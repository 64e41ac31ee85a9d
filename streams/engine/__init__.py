"""Models, voice detection, windows and the scheduler. Nothing here imports Django."""
