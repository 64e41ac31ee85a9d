"""The dimensions of Parakeet TDT 0.6B v3."""

MEL_BANDS = 128
HOP = 160
MELS_PER_FRAME = 8
SAMPLES_PER_FRAME = HOP * MELS_PER_FRAME
FRAME_MS = 80
# Covers the longest window, of 25 s.
MAX_FRAMES = 320

LAYERS = 24
WIDTH = 1024
HEADS = 8
HEAD_WIDTH = WIDTH // HEADS
# The convolution sees this many frames on each side.
REACH = 4

DECODER_WIDTH = 640
BLANK = 8192
