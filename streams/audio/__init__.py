"""Audio from outside, turned into 16 kHz mono samples."""
