"""The owner's corrections to a meeting: edits, speakers, voices, own notes, transcribing again."""
