"""The sign on the screen that the microphone is on. A child draws it, on its main thread."""
