"""Recording, recovery, transcripts and notes."""
